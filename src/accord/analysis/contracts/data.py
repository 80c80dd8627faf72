"""JSON, YAML and TOML as one flat list of keys, each with its line."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from accord.analysis.contracts.document import Document, UnreadableError
from accord.analysis.contracts.terms import Names
from accord.analysis.nodes import line_of, parts, syntax_errors, text_of

DATA = r"\.(json|ya?ml|toml)$"

_PAIRS = ("pair", "block_mapping_pair", "flow_pair")
_MAPS = ("object", "block_mapping", "flow_mapping", "inline_table", "table", "table_array_element")
_LISTS = ("array", "block_sequence", "flow_sequence")
_WRAPPERS = ("document", "block_node", "flow_node", "block_sequence_item")


class Entry(NamedTuple):
    names: Names  # An item of a list is named by its place, as `[0]`.
    value: str  # Empty for a map or a list.
    line: int

    @property
    def is_item(self) -> bool:
        return self.names[-1].startswith("[")


def entries(document: Document) -> list[Entry]:
    return [entry for each in entries_by_document(document) for entry in each]


def entries_by_document(document: Document) -> list[list[Entry]]:
    """The entries of each document in the file, of which YAML can have several."""
    root = document.root
    # A stray comma is how the JSON grammar sees the trailing ones that many tools allow.
    if errors := [each for each in syntax_errors(root) if each.text != b","]:
        raise UnreadableError(f"it does not parse, from line {line_of(errors[0])}")
    if document.path.endswith(".toml"):
        return [list(_tables(root))]
    return [list(_inside(_unwrapped(each), ())) for each in parts(root)]


def _tables(root: Node) -> Iterator[Entry]:
    yield from _members(root, ())
    arrays: Counter[Names] = Counter()
    for table in (each for each in parts(root) if each.type in _MAPS):
        written = _key(table.named_children[0])
        arrays[written] += table.type == "table_array_element"
        names: Names = ()
        for depth, name in enumerate(written, 1):
            count = arrays[written[:depth]]
            names += (name, f"[{count - 1}]") if count else (name,)
        yield from _entry(table, names, line_of(table))


def _entry(node: Node, names: Names, line: int) -> Iterator[Entry]:
    node = _unwrapped(node)
    yield Entry(names, "" if node.type in _MAPS + _LISTS else text_of(node).strip("\"'"), line)
    yield from _inside(node, names)


def _inside(node: Node, names: Names) -> Iterator[Entry]:
    if node.type in _LISTS:
        for place, item in enumerate(parts(node)):
            yield from _entry(item, (*names, f"[{place}]"), line_of(item))
    elif node.type in _MAPS:
        yield from _members(node, names)


def _members(node: Node, names: Names) -> Iterator[Entry]:
    for pair in (each for each in parts(node) if each.type in _PAIRS):
        if halves := parts(pair):
            value = halves[-1] if len(halves) > 1 else pair.children[-1]
            yield from _entry(value, names + _key(halves[0]), line_of(pair))


def _unwrapped(node: Node) -> Node:
    while node.type in _WRAPPERS and (inner := parts(node)):
        node = inner[-1]
    return node


def _key(node: Node) -> Names:
    written = re.findall(r"\"[^\"]*\"|'[^']*'|[\w-]+", text_of(node)) if node.type == "dotted_key" else [text_of(node)]
    return tuple(name.strip("\"'") for name in written)
