"""Decide whether what two sides added at one place commutes, and in which order it goes."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from accord.mending.alignment import Pair, align
from accord.mending.languages import Listing, Role
from accord.mending.layout import Versions
from accord.mending.outline import Part, heading_level

_BRACKET_RANKS = {"'('": -9, "')'": 9}
_LAST = 8


class ConflictError(Exception):
    """The two sides' edits do not commute."""


def combine(ours: Sequence[Part], theirs: Sequence[Part], listing: Listing | None) -> list[Versions]:
    """Both runs of additions as one, with what they have in common written once."""
    combined: list[Versions] = []
    our_from = their_from = 0
    our_places, their_places = ({id(part): at for at, part in enumerate(run)} for run in (ours, theirs))
    for our_part, their_part in _shared(ours, theirs):
        our_at, their_at = our_places[id(our_part)], their_places[id(their_part)]
        combined += _ordered(ours[our_from:our_at], theirs[their_from:their_at], listing)
        combined.append(Versions(None, our_part, their_part))
        our_from, their_from = our_at + 1, their_at + 1
    return combined + _ordered(ours[our_from:], theirs[their_from:], listing)


def is_one_of_a_kind(part: Part) -> bool:
    """Whether two sides that both add it must mean the same one. A bare call or a list's element may be meant twice."""
    if part.kind == "line":
        return heading_level(part) > 0
    return bool(part.names) or _is_exit(part) or not (part.is_comment or (part.is_element and part.words))


def _shared(ours: Sequence[Part], theirs: Sequence[Part]) -> list[Pair]:
    shorter = min(len(ours), len(theirs))
    for our_end, their_end in ((ours[:shorter], theirs[:shorter]), (ours[-shorter:], theirs[-shorter:])):
        if list(our_end) == list(their_end):
            return list(zip(our_end, their_end, strict=True))
    pairs = align(ours, theirs, _are_twins, [lambda part: part if is_one_of_a_kind(part) else id(part)])
    return [each for pair in pairs for each in (*_shared_comments(pair, ours[0], theirs[0]), pair)]


def _are_twins(ours: Part, theirs: Part) -> bool:
    has_fixed_place = _parent(ours).listing is None
    if ours == theirs:
        return has_fixed_place or is_one_of_a_kind(ours)
    is_joinable = ours.kind == theirs.kind and ours.kind in ours.language.joinable
    return is_joinable and (has_fixed_place or bool(ours.names & theirs.names))


def _shared_comments(pair: Pair, our_first: Part, their_first: Part) -> list[Pair]:
    """The comments that both runs have right above a shared part."""
    ours, theirs = (
        _parent(part).children[first.index : part.index]
        for part, first in zip(pair, (our_first, their_first), strict=True)
    )
    comments: list[Pair] = []
    while ours and theirs and ours[-1].is_comment and ours[-1] == theirs[-1]:
        comments.append((ours.pop(), theirs.pop()))
    return comments[::-1]


def _parent(part: Part) -> Part:
    assert part.parent is not None
    return part.parent


def _ordered(ours: Sequence[Part], theirs: Sequence[Part], listing: Listing | None) -> list[Versions]:
    """Ours first, unless the syntax needs another order."""
    both = [*(Versions(ours=part) for part in ours), *(Versions(theirs=part) for part in theirs)]
    if not ours or not theirs:
        return both
    if listing is None:
        raise ConflictError("both sides added to something that is not a list")
    _require_independent(ours, theirs, listing)
    if _are_sorted_imports(ours) and _are_sorted_imports(theirs):
        return sorted(both, key=lambda versions: _spelling(versions.part))
    ranks = [*_ranks(ours, listing), *_ranks(theirs, listing)]
    return [versions for _, versions in sorted(zip(ranks, both, strict=True), key=lambda ranked: ranked[0])]


def _require_independent(ours: Sequence[Part], theirs: Sequence[Part], listing: Listing) -> None:
    if all(_must_be_last(run) or run[-1].is_comment for run in (ours, theirs)):
        raise ConflictError("both sides' additions must come last")
    if listing.role is not Role.STATEMENTS:
        return
    if _affects(ours, theirs) or _affects(theirs, ours):
        raise ConflictError("one side's new statements assign what the other's use")
    our_blocks = {_opening(part): part for part in ours}
    if any(_are_rivals(our_blocks[opening], part) for part in theirs if (opening := _opening(part)) in our_blocks):
        raise ConflictError("each side added its own version of one statement")


