"""A struct literal, object literal or set of JSX props that gives a field that is gone, or lacks a required one."""

from collections.abc import Iterator
from typing import NamedTuple

from accord.analysis.expressions import Record, Site, Space
from accord.analysis.facts import Kind, Trait
from accord.analysis.resolution.values import Missing, Object, Symbol, Type
from accord.analysis.rules.expectations import Route, find_field, slots
from accord.analysis.rules.model import Break, Use, mismatch


class _Literal(NamedTuple):
    use: Use[Site]
    record: Record
    type: Type
    is_partial: bool  # Its type is `Partial<...>`, which requires nothing.
    receiver: Symbol | None  # The function or field that it is given to.


def check(own: Use[Site], merged: Use[Site]) -> Iterator[Break]:
    before, after = _literals(own), _literals(merged)
    for route in sorted(before.keys() & after.keys(), key=repr):
        yield from _unknown_fields(before[route], after[route])
        yield from _newly_omitted(before[route], after[route])


def _literals(use: Use[Site]) -> dict[Route, _Literal]:
    """A literal inside the site that names its own type is left out, since it is a site itself."""
    literals = {}
    for route, slot in slots(use).items():
        built = use.resolver.hierarchy.unwrap(slot.expected)
        if isinstance(slot.value, Record) and slot.expected and built and not (route and slot.value.type):
            is_partial = any(each and each.name == "Partial" for each in (slot.expected, *slot.expected.arguments))
            literals[route] = _Literal(use, slot.value, built, is_partial, slot.owner)
    return literals


def _unknown_fields(old: _Literal, new: _Literal) -> Iterator[Break]:
    for field in new.record.fields:
        member = find_field(old.use, old.type, field.keyword)
        if not member or not old.use.resolver.can_access(member, old.use.file):
            continue
        outcome = new.use.resolver.find_in(Object(new.type), field.keyword, Space.ANY, new.use.file)
        if isinstance(outcome, Missing) and outcome.doubts <= old.use.resolver.hierarchy.doubts(old.type, "?"):
            yield Break("broken_reference", new.use.type_severity, member.label, f"gives `{field.keyword}`", (member,))


def _newly_omitted(old: _Literal, new: _Literal) -> Iterator[Break]:
    known = {field.definition.name for field in _omitted(old)}
    for field in _omitted(new):
        if (name := field.definition.name) not in known:
            culprits = (field, new.type.symbol, new.receiver)
            yield mismatch(new.use.type_severity, field.label, f"does not give `{name}`", *culprits)


def _omitted(literal: _Literal) -> list[Symbol]:
    fields, language = literal.record.fields, literal.use.file.language
    if literal.is_partial or any(field.spread for field in fields):
        return []
    if any(not field.keyword for field in fields):
        return _unfilled(literal)
    if not language.complete_literals:
        return []
    members = (
        literal.use.resolver.hierarchy.members(literal.type).values() if language.structural else literal.type.members()
    )
    required = {each.definition.name: each for each in members if Trait.REQUIRED in each.definition.traits}
    given = {field.keyword for field in fields}
    return [member for name, member in required.items() if name.isidentifier() and name not in given]


def _unfilled(literal: _Literal) -> list[Symbol]:
    """A Go literal without keys must give a value for each field."""
    members = literal.type.members() if literal.type.kind is Kind.CLASS else []
    return [each for each in members if each.definition.kind is Kind.VARIABLE][len(literal.record.fields) :]
