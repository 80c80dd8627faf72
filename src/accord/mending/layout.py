"""Write merged children out, with the white space and separators that the two sides gave them."""

import re
from itertools import pairwise
from typing import NamedTuple

from accord.mending.columns import realigned
from accord.mending.outline import Part
from accord.mending.traits import is_import
from accord.mending.versions import Versions, prefer_changed

_AFTER_A_LAST_LIST = re.compile(rb"( -> [^#]*)?:( \.\.\.)?|,?")


class Placed(NamedTuple):
    """A child of the result."""

    versions: Versions
    text: bytes
    remark: bytes


def write_children(parent: Versions, children: list[Placed]) -> bytes:
    restacked = _restacked_gap(parent)
    gaps = [_gap(before.versions, after.versions, restacked) for before, after in pairwise(children)]
    separators = _separators(parent, [child.versions for child in children], gaps)
    if stacked := _stacked_if_too_long(parent, children, gaps, separators):
        gaps, separators[-2] = stacked, b","
    pieces = zip([b"", *gaps], children, separators, strict=False)
    return realigned(parent, b"".join(gap + child.text + mark + child.remark for gap, child, mark in pieces))


def _stacked_if_too_long(
    parent: Versions, children: list[Placed], gaps: list[bytes], separators: list[bytes]
) -> list[bytes] | None:
    """Gaps that give each element a line, if the two sides' additions together have outgrown the one line."""
    part, elements = parent.part, children[1:-1]
    if not (part.language.line_length and len(elements) > 1 and children[0].text in b"([{" and _ends_its_line(part)):
        return None
    row = b"".join(gap + each.text + mark for gap, each, mark in zip(gaps, elements, separators[1:], strict=False))
    if b"\n" in row.lstrip() or any(each.remark or each.versions.part.is_comment for each in children):
        return None
    line = row.lstrip(b"\r\n") if b"\n" in row else part.line_so_far + b"(%b)" % row + _rest_of_line(part)
    file_lines = (each for side in filter(None, parent) for each in side.source.splitlines())
    if len(line) <= part.language.line_length or any(len(each) >= len(line) for each in file_lines):
        return None
    outer = _newline(part) + part.margin
    return [*[outer + (b"\t" if b"\t" in outer else b"    ")] * len(elements), outer]


def _ends_its_line(part: Part) -> bool:
    """Whether it is the list that a formatter would split: the last on its line, and inside no other there."""
    opened, closed = (sum(map(part.line_so_far.count, marks)) for marks in (b"([{", b")]}"))
    return opened == closed and bool(_AFTER_A_LAST_LIST.fullmatch(_rest_of_line(part)))


def _rest_of_line(part: Part) -> bytes:
    end = part.source.find(b"\n", part.end)
    return part.source[part.end : end if end >= 0 else None].rstrip()


def _separators(parent: Versions, children: list[Versions], gaps: list[bytes]) -> list[bytes]:
    separators = [_own_separator(child) for child in children]
    required = parent.part.listing.separator if parent.part.listing else b""
    usual = next((each for each in separators if len(each.strip()) == 1), required)
    code = [at for at, child in enumerate(children) if not child.part.is_comment]
    for at, following in pairwise(code):
        # Where a list needs no separator, it is because a line break will do.
        if children[at].part.is_element and children[following].part.is_element and (required or b"\n" not in gaps[at]):
            separators[at] = separators[at] or usual
    if required and (elements := [at for at in code if children[at].part.is_element]):
        trails = prefer_changed(*map(_has_trailing_separator, parent))
        separators[elements[-1]] = (separators[elements[-1]] or usual) if trails else b""
    return separators


def _own_separator(child: Versions) -> bytes:
    if child.ours and child.theirs:
        return prefer_changed(child.base.separator if child.base else b"", child.ours.separator, child.theirs.separator)
    return child.part.separator


def _has_trailing_separator(parent: Part | None) -> bool:
    return parent is not None and any(element.separator for element in parent.elements[-1:])


def _restacked_gap(parent: Versions) -> bytes:
    """The gap between elements, if a side has spread a one-line list over a line for each."""
    listing = parent.part.listing
    if parent.base is None or listing is None or not listing.separator:
        return b""
    if any(b"\n" in element.gap for element in parent.base.elements[1:]):
        return b""
    for side in filter(None, (parent.ours, parent.theirs)):
        gaps = [element.gap for element in side.elements[-2:]]
        if gaps and all(b"\n" in gap for gap in gaps):
            return gaps[-1][len(gaps[-1].rstrip(b" \t")) - len(_newline(side)) :]
    return b""


def _gap(before: Versions, after: Versions, restacked: bytes) -> bytes:
    base, ours, theirs = (
        second.gap if first and second and second.index == first.index + 1 else None
        for first, second in zip(before, after, strict=True)
    )
    if ours is not None and theirs is not None:
        return prefer_changed(base, ours, theirs)
    if not _is_content(after.part) and after.ours and after.theirs:  # A closing bracket.
        return prefer_changed(after.base.gap if after.base else None, after.ours.gap, after.theirs.gap)
    gap = next((each for each in (ours, theirs) if each is not None), None)
    if gap is None:
        gap = _new_gap(before.part, after.part)
    if not restacked or b"\n" in gap or not after.part.is_element:
        return gap
    opens_a_stack = any(b"\n" in first.gap for each in before if each and (first := each.neighbour(1)))
    return restacked if before.part.is_element or opens_a_stack else gap


def _new_gap(before: Part, after: Part) -> bytes:
    """The gap between two parts that were neighbours on neither side."""
    following, preceding = before.neighbour(1), after.neighbour(-1)
    if following and not _is_content(before):
        return following.gap
    gaps = [after.gap] if preceding and _is_content(preceding) else []
    if following and _is_content(following):
        gaps.append(following.gap)
    starts_line = b"\n" in after.gap or (after.index == 0 and after.kind != "opening")
    if not starts_line and not before.remark and not before.is_comment:
        return gaps[0] if gaps else b" "
    return _newline(after) * max(_line_breaks(before, after, gaps), 1) + after.indentation


def _line_breaks(before: Part, after: Part, gaps: list[bytes]) -> int:
    """As many as a side put between two such parts. `gaps` are those that each had on that edge, on its own side."""
    following, preceding = before.neighbour(1), after.neighbour(-1)
    alike = [after.gap] if preceding and _sort(preceding) == _sort(before) else []
    alike += [following.gap] if following and _sort(following) == _sort(after) else []
    if not alike and is_import(before) and is_import(after):
        return 1 + (_sort(before) != _sort(after))
    # The wider gap sets a group apart from its neighbour, and two parts of one sort are within the group.
    choose = min if alike or _sort(before) == _sort(after) or before.is_comment else max
    return choose((gap.count(b"\n") for gap in alike or gaps), default=1)


def _sort(part: Part) -> str | int:
    return part.language.import_section(part.text) if is_import(part) else part.kind


def _is_content(part: Part) -> bool:
    return part.is_element or part.is_comment


def _newline(part: Part) -> bytes:
    first = part.source.find(b"\n")
    return b"\r\n" if part.source[first - 1 : first + 1] == b"\r\n" else b"\n"
