"""Trace a broken use to the edit, on the other side, that broke it."""

from collections import defaultdict
from collections.abc import Iterator

from accord.analysis.changes.edits import Edit
from accord.analysis.facts import WILDCARD, Kind
from accord.analysis.resolution.project import folders_above
from accord.analysis.results import Severity
from accord.analysis.rules.namesakes import is_distinctive, is_extinct
from accord.analysis.suspects import BrokenUse
from accord.analysis.view import View
from accord.syntax import grammar_for


class Causes:
    def __init__(self, view: View) -> None:
        self._view = view
        self._by_definition: dict[tuple[str, str], Edit] = {}
        self._by_word: dict[str, list[Edit]] = defaultdict(list)
        self._departures: dict[str, Edit] = {}
        for edit in sorted(view.other.edits, key=lambda edit: edit.operation != "remove"):
            self._index(edit)

    def of(self, use: BrokenUse) -> tuple[Edit, Severity] | None:
        problem = use.problem
        if problem.severity is None:
            return self._extinction(use)
        cause = next(self._direct(use), None)
        if not cause and (problem.severity is Severity.HIGH or problem.kind == "broken_reference"):
            cause = next(self._indirect(use), None)
        if not cause or self._is_garbled(cause, use):
            return None
        is_doubted = problem.kind == "broken_reference" and problem.severity is Severity.MEDIUM
        if is_doubted and cause.operation == "remove" and (self._is_renamed(cause) or self._is_extinct(cause, use)):
            return cause, Severity.HIGH
        return cause, problem.severity

    def _is_garbled(self, cause: Edit, use: BrokenUse) -> bool:
        """A local that both sides still have can seem gone where settling a conflict left code that does not parse."""
        if not (use.problem.kind == "broken_reference" and cause.is_local and cause.operation == "reshape"):
            return False
        merged, grammar = self._view.merged.source(self._view.merged_path(use.file.path)), grammar_for(use.file.path)
        return bool(merged and grammar and use.file.language.reader.parse(grammar, merged.content).has_error)

    def _is_renamed(self, removal: Edit) -> bool:
        """An override cannot be renamed, so nothing that is inherited stands behind a member that was."""
        successor = self._view.other.successors.of(removal)
        return successor is not None and successor.owner == removal.owner and successor.name != removal.name

    def _index(self, edit: Edit) -> None:
        if not edit.qualified:
            for path in (edit.path, *folders_above(edit.path)):
                self._departures.setdefault(path, edit)
        elif edit.operation != "modify":
            self._by_definition.setdefault((edit.path, edit.qualified), edit)
        for word in edit.triggers | edit.exposed:
            self._by_word[word].append(edit)

    def _direct(self, use: BrokenUse) -> Iterator[Edit]:
        view = self._view
        yield from filter(None, map(self._departures.get, use.problem.paths))
        for culprit in use.problem.culprits:
            paths = (culprit.file.path, view.other_path(culprit.file.path), view.survey.base_path_of(culprit.file.path))
            yield from filter(None, (self._by_definition.get((path, culprit.qualified)) for path in paths))
            if use.problem.kind == "broken_reference" and culprit.file is not use.file:
                yield from filter(None, [self._departures.get(culprit.file.path)])

    def _indirect(self, use: BrokenUse) -> Iterator[Edit]:
        """An edit to something that the use goes through, such as the type of a variable or a base class."""
        here = self._view.other_path(use.file.path)
        edits = [edit for word in sorted({*use.words, WILDCARD}) for edit in self._by_word.get(word, ())]
        reachable = [edit for edit in edits if edit.path == here or edit.exposed & use.words]
        name = use.problem.subject.rpartition(".")[2]
        return iter(
            sorted(reachable, key=lambda edit: (edit.name != name, edit.path != here, edit.operation != "reshape"))
        )

    def _extinction(self, use: BrokenUse) -> tuple[Edit, Severity] | None:
        """The receiver is unknown, but nothing else in the project could own a member of this name."""
        name = use.problem.subject
        removals = [edit for edit in self._by_word.get(name, ()) if edit.name == name and edit.operation == "remove"]
        # In an untyped language, any function of a module may be reached through a variable.
        is_checked = use.file.language.is_checked(use.file.path)
        members = [
            edit for edit in removals if edit.is_symbol and (edit.owner or edit.kind is Kind.MACRO or not is_checked)
        ]
        if not members or self._is_defined_by_own_side(name) or not self._is_extinct(members[0], use):
            return None
        if is_distinctive(name):
            return members[0], Severity.HIGH
        return (members[0], Severity.MEDIUM) if is_checked or members[0].kind is Kind.FUNCTION else None

    def _is_defined_by_own_side(self, name: str) -> bool:
        return any(edit.name == name and edit.operation == "add" and edit.is_symbol for edit in self._view.survey.edits)

    def _is_extinct(self, removal: Edit, use: BrokenUse) -> bool:
        return is_extinct(self._view.other.project, use.file.language, removal.name)
