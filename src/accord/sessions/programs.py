"""How each client is started headless. Every one takes its prompt on stdin, so no text is ever an argument.

Each is let edit its own workspace, and no more. All else is as its user's own settings have it.
"""

import shutil
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from accord.commands import as_argv
from accord.errors import AccordError, Code, did_you_mean
from accord.sessions import transcripts
from accord.sessions.transcripts import Reader

COMMAND = "agent"  # In place of a client's name, for `--agent-command`.


class Client(NamedTuple):
    argv: tuple[str, ...]
    to_edit: tuple[str, ...]
    to_resume: str
    read: Reader
    running_totals: tuple[str, ...] = ()  # The figures that a resumed run gives for its whole conversation.


CLIENTS = {
    "claude": Client(
        ("claude", "--print", "--output-format", "stream-json", "--verbose"),
        ("--permission-mode", "acceptEdits"),
        "--resume",
        transcripts.read_claude,
        ("cost_usd",),
    ),
    "codex": Client(
        ("codex", "exec", "--json"),
        ("--sandbox", "workspace-write"),
        "resume",
        transcripts.read_codex,
        ("input_tokens", "output_tokens"),
    ),
    "gemini": Client(
        ("gemini", "--output-format", "stream-json"),
        ("--approval-mode", "auto_edit"),
        "--resume",
        transcripts.read_gemini,
    ),
    "opencode": Client(("opencode", "run", "--format", "json"), (), "--session", transcripts.read_opencode),
    # It does not start headless in a folder that is new to it, as every workspace is, without `--trust`.
    "cursor": Client(
        ("cursor-agent", "--print", "--output-format", "stream-json", "--trust"),
        ("--sandbox", "enabled"),
        "--resume",
        transcripts.read_claude,
    ),
}


class Program(Struct, frozen=True, omit_defaults=True):
    """What an agent runs on: a client and perhaps a model, or a shell command."""

    client: str
    model: str | None = None
    command: str | None = None

    def argv(self, options: Mapping[str, Sequence[str]], *, may_edit: bool, conversation: str | None) -> list[str]:
        """`options` holds the user's own, by client. One that sets the permissions takes the place of ours."""
        if self.command:
            return as_argv(self.command)
        client, own = CLIENTS[self.client], options.get(self.client, ())
        is_overruled = any(word.partition("=")[0] in client.to_edit[:1] for word in own)
        return [
            *client.argv,
            *own,
            *(client.to_edit if may_edit and not is_overruled else ()),
            *([f"--model={self.model}"] if self.model else []),
            *([client.to_resume, conversation] if conversation else []),
        ]


def choose_programs(
    agents: Sequence[str], commands: Sequence[str], default: str | Sequence[str] | None
) -> list[Program]:
    """Those that were asked for, else those in the settings, else the first client that is installed."""
    if not agents and not commands:
        agents = [default] if isinstance(default, str) else default or _first_installed()
    return [*map(_client, agents), *(Program(COMMAND, command=command) for command in commands)]


def check_options(options: Mapping[str, Sequence[str]]) -> None:
    for name in options.keys() - CLIENTS.keys():
        message = f"`session.agent_options` names `{name}`, which is not a client."
        raise AccordError(Code.INVALID_INPUT, message, did_you_mean(name, CLIENTS))


def _first_installed() -> list[str]:
    if installed := [name for name, client in CLIENTS.items() if shutil.which(client.argv[0])]:
        return installed[:1]
    raise AccordError(
        Code.NOT_FOUND,
        "No agent client is on the PATH: not Claude Code, Codex, Gemini CLI, OpenCode or Cursor.",
        "Install one, or name any other program with `--agent-command CMD`.",
    )


def _client(given: str) -> Program:
    name, _, model = given.strip().partition(":")
    name = name.lower()
    if name not in CLIENTS:
        hints = did_you_mean(name, CLIENTS), "Any other program goes in `--agent-command CMD`."
        raise AccordError(Code.INVALID_INPUT, f"`{name}` is not a client.", *hints)
    if not shutil.which(CLIENTS[name].argv[0]):
        hint = "Install it, or choose another with `--agent`."
        raise AccordError(Code.NOT_FOUND, f"`{CLIENTS[name].argv[0]}` is not on the PATH.", hint)
    return Program(name, model or None)
