"""Put together what two sides added to one list: what they share once, and the rest in an order that suits both."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, takewhile

from accord.mending.alignment import Pair, align
from accord.mending.imports import in_order
from accord.mending.independence import must_be_last, require_independent, require_unused_above
from accord.mending.languages import Listing, Role
from accord.mending.outline import Part
from accord.mending.traits import (
    TOP_COMMENT,
    follows_blank_line,
    has_fixed_place,
    has_role,
    heading_level,
    is_one_of_a_kind,
    is_step,
)
from accord.mending.versions import ConflictError, Versions

_LAST = 8
_BRACKET_RANKS = {"'('": -_LAST - 1, "')'": _LAST + 1}


def combine(ours: Sequence[Part], theirs: Sequence[Part], listing: Listing | None) -> list[Versions]:
    """Two runs of neighbours, added at one place, as one run."""
    combined: list[Versions] = []
    our_from = their_from = 0
    for our_part, their_part in _shared(ours, theirs):
        our_at, their_at = our_part.index - ours[0].index, their_part.index - theirs[0].index
        combined += _ordered(ours[our_from:our_at], theirs[their_from:their_at], listing)
        combined.append(Versions(None, our_part, their_part))
        our_from, their_from = our_at + 1, their_at + 1
    return combined + _ordered(ours[our_from:], theirs[their_from:], listing)


def without_repeats(children: list[Versions], listing: Listing) -> list[Versions]:
    """Drop their copy of what both sides added at different places."""
    if listing.role is Role.PROSE:
        return children
    our_additions = {child.ours: at for at, child in enumerate(children) if not child.theirs}
    our_sequels = {after.ours for before, after in pairwise(children) if not before.theirs and not after.theirs}
    kept: list[Versions] = []
    for at, child in enumerate(children):
        part = child.part
        if child.ours or part.is_comment or part not in our_additions:
            kept.append(child)
        elif is_one_of_a_kind(part) and not is_step(part):
            if not part.language.hoists and has_role(part.parent or part, Role.STATEMENTS):
                require_unused_above(part, (each.part for each in children[at + 1 : our_additions[part]]))
            while kept and not kept[-1].ours and kept[-1].part.is_comment and kept[-1].part in our_additions:
                kept.pop()
        elif is_step(part) and part in our_sequels and kept and not kept[-1].ours:
            kept.append(child)  # Each copy follows a step of its own side's, as a check for an error does.
        else:
            raise ConflictError("both sides added something that may be meant once or twice")
    return kept


def _shared(ours: Sequence[Part], theirs: Sequence[Part]) -> list[Pair]:
    """All of one run, if the other begins or ends with it, and otherwise only what cannot be meant twice."""
    shorter = min(len(ours), len(theirs))
    for our_end, their_end in ((ours[:shorter], theirs[:shorter]), (ours[-shorter:], theirs[-shorter:])):
        if list(our_end) == list(their_end):
            return list(zip(our_end, their_end, strict=True))
    pairs = align(ours, theirs, _are_twins, [lambda part: part if is_one_of_a_kind(part) else id(part)])
    return [each for pair in pairs for each in _with_shared_comments(pair, (ours[0], theirs[0]))]


def _are_twins(ours: Part, theirs: Part) -> bool:
    if ours == theirs:
        return has_fixed_place(ours) or is_one_of_a_kind(ours)
    is_joinable = ours.kind == theirs.kind and ours.kind in ours.language.joinable
    return is_joinable and (has_fixed_place(ours) or bool(ours.names & theirs.names))


def _with_shared_comments(pair: Pair, firsts: Pair) -> list[Pair]:
    """A shared part, after the comments that both runs have right above it."""
    pairs = [pair]
    while all(part is not first for part, first in zip(pairs[-1], firsts, strict=True)):
        ours, theirs = (part.neighbour(-1) for part in pairs[-1])
        if ours is None or theirs is None or not ours.is_comment or ours != theirs:
            break
        pairs.append((ours, theirs))
    return pairs[::-1]


def _ordered(ours: Sequence[Part], theirs: Sequence[Part], listing: Listing | None) -> list[Versions]:
    """Ours first, unless the syntax needs another order."""
    both = [*(Versions(ours=part) for part in ours), *(Versions(theirs=part) for part in theirs)]
    if not ours or not theirs:
        return both
    if listing is None:
        raise ConflictError("both sides added to something that is not a list")
    require_independent(ours, theirs, listing)
    if imports := in_order(ours, theirs):
        by_part = {id(versions.part): versions for versions in both}
        return [by_part[id(part)] for part in imports]
    ranks = [*_ranks(ours, listing), *_ranks(theirs, listing)]
    return [versions for _, versions in sorted(zip(ranks, both, strict=True), key=lambda ranked: ranked[0])]


def _ranks(run: Sequence[Part], listing: Listing) -> Iterator[tuple[int, ...]]:
    """Ranks never fall within a run, so sorting by them keeps each side's own order."""
    if listing.role is Role.PROSE:
        return accumulate(map(_prose_rank, run), max)
    if must_be_last(run):
        return iter([(_LAST,)] * len(run))
    ranks, rank = [], _LAST
    for part in reversed(run):
        rank = rank if part.is_comment else _rank(part, listing)  # A comment stays with what follows it.
        ranks.append((rank,))
    header = _header_length(run)
    return accumulate([*[(-_LAST - run[0].text.startswith(b"#!/"),)] * header, *ranks[::-1][header:]], max)


def _header_length(run: Sequence[Part]) -> int:
    """How many of its first parts are comments that open the file, and are not about the code below them."""
    root = run[0].parent
    if not root or root.parent or not all(part.is_comment for part in root.children[: run[0].index]):
        return 0
    comments = enumerate(takewhile(lambda part: part.is_comment or TOP_COMMENT.match(part.text), run), 1)
    return max((count for count, part in comments if TOP_COMMENT.match(part.text) or _ends_a_block(part)), default=0)


def _ends_a_block(part: Part) -> bool:
    following = part.neighbour(1)
    return following is not None and follows_blank_line(following)


def _rank(part: Part, listing: Listing) -> int:
    kinds = [part.kind]
    if listing.role is Role.PARAMETERS:
        kinds += [child.kind for child in part.children]
    ranks = {**_BRACKET_RANKS, **listing.ranks}
    return max((ranks[kind] for kind in kinds if kind in ranks), default=0)


def _prose_rank(line: Part) -> tuple[int, ...]:
    """What continues the text above goes first, then new paragraphs, then new sections from the least up."""
    level = heading_level(line)
    return (level > 0, -level, follows_blank_line(line), -len(line.indentation))
