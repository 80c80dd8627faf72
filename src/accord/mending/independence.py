"""Whether the order of two sides' statements is free, or one would change what the other does."""

import builtins
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from accord.mending.languages import Listing, Role
from accord.mending.outline import Part
from accord.mending.traits import falls_through, is_exit, is_import, is_step
from accord.mending.versions import ConflictError

_DOTTED_NAME = re.compile(rb"(?<![\w.])\w+(?:\.\w+){0,8}")


def require_independent(ours: Sequence[Part], theirs: Sequence[Part], listing: Listing) -> None:
    if all(must_be_last(run) or _ends_in_documentation(run) for run in (ours, theirs)):
        raise ConflictError("both sides' additions must come last")
    if any(issubclass(one, other) or issubclass(other, one) for one in _caught(ours) for other in _caught(theirs)):
        raise ConflictError("one side's new handler would catch what the other's is for")
    if listing.role is not Role.STATEMENTS:
        return
    if ours[0].kind == theirs[0].kind == "docstring":
        raise ConflictError("each side added its own docstring")
    if _share_a_variable(ours, theirs):
        raise ConflictError("one side's new statements assign what the other's use")
    our_openings = {part.first_line: part for part in ours}
    if any(_are_rivals(our_openings[part.first_line], part) for part in theirs if part.first_line in our_openings):
        raise ConflictError("each side added its own version of one statement")


def require_indifferent(added: Sequence[Part], moved: Part) -> None:
    """New statements were beside one that the other side moved, so their order to it must not matter."""
    if is_step(moved) and any(map(is_step, added)) and (not moved.names or _share_a_variable(added, [moved])):
        raise ConflictError("one side added a statement beside one that the other moved")


def require_unused_above(declaration: Part, above: Iterable[Part]) -> None:
    """Of its two copies, only the one below this code is kept."""
    names = {name.partition(b".")[0] for name in declaration.names}

    def may_use_on_loading(part: Part) -> bool:
        is_body = part.kind == "block" and part.parent is not None and part.parent.kind == "function_definition"
        return not (names.isdisjoint(part.words) or is_body or is_import(part))

    if any(each.kind == "identifier" for part in above for each in part.walk(may_use_on_loading)):
        raise ConflictError("one side needs what both added sooner than the other has it")


def must_be_last(run: Sequence[Part]) -> bool:
    return falls_through(run[-1]) or any(
        is_exit(part) or part.text.startswith(part.language.catch_alls) for part in run
    )


def _caught(run: Sequence[Part]) -> Iterator[type]:
    """Python's own exceptions, short of those whose handlers are put last. Others' ancestry is not known here."""
    for part in (each for each in run if each.kind == "except_clause" and not must_be_last([each])):
        classes = (getattr(builtins, word.decode(), None) for word in re.findall(rb"\w+", part.first_line))
        yield from (each for each in classes if isinstance(each, type) and issubclass(each, BaseException))


def _ends_in_documentation(run: Sequence[Part]) -> bool:
    """Of two block comments above a definition, tools read only the second."""
    return run[-1].is_comment and run[-1].text.startswith(b"/*")


def _share_a_variable(one: Sequence[Part], other: Sequence[Part]) -> bool:
    return _affects(one, other) or _affects(other, one)


def _affects(writers: Sequence[Part], readers: Sequence[Part]) -> bool:
    """Whether one run always assigns a name that the other mentions."""
    assigned = {name for part in filter(is_step, writers) for name in _assigned(part)}
    assigned -= writers[0].language.scratch_names
    return any(name in assigned for part in filter(is_step, readers) for name in _mentions(part))


def _assigned(step: Part) -> Iterator[bytes]:
    """With the `x` of `y = x = 1` and of `f(x++)`. A loop's counter is its own, and a callback runs later."""
    yield from step.names
    for part in step.walk(lambda part: part.kind not in part.language.enclosures):
        if part.kind in part.language.assignments:
            yield part.elements[0].text


def _mentions(part: Part) -> Iterator[bytes]:
    """`self.a.b` mentions `self`, `self.a` and itself."""
    yield from part.names
    for name in _DOTTED_NAME.findall(part.text):
        yield from accumulate(name.split(b"."), lambda owner, member: owner + b"." + member)


def _are_rivals(ours: Part, theirs: Part) -> bool:
    """For two statements that open alike: whether they are two attempts at one thing, such as one guard."""
    is_routine = not ours.words.isdisjoint(ours.language.scratch_names - {b"_"})  # Go's `if err != nil`.
    if ours == theirs or ours.names or is_routine:
        return False
    return 2 * len(ours.words & theirs.words) > len(ours.words | theirs.words)
