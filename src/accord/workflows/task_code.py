"""Where a task's code is, and committing it for an agent whose sandbox may not."""

import os
import re

from accord.board.tasks import Task, last_done_by
from accord.commands import environment_without_credentials
from accord.context import Context
from accord.coordination.agents import OPERATOR, find_agent
from accord.coordination.changesets import CURRENT, Changeset, latest_changeset
from accord.coordination.offers import shared_sides
from accord.coordination.sides import Forks, Place, Places, worktree_at
from accord.errors import AccordError, Code
from accord.git.checkouts import locate
from accord.git.committing import commit_edits
from accord.git.history import Fork
from accord.git.process import decode_path
from accord.git.status import Edit, read_status
from accord.git.worktrees import Worktree
from accord.secrets import likely_secret
from accord.workspaces.records import all_slots

MAX_COMMITTED_MIB = 50

_NOT_WORK = re.compile(rb"/\Z|(^|/)(__pycache__/|node_modules/|\.?venv/|\.pytest_cache/|[^/]+\.egg-info/|\.DS_Store\Z)")
_CONFLICT_MARKER = re.compile(rb"(?m)^(?:<{7,}|>{7,}) ")
_SIGNING_VARIABLES = ("SSH_AUTH_SOCK",)


def place_of(context: Context, task: Task | None, agent: str) -> Place | None:
    """The task's workspace, or else where its agent works.

    The main checkout counts only for an agent that takes no tasks: its edits may be anybody's.
    """
    if not context.has_repository:
        return None
    if context.caller.is_guest:
        return Places(context).here() if context.caller.side else None
    known, places = find_agent(context.store, agent), Places(context)
    if task and task.workspace and task.status.is_leased and is_elsewhere(context, task):
        hint = "Go on there, or call next_task for a workspace on this one."
        raise AccordError(
            Code.NOT_FOUND, f"The workspace of task {task.id} is on another machine: {task.workspace}", hint
        )
    if task and task.workspace and task.status.is_leased and not places.worktree_at(task.workspace):
        raise AccordError(
            Code.NOT_FOUND,
            f"The workspace of task {task.id}, {task.workspace}, was moved or deleted.",
            "Move it back, or call next_task for a new one. What was committed there is still on its branch.",
        )
    if task and task.workspace_name and not task.workspace and not task.status.is_finished:
        hint = f"Call next_task for a new one. The operator can run: accord workspace restore {task.workspace_name}"
        raise AccordError(Code.NOT_FOUND, f"The workspace of task {task.id} has been removed.", hint)
    for_tasks = "SELECT 1 FROM tasks WHERE workspace_name = ?"
    made = (slot for slot in all_slots(context) if slot.tenancy and slot.tenancy.agent == agent)
    its_own = next((slot.path for slot in made if not context.store.value(for_tasks, slot.name)), None)
    elsewhere = [known and known.worktree, context.repository.checkout, its_own]
    folders = [task.workspace] if task and task.workspace else elsewhere
    worktrees = [worktree for folder in folders if folder and (worktree := places.worktree_at(folder))]
    may_use_main = not task and not context.caller.is_proven and not last_done_by(context.store, agent)
    usable = [each for each in worktrees if not each.is_main] or (worktrees if may_use_main else [])
    return places.of(usable[0]) if usable else None


def is_elsewhere(context: Context, task: Task) -> bool:
    """Whether its holder works on another machine than the caller."""
    store, holder = context.store, task.claimed_by
    if not holder or not context.has_repository:
        return False
    if context.caller.is_guest:
        return not task.is_held_by(context.caller.agent or OPERATOR)
    if folder := task.workspace or ((known := find_agent(store, holder)) and known.worktree):
        return not folder.startswith("/")
    machines = {side.machine for side in shared_sides(store) if side.offer and side.offer.agent == holder}
    return bool(machines) and store.machine not in machines


