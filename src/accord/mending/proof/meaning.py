"""Ways in which a result can hold every edit and still not mean what either side meant."""

import re
from collections import Counter
from collections.abc import Iterator

from accord.mending.languages import Role
from accord.mending.outline import Part, callee, heading_level
from accord.mending.proof.survival import Blend, UnprovenError

_NUMBERED = re.compile(rb"\w+\s*[=(]\s*(\d+|0x[\da-fA-F]+)\)?")
_TOKEN = re.compile(rb"[\w\x80-\xff]+|\S|\n")
_SWEEP_USES = 4
_SWEEP_SHARE = 0.8
_RECEIVERS = (b"self", b"cls", b"&self", b"&mut self", b"mut self")


def prove_meaning(blends: list[Blend]) -> None:
    for blend in blends:
        if blend.base and blend.base.parent is None:
            _check_sweeps(blend.base.text, blend.ours.text, blend.theirs.text)
        _check_names(blend)
        _check_numbers(blend)
        _check_retired_names(blend)
        if blend.merged.kind == "changelog":
            _check_sections(blend)
    _check_positions(blends)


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
    base, ours, theirs, merged = (
        Counter(name for child in (part.children if part else []) for name in child.names) for part in blend
    )
    if twice := [name for name in merged - (ours | theirs) if name not in base and name in ours and name in theirs]:
        raise UnprovenError(f"both sides define {min(twice).decode(errors='replace')}")


def _check_retired_names(blend: Blend) -> None:
    """A name that one side renamed or removed, with all its uses, must not gain a use from the other."""
    children = blend.base.children if blend.base else []
    parameters = [each for child in children if _has_role(child, Role.PARAMETERS) for each in child.children]
    declared = {_last_segment(name) for child in (*children, *parameters) for name in child.names}
    if retired := (declared - (blend.ours.words & blend.theirs.words)) & blend.merged.words:
        raise UnprovenError(f"one side removed {min(retired).decode(errors='replace')}, which the other uses")


def _last_segment(name: bytes) -> bytes:
    return re.split(rb"[./]", name.partition(b"(")[0])[-1]


def _check_numbers(blend: Blend) -> None:
    """Two new constants must not take the same next number of a series."""
    base, ours, theirs, merged = (
        [match[1] for child in (part.children if part else []) if (match := _NUMBERED.fullmatch(child.text))]
        for part in blend
    )
    if len(base) > 1 and [len(set(numbers)) == len(numbers) for numbers in (ours, theirs, merged)] == [1, 1, 0]:
        raise UnprovenError("both sides gave out the same number")


def _check_sections(blend: Blend) -> None:
    """A new entry stays under the headings that it was written under, and so out of a release that lacks it."""
    old = {line.text for line in blend.base.children} if blend.base else set()
    written = {entry for side in (blend.ours, blend.theirs) for entry in _entries(side) if entry[-1] not in old}
    if not written <= set(_entries(blend.merged)):
        raise UnprovenError("an entry has moved to another section")


def _entries(changelog: Part) -> Iterator[tuple[bytes, ...]]:
    headings: dict[int, bytes] = {}
    for line in changelog.children:
        if level := heading_level(line):
            headings = {above: text for above, text in headings.items() if above < level} | {level: line.text}
        else:
            yield (*headings.values(), line.text)


def _check_positions(blends: list[Blend]) -> None:
    """Each positional argument must still reach the parameter that its side meant it for."""
    signatures = {callee(blend.merged): blend for blend in blends if _has_role(blend.merged, Role.PARAMETERS)}
    for call in blends:
        if _has_role(call.merged, Role.ARGUMENTS):
            _check_blended_call(call, signatures.get(callee(call.merged)))
    for name, signature in signatures.items():
        _check_other_calls(name, signature)


def _check_blended_call(call: Blend, signature: Blend | None) -> None:
    is_same_function = call.base is not None and callee(call.base) == callee(call.merged)
    if signature is None and is_same_function and not call.merged.language.optional_arguments:
        return  # Both sides added a parameter in another file, and the compiler will hold the call to it.
    old, merged = _positional(call.base) if call.base else [], _positional(call.merged)
    for side in ("ours", "theirs"):
        moves = _moves(getattr(signature, side), signature.merged) if signature else {}
        for at, argument in enumerate(_positional(getattr(call, side))):
            place = moves.get(at, at)
            if argument not in old and argument in merged and merged[place : place + 1] != [argument]:
                raise UnprovenError("a positional argument has changed its place")


def _check_other_calls(name: bytes, signature: Blend) -> None:
    for side in (signature.ours, signature.theirs):
        if name and (moves := _moves(side, signature.merged)):
            unchanged = _calls(name, side) & _calls(name, signature.merged)
            if any(len(_positional(arguments)) > min(moves) for arguments in unchanged):
                raise UnprovenError("a positional argument would reach another parameter")


def _moves(side: Part, merged: Part) -> dict[int, int]:
    """The new place of each of a side's parameters that has one."""
    places = {parameter.names or parameter: at for at, parameter in enumerate(_parameters(merged))}
    moves = {at: places.get(parameter.names or parameter, at) for at, parameter in enumerate(_parameters(side))}
    return {at: place for at, place in moves.items() if at != place}


def _parameters(parameters: Part) -> list[Part]:
    return [child for child in parameters.children if child.is_element and child.text not in _RECEIVERS]


def _positional(arguments: Part) -> list[Part]:
    ranked = arguments.listing.ranks if arguments.listing else {}
    return [child for child in arguments.children if child.is_element and child.kind not in ranked]


def _calls(name: bytes, anywhere: Part) -> set[Part]:
    """The arguments of each call of that name, in the file that holds `anywhere`."""
    *_, root = anywhere.lineage()
    lists = (child for part in root.containing(name) for child in part.children if _has_role(child, Role.ARGUMENTS))
    return {arguments for arguments in lists if callee(arguments) == name}


def _has_role(part: Part, role: Role) -> bool:
    return part.listing is not None and part.listing.role is role
