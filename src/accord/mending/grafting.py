"""Follow an edit to code that the other side has wrapped: in a call, an assignment, an `if` or a `try`."""

from collections.abc import Iterator, Sequence

from accord.mending.outline import Part
from accord.mending.traits import is_token

_MAX_REPLACEMENTS = 100  # Each is searched for each edit.


def graft(base: Part, edited: Part, replacements: Sequence[Part]) -> tuple[Part, bytes] | None:
    """The replacement that holds the one intact copy of the edited code, and its text with the edit made."""
    if len(replacements) > _MAX_REPLACEMENTS:
        return None
    for old, new in _narrowing(base, edited):
        if is_token(old):
            break  # A lone token could have come from anywhere.
        copies = [(host, copy) for host in replacements for copy in host.copies_of(old)]
        if len(copies) > 1:
            break
        for host, copy in copies:
            text = new.text.replace(b"\n" + new.margin, b"\n" + copy.margin)
            return host, host.source[host.start : copy.start] + text + host.source[copy.end : host.end]
    return None


def _narrowing(old: Part, new: Part) -> Iterator[tuple[Part, Part]]:
    """Ever smaller parts that hold the whole edit."""
    while True:
        yield old, new
        if old.kind != new.kind or len(old.children) != len(new.children):
            return
        changed = [pair for pair in zip(old.children, new.children, strict=True) if pair[0] != pair[1]]
        if len(changed) != 1:
            return
        old, new = changed[0]
