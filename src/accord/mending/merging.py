"""The three-way merge of outlines. It proposes a result, and only the proof accepts one."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from accord.mending.additions import ConflictError, combine, is_one_of_a_kind
from accord.mending.alignment import match_children
from accord.mending.grafting import graft
from accord.mending.languages import Role
from accord.mending.layout import Placed, Versions, prefer_changed, write_children
from accord.mending.notes import Notes
from accord.mending.outline import Part

Side = Literal["ours", "theirs"]


class Hunk(NamedTuple):
    """One side put `parts` in the place of the base's children from `start` up to `end`."""

    start: int
    end: int
    side: Side
    parts: list[Part]

    @property
    def other_side(self) -> Side:
        return "theirs" if self.side == "ours" else "ours"


def merge_outlines(base: Part, ours: Part, theirs: Part, notes: Notes) -> bytes:
    """Raises `ConflictError` if the edits do not commute."""
    roots = (base, ours, theirs)
    head = prefer_changed(*(root.source[: root.start] for root in roots))
    tail = prefer_changed(*(root.source[root.end :] for root in roots))
    return head + _merge(base, ours, theirs, notes) + tail


def _merge(base: Part | None, ours: Part, theirs: Part, notes: Notes) -> bytes:
    if ours.text == theirs.text or (base and theirs.text == base.text):
        return ours.text
    if base and ours.text == base.text:
        return theirs.text
    if base is None and ours == theirs:
        return ours.text
    if not ours.children or not theirs.children:
        raise ConflictError("both sides changed one token")
    try:
        return _ChildMerge(base, ours, theirs, notes).run()
    except ConflictError:
        # Layout that cannot be kept gives way to an edit.
        if base in (ours, theirs):
            return prefer_changed(base, ours, theirs).text
        raise


