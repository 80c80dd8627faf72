"""What type is expected of each value at a site. The rules for fields and for types share this."""

from collections.abc import Iterator
from dataclasses import dataclass

from accord.analysis.expressions import Argument, Call, Expr, Flow, Instance, Part, Record, Site, Space, spell
from accord.analysis.facts import Passing
from accord.analysis.resolution.calls import bind, callees, shape_fault
from accord.analysis.resolution.fitness import fits
from accord.analysis.resolution.values import Found, Functions, Object, Symbol, Type
from accord.analysis.rules.model import Use


@dataclass(frozen=True)
class Slot:
    """A value, and the place that it is put in."""

    value: Expr | None
    expected: Type | None
    written: str  # The expected type as the source has it.
    label: str
    owner: Symbol | None  # The function or field that declares the type.


Route = tuple[int | str, ...]  # The way to a slot from its site, which is the same in every tree.


def called(use: Use[Call]) -> Functions | None:
    return callees(use.resolver, use.resolver.inference.callee(use.file, use.site))


def chosen_overload(use: Use[Call]) -> Symbol | None:
    """Of the overloads that take this many arguments, the one that their types fit best."""
    if not (through := called(use)):
        return None
    visible = [each for each in through.symbols if use.resolver.can_access(each, use.file)]
    fitting = [each for each in visible if not shape_fault(each, use.site, through)]
    if len(fitting) < 2:
        return next(iter(fitting), None)

    def fitness(function: Symbol) -> tuple[bool, int]:
        verdicts = [verdict(use, slot) for _, slot in _argument_slots(use, function, through)]
        return False not in verdicts, verdicts.count(True)

    return max(fitting, key=fitness)


def verdict(use: Use[Site], slot: Slot) -> bool | None:
    return fits(use.resolver, use.resolver.inference.type_of(use.file, slot.value), slot.expected)


def slots(use: Use[Site]) -> dict[Route, Slot]:
    """Every slot at a site, those inside literals with no type of their own included."""
    found: dict[Route, Slot] = {}
    pending = list(_outermost_slots(use))
    while pending:
        route, slot = pending.pop()
        found[route] = slot
        if isinstance(slot.value, Record) and (not slot.value.type or not route) and slot.expected:
            pending += [((*route, step), inner) for step, inner in _field_slots(use, slot.value, slot.expected)]
    return found


def _outermost_slots(use: Use[Site]) -> Iterator[tuple[Route, Slot]]:
    site, inference = use.site, use.resolver.inference
    if isinstance(site, Record) and site.type:
        yield (), Slot(site, inference.evaluate_type(use.file, site.type), "", spell(site.type), None)
    elif isinstance(site, Flow):
        owner = _declarer(use, site.target)
        if owner and owner.definition.written:
            yield (
                (0,),
                Slot(site.value, use.type_of(site.target), owner.definition.written, owner.definition.name, owner),
            )
        elif isinstance(site.target, Instance):
            yield (0,), Slot(site.value, use.type_of(site.target), "", "a variable", None)
    elif isinstance(site, Call):
        call = Use(use.resolver, use.file, site)
        if (through := called(call)) and (function := chosen_overload(call)):
            yield from (((index,), slot) for index, slot in _argument_slots(call, function, through))


def _declarer(use: Use[Site], target: Expr | None) -> Symbol | None:
    """The variable that is assigned to, or the function that is returned from."""
    function = use.resolver.inference.evaluate(use.file, target.of) if isinstance(target, Part) else None
    return next(iter(function.symbols if isinstance(function, Functions) else use.symbols(target)), None)


def _argument_slots(use: Use[Call], function: Symbol, through: Functions) -> Iterator[tuple[int, Slot]]:
    for index, (argument, parameter) in enumerate(bind(function, use.site, through)):
        if parameter and parameter.passing is not Passing.KEYWORD_REST:
            expected = use.resolver.inference.evaluate_type(function.file, parameter.type, function.bindings)
            yield index, Slot(argument.value, expected, parameter.written, parameter.name, function)


def _field_slots(use: Use[Site], record: Record, expected: Type) -> Iterator[tuple[int | str, Slot]]:
    element = use.resolver.inference.element(expected)
    for index, field in enumerate(record.fields):
        if element and not field.spread:
            yield index, Slot(field.value, element, "", "an element", None)
        elif member := find_field(use, expected, field):
            declared = use.resolver.inference.declared_type(member) if member.definition.parameters is None else None
            yield field.keyword, Slot(field.value, declared, member.definition.written, field.keyword, member)


def find_field(use: Use[Site], owner: Type, field: Argument) -> Symbol | None:
    outcome = use.resolver.hierarchy.find_member(Object(owner), field.keyword, Space.ANY) if field.keyword else None
    return outcome.symbols[0] if isinstance(outcome, Found) else None
