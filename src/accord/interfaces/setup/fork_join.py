"""What `accord setup --sessions` adds to Claude Code: the hooks for fork-join, and slash commands.

They go in this repository's personal settings, since the hook for worktrees takes the place of Claude Code's own way.
"""

import shlex
from dataclasses import dataclass
from pathlib import Path

from accord.errors import AccordError, Code
from accord.git.repository import Repository
from accord.interfaces.setup.clients import Client
from accord.interfaces.setup.parts import Hooks, OwnFile, Part
from accord.interfaces.setup.program import accord_argv

HOOK_TIMEOUT_SECONDS = 7200  # A subagent's stop waits for the queue, and the conversation's for validation.

_SETTINGS = ".claude/settings.local.json"
_COMMANDS = ".claude/commands/accord"
_EVENTS = ("UserPromptSubmit", "PreToolUse", "SubagentStop", "PostToolUse", "Stop")
_MATCHERS = dict.fromkeys(("PreToolUse", "PostToolUse"), "Agent|Task")  # The tool's name, and its older one.
_SLASH_COMMANDS = {
    "status": "Show who is changing what",
    "queue": "Show the merge queue",
    "session": "Show the session's state and agents",
    "retry": "Try a stuck task again",
    "cancel": "End the session, keeping its work",
    "cleanup": "Recycle the workspaces whose work has landed",
}
_SLASH_COMMAND = """\
---
description: {description}
allowed-tools: Bash({command}:*)
disable-model-invocation: true
---
Show the user this output of `accord {name}` as it is, and do nothing else.

!`{command} $ARGUMENTS`
"""


@dataclass(frozen=True)
class _Exclusions:
    """Keeps these personal files out of `git status`."""

    file: Path
    lines: str
    purpose = "ignored files"

    def add(self, text: str) -> str:
        return text if self.lines in text else text + self.lines

    def remove(self, text: str) -> str:
        return text.replace(self.lines, "")


def sessions_in_claude(repository: Repository) -> Client:
    checkout = repository.main_checkout or repository.checkout
    if not checkout:
        raise AccordError(
            Code.INVALID_INPUT, "This folder is not in a checkout.", "Run this where you start Claude Code."
        )
    hook = shlex.join([*accord_argv(), "hook", "claude", "--sessions"])
    handler = {"type": "command", "command": hook, "timeout": HOOK_TIMEOUT_SECONDS}
    harmless = handler | {"command": f"{hook} || true"}  # An exit status of 2 would block the user's prompt.
    parts: list[Part] = [
        Hooks(checkout / _SETTINGS, "claude", _EVENTS, harmless, matchers=_MATCHERS),
        Hooks(checkout / _SETTINGS, "claude", ("WorktreeCreate",), handler),
        *(_slash_command(checkout, name, description) for name, description in _SLASH_COMMANDS.items()),
        _Exclusions(repository.common_dir / "info/exclude", f"\n# Accord\n/{_SETTINGS}\n/{_COMMANDS}/\n"),
    ]
    return Client("claude", "Sessions in Claude Code, in this repository", ("claude",), checkout, parts)


def _slash_command(checkout: Path, name: str, description: str) -> OwnFile:
    content = _SLASH_COMMAND.format(name=name, description=description, command=shlex.join([*accord_argv(), name]))
    return OwnFile(checkout / _COMMANDS / f"{name}.md", f"/accord:{name}", content, f"this output of `accord {name}`")
