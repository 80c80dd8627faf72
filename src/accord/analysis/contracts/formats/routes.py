"""The routes that a server declares."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from accord.analysis.contracts.document import PYTHON, SCRIPT, Document, Reader
from accord.analysis.contracts.literals import Call, calls, string_of, strings_in
from accord.analysis.contracts.terms import ANY, HOLE, Definition, Family, Names
from accord.analysis.nodes import ancestors, parts, text_of

VERBS = "get|post|put|patch|delete|head|options"

_PARAMETER = r"\([^)]{,200}\)|\{[^/]{,200}\}|<[^>]{,200}>|\[[^/]{,200}\]|(?<![^/]):\w+\??"
_NEXT_HANDLER = rf"^export\s+(?:(?:async\s+)?function|const)\s+({VERBS.upper()})\b|\bas ({VERBS.upper()})\b"
_SERVER = r"(?:app|server|routes?|\w*[rR]outer|fastify)"


def segments(path: str) -> Names:
    """Every framework's way to write a parameter becomes `HOLE`."""
    steps = re.sub(_PARAMETER, HOLE, path).strip("^$").removesuffix("/?").split("/")
    return tuple(HOLE if HOLE in part or part == "*" else part for part in steps if part)


def route(method: str, path: str, line: int, router: str = "") -> Definition:
    """Only one route may have this method and path on a `router`."""
    method = method.upper() if re.fullmatch(VERBS, method.lower()) else ANY
    slot = f"{router} {method} {re.sub(r'(?<=[/<{:])[a-zA-Z_]+(?=[>}])|(?<=/:)[a-zA-Z_]+', '', path)}"
    return Definition(Family.ROUTE, (method, *segments(path)), line, slot=slot if router else "")


def _prefix(path: str | None, line: int) -> list[Definition]:
    names = segments(path or "")
    return [Definition(Family.ROUTE, (ANY, *names), line, is_prefix=True)] if names else []


def _decorated(document: Document) -> Iterator[Definition]:
    """FastAPI and Flask."""
    prefixes = {
        call.match[1]: string_of(call.keywords.get("prefix") or call.keywords.get("url_prefix")) or ""
        for call in calls(document, r"\b(\w+) = (?:\w+\.)?(?:APIRouter|Blueprint)\(")
    }
    for call in calls(document, rf"@(\w+)\.({VERBS}|route|api_route|websocket)\("):
        router, path = call.match[1], call.string(0, "path", "rule")
        if path is not None and path[:1] in ("", "/"):
            methods = [name for name, _ in strings_in(call.keywords.get("methods"))]
            for method in methods or ["get" if call.match[2] == "route" else call.match[2]]:
                yield route(method, prefixes.get(router, "") + path, call.line, _router(document, call))
    for call in calls(document, r"\.(?:include_router|register_blueprint)\("):
        yield from _prefix(string_of(call.keywords.get("prefix") or call.keywords.get("url_prefix")), call.line)


def _router(document: Document, call: Call) -> str:
    """A router is known by its name, in its function and file."""
    function = next((each for each in ancestors(call.node) if re.match("function_de|method_de", each.type)), None)
    return f"{document.path} {text_of(function and function.child_by_field_name('name'))} {call.match[1]}"


def _django(document: Document) -> Iterator[Definition]:
    for call in calls(document, r"\b(path|re_path|url)\("):
        if (path := call.string(0, "route")) is None:
            continue
        if text_of(call.argument(1)).startswith("include("):
            yield from _prefix(path, call.line)
        else:
            yield route(ANY, path, call.line)
        if name := string_of(call.keywords.get("name")):
            yield Definition(Family.ROUTE_NAME, (name,), call.line)


def _view_sets(document: Document) -> Iterator[Definition]:
    """Django REST framework gives each a list and a detail."""
    for call in calls(document, r"[rR]outer\.register\("):
        if path := call.string(0, "prefix"):
            yield from (route(ANY, path, call.line), route(ANY, f"{path}/{HOLE}", call.line))
        if name := call.string(2, "basename"):
            yield from (Definition(Family.ROUTE_NAME, (f"{name}-{view}",), call.line) for view in ("list", "detail"))


def _express(document: Document) -> Iterator[Definition]:
    for call in calls(document, rf"\b({_SERVER})\.({VERBS}|all|use|route)\("):
        path, verb = call.string(0) or "", call.match[2]
        if not path.startswith("/"):
            continue
        if verb == "use":
            yield from _prefix(path, call.line)
        elif verb == "route":
            yield from (route(method, path, call.line) for method in _chained(call.node))
        elif len(call.arguments) > 1:
            yield route(verb, path, call.line, _router(document, call))


