"""A class or implementation that no longer fits what it inherits."""

from collections.abc import Iterator

from accord.analysis.expressions import Subtype
from accord.analysis.facts import CALL, CONSTRUCTOR, Kind, Layer, Parameter, Passing, Trait
from accord.analysis.resolution.fitness import has_same_parameters, is_alike
from accord.analysis.resolution.values import Symbol, Type
from accord.analysis.results import Severity
from accord.analysis.rules.model import Break, Use, mismatch


def check(own: Use[Subtype], merged: Use[Subtype]) -> Iterator[Break]:
    yield from _unimplemented(own, merged)
    for old, new in _paired_methods(own, merged):
        before, after = _overridden(own, old), _overridden(merged, new)
        fitted = [each for each in before if _is_compatible(own, old, each)]
        if fitted and not any(_is_compatible(merged, new, each) for each in after):
            yield from _no_longer_overrides(own, merged, new, fitted[0], after)
        elif fitted and len(after) == 1:
            yield from _retyped(merged, new, fitted[0], after[0])


def _subject(use: Use[Subtype]) -> Type:
    return Type.of_scope(use.file, use.site.scope)


def _ancestors(use: Use[Subtype]) -> list[Type]:
    hierarchy = use.resolver.hierarchy
    bases = hierarchy.bases(_subject(use))
    if use.file.facts.scopes[use.site.scope].layer is Layer.EXTENSION:
        return bases  # Each supertrait has an implementation of its own.
    return [ancestor for base in bases for ancestor in hierarchy.lineage(base)]


def _unimplemented(own: Use[Subtype], merged: Use[Subtype]) -> Iterator[Break]:
    subject = _subject(merged)
    if subject.kind is Kind.INTERFACE or (subject.symbol and Trait.ABSTRACT in subject.symbol.definition.traits):
        return
    before = _owed(own)
    if before and not own.file.language.is_checked(own.file.path):
        return  # It was abstract already.
    known = {each.definition.name for each in before}
    has_foreign_parent = any(not each.file for each in _ancestors(merged)[:1]) and subject.kind is Kind.CLASS
    for member in _owed(merged):
        if member.definition.name not in known:
            complaint = f"does not implement `{member.definition.name}` in `{subject.name}`"
            owner = member.holder.symbol if member.holder else None
            yield mismatch(
                Severity.MEDIUM if has_foreign_parent else Severity.HIGH, member.label, complaint, member, owner
            )


def _owed(use: Use[Subtype]) -> list[Symbol]:
    """The required members that nothing implements."""
    language = use.file.language
    members = [member for each in (_subject(use), *_ancestors(use)) for member in each.members()]
    given = [each for each in members if not _is_promise(each)]
    return [
        required
        for required in members
        if _is_promise(required)
        and Trait.REQUIRED in required.definition.traits
        and required.definition.name not in {CALL, CONSTRUCTOR} | language.universal_members - _own_names(use)
        and not any(_implements(use, each, required) for each in given)
    ]


def _own_names(use: Use[Subtype]) -> frozenset[str]:
    """In an extension, nothing is had for free."""
    return (
        use.file.language.universal_members
        if use.file.facts.scopes[use.site.scope].layer is Layer.EXTENSION
        else frozenset()
    )


def _is_promise(member: Symbol) -> bool:
    """Whether it only declares a member. The field of a record is required of callers, and not of subclasses."""
    owner = member.scope.owner
    is_record_field = owner is not None and Trait.RECORD in owner.traits and not member.definition.decorators
    return Trait.REQUIRED in member.definition.traits and not is_record_field


def _implements(use: Use[Subtype], member: Symbol, required: Symbol) -> bool:
    if member.definition.name != required.definition.name:
        return False
    return not use.file.language.overloads or _is_compatible(use, member, required)


def _paired_methods(own: Use[Subtype], merged: Use[Subtype]) -> Iterator[tuple[Symbol, Symbol]]:
    def signature(member: Symbol) -> tuple[str, ...]:
        return (member.definition.name, *(each.written + each.name for each in member.definition.parameters or ()))

    before = {signature(each): each for each in _subject(own).members()}
    for member in _subject(merged).members():
        if member.definition.name != CONSTRUCTOR and (old := before.get(signature(member))):
            yield old, member


def _overridden(use: Use[Subtype], member: Symbol) -> list[Symbol]:
    candidates = [each for ancestor in _ancestors(use) for each in ancestor.members(member.definition.name)]
    return candidates if use.file.language.overloads or use.file.language.structural else candidates[:1]


def _is_compatible(use: Use[Subtype], override: Symbol, inherited: Symbol) -> bool:
    own, wanted = override.definition.parameters, inherited.definition.parameters
    if own is None or wanted is None:
        return True
    language = use.file.language
    if language.exact_overrides:
        if Trait.RECEIVER in override.definition.traits ^ inherited.definition.traits:
            return False
        return has_same_parameters(use.resolver, override, inherited)
    if sum(not each.optional for each in own) > len(wanted) and not _takes_rest(wanted):
        return False
    return (
        language.structural
        or _takes_rest(own)
        or len(own) >= sum(each.passing not in (Passing.REST, Passing.KEYWORD_REST) for each in wanted)
    )


def _takes_rest(parameters: tuple[Parameter, ...]) -> bool:
    return any(each.passing in (Passing.REST, Passing.KEYWORD_REST) for each in parameters)


def _no_longer_overrides(
    own: Use[Subtype], merged: Use[Subtype], member: Symbol, old: Symbol, after: list[Symbol]
) -> Iterator[Break]:
    is_declared = Trait.OVERRIDE in member.definition.traits and merged.file.language.is_checked(merged.file.path)
    name = member.definition.name
    if after:
        is_binding = (
            is_declared
            or Trait.REQUIRED in after[0].definition.traits
            or (merged.file.language.structural and merged.type_severity is Severity.HIGH)
        )
        complaint = f"overrides `{name}` with the old parameters"
        yield mismatch(Severity.HIGH if is_binding else Severity.MEDIUM, old.label, complaint, *after, old)
    elif member.definition.kind is Kind.FUNCTION or is_declared:
        foreign = [{each.name for each in _ancestors(use) if not each.file} for use in (own, merged)]
        if foreign[1] <= foreign[0]:
            severity = Severity.HIGH if is_declared else Severity.MEDIUM
            yield Break("broken_reference", severity, old.label, f"overrides `{name}`", (old,))


def _retyped(merged: Use[Subtype], member: Symbol, old: Symbol, new: Symbol) -> Iterator[Break]:
    was, now = old.definition.written, new.definition.written
    if was != now != member.definition.written == was and (now or merged.file.language.exact_overrides):
        inference = merged.resolver.inference
        is_certain = merged.file.language.exact_overrides and not is_alike(
            inference.declared_type(member), inference.declared_type(new)
        )
        is_certain = is_certain and not merged.file.language.overloads
        complaint = f"overrides `{member.definition.name}` with the type `{was or 'nothing'}`, which is now `{now or 'nothing'}`"
        yield mismatch(Severity.HIGH if is_certain else Severity.MEDIUM, new.label, complaint, new, old)