class _ChildMerge:
    """Merges the children of one part that both sides changed."""

    def __init__(self, base: Part | None, ours: Part, theirs: Part, notes: Notes) -> None:
        self.parent = Versions(base, ours, theirs)
        self.listing = ours.listing
        self.notes = notes
        self.base = base.children if base else []
        self.kept: dict[Side, dict[int, Part]] = {}
        self.hunks: list[Hunk] = []
        self.grafts: dict[int, bytes] = {}
        self._compare("ours", ours)
        self._compare("theirs", theirs)

    def _compare(self, side: Side, parent: Part) -> None:
        pairs = match_children(self.parent.base, parent) if self.parent.base else []
        self.kept[side] = {old.index: new for old, new in pairs}
        start = side_start = 0
        for end, side_end in [*((old.index, new.index) for old, new in pairs), (len(self.base), len(parent.children))]:
            if end > start or side_end > side_start:
                self.hunks.append(Hunk(start, end, side, parent.children[side_start:side_end]))
            start, side_start = end + 1, side_end + 1

    def run(self) -> bytes:
        children: list[Versions] = []
        position = 0
        for cluster in self._clusters():
            children += self._kept_by_both(position, cluster[0].start)
            children += self._resolve(cluster)
            position = max(hunk.end for hunk in cluster)
        children += self._kept_by_both(position, len(self.base))
        if self.parent.part.kind in self.parent.part.language.formulas:
            _require_one_changed(children)
        text = write_children(self.parent, [self._place(child) for child in self._without_repeats(children)])
        self.notes.record(self.parent, children)
        return text

    def _kept_by_both(self, start: int, end: int) -> list[Versions]:
        return [Versions(self.base[at], self.kept["ours"][at], self.kept["theirs"][at]) for at in range(start, end)]

    def _clusters(self) -> Iterator[list[Hunk]]:
        """Hunks that overlap, or that add at one place. Those that only touch have their order settled by the base."""
        cluster: list[Hunk] = []
        end = 0
        for hunk in sorted(self.hunks, key=lambda hunk: (hunk.start, hunk.end)):
            if cluster and hunk.start >= end and (hunk.start, hunk.end) != (cluster[-1].start, cluster[-1].end):
                yield cluster
                cluster = []
            cluster.append(hunk)
            end = max(end, hunk.end)
        if cluster:
            yield cluster

    def _resolve(self, cluster: list[Hunk]) -> list[Versions]:
        for hunk in cluster:
            self._carry_edits_into(hunk)
            self._require_subject(hunk)
        ours, theirs = ([part for hunk in cluster if hunk.side == side for part in hunk.parts] for side in self.kept)
        combined = combine(ours, theirs, self.listing)
        overlaps = len(cluster) > 1 and any(hunk.end > hunk.start for hunk in cluster)
        if overlaps and not _is_same_edit(cluster, combined):
            raise ConflictError("the sides replaced one thing in different ways")
        return combined

    def _carry_edits_into(self, hunk: Hunk) -> None:
        """What a side removed must be unedited on the other, or live on in what took its place."""
        other = self.kept[hunk.other_side]
        for old in self.base[hunk.start : hunk.end]:
            if old.index in other and other[old.index] != old:
                grafted = graft(old, other[old.index], hunk.parts)
                if grafted is None or id(grafted[0]) in self.grafts:
                    raise ConflictError("one side removed what the other edited")
                self.grafts[id(grafted[0])] = grafted[1]

    def _require_subject(self, hunk: Hunk) -> None:
        """A new comment needs the code that it is about."""
        follows = self.base[hunk.end : hunk.end + 1]
        if hunk.parts and hunk.parts[-1].is_comment and follows and hunk.end not in self.kept[hunk.other_side]:
            raise ConflictError("one side commented on what the other removed")

    def _without_repeats(self, children: list[Versions]) -> list[Versions]:
        """Drop their copy of what both sides added at different places."""
        if self.listing is None or self.listing.role is Role.PROSE:
            return children
        is_ordered, declarations = self.listing.role is Role.STATEMENTS, self.parent.part.language.declarations
        our_additions = {child.ours for child in children if child.ours and not child.theirs}
        our_sequels = {after.ours for before, after in pairwise(children) if not before.theirs and not after.theirs}
        kept: list[Versions] = []
        for child in children:
            if child.ours or child.part.is_comment or child.part not in our_additions:
                kept.append(child)
            elif is_one_of_a_kind(child.part) and (not is_ordered or child.part.kind in declarations):
                while kept and not kept[-1].ours and kept[-1].part.is_comment and kept[-1].part in our_additions:
                    kept.pop()
            elif is_ordered and child.part in our_sequels and kept and not kept[-1].ours:
                kept.append(child)  # Each copy follows a step of its own side's, as a check for an error does.
            else:
                raise ConflictError("both sides added something that may be meant once or twice")
        return kept

    def _place(self, child: Versions) -> Placed:
        base, ours, theirs = child
        if ours is None or theirs is None:
            return Placed(child, self.grafts.get(id(child.part), child.part.text), child.part.remark)
        remarks = (base.remark if base else b"", ours.remark, theirs.remark)
        if len({remark.strip() for remark in remarks}) == 3:
            raise ConflictError("both sides changed one comment")
        return Placed(child, _merge(base, ours, theirs, self.notes), prefer_changed(*remarks))


def _is_same_edit(cluster: list[Hunk], combined: list[Versions]) -> bool:
    """Whether both sides removed the same children, and agree on at least part of what takes their place."""
    if len({(hunk.start, hunk.end) for hunk in cluster}) > 1:
        return False
    return not combined or any(child.ours and child.theirs for child in combined)


def _require_one_changed(children: list[Versions]) -> None:
    """`n > 0` made `n >= 0` by one side and `n > -1` by the other is one fix made twice."""
    ours = {at for at, child in enumerate(children) if child.base != child.ours != child.theirs}
    theirs = {at for at, child in enumerate(children) if child.base != child.theirs != child.ours}
    if ours and theirs and len(ours | theirs) > 1:
        raise ConflictError("the sides changed different terms of one formula")
