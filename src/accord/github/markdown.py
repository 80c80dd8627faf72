"""Write Markdown in which other people's words stay text: they mention nobody, close no issue and break no table."""

import re
from collections.abc import Iterable, Sequence

from accord.shortening import one_line

MAX_ROWS = 50
MAX_CELL_LENGTH = 200


def literal(text: object) -> str:
    """On one line, and fit for a table's cell."""
    line = one_line(str(text), MAX_CELL_LENGTH).replace("|", "\\|")
    fence = _fence(line, 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}" if line else ""


def block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}text\n{text}\n{fence}"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Empty if there is no row."""
    listed = list(rows)
    lines = [f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *listed[:MAX_ROWS])]
    more = [f"\nAnd {len(listed) - MAX_ROWS} more."] if len(listed) > MAX_ROWS else []
    return "\n".join([*lines, *more]) if listed else ""


def document(sections: dict[str, str]) -> str:
    """A section with no text is left out."""
    return "\n\n".join(f"## {heading}\n\n{text}" for heading, text in sections.items() if text)


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
