"""Ways in which a result can hold every edit and still not mean what either side meant."""

import re
from collections import Counter
from collections.abc import Iterator

from accord.mending.languages import Role
from accord.mending.outline import Part
from accord.mending.proof.survival import Blend, UnprovenError
from accord.mending.traits import has_role, heading_level, plain_name

_NUMBERED = re.compile(rb"[A-Z]\w*\s*[=(]\s*(\d+|0x[\da-fA-F]+)\)?")
_TOKEN = re.compile(rb"[\w\x80-\xff]+|\S|\n")
_REWRITE_LINES = 20
_REWRITE_SHARE = 0.25
_SWEEP_USES = 3
_SWEEP_SHARE = 0.8


def prove_meaning(blends: list[Blend]) -> None:
    for blend in blends:
        if blend.base and blend.base.parent is None:
            _check_rewrites(blend.base.text, blend.ours.text, blend.theirs.text)
            _check_sweeps(blend.base.text, blend.ours.text, blend.theirs.text)
        _check_names(blend)
        _check_numbers(blend)
        _check_retired_names(blend)
        if blend.merged.kind == "changelog":
            _check_sections(blend)


def _check_rewrites(*texts: bytes) -> None:
    """Once a side has rewritten much of the file, the other's edits were made for a design that is gone."""
    base, ours, theirs = (Counter(filter(None, map(bytes.strip, text.splitlines()))) for text in texts)
    for rewriter, other in ((ours, theirs), (theirs, ours)):
        if ((base & other) - rewriter).total() >= max(_REWRITE_LINES, _REWRITE_SHARE * base.total()):
            raise UnprovenError("one side rewrote much of the file")


def _check_sweeps(*texts: bytes) -> None:
    """A side that converted the whole file, to a new name or style, would have converted the other's new code too."""
    base, ours, theirs = (Counter(_TOKEN.findall(text)) for text in texts)
    for sweeper, other in ((ours, theirs), (theirs, ours)):
        # Uses that went with their lines were deleted, not converted.
        least = max(_SWEEP_USES, base[b"\n"] - sweeper[b"\n"] + 1)
        for token, removed in (base - sweeper).items():
            if removed >= max(least, _SWEEP_SHARE * base[token]) and other[token] > base[token]:
                raise UnprovenError(f"one side did away with {token.decode(errors='replace')}, and the other adds more")


def _check_names(blend: Blend) -> None:
    """A name that is new on both sides must be declared once."""
    base, ours, theirs, merged = (
        Counter(name for child in children for name in child.names) for children in blend.children
    )
    if twice := [name for name in merged - (ours | theirs) if name not in base and name in ours and name in theirs]:
        raise UnprovenError(f"both sides define {min(twice).decode(errors='replace')}")


def _check_retired_names(blend: Blend) -> None:
    """A name that one side renamed or removed, with all its uses, must not gain a use from the other."""
    children, *_ = blend.children
    parameters = [each for child in children if has_role(child, Role.PARAMETERS) for each in child.children]
    declared = {_last_segment(name) for child in (*children, *parameters) for name in child.names}
    if retired := (declared - (blend.ours.words & blend.theirs.words)) & blend.merged.words:
        raise UnprovenError(f"one side removed {min(retired).decode(errors='replace')}, which the other uses")


def _last_segment(name: bytes) -> bytes:
    return re.split(rb"[./]", plain_name(name))[-1]


def _check_numbers(blend: Blend) -> None:
    """Two new constants must not take the same next number of a series."""
    base, ours, theirs, merged = (
        [match[1] for child in children if (match := _NUMBERED.fullmatch(child.text))] for children in blend.children
    )
    if len(base) > 1 and _are_distinct(ours) and _are_distinct(theirs) and not _are_distinct(merged):
        raise UnprovenError("both sides gave out the same number")


def _are_distinct(numbers: list[bytes]) -> bool:
    return len(set(numbers)) == len(numbers)


def _check_sections(blend: Blend) -> None:
    """A new entry stays under the headings that it was written under, and so out of a release that lacks it."""
    old = {line.text for line in blend.base.children} if blend.base else set()
    written = {entry for side in blend.sides for entry in _entries(side) if entry[-1] not in old}
    if not written <= set(_entries(blend.merged)):
        raise UnprovenError("an entry has moved to another section")


def _entries(changelog: Part) -> Iterator[tuple[bytes, ...]]:
    headings: dict[int, bytes] = {}
    for line in changelog.children:
        if level := heading_level(line):
            headings = {above: text for above, text in headings.items() if above < level} | {level: line.text}
        else:
            yield (*headings.values(), line.text)
