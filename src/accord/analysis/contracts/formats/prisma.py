"""Prisma's schema, and the queries of its client."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from accord.analysis.contracts.blocks import braced_statements
from accord.analysis.contracts.document import SCRIPT, Document, Reader
from accord.analysis.contracts.formats import tables
from accord.analysis.contracts.literals import calls, pairs
from accord.analysis.contracts.terms import Definition, Family, Names, Use
from accord.analysis.nodes import line_of, parts

_QUERY = r"\.(\w+)\s*\.(?:find(?:Many|First|Unique)\w*|(?:create|update|delete)(?:Many)?|upsert|count|aggregate)\("
_CLAUSES = ("where", "select", "include", "data", "orderBy", "create", "update", "AND", "OR", "NOT", "some", "every")
_SCALARS = ("String", "Int", "BigInt", "Float", "Decimal", "Boolean", "DateTime", "Json", "Bytes")


def _definitions(document: Document) -> Iterator[Definition]:
    statements = [
        (headings[0].split()[-1], statement, line)
        for headings, statement, line in braced_statements(document, "\n")
        if headings and headings[0].startswith("model ")
    ]
    stated = {model: _mapped(statement) for model, statement, _ in statements if statement.startswith("@@map")}
    for model, statement, line in statements:
        table = stated.get(model) or model
        if not statement:
            yield from (Definition(Family.MODEL, (model,), line), tables.declared((table,), line))
        elif field := re.match(r"(\w+)\s+(\w+)", statement):
            yield Definition(Family.MODEL, (model, field[1]), line, "" if field[2] in _SCALARS else field[2])
            yield tables.declared((table, _mapped(statement) or field[1]), line)


def _mapped(statement: str) -> str | None:
    match = re.search(r"@map\((?:name:\s*)?\"(\w+)\"", statement)
    return match[1] if match else None


def _uses(document: Document) -> Iterator[Use]:
    for call in calls(document, _QUERY):
        model = call.match[1][0].upper() + call.match[1][1:]
        for clause, value in pairs(call.argument(0)).items():
            yield from _fields((model,), value) if clause in _CLAUSES else ()


def _fields(owner: Names, node: Node) -> Iterator[Use]:
    for item in parts(node) if node.type == "array" else ():
        yield from _fields(owner, item)
    for name, value in pairs(node).items() if node.type == "object" else ():
        if name not in _CLAUSES:
            yield Use(Family.MODEL, (*owner, name), line_of(value))
        yield from _fields(owner if name in _CLAUSES else (*owner, name), value)


DEFINERS = [Reader(r"\.prisma$", _definitions, defines=(Family.MODEL, Family.COLUMN))]
USERS = [Reader(SCRIPT, _uses, ("prisma", "Prisma", "findMany", "findUnique", "findFirst"))]
