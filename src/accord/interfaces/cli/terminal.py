"""Colour, progress, and keeping other people's text from steering the terminal."""

import os
import sys
import time
from typing import Literal, Self, TextIO

Style = Literal["bold", "dim", "red", "green", "yellow", "cyan"]

_CODES: dict[Style, str] = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "1;33", "cyan": "36"}
_CONTROLS = [*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_ESCAPED = {code: repr(chr(code))[1:-1] for code in _CONTROLS} | {ord("\r"): ""}
_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


def printable(text: str) -> str:
    return text.translate(_ESCAPED)


def styled(text: str, style: Style, stream: TextIO | None = None) -> str:
    plain = not (stream or sys.stdout).isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if plain else f"\x1b[{_CODES[style]}m{text}\x1b[0m"


class ProgressLine:
    """One line on a terminal's stderr, shown only once the wait is noticeable, and wiped at the end."""

    def __enter__(self) -> Self:
        self._next_draw = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")
        self._drawn = False
        return self

    def show(self, message: str) -> None:
        if time.monotonic() >= self._next_draw:
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            sys.stderr.write(f"\r\x1b[K{' '.join(printable(message).split())[: width - 1]}")
            sys.stderr.flush()
            self._next_draw, self._drawn = time.monotonic() + _REDRAW_SECONDS, True

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
