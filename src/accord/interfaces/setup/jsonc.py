"""Edit JSON that may hold comments and trailing commas, leaving every other character where it was."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Key = str | int

_TOKEN = re.compile(r'\s+|//[^\n]*|/\*.*?\*/|("(?:[^"\\\n]++|\\.)*+"|[][{}:,]|[^][{}:,"\s/]+|.)', re.DOTALL)
_CLOSERS = {"{": "}", "[": "]"}
_DEFAULT_INDENT = "  "


class _Item(NamedTuple):
    start: int  # Of its key, if it has one.
    node: "_Node"
    comma: int | None


class _Node(NamedTuple):
    start: int
    end: int
    value: Any
    items: dict[Key, _Item]


def parse(text: str) -> dict[str, Any]:
    """Raises `ValueError`, which names the line."""
    settings: dict[str, Any] = _Parser(text).document().value
    return settings


def lookup(value: Any, path: Sequence[Key]) -> Any:
    """What lies at a path in parsed settings, or None."""
    for key in path:
        try:
            value = None if isinstance(value, str) else value[key]
        except (LookupError, TypeError):
            return None
    return value


def put(text: str, path: Sequence[Key], value: object) -> str:
    """Set a value, making what is missing above it. An index past the end of a list appends."""
    node = _Parser(text).document()
    for depth, key in enumerate(path):
        if not isinstance(node.value, dict if isinstance(key, str) else list):
            shape = "an object" if isinstance(key, str) else "a list"
            raise ValueError(f"`{'.'.join(map(str, path[:depth]))}` is not {shape}")
        if key not in node.items:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value} if isinstance(inner, str) else [value]
            return _insert(text, node, key, value)
        node = node.items[key].node
    if node.value == value:
        return text
    return text[: node.start] + json.dumps(value, ensure_ascii=False) + text[node.end :]


def delete(text: str, path: Sequence[Key]) -> str:
    """Remove a value if it is there, and then each container that this leaves with nothing in it."""
    if lookup(parse(text), path) is None:
        return text
    parent = _Parser(text).document()
    for key in path[:-1]:
        parent = parent.items[key].node
    shorter = _cut(text, parent, path[-1])
    end = parent.end - (len(text) - len(shorter))
    if shorter[parent.start + 1 : end - 1].strip():
        return shorter
    return delete(shorter, path[:-1]) if len(path) > 1 else shorter[: parent.start + 1] + shorter[end - 1 :]


def _insert(text: str, container: _Node, key: Key, value: object) -> str:
    last = max(container.items.values(), key=lambda item: item.start, default=None)
    inside = text[container.start : container.end - 1]
    position = container.start + len(inside.rstrip())  # After any comment on the last item.
    label = f"{json.dumps(key, ensure_ascii=False)}: " if isinstance(key, str) else ""
    if last and "\n" not in inside:
        addition = f" {label}{json.dumps(value, ensure_ascii=False)}"
    else:
        unit, outer = _indent_unit(text), _indent_at(text, container.start)
        lines = f"\n{label}{json.dumps(value, indent=unit, ensure_ascii=False)}"
        addition = lines.replace("\n", f"\n{_indent_at(text, last.start) if last else outer + unit}")
        addition += "" if "\n" in inside else f"\n{outer}"
    if last and last.comma is None:
        return f"{text[: last.node.end]},{text[last.node.end : position]}{addition}{text[position:]}"
    return f"{text[:position]}{addition}{',' if last else ''}{text[position:]}"


def _cut(text: str, container: _Node, key: Key) -> str:
    item = container.items[key]
    before, after = text[: item.start], text[item.node.end :]
    if item.comma is not None:
        after = text[item.node.end : item.comma] + text[item.comma + 1 :]
    elif commas := [each.comma for each in container.items.values() if each.comma is not None]:
        before = before[: max(commas)] + before[max(commas) + 1 :]
    # The line break before it may be what ends a comment, so it goes only if another follows.
    return (before.rstrip() if re.match(r"[ \t]*\r?\n", after) else before.rstrip(" ")) + after


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _indent_unit(text: str) -> str:
    first = re.search(r'(?m)^([ \t]+)"', text)
    return first[1] if first else _DEFAULT_INDENT


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: Iterator[re.Match[str]] = (token for token in _TOKEN.finditer(text) if token[1])
        self._advance()

    def document(self) -> _Node:
        if self._word != "{":
            raise self._expected("`{`")
        root = self._value()
        if self._word:
            raise self._expected("the end of the file")
        return root

    def _value(self) -> _Node:
        start, word = self._position, self._word
        if word in _CLOSERS:
            return self._container()
        try:
            value = json.loads(word)
        except ValueError:
            raise self._expected("a value") from None
        self._advance()
        return _Node(start, start + len(word), value, {})

    def _container(self) -> _Node:
        start, closer = self._position, _CLOSERS[self._word]
        items: dict[Key, _Item] = {}
        self._advance()
        while self._word != closer:
            item_start = self._position
            key = self._key() if closer == "}" else len(items)
            node = self._value()
            items[key] = _Item(item_start, node, None if self._word == closer else self._take(","))
        values = {key: item.node.value for key, item in items.items()}
        return _Node(start, self._take(closer) + 1, values if closer == "}" else list(values.values()), items)

    def _key(self) -> str:
        if not self._word.startswith('"'):
            raise self._expected("a name in double quotes")
        key: str = self._value().value
        self._take(":")
        return key

    def _take(self, word: str) -> int:
        if self._word != word:
            raise self._expected(f"`{word}`")
        position = self._position
        self._advance()
        return position

    def _advance(self) -> None:
        token = next(self._tokens, None)
        self._word: str = token[1] if token else ""
        self._position: int = token.start() if token else len(self._text)

    def _expected(self, what: str) -> ValueError:
        line = self._text.count("\n", 0, self._position) + 1
        return ValueError(f"expected {what} on line {line}")
