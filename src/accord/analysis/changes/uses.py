"""Name the symbols that changed code has begun to use, from its own file alone."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from accord.analysis import expressions as ex
from accord.analysis.facts import CONSTRUCTOR, Definition, Kind
from accord.analysis.resolution.project import File

_MAX_STEPS = 8


class NewUse(Struct, frozen=True, array_like=True):
    key: str
    module: str | None  # The import that it comes through, by which a dependency is told from the project.
    line: int


class _Named(Struct, frozen=True):
    key: str  # Empty for a module.
    module: str | None = None


def find_new_uses(
    old: File | None, old_sites: Iterable[ex.Site], new: File, new_sites: Iterable[ex.Site]
) -> list[NewUse]:
    before = Counter(named for site in old_sites if old and (named := _name_site(old, site)))
    uses: dict[str, NewUse] = {}
    for site in sorted(new_sites, key=lambda site: site.at):
        if (named := _name_site(new, site)) and named.key:
            before[named] -= 1
            if before[named] < 0:
                uses.setdefault(named.key, NewUse(named.key, named.module, new.source.line_at(site.at)))
    return list(uses.values())


def _name_site(file: File, site: ex.Site) -> _Named | None:
    if isinstance(site, ex.Name):
        definition = _definition(file, site)
        is_variable = (
            definition and definition.kind is not Kind.IMPORT and file.facts.scopes[definition.scope].is_private
        )
        return None if is_variable or site.space is ex.Space.FIXTURE else _name(file, site, _MAX_STEPS)
    return _name(file, site, _MAX_STEPS) if isinstance(site, ex.Member) and site.name != CONSTRUCTOR else None


def _name(file: File, expr: ex.Expr | None, steps: int) -> _Named | None:
    """The symbol that an expression is, or is an instance of."""
    match expr if steps else None:
        case ex.Module(name):
            return _Named("", name)
        case ex.Member(of, name):
            variable = _definition(file, of) if isinstance(of, ex.Name) else None
            is_variable = variable is not None and variable.kind is Kind.VARIABLE
            owner = _name(file, (variable.type or variable.value) if variable and is_variable else of, steps - 1)
            if not owner or "." in owner.key or (isinstance(of, ex.Call) and not owner.key[:1].isupper()):
                return None
            # Types are capitalised in all these languages, and modules are not.
            return _Named(f"{owner.key}.{name}" if owner.key[:1].isupper() else name, owner.module)
        case ex.Name() as name:
            return _name_binding(file, name, steps)
        case ex.Body(scope):
            return _Named(file.facts.scopes[scope].name)
        case ex.Call(of) | ex.Instance(of) | ex.Generic(of) | ex.Record(of) | ex.Builtin("*" | "&", (of,)):
            named = _name(file, of, steps - 1)
            return named if named and named.key[:1].isupper() else None
    return None


def _name_binding(file: File, name: ex.Name, steps: int) -> _Named | None:
    definition = _definition(file, name)
    if not definition:
        return None if name.name in file.language.builtins else _Named(name.name)
    if definition.kind is not Kind.IMPORT and not file.facts.scopes[definition.scope].is_private:
        return _Named(file.facts.qualified(definition))
    named = _name(file, definition.type or definition.value, steps - 1)
    return _Named(name.name, named.module) if named and named.key == "default" else named


def _definition(file: File, name: ex.Name) -> Definition | None:
    scopes = (scope for _, scope in file.facts.enclosing(name.scope))
    visible = (scope for scope in scopes if file.language.sees_members or not scope.holds_members)
    return next((scope.definitions[name.name][0] for scope in visible if name.name in scope.definitions), None)
