"""Line up the fields of a Go struct or literal again, as gofmt does, once both sides have added to it."""

import re
from itertools import groupby

from accord.mending.versions import Versions


def realigned(parent: Versions, text: bytes) -> bytes:
    """Only if the same rule gives each side's own layout, since gofmt has exceptions that this does not know."""
    row = parent.part.language.rows.get(parent.part.kind)
    if not row or any(_aligned(side.text, side.margin, row) != side.text for side in filter(None, parent[1:])):
        return text
    return _aligned(text, parent.part.margin, row)


def _aligned(text: bytes, margin: bytes, row: re.Pattern[bytes]) -> bytes:
    """A column is as wide as its widest cell, among the neighbouring lines that go on past it."""
    lines = [_cells(line, margin + b"\t", row) for line in text.splitlines(keepends=True)]
    for column in range(row.groups - 1):
        goes_on = [len(cells) > column + 1 for cells in lines]
        for is_block, run in groupby(range(len(lines)), key=goes_on.__getitem__):
            widths = {at: len(lines[at][column].decode(errors="replace")) for at in run if is_block}
            widest = max(widths.values(), default=0)
            for at, width in widths.items():
                lines[at][column] += b" " * (widest - width + 1)
    return b"".join(cell for cells in lines for cell in cells)


def _cells(line: bytes, indentation: bytes, row: re.Pattern[bytes]) -> list[bytes]:
    end = len(line.rstrip())
    if not (line.startswith(indentation) and (match := row.fullmatch(line, len(indentation), end))):
        return [line]
    cells = list(filter(None, match.groups()))
    cells[0] = indentation + cells[0]
    cells[-1] += line[end:]
    return cells