def _opening(part: Part) -> bytes:
    return part.text.partition(b"\n")[0]


def _are_rivals(ours: Part, theirs: Part) -> bool:
    """For two statements that open alike: whether they are two attempts at one thing, such as one guard."""
    if ours.names or b"\n" not in ours.text or not ours.words.isdisjoint(ours.language.scratch_names - {b"_"}):
        return False
    return ours != theirs and 2 * len(ours.words & theirs.words) > len(ours.words | theirs.words)


def _are_sorted_imports(run: Sequence[Part]) -> bool:
    """Formatters insist on the order of a group of imports, so a side that kept to it is followed."""
    siblings = _parent(run[0]).children
    group = [part for part in siblings[max(run[0].index - 1, 0) : run[-1].index + 2] if is_import(part)]
    if not all(map(is_import, run)) or any(part.gap.count(b"\n") > 1 for part in run[1:]):
        return False
    return len(group) > len(run) and group == sorted(group, key=_spelling)


def _spelling(part: Part) -> tuple[bool, bytes]:
    """Python's `import` goes before its `from`."""
    return part.text.startswith(b"from "), part.text.lower()


def is_import(part: Part) -> bool:
    listing = _parent(part).listing
    return part.kind in part.language.imports or (part.is_element and listing is not None and listing.noun == "imports")


def _ranks(run: Sequence[Part], listing: Listing) -> Iterator[tuple[int, ...]]:
    """Ranks never fall within a run, so sorting by them keeps each side's own order."""
    if listing.role is Role.PROSE:
        return accumulate(map(_prose_rank, run), max)
    if _must_be_last(run):
        return iter([(_LAST,)] * len(run))
    ranks, rank = [], _LAST
    for part in reversed(run):
        rank = rank if part.is_comment else _rank(part, listing)  # A comment stays with what follows it.
        ranks.append((rank,))
    return accumulate(reversed(ranks), max)


def _rank(part: Part, listing: Listing) -> int:
    kinds = [part.kind]
    if listing.role is Role.PARAMETERS:
        kinds += [child.kind.strip("'") for child in part.children]
    ranks = {**_BRACKET_RANKS, **listing.ranks}
    return max((ranks[kind] for kind in kinds if kind in ranks), default=0)


def _prose_rank(line: Part) -> tuple[int, ...]:
    """What continues the text above goes first, then new paragraphs, then new sections from the least to the greatest."""
    level = heading_level(line)
    return (level > 0, -level, line.gap.count(b"\n") > 1, -len(line.indentation))


def _must_be_last(run: Sequence[Part]) -> bool:
    return _runs_on(run[-1]) or any(map(_is_exit, run))


def _is_exit(part: Part) -> bool:
    exits = part.language.exits
    return part.kind in exits or (part.kind == "expression_statement" and part.children[0].kind in exits)


def _runs_on(part: Part) -> bool:
    """Whether it is a case that falls through, and so must stay next to the case below it."""
    if part.kind not in part.language.falls_through:
        return False
    while part.listing and (elements := [child for child in part.children if child.is_element]):
        part = elements[-1]
    return not _is_exit(part)


def _affects(writers: Sequence[Part], readers: Sequence[Part]) -> bool:
    """Whether one run always assigns a name that the other mentions."""
    assigned = {name for part in _executed(writers) for name in part.names} - writers[0].language.scratch_names
    mentioned = {name for part in _executed(readers) for name in _mentions(part)}
    return not assigned.isdisjoint(mentioned)


def _executed(run: Sequence[Part]) -> list[Part]:
    return [part for part in run if part.is_element and part.kind not in part.language.declarations]


def _mentions(part: Part) -> Iterator[bytes]:
    """`self.a.b` mentions `self`, `self.a` and itself."""
    yield from part.names
    for path in re.findall(rb"(?<![\w.])\w+(?:\.\w+){0,8}", part.text):
        yield from accumulate(path.split(b"."), lambda owner, member: owner + b"." + member)
