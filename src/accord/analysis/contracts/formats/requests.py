"""The requests that a client makes, and strings that look like their paths."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from accord.analysis.contracts.document import CODE, PYTHON, Document, Reader
from accord.analysis.contracts.formats.routes import VERBS
from accord.analysis.contracts.literals import Call, calls, pairs, string_around, string_of
from accord.analysis.contracts.terms import ANY, HOLE, Family, Names, Use
from accord.analysis.nodes import line_of, parts, text_of

_REQUEST = rf"\b((?i:{VERBS})|del|fetch|axios|request|NewRequest|NewRequestWithContext)(?:<[^()\n]{{,200}}>)?\("
_CLIENT = r"(?i)^(await )?(fetch|axios)|(requests|httpx|http|client|session|api|\bky|httptest|request\(.*\))\s*\.\w+$"
_SERVER = r"(app|server|routes?|[rR]outer|mux|\br)\.\w+$"
_OWN_HOST = r"https?://(localhost|127\.0\.0\.1|testserver|test|\{\})(:[\d{}]+)?(?=/)"
_ROUTE_NAME = r"(?:[\w-]+:)*([\w-]+)"
_PATH = r"(\{\})?(/[\w.~:{}-]*)+"


def _uses(document: Document) -> Iterator[Use]:
    taken = set()
    for call in calls(document, _REQUEST):
        method, target = _method_and_target(call)
        callee = text_of(call.node.child_by_field_name("function"))
        taken.add(target)
        is_declaration = re.search(_SERVER, callee) or (call.node.parent and call.node.parent.type == "decorator")
        if target and not is_declaration and (path := _path(string_of(target))):
            use = Use(Family.ROUTE, (method, *path), line_of(target), bool(re.search(_CLIENT, callee)))
            yield from (use, *_payload(use, _body(call)))
    for match, line in document.find(r"[\"'`}]/[\w-]+/"):
        string = string_around(document.node_at(match.end() - 1))
        if string and string not in taken and (path := _path(string_of(string))):
            yield Use(Family.ROUTE, (ANY, *path), line, is_sure=False)


def _method_and_target(call: Call) -> tuple[str, Node | None]:
    name = call.match[1]
    if name in ("fetch", "axios"):
        options = call.arguments[-1] if call.arguments else None
        stated = pairs(options)
        is_plain = len(call.arguments) == 1 or (options and options.type == "object" and "..." not in text_of(options))
        method = _verb(stated["method"]) if "method" in stated else "GET" if is_plain else ANY
        return method, stated.get("url") or call.argument(0)
    if name.lower().startswith(("request", "newrequest")):
        first = 1 if name.endswith("Context") else 0
        return _verb(call.argument(first, "method")), call.argument(first + 1, "url")
    return "DELETE" if name == "del" else name.upper(), call.argument(0, "url", "path")


def _verb(node: Node | None) -> str:
    match = re.fullmatch(rf"(?i)(?:[\"']|http\.Method)({VERBS})[\"']?", text_of(node))
    return match[1].upper() if match else ANY


def _path(url: str | None) -> Names | None:
    """None unless it is a path on this server. It starts with `HOLE` if it follows a base that is computed."""
    path = re.split(r"[?#]", re.sub(_OWN_HOST, "", url or ""))[0]
    if not re.fullmatch(_PATH, path):
        return None
    # What is appended to the last word is most often a query.
    steps = re.sub(r"(?<=[a-z])\{\}$", "", path).split("/")
    return tuple(HOLE if HOLE in part else part for part in steps if part)


def _body(call: Call) -> Node | None:
    if call.match[1] == "fetch":
        encoded = pairs(call.argument(1)).get("body")
        return next(iter(parts(encoded.child_by_field_name("arguments"))), None) if encoded else None
    return call.argument(1, "json")


def _payload(request: Use, body: Node | None) -> Iterator[Use]:
    """Named by the route and then the field. The body as a whole has an empty name."""
    if not body or body.type not in ("object", "dictionary") or request.names[0] not in ("POST", "PUT", "PATCH"):
        return
    fields = pairs(body)
    # Most servers ignore a field that they no longer know.
    yield from (Use(Family.PAYLOAD, (*request.names, name), line_of(fields[name]), False) for name in fields)
    if len(fields) == len(parts(body)):
        yield Use(Family.PAYLOAD, (*request.names, ""), request.line, request.is_sure, tuple(fields))


def _named(document: Document) -> Iterator[Use]:
    """Django's routes by name, with any namespace left out."""
    for call in calls(document, r"\b(?:reverse|reverse_lazy|redirect)\("):
        target = call.argument(0, "viewname")
        if target and (name := re.fullmatch(_ROUTE_NAME, string_of(target) or "")):
            yield Use(Family.ROUTE_NAME, (name[1],), line_of(target))


def _named_in_template(document: Document) -> Iterator[Use]:
    for match, line in document.find(rf"\{{% url [\"']{_ROUTE_NAME}[\"']"):
        yield Use(Family.ROUTE_NAME, (match[1],), line)


USERS = [
    Reader(CODE, _uses),
    Reader(PYTHON, _named, ("reverse", "redirect")),
    Reader(r"\.(html|txt)$", _named_in_template),
]
