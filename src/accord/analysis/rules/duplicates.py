"""Both sides define one name in one namespace, or add one key to one literal. Git keeps both."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from accord.analysis.changes.edits import Edit
from accord.analysis.expressions import Record
from accord.analysis.facts import WILDCARD, Kind, Trait
from accord.analysis.places import place
from accord.analysis.resolution.project import File, Project
from accord.analysis.resolution.resolver import Resolver
from accord.analysis.resolution.values import Symbol
from accord.analysis.results import Collision, Location, Severity
from accord.analysis.view import View


def find(ours: View, theirs: View) -> Iterator[Collision]:
    """Both views must settle conflicts for the same side, so that they share one merged tree."""
    yield from _definitions(ours, theirs)
    for path in ours.shared_code():
        if merged := ours.merged.file(ours.merged_path(path)):
            yield from _keys(merged, (ours, path), (theirs, ours.other_path(path)))


def _definitions(ours: View, theirs: View) -> Iterator[Collision]:
    own_edits, other_edits = _additions(ours), _additions(theirs)
    for key in sorted(own_edits.keys() & other_edits.keys()):
        for (one, here), (other, there) in product(
            _arrivals(ours, own_edits[key]), _arrivals(theirs, other_edits[key])
        ):
            if _share_a_namespace(ours.merged, one, other) and (severity := one.file.language.clash(one, other)):
                deed = "import" if one.definition.kind is other.definition.kind is Kind.IMPORT else "define"
                yield _describe(severity, deed, one.label, min(one.file.path, other.file.path), [here, there])


def _keys(merged: File, *sides: tuple[View, str]) -> Iterator[Collision]:
    severity = Severity.HIGH if merged.language.is_checked(merged.path) else Severity.MEDIUM
    for key, pair in _repeated_keys(merged):
        places = [found for view, path in sides for at in pair if (found := _own_line(view, path, merged, at))]
        if len({each.side for each in places}) == len(sides):
            yield _describe(severity, "add the key", key.strip("\"'`"), merged.path, places)


def _repeated_keys(file: File) -> Iterator[tuple[str, tuple[int, int]]]:
    for record in (site for site in file.sites.values() if isinstance(site, Record)):
        offsets = defaultdict(list)
        for field in (field for field in record.fields if field.keyword):
            offsets[field.keyword].append(field.at)
        yield from ((key, pair) for key in offsets for pair in combinations(offsets[key], 2))


def _additions(view: View) -> dict[tuple[str, str], list[Edit]]:
    additions = defaultdict(list)
    for edit in view.survey.edits:
        if edit.operation in ("add", "reshape") and edit.name != WILDCARD:
            namespace = view.merged_path(edit.path) if edit.namespace is None else edit.namespace
            additions[namespace, edit.name].append(edit)
    return additions


def _arrivals(view: View, edits: list[Edit]) -> Iterator[tuple[Symbol, Location]]:
    """The definitions of this name in the merge that only this side has."""
    for path in sorted({edit.path for edit in edits}):
        merged = view.merged.file(view.merged_path(path))
        for scope in merged.facts.scopes if merged else ():
            for definition in scope.definitions.get(edits[0].name, ()):
                if merged and (found := _own_line(view, path, merged, definition.at)):
                    yield Symbol(merged, definition), found


def _own_line(view: View, path: str, merged: File, at: int) -> Location | None:
    """Where an offset of the merged file is on this side, unless the other side has that line too."""
    own, counterpart = view.survey.project.source(path), view.other.project.source(view.other_path(path))
    line = merged.source.line_at(at)
    if not own or (counterpart and view.align(merged.source, counterpart).line(line)):
        return None
    own_line = view.align(merged.source, own).line(line)
    return place(view.survey, path, own_line, "added here") if own_line else None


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


def _describe(severity: Severity, deed: str, name: str, path: str, places: list[Location]) -> Collision:
    first, second = places[0], places[-1]
    where = path if first.path == second.path else f"{first.path} and in {second.path}"
    return Collision(
        kind="duplicate_definition",
        severity=severity,
        key=f"duplicate_definition:{path}:{name}",
        symbol=name,
        path=path,
        explanation=f"{first.side} and {second.side} both {deed} `{name}`, in {where}. Git would keep both.",
        suggestion="Keep one of them if they do the same thing. If they do not, rename one.",
        locations=places,
    )
