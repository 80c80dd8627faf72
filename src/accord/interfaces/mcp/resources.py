"""The board as MCP resources. Each is a view of one operation."""

import re

import mcp_types as types

from accord.errors import AccordError, Code

MIME_TYPE = "application/json"

_WHOLE_BOARD = {"projects": "project list", "agents": "agent list"}
_OF_A_PROJECT = {
    "status": "project status",
    "tasks": "task graph",
    "decisions": "decision list",
    "discussions": "discussion list",
    "retrospective": "project retrospective",
    "context": "context search",
}


def resources() -> list[types.Resource]:
    return [types.Resource(uri=f"swarm://{name}", name=name, mime_type=MIME_TYPE) for name in _WHOLE_BOARD]


def resource_templates() -> list[types.ResourceTemplate]:
    return [
        types.ResourceTemplate(
            uri_template=f"swarm://project/{{project_id}}/{name}", name=f"project {name}", mime_type=MIME_TYPE
        )
        for name in _OF_A_PROJECT
    ]


def request_for(uri: str) -> tuple[str, dict[str, object]]:
    """The command and the arguments that answer for a resource."""
    path = uri.removeprefix("swarm://").rstrip("/")
    if path in _WHOLE_BOARD:
        return _WHOLE_BOARD[path], {}
    if (match := re.fullmatch(r"project/([^/]+)/(\w+)", path)) and match[2] in _OF_A_PROJECT:
        return _OF_A_PROJECT[match[2]], {"project_id": match[1]}
    hint = f"Try swarm://projects, swarm://agents, or swarm://project/ID/ and one of: {', '.join(_OF_A_PROJECT)}."
    raise AccordError(Code.NOT_FOUND, f"There is no resource {uri[:200]}.", hint)
