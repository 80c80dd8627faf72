"""How a client starts this Accord: by its full path, since a desktop client lacks the shell's PATH."""

import shlex
import sys
from pathlib import Path

from accord.interfaces.hooks.entry import IF_USED


def accord_argv() -> list[str]:
    script = Path(sys.executable).with_name("accord")
    # Without -P, Python would import from the agent's folder, and so run what a repository supplies.
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "accord"]


def server_argv(*options: str) -> list[str]:
    return [*accord_argv(), "mcp", *options]


def hook_argv(client: str) -> list[str]:
    return [*accord_argv(), "hook", client, IF_USED]


def hook_command(client: str) -> str:
    """For a shell. An Accord that was uninstalled or is broken must not fail the agent."""
    return f"{shlex.join(hook_argv(client))} 2>/dev/null || true"
