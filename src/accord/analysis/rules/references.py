"""A name, member or module that is gone, is hidden, or has become another kind of thing."""

from collections.abc import Iterator

from msgspec.structs import replace

from accord.analysis.expressions import Member, Module, Reference, spell
from accord.analysis.facts import CONSTRUCTOR, Definition, Kind, Layer, Trait
from accord.analysis.resolution.values import Found, Missing, Object, Symbol, Type
from accord.analysis.results import Severity
from accord.analysis.rules.model import Break, Use, mismatch
from accord.analysis.rules.namesakes import may_be_ours


def check(own: Use[Reference], merged: Use[Reference]) -> Iterator[Break]:
    if own.site.name == CONSTRUCTOR:
        return  # Every class has one, written or not.
    before, after = own.resolve(own.site), merged.resolve(merged.site)
    if isinstance(before, Found) and isinstance(after, Missing):
        yield from _gone(own, before, after)
    elif isinstance(before, Found) and isinstance(after, Found):
        yield from _no_longer_static(merged, before, after)
        yield from _reshaped_variant(before.symbols[:1], after.symbols[:1])
    elif isinstance(own.site, Member) and not isinstance(after, Found) and may_be_ours(own.at(own.site)):
        yield Break("broken_reference", None, own.site.name, f"uses `{own.site.name}`")


def _gone(own: Use[Reference], before: Found, after: Missing) -> Iterator[Break]:
    target = before.symbols[0] if before.symbols else None
    namespace = before.namespace
    yield Break(
        "broken_reference",
        _severity(own, before, after) if after.doubts else Severity.HIGH,
        target.label if target and not target.scope.is_local else own.site.name,
        f"{'imports' if isinstance(own.site, Module) else 'uses'} `{own.site.name}`",
        culprits=(*filter(None, [after.hidden]), *before.symbols, *reversed(before.imports)),
        paths=tuple(filter(None, (namespace.path, *namespace.folders))) if namespace else (),
    )


def _severity(own: Use[Reference], before: Found, after: Missing) -> Severity | None:
    """Something that cannot be searched may supply the name. That is likely if it is new, or was being overridden."""
    if after.doubts - _doubts_before(own) or _overrode_a_dependency(own, before):
        return None
    if before.imports and not before.symbols:
        origin = spell(before.imports[-1].definition.value).rpartition(".")[0]
        if origin in after.doubts:
            return None
        library = origin.partition(".")[0]
        if own.file.language.reexports and any(doubt.partition(".")[0] == library for doubt in after.doubts):
            return Severity.MEDIUM
    # Where nothing marks an override, the member that is gone may have been one.
    return Severity.MEDIUM if before.receiver and not own.file.language.exact_overrides else own.type_severity


def _doubts_before(own: Use[Reference]) -> frozenset[str]:
    """What could not be searched on the site's own side, found by asking there for a name that nothing has."""
    outcome = own.resolve(replace(own.site, name="?"))
    return outcome.doubts if isinstance(outcome, Missing) else frozenset()


def _overrode_a_dependency(own: Use[Reference], before: Found) -> bool:
    if not before.receiver:
        return False
    start = before.receiver.type if isinstance(before.receiver, Object) else before.receiver
    declarations = [
        each for ancestor in own.resolver.hierarchy.lineage(start) for each in ancestor.members(own.site.name)
    ]
    return all(Trait.OVERRIDE in each.definition.traits for each in declarations)


def _no_longer_static(merged: Use[Reference], before: Found, after: Found) -> Iterator[Break]:
    is_through_class = merged.file.language.separates_statics and isinstance(after.receiver, Type)
    if is_through_class and any(map(_is_static, before.symbols)) and not any(map(_is_static, after.symbols)):
        yield mismatch(Severity.HIGH, after.symbols[0].label, "uses it without an instance", *after.symbols)


def _is_static(symbol: Symbol) -> bool:
    is_member = symbol.definition.kind in (Kind.FUNCTION, Kind.VARIABLE) and symbol.scope.layer is Layer.CLASS
    return Trait.STATIC in symbol.definition.traits or not is_member


def _reshaped_variant(before: tuple[Symbol, ...], after: tuple[Symbol, ...]) -> Iterator[Break]:
    for old, new in zip(before, after, strict=False):
        are_variants = old.definition.kind is new.definition.kind is Kind.VARIANT
        if are_variants and _form(old.definition) != _form(new.definition):
            yield mismatch(Severity.HIGH, new.label, f"still writes it as a {_form(old.definition)} variant", new, old)


def _form(variant: Definition) -> str:
    return "unit" if variant.body is None else "struct" if variant.parameters is None else "tuple"
