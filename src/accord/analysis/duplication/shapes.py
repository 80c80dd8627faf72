"""The shape of a new function: runs of its tokens, with the names that its author chose left out."""

import re
import zlib
from collections.abc import Iterator, Sequence

from msgspec import Struct
from tree_sitter import Node

from accord.analysis.changes.edits import Edit
from accord.analysis.facts import CONSTRUCTOR, Kind
from accord.analysis.source import Source
from accord.paths import is_test
from accord.syntax import grammar_for

_RUN = 3
_MIN_TOKENS = 20
_MIN_CALLS = 4
_BANDS, _ROWS = 8, 3
_SALTS = [zlib.crc32(bytes([index]) * 8) for index in range(_BANDS * _ROWS)]
# A framework or the language dictates these, so they look alike whoever writes them.
_BOILERPLATE = re.compile(
    r"(?i)(__\w+__|equals|hashCode|toString|String|fmt|clone|from|new|default|main|(up|down)(grade)?)$"
)
_LOGIC = re.compile(r"(if|for|while|match|switch|try|binary|boolean|conditional|ternary|comparison)_|.*comprehension")
_BINDS = re.compile(r"assignment$|declarat|for_|range_clause|_function$|^lambda$|^as_pattern$")
_BOUND_FIELDS = ("parameters", "parameter", "receiver", "left", "name", "pattern", "alias")
_UNSPOKEN = re.compile(r".*comment|type|type_annotation|string_(start|end)|[,;:(){}\"']")


class Shape(Struct, array_like=True):
    name: str
    path: str
    line: int
    runs: frozenset[int]

    @property
    def bands(self) -> set[str]:
        """A few hashes, of which two alike shapes share one in nearly every case, and unlike ones seldom."""
        least = [min(run ^ salt for run in self.runs) for salt in _SALTS]
        return {f"shape {band} {sum(least[band::_BANDS])}" for band in range(_BANDS)}

    def likeness(self, other: "Shape") -> float:
        return len(self.runs & other.runs) / len(self.runs | other.runs)


def new_shapes(path: str, source: Source, edits: Sequence[Edit]) -> list[Shape]:
    added = [edit for edit in edits if edit.operation == "add" and edit.is_symbol and _is_own_work(edit)]
    if not added or is_test(path) or not (grammar := grammar_for(path)):
        return []
    root = grammar.parse(source.content).root_node
    found = ((edit, _function(root, source, edit)) for edit in added)
    shapes = (Shape(edit.qualified, path, edit.line, _runs(node, edit.name)) for edit, node in found if node)
    return [shape for shape in shapes if shape.runs]


def _is_own_work(edit: Edit) -> bool:
    is_test_case = re.match(r"tests?[_.]", edit.qualified)
    return (
        edit.kind is Kind.FUNCTION and edit.name != CONSTRUCTOR and not (_BOILERPLATE.match(edit.name) or is_test_case)
    )


def _function(root: Node, source: Source, edit: Edit) -> Node | None:
    start = source.start_of(edit.line)
    if not (name := re.compile(rb"\b%b\b" % re.escape(edit.name.encode())).search(source.content, start)):
        return None
    declaration = (root.descendant_for_byte_range(*name.span()) or root).parent
    function = declaration and (declaration.child_by_field_name("value") or declaration)
    return function if function and function.child_by_field_name("body") else None


def _runs(function: Node, name: str) -> frozenset[int]:
    """Empty if it is too short, or only hands on to other code, to be called work."""
    body = function.child_by_field_name("body")
    assert body
    nodes = list(_nodes(body))
    leaves = [node for node in nodes if not node.child_count]
    if len(leaves) < _MIN_TOKENS or not _does_work(nodes):
        return frozenset()
    chosen = {name.encode(), *_bound_names(function)}
    tokens = [b"_" if node.text in chosen and not _is_member(node) else node.text or b"" for node in leaves]
    return frozenset(zlib.crc32(b" ".join(tokens[at : at + _RUN])) for at in range(len(tokens) - _RUN + 1))


def _does_work(nodes: list[Node]) -> bool:
    """Whether it decides something, or computes its result in several steps."""
    types = [node.type for node in nodes]
    steps = sum(each in ("call", "call_expression", "method_invocation") for each in types)
    return any(map(_LOGIC.match, types)) or (steps >= _MIN_CALLS and "return" in types)


def _nodes(root: Node) -> Iterator[Node]:
    """In order, without comments, docstrings, annotations and punctuation."""
    pending = [root]
    while pending:
        node = pending.pop()
        is_docstring = node.type == "expression_statement" and node.children[0].type == "string"
        if not (is_docstring or _UNSPOKEN.fullmatch(node.type)):
            yield node
            pending += reversed(node.children)


def _bound_names(function: Node) -> Iterator[bytes | None]:
    """Its parameters and local variables."""
    for node in _nodes(function):
        if node == function or _BINDS.search(node.type):
            targets = (target for field in _BOUND_FIELDS for target in node.children_by_field_name(field))
            yield from (each.text for target in targets for each in _nodes(target) if each.type == "identifier")


def _is_member(node: Node) -> bool:
    before = node.prev_sibling
    return bool(before and before.type == ".")
