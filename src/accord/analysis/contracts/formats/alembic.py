"""Alembic's operations on tables."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from accord.analysis.contracts.document import PYTHON, Document, Reader
from accord.analysis.contracts.formats import tables
from accord.analysis.contracts.formats.sql import is_undoing
from accord.analysis.contracts.literals import Call, calls, pairs, string_of, strings_in
from accord.analysis.contracts.terms import Definition, Family, Use
from accord.analysis.nodes import ancestors, line_of, parts, text_of


def _operations(document: Document) -> Iterator[tuple[str, str, list[Node], Call]]:
    """Each operation of the upgrade, with its table and its other arguments."""
    for call in calls(document, r"\b(\w*op)\.(\w+)\("):
        name = call.match[2]
        arguments = call.arguments[1:] if name == "create_index" else call.arguments  # An index's name comes first.
        if call.match[1] == "op":
            table, arguments = string_of(arguments[0]) if arguments else None, arguments[1:]
        else:
            table = _batch_table(call)
        if table and not is_undoing(call.node):
            yield name, table, arguments, call


def _batch_table(call: Call) -> str | None:
    block = next((each for each in ancestors(call.node) if each.type == "with_statement"), None)
    match = re.search(r"batch_alter_table\(\s*[\"'](\w+)", text_of(block))
    return match[1] if match else None


def _definitions(document: Document) -> Iterator[Definition]:
    for operation, table, arguments, call in _operations(document):
        first = string_of(arguments[0]) if arguments else None
        if operation == "create_table":
            yield tables.created((table,), call.line)
        if operation in ("create_table", "add_column"):
            yield from (column for argument in arguments for column in _column(table, argument))
        elif operation == "drop_table":
            yield tables.dropped((table,), call.line)
        elif operation == "rename_table" and first:
            yield from tables.renamed((table,), first, call.line)
        elif operation == "drop_column" and first:
            yield tables.dropped((table, first), call.line)
        elif first and (new_name := string_of(call.keywords.get("new_column_name"))):
            yield from tables.renamed((table, first), new_name, call.line)


def _column(table: str, node: Node) -> Iterator[Definition]:
    listed = node.child_by_field_name("arguments")
    if text_of(node.child_by_field_name("function")).endswith("Column") and parts(listed):
        keywords = pairs(listed)
        is_required = text_of(keywords.get("nullable")) == "False" and "server_default" not in keywords
        if name := string_of(parts(listed)[0]):
            yield tables.created((table, name), line_of(node), is_required=is_required and name != "id")


def _uses(document: Document) -> Iterator[Use]:
    for operation, table, arguments, call in _operations(document):
        if operation == "add_column":
            yield tables.used((table,), call.line)
        elif operation in ("alter_column", "create_index") and arguments:
            yield from (tables.used((table, name), line) for name, line in strings_in(arguments[0]))


DEFINERS = [Reader(PYTHON, _definitions, ("down_revision",), (Family.COLUMN,))]
USERS = [Reader(PYTHON, _uses, ("down_revision",))]
