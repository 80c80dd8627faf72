"""The three-way merge of outlines. It proposes a result, and only the proof accepts one."""

from collections import defaultdict
from typing import Literal, NamedTuple

from accord.mending.additions import combine, without_repeats
from accord.mending.alignment import match_children
from accord.mending.grafting import graft
from accord.mending.independence import require_indifferent
from accord.mending.layout import Placed, write_children
from accord.mending.notes import Notes
from accord.mending.outline import Part
from accord.mending.versions import ConflictError, Versions, prefer_changed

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
        self.kept: dict[Side, dict[int, Part]] = {}  # What each of the base's children became, by its index.
        self.added: dict[Side, set[Part]] = {"ours": set(), "theirs": set()}
        self.hunks: defaultdict[tuple[int, int], list[Hunk]] = defaultdict(list)
        self.grafts: dict[int, bytes] = {}  # New text for an added part, by its id.
        self._compare("ours", ours)
        self._compare("theirs", theirs)

    def _compare(self, side: Side, parent: Part) -> None:
        pairs = match_children(self.parent.base, parent) if self.parent.base else []
        self.kept[side] = {old.index: new for old, new in pairs}
        start = side_start = 0
        for end, side_end in [*((old.index, new.index) for old, new in pairs), (len(self.base), len(parent.children))]:
            if end > start or side_end > side_start:
                parts = parent.children[side_start:side_end]
                self.hunks[start, end].append(Hunk(start, end, side, parts))
                self.added[side].update(parts)
            start, side_start = end + 1, side_end + 1

    def run(self) -> bytes:
        children = self._merged_children()
        if self.parent.part.kind in self.parent.part.language.formulas:
            _require_one_changed(children)
        if self.listing:
            children = without_repeats(children, self.listing)
        text = write_children(self.parent, [self._place(child) for child in children])
        self.notes.record(self.parent, children)
        return text

    def _merged_children(self) -> list[Versions]:
        children: list[Versions] = []
        position = 0
        # Spans that only touch do not conflict: the base settles their order.
        for (start, end), hunks in sorted(self.hunks.items()):
            if start < position:
                raise ConflictError("the sides changed spans that overlap")
            children += self._kept_by_both(position, start) + self._resolve(hunks)
            position = end
        return children + self._kept_by_both(position, len(self.base))

    def _kept_by_both(self, start: int, end: int) -> list[Versions]:
        return [Versions(self.base[at], self.kept["ours"][at], self.kept["theirs"][at]) for at in range(start, end)]

    def _resolve(self, hunks: list[Hunk]) -> list[Versions]:
        """What goes in one span of the base, which one side changed or both did."""
        for hunk in hunks:
            self._carry_edits_into(hunk)
            self._require_neighbours(hunk)
        added = {hunk.side: hunk.parts for hunk in hunks}
        combined = combine(added.get("ours", []), added.get("theirs", []), self.listing)
        both_replaced = len(hunks) > 1 and hunks[0].end > hunks[0].start
        if both_replaced and combined and not any(child.ours and child.theirs for child in combined):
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

    def _require_neighbours(self, hunk: Hunk) -> None:
        """A new comment needs the code that it is about, and a new statement needs to know where it stands."""
        other = hunk.other_side
        gone = [at for at in (hunk.start - 1, hunk.end) if 0 <= at < len(self.base) and at not in self.kept[other]]
        if hunk.parts and hunk.parts[-1].is_comment and hunk.end in gone:
            raise ConflictError("one side commented on what the other removed")
        for at in gone:
            if self.base[at] in self.added[other]:
                require_indifferent(hunk.parts, moved=self.base[at])

    def _place(self, child: Versions) -> Placed:
        base, ours, theirs = child
        if ours is None or theirs is None:
            return Placed(child, self.grafts.get(id(child.part), child.part.text), child.part.remark)
        remark = _merge_remarks(base.remark if base else b"", ours.remark, theirs.remark)
        return Placed(child, _merge(base, ours, theirs, self.notes), remark)


def _merge_remarks(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    if theirs.strip() == base.strip() == ours.strip():
        return prefer_changed(base, ours, theirs)
    if ours.strip() == base.strip():
        return theirs
    if theirs.strip() not in (base.strip(), ours.strip()):
        raise ConflictError("both sides changed one comment")
    return ours


def _require_one_changed(children: list[Versions]) -> None:
    """`n > 0` made `n >= 0` by one side and `n > -1` by the other is one fix made twice."""
    ours = {at for at, child in enumerate(children) if child.base != child.ours != child.theirs}
    theirs = {at for at, child in enumerate(children) if child.base != child.theirs != child.ours}
    if ours and theirs and len(ours | theirs) > 1:
        raise ConflictError("the sides changed different terms of one formula")
