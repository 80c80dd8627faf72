"""The pieces of wiring. Each adds itself to the text of a settings file, and takes itself out again."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, Protocol

import tomlkit

from accord.interfaces.setup import jsonc

SERVER = "accord"

_EMPTY_JSON = "{}\n"
_BEGIN, _END = "<!-- accord: begin -->", "<!-- accord: end -->"
_BLOCK = re.compile(f"(?s)(\n?){_BEGIN}.*?{_END}\n?")


class Part(Protocol):
    """Both methods change nothing when repeated, and raise `ValueError` for text that they cannot read."""

    @property
    def file(self) -> Path: ...

    @property
    def purpose(self) -> str: ...

    def add(self, text: str) -> str: ...

    def remove(self, text: str) -> str: ...


@dataclass(frozen=True)
class JsonServer:
    file: Path
    table: str
    entry: Mapping[str, Any]
    purpose = "MCP server"

    def add(self, text: str) -> str:
        text = _or_empty_json(text)
        present = jsonc.lookup(jsonc.parse(text), (self.table, SERVER))
        if present is None:
            return jsonc.put(text, (self.table, SERVER), self.entry)
        for key, value in _corrections(present, self.entry).items():
            text = jsonc.put(text, (self.table, SERVER, key), value)
        return text

    def remove(self, text: str) -> str:
        is_ours = text.strip() and not _is_remote(jsonc.lookup(jsonc.parse(text), (self.table, SERVER)))
        return jsonc.delete(text, (self.table, SERVER)) if is_ours else text


@dataclass(frozen=True)
class TomlServer:
    file: Path
    table: str
    entry: Mapping[str, Any]
    purpose = "MCP server"

    def add(self, text: str) -> str:
        document = tomlkit.parse(text)
        servers = document.setdefault(self.table, tomlkit.table(is_super_table=True))
        if not isinstance(servers, dict):
            raise ValueError(f"`{self.table}` is not a table")
        if isinstance(servers.get(SERVER), dict):
            servers[SERVER].update(_corrections(servers[SERVER], self.entry))
        else:
            servers[SERVER] = dict(self.entry)
        return tomlkit.dumps(document)

    def remove(self, text: str) -> str:
        document = tomlkit.parse(text)
        present = jsonc.lookup(document, (self.table, SERVER))
        if present is None or _is_remote(present):
            return text
        del document[self.table][SERVER]
        return "".join(_keeping_comments(text.splitlines(True), tomlkit.dumps(document).splitlines(True)))


def _keeping_comments(before: list[str], after: list[str]) -> Iterator[str]:
    """To tomlkit, all the comments up to the next heading are part of the table that it deletes."""
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        yield from (line for line in before[start:end] if kind != "equal" and line.lstrip().startswith("#"))
        yield from after[new_start:new_end]


def _is_remote(entry: object) -> bool:
    """One that the user has pointed at `accord serve`, perhaps with the only copy of a token."""
    return not _program(entry) and any(jsonc.lookup(entry, (key,)) for key in ("url", "httpUrl"))


def _corrections(present: object, wanted: Mapping[str, Any]) -> Mapping[str, Any]:
    """An entry that starts this very Accord stays as the user has left it, other arguments and all.

    It only gains the variables that it does not name yet.
    """
    if _is_remote(present):
        return {}
    corrections = {} if _program(present) == _program(wanted) else dict(wanted)
    for key in wanted.keys() & {"env", "env_vars"}:
        theirs = jsonc.lookup(present, (key,))
        ours = wanted[key]
        if not isinstance(theirs, type(ours)):
            corrections[key] = ours
        elif missing := [name for name in ours if name not in theirs]:
            corrections[key] = [*theirs, *missing] if isinstance(ours, list) else {**ours, **theirs}
        else:
            corrections.pop(key, None)
    return corrections


def _program(entry: object) -> object:
    return jsonc.lookup(entry, ("command", 0)) or jsonc.lookup(entry, ("command",))


@dataclass(frozen=True)
class Hooks:
    """Under `hooks`, each event lists groups of handlers or, if `flat`, the handlers themselves."""

    file: Path
    client: str
    events: tuple[str, ...]
    handler: Mapping[str, Any]
    flat: bool = False
    matchers: Mapping[str, str] = field(default_factory=dict)
    preamble: Mapping[str, Any] = field(default_factory=dict)
    purpose = "hooks"

    def add(self, text: str) -> str:
        text = _or_empty_json(text)
        for key in self.preamble.keys() - jsonc.parse(text).keys():
            text = jsonc.put(text, (key,), self.preamble[key])
        for event in self.events:
            settings = jsonc.parse(text)
            if path := next(self.find(settings, event), None):
                text = jsonc.put(text, (*path, "command"), self.handler["command"])
            else:  # Last, since Codex remembers the approval of a hook by its position.
                listed = jsonc.lookup(settings, ("hooks", event))
                text = jsonc.put(
                    text, ("hooks", event, len(listed) if isinstance(listed, list) else 0), self._entry(event)
                )
        return text

    def remove(self, text: str) -> str:
        for event in self.events if text.strip() else ():
            while path := next(self.find(settings := jsonc.parse(text), event), None):
                is_alone_in_group = not self.flat and len(jsonc.lookup(settings, path[:-1])) == 1
                text = jsonc.delete(text, path[:-2] if is_alone_in_group else path)
        return text

    def find(self, settings: Mapping[str, Any], event: str) -> Iterator[tuple[jsonc.Key, ...]]:
        """The paths of Accord's handlers, wherever Accord was installed when they were written."""
        paths = _paths_in(settings, ("hooks", event))
        if not self.flat:
            paths = [path for group in paths for path in _paths_in(settings, (*group, "hooks"))]
        ours = re.compile(rf"\baccord['\"]? hook {self.client}\b")
        return (path for path in paths if ours.search(str(jsonc.lookup(settings, (*path, "command")))))

    def _entry(self, event: str) -> Mapping[str, Any]:
        matcher = {"matcher": self.matchers[event]} if event in self.matchers else {}
        return {**matcher, **self.handler} if self.flat else {**matcher, "hooks": [self.handler]}


