"""Show a person at a terminal that a wait is work."""

import contextlib
import itertools
import os
import sys
import threading
import time
from typing import Self

from accord.interfaces.cli.terminal import printable

_QUIET_SECONDS = 0.7
_REDRAW_SECONDS = 0.1
_WIPE = "\r\x1b[K"


class ProgressLine:
    """One line on a terminal's stderr, shown only once the wait is noticeable, and wiped at the end.

    A thread of its own draws it, so it moves even while the operation has nothing to report.
    """

    def __init__(self, message: str, *, is_wanted: bool = True) -> None:
        self._message = message
        self._finished = threading.Event()
        is_wanted = is_wanted and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._drawer = threading.Thread(target=self._draw_until_finished, daemon=True) if is_wanted else None

    def __enter__(self) -> Self:
        if self._drawer:
            self._drawer.start()
        return self

    def show(self, message: str) -> None:
        self._message = message

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        if self._drawer:
            self._drawer.join()

    def _draw_until_finished(self) -> None:
        started = time.monotonic()
        if self._finished.wait(_QUIET_SECONDS):
            return
        with contextlib.suppress(OSError):  # The terminal may be closed under us.
            for spoke in itertools.cycle("|/-\\"):
                message = " ".join(printable(self._message).split())
                has_own_clock = message.endswith(" s)")
                clock = "" if has_own_clock else f" ({time.monotonic() - started:.0f} s)"
                _draw(f"{spoke} {message}{clock}")
                if self._finished.wait(_REDRAW_SECONDS):
                    break
            _draw("")


def _draw(text: str) -> None:
    terminal = sys.stderr.fileno()
    if os.tcgetpgrp(terminal) == os.getpgrp():  # A job in the background would write over the prompt.
        width = os.get_terminal_size(terminal).columns or 80
        os.write(terminal, f"{_WIPE}{text[: width - 1]}".encode(sys.stderr.encoding, errors="replace"))
