"""What a definition or a module has become on the other side, where that is beyond doubt."""

import re
from collections import Counter
from typing import NamedTuple

from accord.analysis.changes.edits import Edit
from accord.analysis.resolution.project import Project
from accord.analysis.resolution.values import Found, Namespace, Outcome, Symbol
from accord.analysis.view import View

_SAME_WORDS = 0.6
_DISTINCTIVE_WORDS = 4


class Target(NamedTuple):
    path: str
    qualified: str  # Empty for a module.

    @property
    def name(self) -> str:
        return self.qualified.rpartition(".")[2]

    def is_reached_by(self, outcome: Outcome) -> bool:
        if not isinstance(outcome, Found):
            return False
        if self.qualified:
            return any((symbol.file.path, symbol.qualified) == self for symbol in outcome.symbols)
        module = outcome.namespace
        return bool(module and (module.path == self.path or self.path.rpartition("/")[0] in module.folders))


class Targets:
    def __init__(self, view: View) -> None:
        self._view = view
        self._other = view.other
        removals = (edit for edit in view.other.edits if edit.operation == "remove" and not edit.is_export)
        self._removals = {(edit.path, edit.qualified): edit for edit in removals}
        self._successors: dict[int, Target | None] = {}

    def of(self, found: Found) -> Target | None:
        if found.symbols:
            return self._of_symbol(found.symbols[0])
        return self._of_module(found.namespace) if found.namespace else None

    def _of_module(self, module: Namespace) -> Target | None:
        project = self._view.survey.project
        paths = [module.path] if module.path else [path for each in module.folders for path in project.files_in(each)]
        moved = (self._view.other_path(path) for path in paths)
        return next((Target(path, "") for path in moved if path not in paths and self._other.project.file(path)), None)

    def _of_symbol(self, symbol: Symbol) -> Target | None:
        path = symbol.file.path
        removal = self._removals.get((self._view.survey.base_path_of(path), symbol.qualified))
        if not removal:
            return Target(self._view.merged_path(path), symbol.qualified)
        if id(removal) not in self._successors:
            successor = self._other.successors.of(removal)
            is_certain = successor and self._is_certain(removal, successor)
            self._successors[id(removal)] = (
                Target(successor.path, successor.qualified) if successor and is_certain else None
            )
        return self._successors[id(removal)]

    def _is_certain(self, removal: Edit, successor: Edit) -> bool:
        """Likeness is enough for a warning. To rewrite code takes the same text, or the other side's own example."""
        added = [edit for edit in self._other.edits if edit.operation == "add" and edit.kind is successor.kind]
        if successor.path != removal.path and sum(edit.qualified == successor.qualified for edit in added) > 1:
            return False
        if removal.name == successor.name:
            return len(removal.sketch & successor.sketch) >= _SAME_WORDS * len(removal.sketch | successor.sketch)
        if len({edit.name for edit in added if edit.path == successor.path and removal.name in edit.name}) > 1:
            return False  # It was split, as `ExistsError` may be into `TableExistsError` and `ViewExistsError`.
        # Two rewritten lines are the definition's own, and a use.
        replacements = self._replacements(removal.name)
        if shown := {edit.name for edit in added if replacements[edit.name] > 1}:
            return shown == {successor.name}
        is_unique = sum(edit.sketch == successor.sketch for edit in added) == 1
        old, new = _text(self._other.base, removal), _text(self._other.project, successor)
        is_same = successor.name.join(_around(removal.name, old)).split() == new.split()
        return is_unique and is_same and len(removal.sketch) >= _DISTINCTIVE_WORDS

    def _replacements(self, name: str) -> Counter[str]:
        """The words that took this name's place, in lines that are otherwise the same."""
        found: Counter[str] = Counter()
        for file in self._other.files.values():
            if file.change.old and file.is_code and name in (old := self._other.base.text(file.change.old_path)):
                before, after = set(old.splitlines()), set(self._other.project.text(file.change.path).splitlines())
                new_lines = "\n".join(after - before)
                for first, *rest in (_around(name, line) for line in before - after):
                    pattern = rf"(?m)^{re.escape(first)}(\w+)" + r"(?:\1)".join(map(re.escape, rest)) + "$"
                    found.update(re.findall(pattern, new_lines) if rest else ())
        return found


def _text(project: Project, edit: Edit) -> str:
    file = project.file(edit.path)
    symbols = [Symbol(file, each) for each in file.facts.definitions()] if file else []
    return b"\n".join(each.text for each in symbols if each.qualified == edit.qualified).decode(errors="replace")


def _around(name: str, text: str) -> list[str]:
    return re.split(rf"\b{re.escape(name)}\b", text)
