"""Keep imports in the order that a file's formatter gave them, so that its check does not send the result back."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from accord.mending.collation import Collation
from accord.mending.outline import Part, UnreadableError, read_outline
from accord.mending.traits import follows_blank_line, is_import


def in_order(ours: Sequence[Part], theirs: Sequence[Part]) -> list[Part] | None:
    """Two runs that were added at one place, if both are imports and something says how they go together."""
    if not all(_is_one_group(run) for run in (ours, theirs)):
        return None
    if _leaning(ours) != _leaning(theirs):
        return list(chain(*sorted((ours, theirs), key=_leaning)))
    collation = _collation_of([_group_around(ours[0]), _group_around(theirs[0])])
    return sorted([*ours, *theirs], key=lambda part: collation(part.text)) if collation else None


def sorted_again(before: bytes, after: bytes, path: str) -> bytes:
    """`after`, with its imported names and then its statements put back in order, if `before` had them all in order."""
    try:
        for groups_of in (_lists_of_names, _groups):
            if collation := _collation_of(list(groups_of(read_outline(before, path)))):
                for group in reversed(list(groups_of(read_outline(after, path)))):
                    after = _with_sorted(after, group, collation)
    except UnreadableError:
        pass
    return after


def _with_sorted(source: bytes, group: list[Part], collation: Collation) -> bytes:
    above = group[0].neighbour(-1)
    if any(part.remark for part in group) or (above and above.is_comment and not follows_blank_line(group[0])):
        return source  # The comment would be left beside another import.
    if any(part.kind == "import_statement" and not part.names for part in group):
        return source  # It is there for its effects, such as a polyfill's, so its place matters.
    texts = sorted((part.text for part in group), key=collation)
    for part, text in reversed(list(zip(group, texts, strict=True))):
        source = source[: part.start] + text + source[part.end :]
    return source


def _collation_of(groups: list[list[Part]]) -> Collation | None:
    """The likeliest of the language's orders that every group is in."""
    pairs = [(one.text, other.text) for group in groups for one, other in pairwise(group)]
    known = groups[0][0].language.collations if groups else ()
    return next((key for key in known if all(key(one) <= key(other) for one, other in pairs)), None)


def _groups(parent: Part) -> Iterator[list[Part]]:
    """Its imports, as blank lines and all else divide them."""
    return (_group_around(part) for part in parent.children if is_import(part) and not _joined(part, -1))


def _lists_of_names(root: Part) -> Iterator[list[Part]]:
    """The innermost, so that no two overlap."""
    for statement in filter(is_import, root.children):
        lists = [groups for part in statement.walk(lambda _: True) if (groups := list(_groups(part)))]
        yield from lists[-1] if lists else ()


def _group_around(part: Part) -> list[Part]:
    while above := _joined(part, -1):
        part = above
    group = [part]
    while below := _joined(group[-1], 1):
        group.append(below)
    return group


def _joined(part: Part, step: int) -> Part | None:
    """The import just above (-1) or below (1), if no blank line is between them."""
    neighbour = part.neighbour(step)
    is_joined = neighbour and is_import(neighbour) and not follows_blank_line(neighbour if step > 0 else part)
    return neighbour if is_joined else None


def _is_one_group(run: Sequence[Part]) -> bool:
    return is_import(run[0]) and all(_joined(part, 1) for part in run[:-1])


def _leaning(run: Sequence[Part]) -> int:
    """-1 if it ends the group above it, and 1 if it begins the one below."""
    return bool(_joined(run[-1], 1)) - bool(_joined(run[0], -1))
