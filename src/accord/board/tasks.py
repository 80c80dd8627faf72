"""Tasks in the store. Every change of state is a write that is conditional on the state and the holder."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from accord.board.projects import MAX_ID
from accord.coordination.agents import agent_key, grant_lease
from accord.coordination.scopes import Scope
from accord.errors import AccordError, Code
from accord.graphs import reachable
from accord.store.database import Store
from accord.store.events import append_event

DEFAULT_LEASE_SECONDS = 900
ANY_ROLE = "any"
UNFINISHED = "status IN ('open', 'claimed', 'in_progress', 'in_review', 'landing')"
READY = "status = 'open' AND unmet = 0"

TaskId = Annotated[int, Meta(ge=0, le=MAX_ID, description="The task's id.")]
Priority = Annotated[int, Meta(ge=1, le=3, description="1 is the highest, 3 the lowest.")]

_SELECT = """
    SELECT tasks.*, expires_at AS lease_expires_at,
        (SELECT min(path) FROM workspaces WHERE workspaces.name = workspace_name) AS workspace
    FROM tasks LEFT JOIN leases ON leases.id = lease_id"""


class TaskStatus(StrEnum):
    OPEN = "open"
    CLAIMED = "claimed"
    IN_PROGRESS = "in_progress"
    IN_REVIEW = "in_review"
    LANDING = "landing"
    DONE = "done"
    CANCELLED = "cancelled"

    @property
    def is_leased(self) -> bool:
        return self in (TaskStatus.CLAIMED, TaskStatus.IN_PROGRESS)

    @property
    def is_finished(self) -> bool:
        return self in (TaskStatus.DONE, TaskStatus.CANCELLED)


class Leftovers(Struct):
    """Where an earlier holder's work is."""

    agent_id: str
    workspace: str | None
    intent_id: str | None


class Task(Struct, omit_defaults=True):
    id: int
    project_id: int
    title: str
    description: str
    role: str
    priority: int
    status: TaskStatus
    depends_on: list[int]
    claimed_by: str | None
    lease_expires_at: str | None
    iteration: int
    summary: str
    artifacts: list[str]
    created_at: str
    updated_at: str
    scopes: list[Scope] = []
    unmet: int = 0
    waits_for: list[str] = []  # Why it is not ready.
    claimed_at: str | None = None
    last_holder: str | None = None
    intent_id: str | None = None
    workspace_name: str | None = None
    workspace: str | None = None  # Its path now. Folders are pooled, so only the name is stored.
    next_offset: int | None = None  # On the last task of a page, if there are more.
    left_behind: Leftovers | None = None

    @property
    def tag(self) -> str:
        return task_tag(self.id)

    @property
    def is_ready(self) -> bool:
        return self.status is TaskStatus.OPEN and not self.unmet

    @property
    def leftovers(self) -> Leftovers | None:
        """Those of the last agent that lost or released it, unless that agent has it again."""
        if self.last_holder and not self.claimed_by:
            return Leftovers(self.last_holder, self.workspace, self.intent_id)
        return self.left_behind

    def is_held_by(self, agent: str) -> bool:
        return self.claimed_by is not None and agent_key(self.claimed_by) == agent_key(agent)


def task_tag(identifier: int) -> str:
    return f"task-{identifier}"


def select_tasks(store: Store, clauses: str, *parameters: object) -> list[Task]:
    tasks = store.all(Task, f"{_SELECT} {clauses}", *parameters)
    for task in tasks:
        if task.unmet and not task.status.is_finished:
            task.waits_for = _awaited(store, task)
    return tasks


def _awaited(store: Store, task: Task) -> list[str]:
    statuses = ((each, store.value("SELECT status FROM tasks WHERE id = ?", each)) for each in task.depends_on)
    return [f"task {identifier} is {status}" for identifier, status in statuses if status != TaskStatus.DONE][:10]


def load_task(store: Store, identifier: int) -> Task:
    for task in select_tasks(store, "WHERE tasks.id = ?", identifier):
        return task
    raise AccordError(Code.NOT_FOUND, f"There is no task {identifier}.", "`accord task list` shows them.")


def tasks_held_by(store: Store, agent_id: str) -> list[Task]:
    """Those that it works on, has in review, or is landing."""
    statuses = "status IN ('claimed', 'in_progress', 'in_review', 'landing')"
    return select_tasks(store, f"WHERE claimed_by = ? AND {statuses} ORDER BY tasks.id", agent_id)


