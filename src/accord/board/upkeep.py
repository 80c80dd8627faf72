"""Bring tasks into line with the clock and with their code, before any call reads or changes them.

A task with code is done because its changeset has landed. The queue knows nothing of the board.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from accord.board import tasks
from accord.board.claiming import release, withdraw_submission
from accord.board.drafts import TaskDraft, insert_task
from accord.board.projects import add_project, all_projects
from accord.board.tasks import Task, TaskStatus, move
from accord.context import Context
from accord.coordination import inbox
from accord.coordination.agents import ACCORD, act_as
from accord.coordination.changesets import latest_changeset
from accord.coordination.intents import UNFINISHED, IntentStatus, load_intent
from accord.errors import AccordError
from accord.store.database import Store, later, timestamp

_LAPSED = """
    SELECT tasks.id, lease_seconds, coalesce(workspaces.path, agents.worktree) FROM leases
    JOIN tasks ON lease_id = leases.id JOIN agents ON agents.id = agent_id
    LEFT JOIN workspaces ON workspaces.name = workspace_name WHERE expires_at <= {now}"""
_OUT_OF_STEP = """
    SELECT id FROM tasks WHERE intent_id IS NOT NULL AND status NOT IN ('done', 'cancelled') AND (
        (SELECT status FROM intents WHERE id = intent_id) IN ('COMMITTED', 'DISCARDED')
        OR (status = 'landing' AND NOT EXISTS (SELECT 1 FROM changesets WHERE intent_id = tasks.intent_id AND queued))
        OR (status = 'in_review' AND EXISTS (
            SELECT 1 FROM submissions JOIN changesets ON changesets.id = changeset_id
            WHERE task_id = tasks.id AND submissions.status = 'pending' AND changesets.status = 'SUPERSEDED')))"""
_UNOWNED_WORK = f"""
    SELECT id FROM intents WHERE agent_id = '{ACCORD}' AND {UNFINISHED}
    AND NOT EXISTS (SELECT 1 FROM tasks WHERE intent_id = intents.id)"""


def current_board(context: Context) -> Store:
    """The store, with every task up to date. It writes only if one is not."""
    store = context.store
    if store.value(_is_behind(store.connection.now)):
        lapsed = store.rows(_LAPSED.format(now="?"), store.now())
        renewals = {task: _edited_until(context, folder, seconds) for task, seconds, folder in lapsed}
        with store.transaction():
            for task, expiry in renewals.items():
                store.execute(
                    "UPDATE leases SET expires_at = ? WHERE id = ? AND expires_at < ?",
                    expiry,
                    tasks.task_tag(task),
                    expiry,
                )
            _catch_up(store)
    return store


@cache
def _is_behind(now: str) -> str:
    lapsed = _LAPSED.format(now=f"(SELECT {now})")  # Read once, so that the index serves.
    return f"SELECT EXISTS ({lapsed}) OR EXISTS ({_OUT_OF_STEP}) OR EXISTS ({_UNOWNED_WORK})"


@contextmanager
def acting(context: Context, name: str) -> Iterator[str]:
    """A transaction on the board, by an agent. Gives the agent's id."""
    store = current_board(context)
    with store.transaction():
        _expire(store)  # The clock has moved on since, and stands still from here.
        yield act_as(context, name).id


def _edited_until(context: Context, folder: str | None, lease_seconds: int) -> str:
    """A file edit is activity too, even if no hook reported it."""
    from accord.git.status import last_activity

    folder = folder and context.store.local_folder(folder)
    if not folder or not (Path(folder) / ".git").is_file():  # An edit in the main checkout may be anybody's.
        return ""
    try:
        edited_at = timestamp(datetime.fromtimestamp(last_activity(Path(folder)), UTC))
    except (AccordError, OSError):
        return ""
    return later(min(edited_at, context.store.now()), lease_seconds)


def _catch_up(store: Store) -> None:
    for identifier in store.column(_OUT_OF_STEP):
        _follow_code(store, tasks.load_task(store, identifier))
    _expire(store)
    for identifier in store.column(_UNOWNED_WORK):
        _post(store, identifier)


def _expire(store: Store) -> None:
    for identifier in store.column(_LAPSED.format(now="?"), store.now()):
        task = tasks.load_task(store, identifier)
        release(store, task, ACCORD)
        inbox.send(store, str(task.claimed_by), "notice", f"Claim lost: your lease on task {task.id} ran out.")


def _follow_code(store: Store, task: Task) -> None:
    intent = load_intent(store, str(task.intent_id))
    withdraw_submission(store, task)
    if intent.status is IntentStatus.COMMITTED:
        changeset = latest_changeset(store, intent.id)
        summary = task.summary or (changeset.summary if changeset else "")
        move(store, task, TaskStatus.DONE, ACCORD, summary=summary, claimed_by=task.claimed_by or intent.agent_id)
    elif intent.agent_id == ACCORD:
        move(store, task, TaskStatus.CANCELLED, ACCORD, summary="The target passes again.")
    else:
        status = TaskStatus.IN_PROGRESS if task.claimed_by else TaskStatus.OPEN
        move(store, task, status, ACCORD, intent_id=None if intent.status.is_finished else intent.id)


def _post(store: Store, intent_id: str) -> None:
    """Work that Accord found and nobody owns, such as mending a failing target, becomes one urgent task."""
    intent, projects = load_intent(store, intent_id), all_projects(store)
    failing = intent.metadata.get("failing_target")
    target = failing if any(each.target == failing for each in projects) else None  # A session's branch, or the usual.
    active = [each for each in projects if each.status == "active" and each.target == target]
    project = active[-1] if active else add_project(store, "Keep the target passing", "", False, ACCORD, target)
    identifier = insert_task(store, project.id, TaskDraft(intent.summary, priority=1), [], ACCORD)
    store.update("tasks", identifier, intent_id=intent_id)
