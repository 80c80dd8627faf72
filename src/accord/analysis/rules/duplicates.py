"""Both sides define one name in one namespace. This rule looks at the two sides at once, and not at a site."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from accord.analysis.changes.edits import Edit
from accord.analysis.facts import WILDCARD, Kind, Trait
from accord.analysis.resolution.project import Project
from accord.analysis.resolution.resolver import Resolver
from accord.analysis.resolution.values import Symbol
from accord.analysis.results import Collision, Location, Severity
from accord.analysis.view import View


def find(ours: View, theirs: View) -> Iterator[Collision]:
    """Both views must settle conflicts for the same side, so that they share one merged tree."""
    own_edits, other_edits = _additions(ours), _additions(theirs)
    for key in sorted(own_edits.keys() & other_edits.keys()):
        for one, other in product(_arrivals(ours, theirs, own_edits[key]), _arrivals(theirs, ours, other_edits[key])):
            if _share_a_namespace(ours.merged, one[0], other[0]) and (
                severity := one[0].file.language.clash(one[0], other[0])
            ):
                yield _describe(severity, one, other)
                break


def _additions(view: View) -> dict[tuple[str, str], list[Edit]]:
    additions = defaultdict(list)
    for edit in view.survey.edits:
        if edit.operation in ("add", "reshape") and edit.name != WILDCARD:
            place = view.merged_path(edit.path) if edit.namespace is None else edit.namespace
            additions[place, edit.name].append(edit)
    return additions


def _arrivals(view: View, other: View, edits: list[Edit]) -> Iterator[tuple[Symbol, Location]]:
    """The definitions in the merge that only this side has."""
    name = edits[0].name
    for path in sorted({edit.path for edit in edits}):
        own, merged = view.survey.project.file(path), view.merged.file(view.merged_path(path))
        if not (own and merged):
            continue
        counterpart = other.survey.project.source(view.other_path(path))
        for definition in (each for each in merged.facts.definitions() if each.name == name):
            line = merged.source.line_at(definition.at)
            own_line = view.align(merged.source, own.source).line(line)
            if own_line and not (counterpart and view.align(merged.source, counterpart).line(line)):
                place = Location(
                    view.survey.side.name, path, own_line, "change", own.source.excerpt(own_line), "added here"
                )
                yield Symbol(merged, definition), place


def _share_a_namespace(project: Project, one: Symbol, other: Symbol) -> bool:
    if Trait.REPEATABLE in one.definition.traits | other.definition.traits:
        return False
    if one.scope is other.scope:
        return True
    if _namespace(one) is None or _namespace(one) != _namespace(other):
        return False
    if not (one.scope.subject and other.scope.subject):
        return True
    # Two modules may each have a type of this name.
    inference = project.once(Resolver, one.file.language).inference
    first, second = (inference.evaluate_type(each.file, each.scope.subject) for each in (one, other))
    return bool(first and second and first.file and first.is_same(second))


def _namespace(symbol: Symbol) -> str | None:
    return symbol.file.language.shared_namespace(symbol.file.path, symbol.file.facts, symbol.definition)


def _describe(severity: Severity, one: tuple[Symbol, Location], other: tuple[Symbol, Location]) -> Collision:
    (symbol, first), (_, second) = one, other
    path = min(symbol.file.path, other[0].file.path)
    verb = "import" if symbol.definition.kind is other[0].definition.kind is Kind.IMPORT else "define"
    where = f"in {path}" if symbol.file is other[0].file else f"in {first.path} and in {second.path}"
    return Collision(
        kind="duplicate_definition",
        severity=severity,
        key=f"duplicate_definition:{path}:{symbol.qualified}",
        symbol=symbol.label,
        path=path,
        explanation=f"{first.side} and {second.side} both {verb} `{symbol.label}`, {where}. Git would keep both.",
        suggestion="Keep one of them if they do the same thing. If they do not, rename one.",
        locations=[first, second],
    )
