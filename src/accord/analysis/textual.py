"""Describe the conflicts that Git itself finds."""

from accord.analysis.changes.survey import Survey
from accord.analysis.markers import conflict_lines, take_half
from accord.analysis.results import Collision, Location, Severity
from accord.analysis.source import Alignment, Source
from accord.git.merge import Conflict
from accord.paths import is_changelog, is_lock_file

_EXPLANATIONS = {
    "contents": "{0} and {1} both changed the same lines of {path}.",
    "binary": "{0} and {1} both changed {path}, which is binary.",
    "modify/delete": "One of {0} and {1} deleted {path}, and the other changed it.",
    "rename/delete": "One of {0} and {1} deleted {path}, and the other moved it.",
    "rename/rename": "{0} and {1} moved one file to different places, one of them {path}.",
    "file/directory": "One of {0} and {1} has a file at {path}, and the other a folder.",
    "directory rename suggested": "One of {0} and {1} moved a folder while the other added {path} to it.",
}


def describe_conflict(conflict: Conflict, sides: tuple[Survey, Survey], merged: Source | None) -> Collision:
    names = [survey.side.name for survey in sides]
    path = _reported_path(conflict, sides)
    template = _EXPLANATIONS.get(conflict.kind, "Git cannot merge what {0} and {1} did to {path} ({kind}).")
    if conflict.kind == "contents" and not conflict.base:
        template = "{0} and {1} both added {path}, with different contents."
    return Collision(
        kind="merge_conflict",
        severity=Severity.LOW if is_lock_file(path) or is_changelog(path) else Severity.HIGH,
        key=f"merge_conflict:{path}",
        symbol=None,
        path=path,
        explanation=template.format(*names, path=path, kind=conflict.kind),
        suggestion=_suggestion(path),
        locations=[_location(conflict, path, survey, half, merged) for half, survey in enumerate(sides)],
        evidence={"conflict": conflict.kind, "hunks": len(conflict_lines(merged, 0)) if merged else 0},
    )


def _reported_path(conflict: Conflict, sides: tuple[Survey, Survey]) -> str:
    """Git sets a file that is in a folder's way aside as `PATH~COMMIT`, which would change with every commit."""
    path = conflict.path
    for survey in sides:
        path = path.removesuffix(f"~{survey.side.commit}")
    return path


def _suggestion(path: str) -> str:
    if is_lock_file(path):
        return "Whoever lands second should regenerate it after rebasing."
    if is_changelog(path):
        return "Whoever lands second should keep both entries."
    return "Agree on who goes first. The other should then rebase and settle the conflict."


def _location(conflict: Conflict, path: str, survey: Survey, half: int, merged: Source | None) -> Location:
    name = survey.side.name
    own_path = _own_path(conflict, path, survey)
    source = survey.base.library.source(survey.library.objects.find(survey.side.commit, own_path))
    if not source:
        change = survey.files[own_path].change if own_path in survey.files else None
        return Location(name, own_path, 1, note="deleted here" if change and not change.new else "changed here")
    if merged and (lines := conflict_lines(merged, half)):
        line = Alignment(take_half(merged, half), source).nearest_line(lines[0])
    else:
        before = survey.base.source(survey.base_path_of(own_path))
        line = _first_difference(before, source) if before else 1
    return Location(name, own_path, line, "change", source.excerpt(line), "changed here")


def _own_path(conflict: Conflict, path: str, survey: Survey) -> str:
    """What this side calls the file, which the other side may have moved."""
    known = [survey.path_of(each) for each in (path, *conflict.related_paths)]
    entry = (conflict.ours, conflict.theirs)
    by_content = (each for each, file in survey.files.items() if file.change.new and file.change.new in entry)
    return next((each for each in known if each in survey.files), None) or next(by_content, path)


def _first_difference(before: Source, after: Source) -> int:
    pairs = enumerate(zip(before.lines, after.lines, strict=False), 1)
    return next((line for line, (old, new) in pairs if old != new), 1)
