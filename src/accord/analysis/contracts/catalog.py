"""The contracts of one tree. A family is gathered only when a suspect needs it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from accord.analysis.contracts.document import Document
from accord.analysis.contracts.readers import DEFINERS, Reading, read_definitions
from accord.analysis.contracts.terms import Definition, Family, Names, fold
from accord.analysis.resolution.project import Project, folders_above


class Catalog:
    """A file that cannot be read in `project` defines what it does in `fallback`."""

    def __init__(self, project: Project, fallback: Project) -> None:
        self.project = project
        self._fallback = fallback
        self._families: dict[Family, dict[Names, list[Definition]]] = {}

    def named(self, family: Family, *names: str) -> list[Definition]:
        return self._index(family).get(_key(family, names), [])

    def every(self, family: Family) -> list[Definition]:
        return [each for namesakes in self._index(family).values() for each in namesakes]

    def members_of(self, owner: Definition) -> list[Definition]:
        return [each for each in self.every(owner.family) if each.names[:-1] == owner.names]

    def paths_ending(self, names: Names) -> list[str]:
        return [path for path in self._by_basename.get(names[-1], ()) if path.endswith("/".join(("", *names)))]

    def in_file(self, path: str) -> list[Definition]:
        reading = _read(self.project, path)
        is_unreadable = reading.objection and self.project.has_file(path)
        return (_read(self._fallback, path) if is_unreadable else reading).definitions

    @cached_property
    def _paths(self) -> list[str]:
        return self.project.library.objects.paths(self.project.tree)

    @cached_property
    def _by_basename(self) -> dict[str, set[str]]:
        paths = defaultdict(set)
        for path in {each for file in self._paths for each in (file, *folders_above(file))}:
            paths[posixpath.basename(path)].add(path)
        return paths

    def _index(self, family: Family) -> dict[Names, list[Definition]]:
        if family not in self._families:
            found = [each for path in self._defining(family) for each in self.in_file(path) if each.family is family]
            index = self._families[family] = {}
            for each in _after_migrations(found):
                index.setdefault(_key(family, each.names), []).append(each)
        return self._families[family]

    def _defining(self, family: Family) -> list[str]:
        paths: set[str] = set()
        for reader in (each for each in DEFINERS if family in each.defines):
            candidates = set(filter(reader.takes_path, self._paths))
            if reader.words and candidates:
                globs = {f"**/*{posixpath.splitext(path)[1]}" for path in candidates}
                candidates &= set(
                    self.project.library.objects.grep(self.project.tree, reader.words, globs, whole=False)
                )
            paths |= candidates
        return sorted(paths, key=_natural_order)


def history_of(path: str) -> str:
    """The folder that holds a migration and those before it."""
    match = re.match(r"(?i)(.*migrat[^/]*)/", path)
    return match[1] if match else posixpath.dirname(path)


def _read(project: Project, path: str) -> Reading:
    if not (source := project.source(path)):
        return Reading(objection="unreadable")
    identity = (path, source.content)
    return project.library.remember("contracts", identity, Reading, lambda: read_definitions(Document(path, source)))


def _key(family: Family, names: Names) -> Names:
    """Generated code and imports respell a name, and Django's migrations write a model's in lower case."""
    if family in (Family.MESSAGE, Family.PACKAGE):
        return tuple(map(fold, names))
    return (names[0].lower(), *names[1:]) if family is Family.MODEL else names


def _natural_order(path: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path)]


def _after_migrations(definitions: list[Definition]) -> list[Definition]:
    """What a migration has dropped is gone, whatever an older dump or model says."""
    histories = defaultdict(list)
    for step in (each for each in definitions if each.is_step):
        histories[history_of(step.path)].append(step)
    ends = [end for steps in histories.values() for end in _replay(steps)]
    gone = {each.names for each in ends if each.is_dropped}
    standing = ends + [each for each in definitions if not each.is_step]
    return [each for each in standing if each.names not in gone and each.names[:1] not in gone]


def _replay(steps: list[Definition]) -> Iterable[Definition]:
    """The last step for each table and column. Those of a table that is dropped go with it, or to its new name."""
    tables: dict[str, dict[Names, Definition]] = defaultdict(dict)
    for step in steps:
        table = step.names[0]
        if step.is_dropped and len(step.names) == 1:
            columns = tables.pop(table, {})
            if step.value:
                tables[step.value] = {key: replace(each, names=(step.value, *key)) for key, each in columns.items()}
        tables[table][step.names[1:]] = step
    return (each for columns in tables.values() for each in columns.values())
