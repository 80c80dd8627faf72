"""Each operation's path and method."""

from typing import NamedTuple

from msgspec import inspect

from accord.operations import Operation

PREFIX = "/v1/"
STREAM_PATH = f"{PREFIX}events/stream"
SIGN_IN_PATH = f"{PREFIX}sign-in"
WHEREABOUTS_HEADER = "accord-whereabouts"


class Route(NamedTuple):
    operation: Operation
    method: str
    path: str
    lists: frozenset[str]  # The parameters that take several values.


def route_of(operation: Operation) -> Route:
    lists = frozenset(each.name for each in operation.parameters if _is_list(inspect.type_info(each.annotation)))
    return Route(
        operation, "GET" if operation.read_only else "POST", PREFIX + operation.command.replace(" ", "/"), lists
    )


def _is_list(kind: inspect.Type) -> bool:
    if isinstance(kind, inspect.Metadata):
        return _is_list(kind.type)
    return any(map(_is_list, kind.types)) if isinstance(kind, inspect.UnionType) else isinstance(kind, inspect.ListType)
