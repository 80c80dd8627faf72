"""Show that a result holds every edit of both sides, where it was made, and nothing else.

Where only one side changed a part, the result must have that side's version. Where both did, the same must hold of the
children: each occurs as often as the edits imply, in the order that each side gave, and a child that is in no version
must itself be shown to blend two versions of one child.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import accumulate, product
from typing import NamedTuple

from accord.mending.outline import Part
from accord.mending.traits import is_token

_CANDIDATES = 2
_MAX_STEPS = 500_000


class UnprovenError(Exception):
    """Why a result is not to be trusted."""


class Blend(NamedTuple):
    """A part of the result that is made of both sides' versions."""

    base: Part | None
    ours: Part
    theirs: Part
    merged: Part

    @property
    def sides(self) -> tuple[Part, Part]:
        return self.ours, self.theirs

    @property
    def children(self) -> list[list[Part]]:
        """Each version's."""
        return [part.children if part else [] for part in self]


def prove_survival(base: Part, ours: Part, theirs: Part, merged: Part) -> list[Blend]:
    """The parts that blend both sides' edits."""
    blends = _Search().explain(Blend(base, ours, theirs, merged))
    if blends is None:
        raise UnprovenError("an edit is lost, moved or invented")
    return blends


class _Search:
    def __init__(self) -> None:
        self._steps = 0
        self._refuted: set[Blend] = set()

    def explain(self, blend: Blend) -> list[Blend] | None:
        """It and the blends within it, or None if its result is not the merge of its other versions."""
        blends = None if blend in self._refuted else self._explain(blend)
        if blends is None:
            self._refuted.add(blend)
        return blends

    def _explain(self, blend: Blend) -> list[Blend] | None:
        base, ours, theirs, merged = blend
        self._spend(1 + len(merged.text) // 1000)
        if base in (ours, theirs) or ours == theirs:
            return [] if merged == (theirs if base == ours else ours) else None
        if _is_divisible(blend) and (blends := self._explain_children(blend)) is not None:
            return [blend, *blends]
        return [] if _is_carried_over(blend) else None

    def _explain_children(self, parent: Blend) -> list[Blend] | None:
        siblings = _Siblings(*map(_with_remarks, parent.children))
        blends: list[Blend] = []
        while missing := siblings.next_missing():
            for guess in self._guesses(siblings, missing):
                if (found := self.explain(guess)) is not None:
                    siblings.settle(guess)
                    blends += found
                    break
            else:
                return None
        return blends if siblings.add_up() else None

    def _guesses(self, siblings: "_Siblings", missing: Part) -> Iterator[Blend]:
        """Blends that could account for a child which a side has and the result lacks."""
        is_ours = id(missing) in siblings.lost_ours
        others = siblings.lost_theirs if is_ours else siblings.lost_ours

        def blend(base: Part | None, other: Part, merged: Part) -> Blend:
            return Blend(base, missing, other, merged) if is_ours else Blend(base, other, missing, merged)

        def closest(pool: dict[int, Part]) -> list[Part]:
            self._spend(len(pool))
            return nlargest(_CANDIDATES, pool.values(), key=lambda part: _likeness(part, missing))

        # Blends come in the same order in every version, so the first of each is nearly always right.
        if siblings.gone and others and siblings.novel:
            yield blend(*(next(iter(pool.values())) for pool in (siblings.gone, others, siblings.novel)))
        bases = [*closest(siblings.gone), None]
        yield from (blend(*guess) for guess in product(bases, closest(others), closest(siblings.novel)))
        # The other side may have made this edit and more, and then its version is the result's.
        for base, other in product(bases, closest(siblings.kept_theirs if is_ours else siblings.kept_ours)):
            yield blend(base, other, other)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MAX_STEPS:
            raise UnprovenError("the edits are too tangled to follow")


class _Siblings:
    """The children of one part in all four versions, and those among them that are not yet accounted for."""

    def __init__(self, base: list[Part], ours: list[Part], theirs: list[Part], merged: list[Part]) -> None:
        self._versions = (base, ours, theirs, merged)
        self._settled: dict[int, Part] = {}
        in_base, in_ours, in_theirs, in_merged = map(Counter, self._versions)
        added_ours, added_theirs = in_ours - in_base, in_theirs - in_base
        removed_ours, removed_theirs = in_base - in_ours, in_base - in_theirs
        self.gone = _select(base, removed_ours & removed_theirs)
        self.novel = _select(merged, in_merged - in_base - added_ours - added_theirs)
        self.lost_ours = _select(ours, added_ours & (in_ours - removed_theirs - in_merged))
        self.lost_theirs = _select(theirs, added_theirs & (in_theirs - removed_ours - in_merged))
        self.kept_ours = _select(ours, (added_ours - added_theirs) & in_merged)
        self.kept_theirs = _select(theirs, (added_theirs - added_ours) & in_merged)

    def next_missing(self) -> Part | None:
        return next(iter((self.lost_ours or self.lost_theirs).values()), None)

    def settle(self, blend: Blend) -> None:
        """From now on, read each version of a proven blend as the result's."""
        for part in filter(None, blend):
            self._settled[id(part)] = blend.merged
            for pool in (self.gone, self.novel, self.lost_ours, self.lost_theirs, self.kept_ours, self.kept_theirs):
                pool.pop(id(part), None)

    def add_up(self) -> bool:
        base, ours, theirs, merged = ([self._settled.get(id(part), part) for part in each] for each in self._versions)
        added_by_both = (set(ours) & set(theirs)) - set(base)
        return (
            _counts_agree(base, ours, theirs, merged)
            and _keeps_order(ours, merged, _displaced(base, theirs))
            and _keeps_order(theirs, merged, _displaced(base, ours) | added_by_both)
            and not self._revives_removed()
        )

    def _revives_removed(self) -> bool:
        """Whether something that neither side has as it was is back, in the form that only one of them gave it."""
        kept = {(part.kind, part.names) for part in (*self.kept_ours.values(), *self.kept_theirs.values())}
        return any(part.names and (part.kind, part.names) in kept for part in self.gone.values())


def _with_remarks(children: list[Part]) -> list[Part]:
    """The children, with the comments that end their lines."""
    contents = []
    for child in children:
        contents.append(child)
        if child.remark:
            end = child.end + len(child.separator) + len(child.remark)
            contents.append(child.child("comment", end - len(child.remark.lstrip()), end))
    return contents


def _select(parts: Iterable[Part], wanted: Counter[Part]) -> dict[int, Part]:
    return {id(part): part for part in parts if wanted[part]}


def _likeness(one: Part, other: Part) -> float:
    return (one.kind == other.kind) + len(one.words & other.words) / (len(one.words | other.words) or 1)


def _is_divisible(blend: Blend) -> bool:
    if len({part.kind for part in blend if part}) > 1 or not (blend.ours.children and blend.theirs.children):
        return False
    # Two additions stay whole: `f(1)` and `f(2)` do not make `f(1, 2)`.
    return blend.base is not None or blend.merged.kind in blend.merged.language.joinable


def _is_carried_over(blend: Blend) -> bool:
    """Whether the result is one side, with the other side's edit made to its only copy of the edited code."""
    if blend.base is None:
        return False
    for editor, host in (blend.sides, blend.sides[::-1]):
        alike = set(_differences(blend.base, editor)) & set(_differences(host, blend.merged))
        if any(len(list(host.copies_of(old))) == 1 for old, _ in alike):
            return True
    return False


def _differences(before: Part, after: Part) -> Iterator[tuple[Part, Part]]:
    """Ever smaller parts, short of a lone token, outside which the two are alike."""
    if is_token(before):
        return
    yield before, after
    olds, news = _with_remarks(before.children), _with_remarks(after.children)
    if before.kind == after.kind and len(olds) == len(news):
        unlike = [(old, new) for old, new in zip(olds, news, strict=True) if old != new]
        if len(unlike) == 1:
            yield from _differences(*unlike[0])


def _counts_agree(*versions: list[Part]) -> bool:
    base, ours, theirs, merged = map(Counter, versions)
    for part in {*base, *ours, *theirs, *merged}:
        our_change, their_change = ours[part] - base[part], theirs[part] - base[part]
        separate = our_change + their_change
        shared = max(our_change, their_change, key=abs) if our_change * their_change > 0 else separate
        if not min(separate, shared) <= merged[part] - base[part] <= max(separate, shared):
            return False
    return True


def _keeps_order(side: list[Part], merged: list[Part], excused: set[Part]) -> bool:
    remaining = iter(merged)
    return all(part in remaining for part in side if part not in excused)


def _displaced(base: list[Part], side: list[Part]) -> set[Part]:
    """The parts that a side has moved, or removed at least one copy of."""
    in_base, in_side = Counter(base), Counter(side)
    places = {part: at for at, part in enumerate(base) if in_base[part] == 1 == in_side[part]}
    singles = [part for part in side if part in places]
    order = [places[part] for part in singles]
    # A part is in order if nothing before it came later and nothing after it came earlier.
    highest, lowest = accumulate(order, max), list(accumulate(reversed(order), min))[::-1]
    landmarks = {part for part, high, low in zip(singles, highest, lowest, strict=True) if high == low}
    strayed = Counter(_after_landmarks(base, landmarks)) - Counter(_after_landmarks(side, landmarks))
    return (set(singles) - landmarks) | {part for _, part in strayed}


def _after_landmarks(parts: list[Part], landmarks: set[Part]) -> Iterator[tuple[int, Part]]:
    """Each part, with the number of landmarks up to it."""
    return zip(accumulate(int(part in landmarks) for part in parts), parts, strict=True)
