"""Show that each positional argument in the file still reaches the parameter that its side meant it for."""

from accord.mending.languages import Role
from accord.mending.outline import Part
from accord.mending.proof.survival import Blend, UnprovenError
from accord.mending.traits import callee, has_role

_RECEIVERS = (b"self", b"cls", b"&self", b"&mut self", b"mut self")


def prove_positions(blends: list[Blend]) -> None:
    signatures = {callee(blend.merged): blend for blend in blends if has_role(blend.merged, Role.PARAMETERS)}
    for call in blends:
        if has_role(call.merged, Role.ARGUMENTS):
            _check_blended_call(call, signatures.get(callee(call.merged)))
    _check_unblended_calls({name: (blend.ours, blend.merged) for name, blend in signatures.items()})
    _check_unblended_calls({name: (blend.theirs, blend.merged) for name, blend in signatures.items()})


def _check_blended_call(call: Blend, signature: Blend | None) -> None:
    is_same_function = call.base is not None and callee(call.base) == callee(call.merged)
    if signature is None and is_same_function and not call.merged.language.optional_arguments:
        return  # Both sides added a parameter in another file, and the compiler will hold the call to it.
    merged = _positional(call.merged)
    added = set(merged) - set(call.base.children if call.base else [])
    side_moves = [_moves(side, signature.merged) for side in signature.sides] if signature else [{}, {}]
    for arguments, moves in zip(call.sides, side_moves, strict=True):
        for at, argument in enumerate(_positional(arguments)):
            place = moves.get(at, at)
            if argument in added and merged[place : place + 1] != [argument]:
                raise UnprovenError("a positional argument has changed its place")


def _check_unblended_calls(signatures: dict[bytes, tuple[Part, Part]]) -> None:
    """A call that is as one side left it must stop short of the first of that side's parameters to have moved."""
    first_moved = {name: min(moves) for name, versions in signatures.items() if (moves := _moves(*versions))}
    if not first_moved:
        return
    on_side, in_result = (_calls(set(first_moved), version) for version in next(iter(signatures.values())))
    if any(len(_positional(arguments)) > first_moved[name] for name, arguments in on_side & in_result):
        raise UnprovenError("a positional argument would reach another parameter")


def _calls(names: set[bytes], anywhere: Part) -> set[tuple[bytes, Part]]:
    """Each call of those names, with its arguments, in the file that holds `anywhere`."""
    *_, root = anywhere.lineage()
    parts = (child for part in root.walk(lambda part: not names.isdisjoint(part.words)) for child in part.children)
    return {(callee(part), part) for part in parts if has_role(part, Role.ARGUMENTS) and callee(part) in names}


def _moves(side: Part, merged: Part) -> dict[int, int]:
    """The new place of each of a side's parameters that has one."""
    places = {parameter.names or parameter: at for at, parameter in enumerate(_parameters(merged))}
    moves = {at: places.get(parameter.names or parameter, at) for at, parameter in enumerate(_parameters(side))}
    return {at: place for at, place in moves.items() if at != place}


def _parameters(parameters: Part) -> list[Part]:
    return [child for child in parameters.elements if child.text not in _RECEIVERS]


def _positional(arguments: Part) -> list[Part]:
    ranked = arguments.listing.ranks if arguments.listing else {}
    return [child for child in arguments.elements if child.kind not in ranked]
