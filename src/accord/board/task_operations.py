"""List, claim, update, release and cancel tasks."""

from typing import Literal

from msgspec import Struct

from accord.board import tasks
from accord.board.claiming import claim, plan_for, release, withdraw_submission
from accord.board.knowledge import load_entries, tagged, write_entry
from accord.board.projects import ProjectId, load_project, speaker
from accord.board.tasks import DEFAULT_LEASE_SECONDS, READY, Task, TaskId, TaskStatus
from accord.board.upkeep import acting, current_board
from accord.context import Context
from accord.coordination import inbox
from accord.coordination.agents import AgentId, LeaseSeconds, is_operator_in_person
from accord.coordination.intents import load_intent
from accord.coordination.work import discard
from accord.errors import AccordError, Code
from accord.operations import Limit, Offset, Prose, choose, operation
from accord.store.database import Store


class Node(Struct, omit_defaults=True):
    id: int
    title: str
    status: TaskStatus
    depends_on: list[int]
    claimed_by: str | None
    ready: bool
    waits_for: list[str] = []


class TaskGraph(Struct):
    project_id: int
    total: int
    tasks: list[Node]


@operation("task list", tool="list_tasks", read_only=True)
def list_tasks(
    context: Context,
    project_id: ProjectId = None,
    status: str = "",
    ready_only: bool = False,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> list[Task]:
    """List a page of tasks, by priority and then id. If there are more, the last has `next_offset`.

    Args:
        status: open, claimed, in_progress, in_review, landing, done or cancelled.
        ready_only: Only those that can be claimed now.
        limit: Default: 100, or 20 that are ready.
    """
    limit = limit or (20 if ready_only else 100)
    conditions = ["project_id = ?", *([READY] if ready_only else [])]
    conditions += [f"status = '{choose(TaskStatus, status)}'"] if status else []
    store, clauses = current_board(context), f"WHERE {' AND '.join(conditions)} ORDER BY priority, tasks.id"
    page = tasks.select_tasks(
        store, f"{clauses} LIMIT ? OFFSET ?", load_project(store, project_id).id, limit + 1, offset
    )
    if len(page) > limit:
        page[limit - 1].next_offset = offset + limit
    return page[:limit]


@operation("task graph", tool="get_task_graph", read_only=True)
def get_task_graph(
    context: Context, project_id: ProjectId = None, limit: Limit = 1000, offset: Offset = 0
) -> TaskGraph:
    """Show which tasks wait for which, and who holds them."""
    store = current_board(context)
    project = load_project(store, project_id)
    page = tasks.select_tasks(
        store, "WHERE project_id = ? ORDER BY tasks.id LIMIT ? OFFSET ?", project.id, limit, offset
    )
    nodes = [Node(t.id, t.title, t.status, t.depends_on, t.claimed_by, t.is_ready, t.waits_for) for t in page]
    return TaskGraph(project.id, store.value("SELECT count(*) FROM tasks WHERE project_id = ?", project.id), nodes)


@operation("task claim", tool="claim_task", positional=("task_id",))
def claim_task(
    context: Context, task_id: TaskId, agent_id: AgentId = None, lease_seconds: LeaseSeconds = DEFAULT_LEASE_SECONDS
) -> Task:
    """Take a task that is ready. Only one agent gets it. If you fall silent, it returns to the board."""
    with acting(context, speaker(context, agent_id)) as agent:
        store = context.store
        task = claim(store, tasks.load_task(store, task_id), agent, lease_seconds)
        project = load_project(store, task.project_id)
        # The gate knows intents and not tasks, so a required review needs one from the start.
        return plan_for(store, project, task) if project.require_review else task


@operation("task update", tool="update_task", positional=("task_id",))
def update_task(
    context: Context,
    task_id: TaskId,
    agent_id: AgentId = None,
    status: Literal["claimed", "in_progress"] | None = None,
    notes: Prose = "",
) -> Task:
    """Report progress on your task, and renew its lease.

    Args:
        status: claimed or in_progress.
        notes: What a later holder or another agent should know.
    """
    store = context.store
    with acting(context, speaker(context, agent_id)) as agent:
        task = tasks.load_held(store, task_id, agent)
        _note(store, task, notes, agent)
        return tasks.move(store, task, TaskStatus(status or task.status), agent)


@operation("task release", tool="release_task", positional=("task_id",))
def release_task(context: Context, task_id: TaskId, agent_id: AgentId = None, notes: Prose = "") -> Task:
    """Put your task back on the board. The operator can release anyone's. No code is touched.

    Args:
        notes: What the next holder should know.
    """
    store, by_operator = context.store, is_operator_in_person(context, agent_id)
    with acting(context, speaker(context, agent_id)) as agent:
        task = tasks.load_task(store, task_id)
        if task.status is TaskStatus.OPEN:
            return task
        if not (by_operator and task.status is TaskStatus.IN_REVIEW):
            task = tasks.load_held(store, task_id, str(task.claimed_by) if by_operator else agent)
        _note(store, task, notes, agent)
        _tell_holder(store, task, agent, "released")
        return release(store, task, agent)


@operation("task cancel", tool="cancel_task", positional=("task_id",))
def cancel_task(context: Context, task_id: TaskId, agent_id: AgentId = None, reason: Prose = "") -> Task:
    """Cancel a task that is open or yours. Its dependants wait until they are edited. No code is touched.

    Args:
        reason: Why it is not to be done.
    """
    store, by_operator = context.store, is_operator_in_person(context, agent_id)
    with acting(context, speaker(context, agent_id)) as agent:
        task = tasks.load_task(store, task_id)
        if task.status is TaskStatus.CANCELLED:
            return task
        if task.status is TaskStatus.DONE:
            raise AccordError(Code.INVALID_TRANSITION, f"Task {task.id} is done.", "Add a task to undo it.")
        if task.claimed_by and not by_operator:
            tasks.load_held(store, task_id, agent)
        if task.intent_id and not (intent := load_intent(store, task.intent_id)).status.is_finished:
            discard(store, intent, agent, f"Task {task.id} was cancelled.")
        withdraw_submission(store, task)
        _tell_holder(store, task, agent, "cancelled")
        return tasks.move(store, task, TaskStatus.CANCELLED, agent, summary=reason)


def _note(store: Store, task: Task, notes: str, agent: str) -> None:
    if not notes.strip():
        return
    last = load_entries(store, tagged(store, task.project_id, task.tag)[:1])
    if (agent, notes) not in [(entry.author, entry.content) for entry in last]:  # Or it is the same request again.
        write_entry(store, task.project_id, "", notes, [task.tag, "progress"], agent)


def _tell_holder(store: Store, task: Task, actor: str, verb: str) -> None:
    if task.claimed_by and task.claimed_by != actor:
        inbox.send(store, task.claimed_by, "notice", f"`{actor}` {verb} your task {task.id}. Stop working on it.")
