"""The files of one tree, read only when something asks for them."""

import hashlib
import posixpath
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from accord.analysis.eligibility import MAX_BYTES, is_binary
from accord.analysis.expressions import Site
from accord.analysis.facts import Facts
from accord.analysis.languages import language_for
from accord.analysis.languages.language import Language
from accord.analysis.memory import Memory
from accord.analysis.source import Source
from accord.cache import Cache
from accord.git.objects import Entry, Objects
from accord.syntax import grammar_for

T = TypeVar("T")

_UNSEARCHED_FOLDERS = frozenset({"node_modules", "vendor", "target", "testdata"})


@dataclass(frozen=True, eq=False)
class File:
    path: str
    language: Language
    source: Source
    facts: Facts

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @cached_property
    def sites(self) -> dict[tuple[type, int], Site]:
        return self.facts.sites()

    @cached_property
    def has_subclass(self) -> bool:
        return any(scope.bases for scope in self.facts.scopes)


class Library(Memory):
    """Sources and facts by content, shared by the trees that are being compared."""

    def __init__(self, objects: Objects, cache: Cache) -> None:
        super().__init__(objects, cache)
        self._sources: dict[Entry | None, Source | None] = {}
        self._facts: dict[str, Facts | None] = {}

    def source(self, entry: Entry | None) -> Source | None:
        if entry not in self._sources:
            self._sources[entry] = self.read(entry)
        return self._sources[entry]

    def read(self, entry: Entry | None) -> Source | None:
        """None for anything but a text file of a readable size. Unlike `source`, this keeps nothing in memory."""
        if not (entry and entry.is_file) or (size := self.size(entry)) is None or size > MAX_BYTES:
            return None
        content = self.objects.read(entry.oid)
        return None if is_binary(content) else Source(content)

    def size(self, entry: Entry) -> int | None:
        """None if the blob is absent, as it may be from a partial clone."""
        return self.objects.size_if_fetched(entry.oid)

    def file(self, path: str, source: Source | None) -> File | None:
        language, grammar = language_for(path), grammar_for(path)
        if not (source and language and grammar):
            return None

        def extract() -> Facts:
            return language.reader(grammar, source.content).read_file(language.reader.parse(grammar, source.content))

        identity = f"{grammar.name}:{hashlib.sha256(source.content).hexdigest()}"
        if identity not in self._facts:
            try:
                self._facts[identity] = self.remember("facts", identity, Facts, extract)
            except RecursionError:
                self._facts[identity] = None
        facts = self._facts[identity]
        return File(path, language, source, facts) if facts else None


class Project:
    """`stand_ins` replace the contents of some files; None makes one unreadable."""

    def __init__(self, library: Library, tree: str, stand_ins: Mapping[str, Source | None] | None = None) -> None:
        self.library = library
        self.tree = tree
        self._stand_ins = stand_ins or {}
        self._files: dict[str, File | None] = {}
        self._entries_by_path: dict[str, Entry | None] = {}
        self._answers: dict[Hashable, Any] = {}

    def once(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """`compute(self, *arguments)`, worked out once for this tree."""
        key = (compute, arguments)
        if key not in self._answers:
            self._answers[key] = compute(self, *arguments)
        answer: T = self._answers[key]
        return answer

    def has_file(self, path: str) -> bool:
        entry = self._entry(path)
        return bool(entry and not entry.is_folder)

    def has_folder(self, path: str) -> bool:
        entry = self._entry(path)
        return bool(entry and entry.is_folder)

    def first_file(self, paths: Iterable[str]) -> str | None:
        return next(filter(self.has_file, paths), None)

    def files_in(self, folder: str, suffix: str = "") -> list[str]:
        entries = self._entries(folder).items()
        return [posixpath.join(folder, name) for name, entry in entries if entry.is_file and name.endswith(suffix)]

    def folders_under(self, folder: str, depth: int, but_not: str = "") -> Iterator[str]:
        """A folder and those below it, except hidden ones and dependencies."""
        yield folder
        for name, entry in self._entries(folder).items() if depth else ():
            if entry.is_folder and not name.startswith(".") and name not in _UNSEARCHED_FOLDERS and name != but_not:
                yield from self.folders_under(posixpath.join(folder, name), depth - 1, but_not)

    def source(self, path: str) -> Source | None:
        return self._stand_ins[path] if path in self._stand_ins else self.library.source(self._entry(path))

    def text(self, path: str) -> str:
        source = self.source(path)
        return source.content.decode("utf-8-sig", errors="replace") if source else ""

    def file(self, path: str | None) -> File | None:
        if path is None:
            return None
        if path not in self._files:
            self._files[path] = self.library.file(path, self.source(path))
        return self._files[path]

    def files_matching(self, paths: Iterable[str], word: str, pattern: str) -> Iterator[File]:
        """Those whose text matches `pattern`, with `word` for its `%s`. Searching is far cheaper than parsing."""
        needle, regex = word.encode(), None
        for path in paths:
            if (source := self.source(path)) and needle in source.content:
                regex = regex or re.compile((pattern % re.escape(word)).encode(), re.MULTILINE)
                if regex.search(source.content) and (file := self.file(path)):
                    yield file

    def _entry(self, path: str) -> Entry | None:
        if path not in self._entries_by_path:
            self._entries_by_path[path] = self.library.objects.find(self.tree, path)
        return self._entries_by_path[path]

    def _entries(self, folder: str) -> dict[str, Entry]:
        entry = self._entry(folder)
        return self.library.objects.entries(entry.oid) if entry and entry.is_folder else {}


def folders_above(path: str) -> Iterator[str]:
    """Nearest first. The last is the root, which is the empty path."""
    while path:
        path = posixpath.dirname(path)
        yield path


def join(folder: str, relative: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, relative))
    return "" if path == "." else path
