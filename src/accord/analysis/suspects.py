"""Try one side's changed code in the merge, wherever it mentions something that the other side disturbed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from accord.analysis import expressions as ex
from accord.analysis.changes.delta import is_within
from accord.analysis.changes.mentions import Mentions
from accord.analysis.changes.survey import ChangedFile
from accord.analysis.facts import WILDCARD
from accord.analysis.resolution.project import File, Project
from accord.analysis.resolution.resolver import Resolver
from accord.analysis.rules import arguments, fields, inheritance, matches, namesakes, references, traits, types
from accord.analysis.rules.model import Break, Use
from accord.analysis.view import View

_RULES: dict[type, tuple[Callable[[Any, Any], Iterator[Break]], ...]] = {
    ex.Name: (references.check,),
    ex.Module: (references.check,),
    ex.Member: (references.check, traits.check, types.check_member),
    ex.Call: (arguments.check, fields.check, types.check_values, types.check_result),
    ex.Record: (fields.check, types.check_values),
    ex.Generic: (types.check_type_arguments,),
    ex.Flow: (fields.check, types.check_values),
    ex.Match: (matches.check,),
    ex.Subtype: (inheritance.check,),
}


@dataclass(frozen=True)
class BrokenUse:
    problem: Break
    file: File  # On the use's own side.
    at: int
    words: set[str]


def suspect_paths(view: View) -> list[str]:
    shared = set(view.shared_code())
    return [
        path
        for path, file in view.survey.files.items()
        if path in shared or file.delta.mentioned & view.other.disturbed
    ]


def broken_uses(view: View, path: str) -> Iterator[BrokenUse]:
    """What holds on this side and breaks in the merge, unless it is just as broken on the other side."""
    theirs = view.other.files.get(view.other_path(path))
    if (theirs and not theirs.change.new) or not (file := view.survey.project.file(path)):
        return
    resolver, mentions = view.survey.project.once(Resolver, file.language), Mentions(file.facts)
    for site in _suspect_sites(view, file, mentions, theirs):
        for problem in _new_problems(view, Use(resolver, file, site)):
            yield BrokenUse(problem, file, site.at, mentions.of(site))


def _suspect_sites(view: View, file: File, mentions: Mentions, theirs: ChangedFile | None) -> list[ex.Site]:
    unchanged, guarded = view.survey.files[file.path].delta.unchanged, file.facts.guarded
    sites = [
        site
        for site in file.sites.values()
        if not is_within(unchanged, site.at) and not any(start <= site.at < end for start, end in guarded)
    ]
    nearby = {word for edit in theirs.delta.edits for word in edit.triggers} if theirs else set()
    return sites if WILDCARD in nearby else list(mentions.select(sites, view.other.disturbed | nearby))


def _new_problems(view: View, own: Use[ex.Site]) -> list[Break]:
    if not (merged := _twin(view, own, view.merged, view.merged_path(own.file.path))):
        return []
    problems = _problems(own, merged)
    if isinstance(own.site, ex.Call) and ex.last_name(own.site) in view.other.reshaped_functions:
        assert isinstance(merged.site, ex.Call)
        problems += namesakes.check_call(own.at(own.site), merged.site, view.other.project)
    if problems and view.survey.files[own.file.path].change.old:
        theirs = _twin(view, own, view.other.project, view.other_path(own.file.path))
        known = {each.complaint for each in _problems(own, theirs)} if theirs else set()
        return [each for each in problems if each.complaint not in known]
    return problems


def _twin(view: View, own: Use[ex.Site], project: Project, path: str) -> Use[ex.Site] | None:
    """The same site in another tree, if it is there."""
    if not (file := project.file(path)):
        return None
    at = view.align(own.file.source, file.source).offset(own.site.at)
    site = None if at is None else file.sites.get((type(own.site), at))
    return Use(project.once(Resolver, file.language), file, site) if site else None


def _problems(own: Use[ex.Site], twin: Use[ex.Site]) -> list[Break]:
    return [problem for rule in _RULES[type(twin.site)] for problem in rule(own, twin)]