def last_done_by(store: Store, agent_id: str) -> Task | None:
    latest = "WHERE claimed_by = ? AND status = 'done' ORDER BY updated_at DESC LIMIT 1"
    return next(iter(select_tasks(store, latest, agent_id)), None)


def load_held(store: Store, identifier: int, agent: str) -> Task:
    """The task, if this agent may work on it now."""
    task = load_task(store, identifier)
    if task.status.is_finished or (task.is_held_by(agent) and not task.status.is_leased):
        hint = "Take other work." if task.status.is_finished else "The outcome will reach your inbox."
        raise AccordError(Code.INVALID_TRANSITION, f"Task {task.id} is {task.status}.", hint)
    if task.is_held_by(agent):
        return task
    holder = f"`{task.claimed_by}` holds it" if task.claimed_by else "nobody holds it"
    if task.leftovers and agent_key(task.leftovers.agent_id) == agent_key(agent):
        hint = "Stop working on it. Your edits are kept." if task.claimed_by else "Claim it again."
        raise AccordError(Code.FORBIDDEN, f"Claim lost: task {task.id} is no longer `{agent}`'s, and {holder}.", hint)
    raise AccordError(Code.FORBIDDEN, f"Task {task.id} is not `{agent}`'s: {holder}.", "Claim a task that is ready.")


def move(
    store: Store, task: Task, status: TaskStatus, actor: str, lease_seconds: int | None = None, **values: object
) -> Task:
    """Change a task's state, unless it has changed since it was read. A lease runs only while it is being worked on."""
    holder = values.get("claimed_by", task.claimed_by)
    if status.is_leased:
        asked = lease_seconds or store.value("SELECT lease_seconds FROM leases WHERE id = ?", task.tag)
        grant_lease(store, task.tag, str(holder), asked or DEFAULT_LEASE_SECONDS)
    else:
        store.execute("DELETE FROM leases WHERE id = ?", task.tag)
    values["updated_at"] = store.now()
    if status is not task.status:  # Most of the table's indexes hold these two.
        values |= {"status": status, "lease_id": task.tag if status.is_leased else None}
    assignments = ", ".join(f"{column} = ?" for column in values)
    condition = "id = ? AND status = ? AND coalesce(claimed_by, '') = ?"
    before = (task.id, task.status, task.claimed_by or "")
    if not store.execute(f"UPDATE tasks SET {assignments} WHERE {condition}", *values.values(), *before):
        raise AccordError(Code.INVALID_TRANSITION, f"Task {task.id} changed meanwhile.", "Look at it again.")
    if status is TaskStatus.DONE:
        dependants = "SELECT task_id FROM task_dependencies WHERE needed_id = ?"
        store.execute(f"UPDATE tasks SET unmet = unmet - 1 WHERE id IN ({dependants})", task.id)
    append_event(store, f"task.{status}", actor, task.tag, holder=holder)
    return load_task(store, task.id)


def set_dependencies(store: Store, task_id: int, needed: Sequence[int]) -> None:
    """The caller has ruled out a cycle."""
    for former in load_task(store, task_id).depends_on:
        store.execute("DELETE FROM task_dependencies WHERE needed_id = ? AND task_id = ?", former, task_id)
    unmet = 0
    for identifier in needed:
        unmet += store.value("SELECT status FROM tasks WHERE id = ?", identifier) != TaskStatus.DONE
        store.execute("INSERT INTO task_dependencies VALUES (?, ?)", identifier, task_id)
    store.update("tasks", task_id, depends_on=list(needed), unmet=unmet)


def deepen(store: Store, dependants: Iterable[int]) -> None:
    """Lengthen the critical paths that lead to these tasks. Give those that nothing waits for last."""
    pending = list(dependants)
    while pending:
        ((depth, needed),) = store.rows("SELECT depth, depends_on FROM tasks WHERE id = ?", pending.pop())
        lengthen = "UPDATE tasks SET depth = ? WHERE id = ? AND depth <= ? AND status != 'done'"
        pending += [each for each in needed if store.execute(lengthen, depth + 1, each, depth)]


def prerequisites(store: Store, identifiers: Iterable[int]) -> set[int]:
    """These tasks, and all that they depend on."""
    return reachable(identifiers, lambda each: store.value("SELECT depends_on FROM tasks WHERE id = ?", each))
