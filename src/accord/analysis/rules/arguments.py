"""A call whose arguments no longer fit, by number, keyword or position."""

from collections.abc import Iterator

from accord.analysis.expressions import Builtin, Call, spell
from accord.analysis.facts import Passing
from accord.analysis.resolution.calls import Fault, bind, shape_fault
from accord.analysis.resolution.values import Functions, Symbol
from accord.analysis.results import Severity
from accord.analysis.rules.expectations import called, chosen_overload
from accord.analysis.rules.model import Break, Use, mismatch

_HARMLESS_DECORATORS = ("staticmethod", "classmethod", "overload", "dataclass")  # Any other may supply arguments.


def check(own: Use[Call], merged: Use[Call]) -> Iterator[Break]:
    before, after = called(own), called(merged)
    if not (before and after and (old := chosen_overload(own))):
        return
    if new := chosen_overload(merged):
        yield from _shifted(own, merged, (old, before), (new, after))
        yield from _results(merged, old, new)
    elif not (fault := shape_fault(new := _nearest(old, after), merged.site, after)):
        yield Break("broken_reference", Severity.HIGH, new.label, "calls it, and it is no longer visible there", (new,))
    elif set(new.definition.decorators) <= {*old.definition.decorators, *_HARMLESS_DECORATORS}:
        yield mismatch(fault_severity(merged, old, new, fault), new.label, fault.complaint, new, old)


def _nearest(old: Symbol, after: Functions) -> Symbol:
    """The overload that is most like the one that the call used to mean."""
    names = {parameter.name for parameter in old.definition.parameters or ()}
    return min(after.symbols, key=lambda new: len(names ^ {each.name for each in new.definition.parameters or ()}))


def fault_severity(merged: Use[Call], old: Symbol, new: Symbol, fault: Fault) -> Severity:
    """JavaScript runs a call with any arguments, so there it takes more to prove that one is broken."""
    if not merged.file.language.tolerates_arity(merged.file.path):
        return Severity.HIGH
    old_names, new_names = ([each.name for each in symbol.definition.parameters or ()] for symbol in (old, new))
    has_moved = any(name in new_names and new_names.index(name) != index for index, name in enumerate(old_names))
    return Severity.HIGH if has_moved or any(not each.unproven for each in fault.missing) else Severity.MEDIUM


def _shifted(
    own: Use[Call], merged: Use[Call], before: tuple[Symbol, Functions], after: tuple[Symbol, Functions]
) -> Iterator[Break]:
    """An argument that now goes to another parameter, although the one that it was meant for is still there."""
    (old, old_through), (new, new_through) = before, after
    if len(old_through.symbols) > 1 or len(new_through.symbols) > 1:
        return
    names = {each.name for each in new.definition.parameters or () if each.name and each.passing is not Passing.REST}
    bound = list(bind(new, merged.site, new_through))
    # Where the other side added to this very call, an argument may have moved along with its parameter.
    has_grown = len(merged.site.arguments) > len(own.site.arguments)
    in_place = {(spell(argument.value), taken.name) for argument, taken in bound if taken and has_grown}
    for (argument, meant), (_, taken) in zip(bind(old, own.site, old_through), bound, strict=False):
        if meant and (spell(argument.value), meant.name) in in_place:
            continue
        if meant and taken and meant.name != taken.name and meant.name in names - {"_"}:
            complaint = f"passes its `{meant.name}` where `{taken.name}` now is"
            yield mismatch(Severity.MEDIUM, new.label, complaint, new, old)
            return


def _results(merged: Use[Call], old: Symbol, new: Symbol) -> Iterator[Break]:
    taken, given = merged.site.results, _result_count(new)
    if taken and taken == _result_count(old) != given:
        yield mismatch(Severity.HIGH, new.label, f"takes {taken} of its results, and there are {given}", new, old)


def _result_count(function: Symbol) -> int:
    result = function.definition.type
    if isinstance(result, Builtin) and result.name == "()":
        return len(result.arguments)
    return 1 if function.definition.written else 0
