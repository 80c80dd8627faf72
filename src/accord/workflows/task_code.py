"""Where a task's code is, and committing it for an agent whose sandbox may not."""

import os
import re

from accord.board.tasks import Task
from accord.commands import environment_without_credentials
from accord.context import Context
from accord.coordination.agents import find_agent
from accord.coordination.changesets import Changeset, latest_changeset
from accord.coordination.sides import Forks, Place, Places
from accord.errors import AccordError, Code
from accord.git.checkouts import locate
from accord.git.committing import commit_edits
from accord.git.process import decode_path
from accord.git.status import Edit, read_status
from accord.git.worktrees import Worktree
from accord.secrets import likely_secret

MAX_COMMITTED_MIB = 50

_NOT_WORK = re.compile(rb"/\Z|(^|/)(__pycache__/|node_modules/|\.?venv/|\.pytest_cache/|[^/]+\.egg-info/|\.DS_Store\Z)")
_SIGNING_VARIABLES = ("SSH_AUTH_SOCK",)


def place_of(context: Context, task: Task | None, agent: str) -> Place | None:
    """The task's workspace, or else where its agent works.

    The main checkout counts only for work that is no task's: its edits may be anybody's.
    """
    if not context.has_repository:
        return None
    known, places = find_agent(context.store, agent), Places(context)
    folders = [task.workspace] if task and task.workspace else [known and known.worktree, context.repository.checkout]
    worktrees = [worktree for folder in folders if folder and (worktree := places.worktree_at(folder))]
    usable = [each for each in worktrees if not each.is_main] or ([] if task else worktrees)
    return places.of(usable[0]) if usable else None


def has_unlanded_commits(context: Context, place: Place) -> bool:
    target = context.target(Places(context).target_of(place))
    return bool(Forks(context, target.commit, [place.head]).of(place.head).commits)


def edits_in(worktree: Worktree) -> list[Edit]:
    """Less nested repositories, and the litter of tools that nobody thought to ignore."""
    return [edit for edit in read_status(worktree.git) if not (edit.is_untracked and _NOT_WORK.search(edit.path))]


def published_code(context: Context, task: Task) -> Changeset | None:
    """The task's own changeset, or one that its holder has published since claiming it and no other task has."""
    store = context.store
    if task.intent_id and (own := latest_changeset(store, task.intent_id)):
        return own if own.status.is_current else None
    return store.first(
        Changeset,
        """SELECT * FROM changesets WHERE agent_id = ? AND created_at >= ?
           AND status IN ('PROVISIONAL', 'VALIDATED', 'ACCEPTED')
           AND NOT EXISTS (SELECT 1 FROM tasks WHERE intent_id = changesets.intent_id) ORDER BY created_at DESC""",
        task.claimed_by,
        task.claimed_at,
    )


def commit_work(context: Context, worktree: Worktree, message: str) -> None:
    """Does nothing if there is no edit. A merge whose conflicts have been edited away is concluded."""
    if worktree.in_progress not in (None, "merge"):
        raise AccordError(
            Code.INVALID_TRANSITION, f"{worktree.path} is in the middle of a {worktree.in_progress}.", "Finish it."
        )
    edits = edits_in(worktree)
    if problems := [problem for edit in edits if (problem := _objection(context, worktree, edit))]:
        raise AccordError(
            Code.FORBIDDEN,
            f"Nothing was committed: {'; '.join(problems[:5])}.",
            "Take that out, or have Git ignore the file, then finish again.",
        )
    if edits or worktree.in_progress:
        # The hooks may be the agent's own code, and run outside its sandbox.
        environment = environment_without_credentials(_SIGNING_VARIABLES)
        environment |= {name: value for name, value in os.environ.items() if name.startswith("GIT_CO")}
        commit_edits(worktree.git, edits, message, environment)


def _objection(context: Context, worktree: Worktree, edit: Edit) -> str | None:
    path = decode_path(edit.path)
    file = locate(worktree.path, path)
    if file.is_symlink() or not file.is_file():
        return None
    if edit.is_untracked and file.stat().st_size > MAX_COMMITTED_MIB * 2**20:
        return f"{path} is over {MAX_COMMITTED_MIB} MiB"
    content = file.read_bytes()
    if edit.is_unmerged and b"\n<<<<<<< " in b"\n" + content:
        return f"{path} still has conflict markers"
    secret = likely_secret(path, content, context.objects.read_file(str(worktree.head), path))
    return secret and f"{path} looks like a secret, or holds one ({secret})"
