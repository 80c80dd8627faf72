"""Follow an edit to code that the other side has wrapped: in a call, an assignment, an `if` or a `try`."""

from collections.abc import Iterator, Sequence

from accord.mending.outline import Part


def graft(base: Part, edited: Part, replacements: Sequence[Part]) -> tuple[Part, bytes] | None:
    """The replacement that holds the one intact copy of the edited code, and its text with the edit made."""
    for old, new in _narrowing(base, edited):
        if not old.children or old.kind in old.language.literals:
            break  # A lone token could have come from anywhere.
        first_line = old.text.partition(b"\n")[0].rstrip()
        copies = [(host, part) for host in replacements for part in host.containing(first_line) if part == old]
        if len(copies) > 1:
            break
        for host, copy in copies:
            text = new.text.replace(b"\n" + _margin(new), b"\n" + _margin(copy))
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


def _margin(part: Part) -> bytes:
    line = part.line_so_far
    return line[: len(line) - len(line.lstrip())]
