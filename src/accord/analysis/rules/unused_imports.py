"""Each side removes some uses of an import, and the merge has none left. In Go, that does not compile."""

from collections.abc import Iterator

from accord.analysis.expressions import Name
from accord.analysis.facts import WILDCARD, Kind
from accord.analysis.languages import language_for
from accord.analysis.places import place
from accord.analysis.resolution.project import File
from accord.analysis.results import Collision, Severity
from accord.analysis.view import View


def find(view: View) -> Iterator[Collision]:
    for path in view.shared_code():
        if (language := language_for(path)) and language.rejects_unused_imports:
            yield from _in_file(view, path)


def _in_file(view: View, path: str) -> Iterator[Collision]:
    merged = view.merged.file(view.merged_path(path))
    if not merged or not (unused := _imports(merged) - _uses(merged).keys()):
        return
    files = (view.survey.project.file(path), view.other.project.file(view.other_path(path)))
    for name in sorted(unused):
        places = [
            place(survey, file.path, line, "the other side removes this", "use")
            for survey, file in zip((view.survey, view.other), files, strict=True)
            if file and (line := _uses(file).get(name))
        ]
        if len(places) == len(files):
            yield Collision(
                kind="broken_reference",
                severity=Severity.HIGH,
                key=f"broken_reference:{merged.path}:unused {name}",
                symbol=name,
                path=merged.path,
                explanation=f"Between them, {places[0].side} and {places[1].side} remove every use of `{name}` "
                f"from {merged.path}, and an unused import does not compile.",
                suggestion="Whoever lands second should remove the import.",
                locations=places,
            )


def _imports(file: File) -> set[str]:
    return {each.name for each in file.facts.scopes[0].members() if each.kind is Kind.IMPORT} - {WILDCARD, "_"}


def _uses(file: File) -> dict[str, int]:
    """A line on which each name is used."""
    return {site.name: file.source.line_at(site.at) for site in file.sites.values() if isinstance(site, Name)}
