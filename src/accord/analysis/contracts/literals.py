"""Calls, strings and object literals, which are much the same in every grammar."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from accord.analysis.contracts.document import STATEMENT_LINES, Document, UnreadableError
from accord.analysis.contracts.terms import HOLE, Names
from accord.analysis.nodes import ancestors, line_of, parts, text_of

_ARGUMENT_LISTS = ("argument_list", "arguments", "annotation_argument_list", "literal_value")
_PAIRS = ("keyword_argument", "pair", "element_value_pair", "keyed_element")
_STRINGS = ("string", "template_string", "string_literal", "raw_string_literal", "interpreted_string_literal")
_SUMS = ("concatenated_string", "binary_operator", "binary_expression", "parenthesized_expression")
_HOLES = ("interpolation", "template_substitution")
_FORMAT_CALL = re.compile(r"(Sprintf|\.format)$")
_FORMAT_FIELD = re.compile(r"%[sdv]|\{\w*\}")
_MAX_OPERANDS = 300


class Call(NamedTuple):
    match: re.Match[str]
    node: Node
    arguments: list[Node]
    keywords: dict[str, Node]

    @property
    def line(self) -> int:
        return line_of(self.node)

    def argument(self, index: int, *keywords: str) -> Node | None:
        named = (self.keywords[keyword] for keyword in keywords if keyword in self.keywords)
        return next(named, self.arguments[index] if index < len(self.arguments) else None)

    def string(self, index: int, *keywords: str) -> str | None:
        return string_of(self.argument(index, *keywords))

    @property
    def given(self) -> Names | None:
        """Its keywords, if it has no other arguments."""
        return None if self.arguments else tuple(self.keywords)


def calls(document: Document, pattern: str) -> Iterator[Call]:
    """The changed calls that start like `pattern`, which ends with the bracket before the arguments."""
    for match, _ in document.find(pattern, STATEMENT_LINES):
        listed = document.node_at(match.end() - 1).parent
        if listed and listed.parent and listed.type in _ARGUMENT_LISTS and document.is_changed(listed):
            yield Call(match, listed.parent, [each for each in parts(listed) if each.type not in _PAIRS], pairs(listed))


def pairs(node: Node | None) -> dict[str, Node]:
    """The values of an object literal, or the keyword arguments of a call, by name."""
    found = {}
    for each in parts(node):
        if each.type in _PAIRS:
            found[text_of(each.named_children[0]).strip("\"'")] = each.named_children[-1]
        elif each.type == "shorthand_property_identifier":
            found[text_of(each)] = each
    return found


def strings_in(node: Node | None) -> list[tuple[str, int]]:
    """A string, or those in a list, each with its line."""
    candidates = [node] if node and node.type in _STRINGS else parts(node)
    return [(text, line_of(each)) for each in candidates if (text := string_of(each)) is not None]


def string_of(node: Node | None) -> str | None:
    """The text of a string, a sum or a format call, with `HOLE` for what is computed. None if all of it is."""
    if node is None:
        return None
    if _FORMAT_CALL.search(text_of(function := node.child_by_field_name("function"))):
        assert function
        template = function.child_by_field_name("object") or next(iter(parts(node.named_children[-1])), None)
        return _with_holes(string_of(template))
    operands = list(islice(_operands(node), _MAX_OPERANDS))
    if not any(each.type in _STRINGS for each in operands):
        return None
    if text_of(node.child_by_field_name("operator")) == "%":
        return _with_holes(string_of(node.named_children[0]))
    return "".join(_content(each) if each.type in _STRINGS else HOLE for each in operands)


def string_around(node: Node) -> Node | None:
    """The whole string expression of which a node is text."""
    found = node.parent if node.parent and node.parent.type in _STRINGS else None
    for depth, outer in enumerate(ancestors(found) if found else ()):
        if outer.type not in _SUMS:
            break
        if depth > _MAX_OPERANDS:  # A sum is a tree as deep as it is long, and each step up costs its depth.
            raise UnreadableError("nested too deeply")
        found = outer
    return found


def _with_holes(template: str | None) -> str | None:
    return template and _FORMAT_FIELD.sub(HOLE, template)


def _operands(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type in _SUMS:
            pending += reversed(parts(node))
        else:
            yield node


def _content(string: Node) -> str:
    pieces = (each for each in string.named_children if each.type not in ("string_start", "string_end"))
    return "".join(HOLE if each.type in _HOLES else text_of(each) for each in pieces)
