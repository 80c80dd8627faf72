"""A value that no longer suits a written type, or a result whose written type has changed."""

from collections.abc import Iterator

from accord.analysis.expressions import Call, Member, Reference, Site
from accord.analysis.facts import Kind, Trait
from accord.analysis.resolution.fitness import fits, lacking
from accord.analysis.resolution.values import Found, Symbol, Type
from accord.analysis.results import Severity
from accord.analysis.rules.expectations import Slot, chosen_overload, slots, verdict
from accord.analysis.rules.model import Break, Use, mismatch


def check_values(own: Use[Site], merged: Use[Site]) -> Iterator[Break]:
    before, after = slots(own), slots(merged)
    for route in before.keys() & after.keys() - {()}:
        old, new = before[route], after[route]
        now = verdict(merged, new)
        if now or verdict(own, old) is False:
            continue
        if now is False:
            yield _refused(own, merged, old, new)
        elif old.written and new.written and not _is_widened(merged, old, new):
            complaint = f"passes a value for `{new.label}`, whose type was `{old.written}` and is now `{new.written}`"
            yield mismatch(
                Severity.MEDIUM, new.owner.label if new.owner else new.label, complaint, new.owner, old.owner
            )


def _refused(own: Use[Site], merged: Use[Site], old: Slot, new: Slot) -> Break:
    actual = merged.resolver.inference.type_of(merged.file, new.value)
    inner = merged.resolver.hierarchy.unwrap(actual)
    if (
        inner
        and new.expected
        and new.expected.kind is Kind.INTERFACE
        and (absent := lacking(merged.resolver, inner, new.expected))
    ):
        complaint = (
            f"uses `{inner.name}` as `{new.expected.name}`, and it has no `{absent[0].definition.name}` to match"
        )
        return mismatch(merged.type_severity, absent[0].label, complaint, *absent, new.owner)
    origin = new.value.of if isinstance(new.value, Call) else new.value
    outcome = merged.resolver.resolve(merged.file, origin) if isinstance(origin, Reference) else None
    producers = outcome.symbols if isinstance(outcome, Found) else ()
    wanted = new.written or (new.expected.name if new.expected else "")
    complaint = f"gives `{new.label}` a value that is not of the type `{wanted}`"
    subject = new.owner.label if new.owner else new.label
    return mismatch(merged.type_severity, subject, complaint, new.owner, old.owner, *producers)


def _is_widened(merged: Use[Site], old: Slot, new: Slot) -> bool:
    return _is_same(old.written, new.written) or _includes(merged, new.expected, old.expected)


def _is_same(old: str, new: str) -> bool:
    return old.replace(" ", "") == new.replace(" ", "")


def _includes(merged: Use[Site], wide: Type | None, narrow: Type | None) -> bool:
    """Compared by name, since the two come from different trees."""
    if not (wide and narrow):
        return False
    if wide.kind is Kind.TYPE_PARAMETER or wide.name in merged.file.language.top_types:
        return True
    return _alternatives(narrow) <= _alternatives(wide) or bool(fits(merged.resolver, _in_merge(merged, narrow), wide))


def _alternatives(union: Type) -> set[str]:
    if union.name == "|":
        return {name for each in union.arguments for name in (_alternatives(each) if each else {"?"})}
    return {f"{union.name}<{[sorted(_alternatives(each)) if each else '?' for each in union.arguments]}>"}


def _in_merge(merged: Use[Site], old: Type) -> Type | None:
    """The same declaration, as the merged tree has it."""
    if not old.file:
        return old
    file = merged.resolver.project.file(old.file.path)
    scopes = enumerate(file.facts.scopes) if file and old.scope else ()
    return next(
        (
            Type(old.name, (), file, index)
            for index, scope in scopes
            if old.scope and scope.owner and scope.name == old.scope.name
        ),
        None,
    )


def check_result(own: Use[Call], merged: Use[Call]) -> Iterator[Break]:
    old, new = chosen_overload(own), chosen_overload(merged)
    if not (old and new):
        return
    if Trait.ASYNC in new.definition.traits - old.definition.traits and old.definition.kind is Kind.FUNCTION:
        severity = Severity.HIGH if own.site.results == 0 and not own.file.language.structural else Severity.MEDIUM
        yield mismatch(severity, new.label, "does not await it", new, old)
    elif own.site.results != 0:
        yield from _retyped(own, merged, old, new, "uses its result")


def check_field(own: Use[Member], merged: Use[Member]) -> Iterator[Break]:
    before, after = own.resolver.resolve(own.file, own.site), merged.resolver.resolve(merged.file, merged.site)
    if not (isinstance(before, Found) and isinstance(after, Found) and before.symbols and after.symbols):
        return
    old, new = before.symbols[0], after.symbols[0]
    kinds = (old.definition.kind, new.definition.kind)
    if kinds == (Kind.VARIABLE, Kind.VARIABLE):
        yield from _retyped(own, merged, old, new, "uses its value")
    elif (
        set(kinds) == {Kind.VARIABLE, Kind.FUNCTION}
        and old.holder
        and "property" in "".join(old.definition.decorators + new.definition.decorators)
    ):
        was = "a method" if old.definition.kind is Kind.FUNCTION else "an attribute"
        yield mismatch(
            Severity.HIGH if was == "a method" else Severity.MEDIUM, new.label, f"still uses it as {was}", new, old
        )


def _retyped(own: Use[Site], merged: Use[Site], old: Symbol, new: Symbol, action: str) -> Iterator[Break]:
    was, now = old.definition.written, new.definition.written
    if not was or _is_same(was, now) or not (now or merged.file.language.exact_overrides):
        return
    old_type, new_type = own.resolver.inference.declared_type(old), merged.resolver.inference.declared_type(new)
    widest = _in_merge(merged, old_type) if old_type else None
    if not (_includes(merged, old_type, new_type) or fits(merged.resolver, new_type, widest)):
        complaint = f"{action}, whose type was `{was}` and is now `{now or 'nothing'}`"
        yield mismatch(Severity.MEDIUM, new.label, complaint, new, old)
