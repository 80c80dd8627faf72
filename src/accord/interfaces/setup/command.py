"""`accord setup`."""

import difflib
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from accord.checks.definitions import named_checks
from accord.checks.proposals import ways_to_add_a_check
from accord.context import Context
from accord.errors import AccordError, Code
from accord.github.api import is_on_github
from accord.operations import Name, operation
from accord.store.addresses import is_server
from accord.workspaces.places import visible_worktrees

if TYPE_CHECKING:
    from accord.interfaces.setup.clients import Client
    from accord.interfaces.setup.files import Revision, SettingsFile

Action = Literal["created", "updated", "deleted", "unchanged"]


class FileChange(Struct):
    path: str
    action: Action
    purposes: list[str]
    diff: str


class ClientChanges(Struct):
    """`approvals` is what the user must still do in the client. With an `error`, `hints` say what to do about it."""

    client: str
    title: str
    files: list[FileChange] = []
    approvals: list[str] = []
    error: str | None = None
    hints: list[str] = []


class Setup(Struct):
    dry_run: bool
    removed: bool
    clients: list[ClientChanges]
    proposals: list[str]
    delivery_proposal: str | None = None


@operation(
    "setup", local=True, positional=("clients",), is_yes=lambda setup: not any(each.error for each in setup.clients)
)
def setup(
    context: Context, clients: list[Name] = [], dry_run: bool = False, remove: bool = False, sessions: bool = False
) -> Setup:
    """Wire MCP, hooks and a few instructions into your agent clients, for every worktree of this repository.

    It edits only your own settings, keeps all else in them, and grants no approval.

    Args:
        clients: claude, codex, gemini, cursor or opencode. Default: all that are installed.
        dry_run: Show the changes, and make none.
        remove: Take Accord out of the clients again, for all repositories.
        sessions: Also have Claude Code's subagents work as a session, in this repository. With `--remove`, undo
            only that.
    """
    chosen = _choose_for_sessions(context, clients, remove) if sessions else _choose(clients, must_find_one=not remove)
    if remove:
        return Setup(dry_run, True, [_change(each, dry_run=dry_run, remove=True) for each in chosen], [])
    checkouts = checkouts_of(context)
    proposals = _proposals(context), _delivery_proposal(context)
    if not dry_run:
        _mark_as_used(context)
    return Setup(dry_run, False, [_change(each, checkouts, dry_run=dry_run) for each in chosen], *proposals)


def _mark_as_used(context: Context) -> None:
    """The hooks act only in such a repository."""
    if is_server(context.address):
        from accord.interfaces.whereabouts import is_guest, remember_server

        if is_guest(context):
            remember_server(context)
    else:
        context.store.now()


def checkouts_of(context: Context) -> list[Path]:
    return [worktree.path for worktree in visible_worktrees(context.repository) if worktree.git_dir]


def _choose(names: list[str], *, must_find_one: bool) -> list["Client"]:
    from accord.interfaces.setup.clients import all_clients, client_named

    chosen = [client_named(name) for name in names] or [each for each in all_clients() if each.is_installed]
    if must_find_one and not chosen:
        raise AccordError(
            Code.NOT_FOUND,
            "No agent client was found: not Claude Code, Codex, Gemini CLI, Cursor or OpenCode.",
            "Install one, or name the one that you will use: accord setup claude",
        )
    return list({client.name: client for client in chosen}.values())


def _choose_for_sessions(context: Context, names: list[str], remove: bool) -> list["Client"]:
    from accord.interfaces.setup.fork_join import sessions_in_claude

    return [
        *([] if remove else _choose(["claude", *names], must_find_one=True)),
        sessions_in_claude(context.repository),
    ]


def _proposals(context: Context) -> list[str]:
    if is_server(context.address) or not context.repository.branches():
        return []
    target = context.target()
    return [] if named_checks(context, target.policy) else ways_to_add_a_check(context, target)


def _delivery_proposal(context: Context) -> str | None:
    branch = context.target_branch
    if context.policy().queue.deliver != "local" or not is_on_github(context.repository, branch):
        return None
    return (
        f"The remote is on GitHub. If `{branch}` is protected there, have `accord land` open pull requests: "
        'commit deliver = "pull_request" under [queue] in accord.toml.'
    )


def _change(client: "Client", checkouts: list[Path] = [], *, dry_run: bool, remove: bool = False) -> ClientChanges:
    """One client's failure does not stop the others, and a file that cannot be read stops all of this one's changes."""
    from accord.interfaces.setup.files import files_of

    result = ClientChanges(client.name, client.title)
    try:
        plan = [(file, file.unwired() if remove else file.wired()) for file in files_of(client.parts)]
        for file, revision in plan:
            if revision.is_change and not dry_run:
                apply = file.unwire if remove else file.wire
                apply()
            result.files.append(_describe(file, revision))
        if not remove:
            found = client.obstacles(client.parts, checkouts)
            result.approvals = [*(f"{each.cause} {each.remedy}" for each in found), *client.approvals]
    except AccordError as error:
        result.error, result.hints = error.message, list(error.hints)
    except OSError as error:
        result.error, result.hints = f"The system refused: {error}.", ["Check that path's permissions, and try again."]
    return result


def _describe(file: "SettingsFile", revision: "Revision") -> FileChange:
    before, after = ((content or b"").decode().splitlines() for content in revision)
    # With no lines of context, which could hold another server's keys.
    lines = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]
    diff = "\n".join(line for line in lines if not line.startswith("@@"))
    return FileChange(str(file.path), _action(revision), [part.purpose for part in file.parts], diff)


def _action(revision: "Revision") -> Action:
    if not revision.is_change:
        return "unchanged"
    return "created" if revision.before is None else "deleted" if revision.after is None else "updated"