def _chained(node: Node) -> list[str]:
    """The methods that are called in turn on a call's result."""
    names = []
    while node.parent and node.parent.type == "member_expression" and node.parent.parent:
        names.append(text_of(node.parent.child_by_field_name("property")))
        node = node.parent.parent
    return names


def _next_app(document: Document) -> Iterator[Definition]:
    folders = f"/{document.path}".partition("/app/")[2].split("/")[:-1]
    path = "/".join(folder for folder in folders if not folder.startswith(("(", "@")))
    yield from (route(match[1] or match[2], path, line) for match, line in document.find(_NEXT_HANDLER))


def _next_pages(document: Document) -> Iterator[Definition]:
    yield route(ANY, re.sub(r"(/index)?\.\w+$", "", f"/{document.path}".partition("/pages/")[2]), 1)


def _go(document: Document) -> Iterator[Definition]:
    """`net/http` and chi, and the routers that are written like them."""
    for call in calls(
        document, rf"\b(\w+)(?:\([^()\n]*\))?\.((?i:{VERBS})|Handle|HandleFunc|Mount|PathPrefix|Group)\("
    ):
        method, _, path = (call.string(0) or "").rpartition(" ")
        if not path.startswith(("/", HOLE)):
            continue
        path = _enclosing_paths(call.node) + path.removeprefix(HOLE).removesuffix("{$}")
        if call.match[2] in ("Mount", "PathPrefix", "Group"):
            yield from _prefix(path, call.line)
        elif len(call.arguments) > 1 and call.match[1] != "client":
            stated = re.match(r"\.Methods\((?:\"|http\.Method)(\w+)\"?\)", _following(document, call.node))
            yield route(method or (stated[1] if stated else call.match[2]), path, call.line, _router(document, call))
    for call in calls(document, r"\bStripPrefix\("):
        yield from _prefix(call.string(0), call.line)


def _following(document: Document, node: Node) -> str:
    return document.source.content[node.end_byte : node.end_byte + 40].decode(errors="replace")


def _enclosing_paths(node: Node) -> str:
    outer = (each for each in ancestors(node) if text_of(each.child_by_field_name("function")).endswith(".Route"))
    paths = [string_of(argument) or "" for each in outer for argument in parts(each.named_children[-1])[:1]]
    return "".join(reversed(paths))


def _spring(document: Document) -> Iterator[Definition]:
    prefix = ""
    for match, line in document.find_in_code(
        r"@(Get|Post|Put|Patch|Delete|Request)Mapping\b(\((?:\"[^\"]*\"|[^)])*\))?"
    ):
        arguments = match[2] or ""
        stated = re.search(r"(?:^\(|\b(?:value|path)\s*=)\s*(\{(?:\"[^\"]*\"|[\s,])*\}|\"[^\"]*\")", arguments)
        paths = re.findall(r"\"([^\"]*)\"", stated[1]) if stated else []
        holder = next(each for each in ancestors(document.node_at(match.start())) if not _is_decoration(each))
        if holder.type != "method_declaration":
            prefix = next(iter(paths), "")
            continue
        router = "" if re.search(r"params|headers|consumes|produces", arguments) else document.path
        for method in re.findall(r"RequestMethod\.(\w+)", arguments) or [match[1]]:
            yield from (route(method, f"{prefix}/{path.lstrip('/')}", line, router) for path in paths or [""])


def _is_decoration(node: Node) -> bool:
    return node.type in ("annotation", "marker_annotation", "modifiers")


_ROUTES = (Family.ROUTE,)
DEFINERS = [
    Reader(PYTHON, _decorated, ("fastapi", "flask", "route", "router", "@app", "@bp"), _ROUTES),
    Reader(PYTHON, _django, ("urlpatterns",), (Family.ROUTE, Family.ROUTE_NAME)),
    Reader(PYTHON, _view_sets, ("outer.register",), (Family.ROUTE, Family.ROUTE_NAME)),
    Reader(SCRIPT, _express, ("express", "Router", "router", "app"), _ROUTES),
    Reader(r"(^|/)app/(.*/)?route\.[jt]sx?$", _next_app, defines=_ROUTES),
    Reader(r"(^|/)pages/api/.*\.[jt]sx?$", _next_pages, defines=_ROUTES),
    Reader(r"\.go$", _go, ("net/http", "chi", "mux"), _ROUTES),
    Reader(r"\.java$", _spring, ("RestController", "Controller", "RequestMapping"), _ROUTES),
]
