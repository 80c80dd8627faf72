"""The text of one file: its lines, and how they line up with those of another version."""

from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate

_EXCERPT_LENGTH = 160


class Source:
    """Lines count from 1, and end at a line feed as they do for Git."""

    def __init__(self, content: bytes) -> None:
        self.content = content

    @cached_property
    def lines(self) -> list[bytes]:
        return self.content.split(b"\n")

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def start_of(self, line: int) -> int:
        return self._starts[line - 1]

    def excerpt(self, line: int) -> str:
        text = self.lines[line - 1].decode("utf-8-sig", errors="replace").strip() if line <= len(self.lines) else ""
        return text if len(text) <= _EXCERPT_LENGTH else f"{text[: _EXCERPT_LENGTH - 1]}…"


class Alignment:
    """Where the lines of one version are in another, whatever their indentation."""

    def __init__(self, old: Source, new: Source) -> None:
        self._old, self._new = old, new
        self._runs = _common_runs([line.strip() for line in old.lines], [line.strip() for line in new.lines])

    def line(self, line: int) -> int | None:
        old_start, new_start, length = self._run_before(line)
        return new_start + line - old_start if line - old_start <= length else None

    def nearest_line(self, line: int) -> int:
        """The same line, or else the place where it was changed or removed."""
        _, new_start, length = self._run_before(line)
        last = len(self._new.lines) - self._new.content.endswith(b"\n")
        return min(self.line(line) or new_start + length + 1, last)

    def offset(self, offset: int) -> int | None:
        old_line = self._old.line_at(offset)
        if (new_line := self.line(old_line)) is None:
            return None
        return offset - _text_start(self._old, old_line) + _text_start(self._new, new_line)

    def _run_before(self, line: int) -> tuple[int, int, int]:
        return self._runs[bisect_right(self._runs, line - 1, key=lambda run: run[0]) - 1]


def _text_start(source: Source, line: int) -> int:
    text = source.lines[line - 1]
    return source.start_of(line) + len(text) - len(text.lstrip())


def _common_runs(old: list[bytes], new: list[bytes]) -> list[tuple[int, int, int]]:
    """(Start in old, start in new, length), from 0. The ends are matched first, which leaves difflib little to do."""
    head = common_length(old, new)
    tail = common_length(old[head:][::-1], new[head:][::-1])
    middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail]).get_matching_blocks()
    runs = [(head + a, head + b, length) for a, b, length in middle if length]
    return [(0, 0, head), *runs, (len(old) - tail, len(new) - tail, tail)]


def common_length(old: Sequence[object], new: Sequence[object]) -> int:
    differences = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differences, min(len(old), len(new)))
