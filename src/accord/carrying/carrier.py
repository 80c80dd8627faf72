"""Rewrite until nothing is broken, then prove that each rewritten reference leads where it should."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from accord.analysis.changes.survey import Survey
from accord.analysis.expressions import Member, Module, Name, Reference
from accord.analysis.facts import Kind
from accord.analysis.resolution.project import File, Project
from accord.analysis.resolution.resolver import Resolver
from accord.analysis.resolution.values import Found, Missing, Outcome
from accord.analysis.results import Severity
from accord.analysis.suspects import BrokenUse
from accord.carrying.draft import Draft
from accord.carrying.draft_view import DraftView
from accord.carrying.rewriting import Rewriter, Stray
from accord.carrying.spelling import DIALECTS
from accord.carrying.targets import Target
from accord.syntax import grammar_for

MAX_STEPS = 50
MAX_USES = 5_000


class Carried(NamedTuple):
    files: dict[str, bytes]
    notes: list[str]


class _Promise(NamedTuple):
    """That a reference, at this place on its own side, will lead to this target."""

    file: File
    shape: type
    at: int
    target: Target


def carry(ours: Survey, theirs: Survey, merged_tree: str) -> Carried | None:
    """Every broken use is mended, or none."""
    return _Carrier(ours, theirs, merged_tree).run()


class _Carrier:
    def __init__(self, ours: Survey, theirs: Survey, merged_tree: str) -> None:
        self._merged = Project(ours.library, merged_tree)
        self._drafts: dict[str, Draft] = {}
        self._views = [DraftView(ours, theirs, self._merged), DraftView(theirs, ours, self._merged)]
        self._promises: dict[_Promise, DraftView] = {}
        self._retired: dict[str, DraftView] = {}  # Old names, and the side that still used each.
        self._notes: dict[str, dict[str, None]] = defaultdict(dict)

    def run(self) -> Carried | None:
        for _ in range(MAX_STEPS):
            uses = [(view, use) for view in self._views for use in view.broken()]
            if len(uses) > MAX_USES:
                return None
            if not self._step(uses):
                break
        else:
            return None
        is_in_doubt = any(self._still_matters(*each) for each in uses) or self._defines_a_retired_name()
        if is_in_doubt or not self._notes or not self._promises_hold():
            return None
        notes = [f"{path}: {'; '.join(said)}" for path, said in sorted(self._notes.items())]
        return Carried({path: self._drafts[path].content for path in self._notes}, notes)

    def _step(self, uses: list[tuple[DraftView, BrokenUse]]) -> bool:
        strays: dict[str, dict[int, Stray]] = defaultdict(dict)
        for view, use in uses:
            for stray in self._strays(view, use):
                strays[view.merged_path(use.file.path)][id(stray.site)] = stray
        project, has_moved = self._views[0].merged, False
        for path, found in strays.items():
            file, grammar = project.file(path), grammar_for(path)
            assert file
            assert grammar
            draft = self._drafts.setdefault(path, Draft(grammar, file.source))
            if notes := Rewriter(project, file, draft).step(list(found.values())):
                self._notes[path] |= dict.fromkeys(notes)
                has_moved = True
        stand_ins = {path: draft.source for path, draft in self._drafts.items()}
        for view in self._views if has_moved else ():
            view.revise(Project(project.library, project.tree, stand_ins), self._drafts)
        return has_moved

    def _strays(self, view: DraftView, use: BrokenUse) -> Iterator[Stray]:
        traced = view.causes.of(use)
        if use.problem.kind != "broken_reference" or not (use.problem.severity or traced):
            return
        is_dropped = (
            traced and traced[0].kind is Kind.IMPORT and traced[0].path == view.survey.base_path_of(use.file.path)
        )
        way = next(
            (each for each in use.problem.culprits if each.file is use.file and each.definition.kind is Kind.IMPORT),
            None,
        )
        for shape in (Module, Member, Name):
            own, twin = use.file.sites.get((shape, use.at)), view.twin(use.file, shape, use.at)
            if not (isinstance(own, Reference) and twin):
                continue
            before, after = _resolve(view.survey.project, use.file, own), _resolve(view.merged, *twin)
            target = view.targets.of(before) if isinstance(before, Found) else None
            is_lost = after is None or (isinstance(after, Missing) and not after.hidden)
            if target and isinstance(before, Found) and is_lost:
                self._promises[_Promise(use.file, shape, use.at, target)] = view
                old_name = _name_of(view.survey.project, before)
                if target.qualified and target.name != old_name:
                    self._retired[old_name] = view
                has_stayed = is_dropped and before.symbols and target == (before.symbols[0].file.path, old_name)
                yield Stray(twin[1], old_name, way, None if has_stayed else target)
            elif is_dropped:
                yield Stray(twin[1], own.name, way, None)

    def _defines_a_retired_name(self) -> bool:
        """Such a definition may override what was renamed, or be meant by some of the uses."""
        return any(
            edit.operation == "add" and edit.is_symbol and self._retired.get(edit.name) is view
            for view in self._views
            for edit in view.survey.edits
        )

    def _still_matters(self, view: DraftView, use: BrokenUse) -> bool:
        traced = view.causes.of(use)
        return use.problem.subject in self._retired or bool(traced and traced[1] is not Severity.LOW)

    def _promises_hold(self) -> bool:
        for (file, shape, at, target), view in self._promises.items():
            merged = view.merged.file(view.merged_path(file.path))
            if not merged:
                return False
            # An import that was written anew has no twin.
            twin = view.twin(file, shape, at) or view.twin(file, Name, at)
            sites = [twin[1]] if twin else [each for each in merged.sites.values() if isinstance(each, Reference)]
            if not any(target.is_reached_by(_resolve(view.merged, merged, site)) for site in sites):
                return False
        return not any(map(self._is_spoilt, self._notes))

    def _is_spoilt(self, path: str) -> bool:
        """Whether the file no longer parses, or a new import has taken a name that meant something else."""
        draft, after = self._drafts[path], self._views[0].merged
        old, new = self._merged.file(path), after.file(path)
        if not (old and new) or (
            draft.parse().has_error and not draft.grammar.parse(old.source.content).root_node.has_error
        ):
            return True
        bound = new.facts.scopes[0].definitions.keys() - old.facts.scopes[0].definitions.keys()
        for site in (each for each in old.sites.values() if isinstance(each, Name) and each.name in bound):
            twin = new.sites.get((Name, draft.where(site.at) or 0))
            was = _resolve(self._merged, old, site)
            if (
                isinstance(twin, Name)
                and not isinstance(was, Missing)
                and _ends(was) != _ends(_resolve(after, new, twin))
            ):
                return True
        return False


def _resolve(project: Project, file: File, site: Reference) -> Outcome:
    return project.once(Resolver, file.language).resolve(file, site)


def _ends(outcome: Outcome) -> list[tuple[str, str]] | None:
    return [(each.file.path, each.qualified) for each in outcome.symbols] if isinstance(outcome, Found) else None


def _name_of(project: Project, found: Found) -> str:
    if found.symbols:
        return found.symbols[0].definition.name
    module = found.namespace
    paths = [module.path] if module and module.path else project.files_in(module.folders[0]) if module else []
    file = next(filter(None, map(project.file, paths)), None)
    grammar = grammar_for(file.path) if file else None
    return DIALECTS[grammar.name].name_of(file) if file and grammar else ""
