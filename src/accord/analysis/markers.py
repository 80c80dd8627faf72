"""Take a file with conflict markers apart."""

import re
from collections.abc import Iterator

from accord.analysis.source import Source

_MARKER = re.compile(rb"^(?:(<{7,}|>{7,}) .*\n?|(={7,})\r?\n)", re.MULTILINE)


def take_half(merged: Source, half: int) -> Source:
    """The file with every conflict settled for the first side (0) or the second (1)."""
    pieces, position = [], 0
    for start, end, text in _conflicts(merged.content, half):
        pieces += [merged.content[position:start], text]
        position = end
    return Source(b"".join([*pieces, merged.content[position:]]))


def conflict_lines(merged: Source, half: int) -> list[int]:
    """The line at which each conflict starts in `take_half(merged, half)`."""
    lines, dropped = [], 0
    for start, end, text in _conflicts(merged.content, half):
        lines.append(merged.line_at(start) - dropped)
        dropped += merged.content.count(b"\n", start, end) - text.count(b"\n")
    return lines


def _conflicts(content: bytes, half: int) -> Iterator[tuple[int, int, bytes]]:
    """Where each starts and ends, and one side's text. Its markers are of one length, which an underline seldom is."""
    found: list[re.Match[bytes]] = []
    for marker in _MARKER.finditer(content):
        marks = marker[1] or marker[2]
        if marks.startswith(b"<"):
            found = [marker]
        elif found and marks == (b"=" if len(found) == 1 else b">") * len(found[0][1]):
            found.append(marker)
        if len(found) == 3:
            yield found[0].start(), marker.end(), content[found[half].end() : found[half + 1].start()]
            found = []
