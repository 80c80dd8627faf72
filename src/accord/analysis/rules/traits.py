"""A call to a trait's method after the other side dropped the import of that trait, which Rust requires."""

from collections.abc import Iterator

from accord.analysis.expressions import Member, Name, Space
from accord.analysis.facts import Kind, Trait
from accord.analysis.resolution.values import Missing, Symbol, Type
from accord.analysis.results import Severity
from accord.analysis.rules.model import Break, Use


def check(own: Use[Member], merged: Use[Member]) -> Iterator[Break]:
    if not own.file.language.foreign_traits or own.site.space not in (Space.METHOD, Space.VALUE):
        return
    methods = merged.symbols(merged.site)
    if any(Trait.OVERRIDE not in each.definition.traits and each.scope.owner is None for each in methods):
        return  # An inherent method needs no trait.
    for imported in _supplying_imports(own):
        name = imported.definition.name
        scopes = [index for index, scope in enumerate(merged.file.facts.scopes) if scope.name == imported.scope.name]
        outcomes = [merged.resolve(Name(name, 0, index, 0, Space.TYPE)) for index in scopes[:1]]
        if any(isinstance(outcome, Missing) and not outcome.doubts for outcome in outcomes):
            complaint = f"calls `{own.site.name}`, which needs `{name}` in scope"
            yield Break("broken_reference", Severity.HIGH if methods else Severity.MEDIUM, name, complaint, (imported,))


def _supplying_imports(use: Use[Member]) -> Iterator[Symbol]:
    """The imports, in the modules around the call, of traits that have this method."""
    file, method = use.file, use.site.name
    modules = (scope for scope in file.facts.scopes if not scope.is_local)
    around = (scope for scope in modules if not scope.owner or scope.owner.span[0] <= use.site.at < scope.owner.span[1])
    for definition in (each for scope in around for each in scope.members() if each.kind is Kind.IMPORT):
        trait = use.resolver.inference.evaluate(file, definition.value) if definition.name[:1].isupper() else None
        is_ours = isinstance(trait, Type) and trait.kind is Kind.INTERFACE and trait.members(method)
        if is_ours or (trait is None and method in file.language.foreign_traits.get(definition.name, ())):
            yield Symbol(file, definition)
