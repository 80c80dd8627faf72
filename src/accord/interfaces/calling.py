"""What every interface does to call an operation: learn who asks, and where the store is."""

import os
from collections.abc import Mapping
from typing import Any

from accord.context import Caller, Context
from accord.errors import AccordError, Code, as_accord_errors
from accord.operations import Operation
from accord.store.addresses import is_server

# What the agent clients set in the shells that they give their models.
_AGENT_SHELL_MARKS = ("CLAUDECODE", "CODEX_THREAD_ID", "CODEX_SANDBOX", "GEMINI_CLI", "CURSOR_AGENT", "OPENCODE")


def caller_in_this_shell() -> Caller:
    agent = os.environ.get("ACCORD_AGENT", "").strip() or None
    return Caller(agent, is_operator=not agent and not any(os.environ.get(mark) for mark in _AGENT_SHELL_MARKS))


def named_store() -> str | None:
    server = os.environ.get("ACCORD_SERVER", "").strip()
    if server and not is_server(server):
        raise AccordError(Code.INVALID_INPUT, "ACCORD_SERVER is not a URL.", "Start it with https:// or http://.")
    return server or os.environ.get("ACCORD_DB")


def perform(operation: Operation, context: Context, arguments: Mapping[str, Any]) -> Any:
    """Here, or on the server that this process or this clone is pointed at."""
    if operation.local or not has_server(context):
        return operation.call(context, arguments)
    from accord.interfaces.forwarding import forward

    with as_accord_errors():
        return forward(operation, context, arguments)


def has_server(context: Context) -> bool:
    try:
        return is_server(context.address)
    except AccordError:  # If the operation needs a store at all, it will say so.
        return False