def has_unlanded_commits(context: Context, task: Task | None, place: Place) -> bool:
    """Not counting those that are another task's code."""
    others = "SELECT 1 FROM changesets JOIN tasks USING (intent_id) WHERE git_ref = ? AND tasks.id != ?"
    return bool(_fork(context, place).commits) and not (task and context.store.value(others, place.head, task.id))


def _fork(context: Context, place: Place) -> Fork:
    return Forks(context, context.target(Places(context).target_of(place)).commit, [place.head]).of(place.head)


def as_it_is_now(context: Context, place: Place) -> Place:
    return Places(context).of(worktree_at(context, str(place.worktree.path))) if place.worktree else place


def has_edits(place: Place) -> bool:
    if place.offer:
        return place.offer.has_edits
    return bool(place.worktree and edits_in(place.worktree))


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
        f"""SELECT * FROM changesets WHERE agent_id = ? AND created_at >= ? AND {CURRENT}
           AND NOT EXISTS (SELECT 1 FROM tasks WHERE intent_id = changesets.intent_id) ORDER BY created_at DESC""",
        task.claimed_by,
        task.claimed_at,
    )


def commit_work(context: Context, place: Place, message: str) -> Place:
    """A guest has done this already, in its own clone."""
    worktree = place.worktree
    if not worktree:
        return place
    refuse_on_target(worktree, Places(context).target_of(place))
    commit_all(context, worktree, message)
    return as_it_is_now(context, place)


def refuse_on_target(worktree: Worktree, target: str) -> None:
    if worktree.branch == target:
        hint = "Work on a branch of your own, such as a workspace from next_task."
        raise AccordError(Code.FORBIDDEN, f"{worktree.path} is on the target branch, where only landings commit.", hint)


def commit_all(context: Context, worktree: Worktree, message: str) -> None:
    """Does nothing if there is no edit. A merge whose conflicts have been edited away is concluded."""
    if worktree.in_progress not in (None, "merge"):
        raise AccordError(
            Code.INVALID_TRANSITION, f"{worktree.path} is in the middle of a {worktree.in_progress}.", "Finish it."
        )
    edits = edits_in(worktree)
    parents = [str(worktree.head), *([worktree.git.text("rev-parse", "MERGE_HEAD")] if worktree.in_progress else [])]
    if problems := [problem for edit in edits if (problem := _objection(context, worktree, parents, edit))]:
        raise AccordError(
            Code.FORBIDDEN,
            f"Nothing was committed: {'; '.join(problems[:5])}.",
            "Take that out, then finish again. If the file is new and should not be committed, have Git ignore it.",
        )
    if edits or worktree.in_progress:
        # The hooks may be the agent's own code, and run outside its sandbox.
        environment = environment_without_credentials(_SIGNING_VARIABLES)
        environment |= {name: value for name, value in os.environ.items() if name.startswith("GIT_CO")}
        commit_edits(worktree.git, edits, message.strip(), environment)


def _objection(context: Context, worktree: Worktree, parents: list[str], edit: Edit) -> str | None:
    """What a parent of the commit has already, as the target's side of a merge, is not held against it."""
    path, objects = decode_path(edit.path), context.objects
    file = locate(worktree.path, path)
    if file.is_symlink() or not file.is_file():
        return None
    blobs = [entry.oid for parent in parents if (entry := objects.find(parent, path)) and entry.is_file]
    sizes = [objects.size(oid) for oid in blobs]
    if max([file.stat().st_size, *sizes]) > MAX_COMMITTED_MIB * 2**20:
        return None if any(sizes) else f"{path} is over {MAX_COMMITTED_MIB} MiB"
    content, committed = file.read_bytes(), [objects.read(oid) for oid in blobs]
    markers, *earlier = (len(_CONFLICT_MARKER.findall(each)) for each in (content, *committed))
    if markers > max(earlier, default=0):
        return f"{path} has conflict markers"
    secret = likely_secret(path, content, b"\n".join(committed) if committed else None)
    return secret and f"{path} looks like a secret, or holds one ({secret})"
