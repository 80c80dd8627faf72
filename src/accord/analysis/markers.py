"""Take a file with conflict markers apart."""

import re

from accord.analysis.source import Source

_CONFLICT = re.compile(rb"^(<{7,}) [^\n]*\n(.*?)^={7,}\r?\n(.*?)^>{7,} [^\n]*\n?", re.MULTILINE | re.DOTALL)


def take_half(merged: Source, half: int) -> Source:
    """The file with every conflict settled for the first side (0) or the second (1)."""
    return Source(_CONFLICT.sub(lambda conflict: conflict[2 + half], merged.content))


def conflict_lines(merged: Source, half: int) -> list[int]:
    """The line at which each conflict starts in `take_half(merged, half)`."""
    lines, dropped = [], 0
    for conflict in _CONFLICT.finditer(merged.content):
        lines.append(merged.line_at(conflict.start()) - dropped)
        dropped += conflict[0].count(b"\n") - conflict[2 + half].count(b"\n")
    return lines
