"""OpenAPI's operations and schemas."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from accord.analysis.contracts.data import Entry, entries
from accord.analysis.contracts.document import Document, Reader
from accord.analysis.contracts.formats.routes import VERBS, route
from accord.analysis.contracts.terms import Definition, Family, Names, Use

_SPECIFICATION = r"(?i)(api|swagger|spec).*\.(json|ya?ml)$"
_REFERENCE = r"#/(?:components/schemas|definitions)/([\w.-]+)"


def _definitions(document: Document) -> Iterator[Definition]:
    if not re.search(r"(?m)(^|[{,])[ \t]*\"?(openapi|swagger)\"?\s*:\s*[\"']?\d", document.text):
        return
    found = entries(document)
    placed = [(place, entry) for entry in found if (place := _place_in_schema(entry.names))]
    required = {(schema, entry.value) for (schema, rest), entry in placed if rest[:-1] == ("required",)}
    targets = {schema: entry.value.rpartition("/")[2] for (schema, rest), entry in placed if rest == ("$ref",)}
    for (schema, rest), entry in placed:
        if not rest and not entry.is_item:
            yield Definition(Family.PAYLOAD, (schema,), entry.line, targets.get(schema, ""))
        elif rest[:-1] == ("properties",):
            yield Definition(Family.PAYLOAD, (schema, rest[1]), entry.line, is_required=(schema, rest[1]) in required)
    yield from (operation for entry in found for operation in _operation(entry))


def _operation(entry: Entry) -> Iterator[Definition]:
    match entry.names:
        case ("paths", path, method) if re.fullmatch(VERBS, method):
            yield replace(route(method, path, entry.line), value=f"{method.upper()} {path}")


def _place_in_schema(names: Names) -> tuple[str, Names] | None:
    """The schema that a key is in, and the rest of the key. The body of a request is named after its operation."""
    match names:
        case ("components", "schemas", schema, *rest) | ("definitions", schema, *rest):
            pass
        case ("paths", path, method, "requestBody", "content", _, "schema", *rest):
            schema = f"{method.upper()} {path}"
        case _:
            return None
    return schema, tuple(rest[2:] if rest[:1] == ["allOf"] and len(rest) > 2 else rest)


def _references(document: Document) -> Iterator[Use]:
    return (Use(Family.PAYLOAD, (match[1],), line) for match, line in document.find(_REFERENCE))


DEFINERS = [Reader(_SPECIFICATION, _definitions, ("openapi", "swagger"), (Family.ROUTE, Family.PAYLOAD))]
USERS = [Reader(_SPECIFICATION, _references, ("$ref",))]
