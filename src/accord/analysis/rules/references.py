"""A name, member or module that is gone or hidden."""

from collections.abc import Iterator

from msgspec.structs import replace

from accord.analysis.expressions import Member, Module, Reference, Space
from accord.analysis.facts import Kind, Trait
from accord.analysis.resolution.values import Found, Missing, Symbol, Type
from accord.analysis.results import Severity
from accord.analysis.rules.model import Break, Use


def check(own: Use[Reference], merged: Use[Reference]) -> Iterator[Break]:
    after = merged.resolver.resolve(merged.file, merged.site)
    before = own.resolver.resolve(own.file, own.site)
    name = own.site.name
    if isinstance(before, Found) and isinstance(after, Missing):
        yield from _gone(own, before, after)
    elif isinstance(before, Found) and isinstance(after, Found):
        yield from _no_longer_static(merged, before, after)
    elif isinstance(own.site, Member) and not isinstance(after, Found) and _is_untraceable(own, before):
        yield Break("broken_reference", Severity.HIGH, name, f"uses `{name}`", unless_extinct=True)


def _gone(own: Use[Reference], before: Found, after: Missing) -> Iterator[Break]:
    severity = Severity.HIGH
    if after.doubts:
        # Something that cannot be searched may supply the name. That is likely if it is new, or was overridden.
        if after.doubts - _doubts_before(own) or any(
            Trait.OVERRIDE in each.definition.traits for each in before.symbols
        ):
            return
        severity = own.type_severity
    name = before.symbols[0].label if before.symbols and not before.symbols[0].scope.is_local else own.site.name
    verb = "imports" if isinstance(own.site, Module) else "uses"
    culprits = (*filter(None, [after.hidden]), *before.symbols, *reversed(before.imports))
    namespace = before.namespace
    paths = tuple(filter(None, (namespace.path, *namespace.folders))) if namespace else ()
    yield Break(
        "broken_reference", severity, name, f"{verb} `{own.site.name}`", culprits, paths, raised_if_extinct=True
    )


def _doubts_before(own: Use[Reference]) -> frozenset[str]:
    """What could not have been searched on the site's own side, found by asking there for a name that nothing has."""
    outcome = own.resolver.resolve(own.file, replace(own.site, name="?"))
    return outcome.doubts if isinstance(outcome, Missing) else frozenset()


def _no_longer_static(merged: Use[Reference], before: Found, after: Found) -> Iterator[Break]:
    if merged.file.language.separates_statics(merged.file.path) and isinstance(after.receiver, Type):
        if any(map(_is_static, before.symbols)) and not any(map(_is_static, after.symbols)):
            label = after.symbols[0].label
            yield Break("broken_reference", Severity.HIGH, label, "uses it without an instance", after.symbols)


def _is_static(symbol: Symbol) -> bool:
    return Trait.STATIC in symbol.definition.traits or symbol.definition.kind not in (Kind.FUNCTION, Kind.VARIABLE)


def _is_untraceable(own: Use[Reference], before: Found | Missing | None) -> bool:
    """Whether this is a member of something that could be one of the project's own types."""
    if isinstance(before, Found) or not isinstance(own.site, Member):
        return isinstance(before, Found) and before.receiver is not None
    if own.site.name in own.file.language.universal_members:
        return False
    return not own.resolver.inference.is_foreign(own.file, own.site.of) and own.site.space is not Space.TYPE
