"""What every interface does to call an operation: learn who asks, and where the store is."""

import os
from collections.abc import Mapping
from typing import Any

from accord.context import Caller, Context
from accord.operations import Operation

# What the agent clients set in the shells that they give their models.
_AGENT_SHELL_MARKS = ("CLAUDECODE", "CODEX_THREAD_ID", "CODEX_SANDBOX", "GEMINI_CLI", "CURSOR_AGENT", "OPENCODE")


def caller_in_this_shell() -> Caller:
    agent = os.environ.get("ACCORD_AGENT", "").strip() or None
    return Caller(agent, is_operator=not agent and not any(os.environ.get(mark) for mark in _AGENT_SHELL_MARKS))


def named_store() -> str | None:
    return os.environ.get("ACCORD_DB")


def perform(operation: Operation, context: Context, arguments: Mapping[str, Any]) -> Any:
    return operation.call(context, arguments)
