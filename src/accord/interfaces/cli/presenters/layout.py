"""Shapes that presenters share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from accord.interfaces.cli.terminal import styled

Data = dict[str, Any]


def outline(data: Any, indent: str = "") -> Iterator[str]:
    """Any result, as indented `name: value` lines, with what is empty left out."""
    if isinstance(data, dict):
        for name, value in data.items():
            if isinstance(value, dict | list) and value:
                yield f"{indent}{name}:"
                yield from outline(value, f"{indent}  ")
            elif value not in (None, "", [], {}):
                yield f"{indent}{name}: {value}".replace("\n", f"\n{indent}  ")
    elif isinstance(data, list):
        for item in data:
            for position, line in enumerate(outline(item, f"{indent}  ")):
                yield line if position else f"{indent}- {line.lstrip()}"
    else:
        yield f"{indent}{data}"


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> Iterator[str]:
    """A column with nothing in it is left out."""
    cells = [[" ".join(str("" if cell is None else cell).split()) for cell in row] for row in rows]
    if not cells:
        yield empty
        return
    columns = [column for column in zip(headings, *cells, strict=True) if any(column[1:])]
    widths = [max(map(len, column)) for column in columns]
    for position, row in enumerate(zip(*columns, strict=True)):
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        yield line if position else styled(line, "dim")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def warnings(texts: Iterable[str]) -> Iterator[str]:
    return (f"{styled('warning', 'yellow')}: {text}" for text in texts)


def indented(text: str, prefix: str = "    ") -> Iterator[str]:
    return (f"{prefix}{line}".rstrip() for line in text.rstrip().splitlines())