def _paths_in(settings: Mapping[str, Any], path: tuple[jsonc.Key, ...]) -> list[tuple[jsonc.Key, ...]]:
    listed = jsonc.lookup(settings, path)
    return [(*path, index) for index in range(len(listed) if isinstance(listed, list) else 0)]


def _or_empty_json(text: str) -> str:
    return text if text.strip() else _EMPTY_JSON


@dataclass(frozen=True)
class Instructions:
    """A marked block in a Markdown file."""

    file: Path
    words: str
    purpose = "instructions"

    def add(self, text: str) -> str:
        block = f"{_BEGIN}\n{self.words}\n{_END}\n"
        if _BLOCK.search(text):
            return _BLOCK.sub(lambda found: found[1] + block, text, count=1)
        if _BEGIN in text:
            raise ValueError(f"`{_BEGIN}` has no `{_END}` after it")
        return f"{text}\n{block}" if text else block

    def remove(self, text: str) -> str:
        def gap(found: re.Match[str]) -> str:
            is_between_lines = text[: found.start()].rpartition("\n")[2] and found.end() < len(text)
            return found[1] if is_between_lines else ""

        return _BLOCK.sub(gap, text)


@dataclass(frozen=True)
class OwnFile:
    """A file that is wholly Accord's, as the words in `mark` show."""

    file: Path
    purpose: str
    content: str
    mark: str

    def add(self, text: str) -> str:
        if text.strip() and self.mark not in text:
            raise ValueError("it holds something that Accord did not write")
        return self.content

    def remove(self, text: str) -> str:
        return "" if self.mark in text else text
