"""A struct literal, object literal or set of JSX props with a field that is gone, or without one that is required."""

from collections import Counter
from collections.abc import Iterator

from accord.analysis.expressions import Record, Site, Space
from accord.analysis.facts import Kind, Trait
from accord.analysis.resolution.values import Missing, Object, Symbol, Type
from accord.analysis.rules.expectations import find_field, slots
from accord.analysis.rules.model import Break, Use, mismatch


def check(own: Use[Site], merged: Use[Site]) -> Iterator[Break]:
    after = {route: slot for route, slot in slots(merged).items() if isinstance(slot.value, Record)}
    before = slots(own) if after else {}
    for route, slot in after.items():
        old = before.get(route)
        if not (old and isinstance(old.value, Record) and isinstance(slot.value, Record)) or (
            route and slot.value.type
        ):
            continue
        old_type, new_type = (
            own.resolver.hierarchy.unwrap(old.expected),
            merged.resolver.hierarchy.unwrap(slot.expected),
        )
        if old_type and new_type:
            yield from _unknown_fields(own, merged, slot.value, old_type, new_type)
            is_partial = slot.expected and "Partial" in repr_names(slot.expected)
            known = {field.definition.name for field in _omitted(own, old.value, old_type)}
            for field in () if is_partial else _omitted(merged, slot.value, new_type):
                if field.definition.name not in known:
                    complaint = f"does not give `{field.definition.name}`"
                    yield mismatch(merged.type_severity, field.label, complaint, field, new_type.symbol, slot.owner)


def repr_names(written: Type) -> set[str]:
    return {written.name, *(each.name for each in written.arguments if each)}


def check_repeats(own: Use[Record], merged: Use[Record]) -> Iterator[Break]:
    """A key that the other side has added to the same literal."""
    before, after = (Counter(field.keyword for field in use.site.fields if field.keyword) for use in (own, merged))
    for key in (key for key, count in after.items() if count > before[key] == 1):
        yield Break("duplicate_definition", merged.type_severity, key, f"gives `{key}` too")


def _unknown_fields(own: Use[Site], merged: Use[Site], record: Record, old: Type, new: Type) -> Iterator[Break]:
    for field in record.fields:
        if not field.keyword or not (member := find_field(own, old, field)):
            continue
        outcome = merged.resolver.hierarchy.find_member(Object(new), field.keyword, Space.ANY)
        is_gone = isinstance(outcome, Missing) and outcome.doubts <= own.resolver.hierarchy.doubts(old, field.keyword)
        successor = find_field(merged, new, field)
        if is_gone or (successor and _is_hidden(merged, successor) and not _is_hidden(own, member)):
            yield Break("broken_reference", merged.type_severity, member.label, f"gives `{field.keyword}`", (member,))


def _is_hidden(use: Use[Site], member: Symbol) -> bool:
    return member.file is not use.file and not use.file.language.can_access(member, use.file)


def _omitted(use: Use[Site], record: Record, built: Type) -> list[Symbol]:
    if any(field.spread for field in record.fields):
        return []
    if any(not field.keyword for field in record.fields):
        return _unfilled(record, built)
    if not use.file.language.complete_literals:
        return []
    given = {field.keyword for field in record.fields}
    members = (
        use.resolver.hierarchy.members(built)
        if use.file.language.structural
        else {each.definition.name: each for each in built.members()}
    )
    return [
        each
        for name, each in members.items()
        if Trait.REQUIRED in each.definition.traits and name not in given and name.isidentifier()
    ]


def _unfilled(record: Record, built: Type) -> list[Symbol]:
    """A Go literal without keys must give exactly one value for each field."""
    fields = (
        [each for each in built.members() if each.definition.kind is Kind.VARIABLE]
        if record.type or built.kind is Kind.CLASS
        else []
    )
    return fields[len(record.fields) :] if len(fields) >= len(record.fields) else fields[-1:]
