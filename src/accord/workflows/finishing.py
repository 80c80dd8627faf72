"""End a task: with no code at once, and with code through review and the queue."""

import shlex
from typing import Literal

from msgspec import Struct

from accord.board import tasks
from accord.board.claiming import withdraw_submission
from accord.board.projects import load_project, speaker
from accord.board.submissions import pending_submission, review_has_begun
from accord.board.tasks import Task, TaskId, TaskStatus
from accord.board.upkeep import acting, current_board
from accord.context import Context
from accord.coordination.agents import Agent, AgentId, find_agent
from accord.coordination.changesets import Changeset, latest_changeset
from accord.coordination.sides import Place, Places
from accord.errors import AccordError, Code
from accord.landing import worker
from accord.landing.admission import Terms, require_means_to_land
from accord.landing.delivery import Destination
from accord.landing.gate import Gate
from accord.operations import Name, Text, operation
from accord.store.database import Store
from accord.workflows import review, task_code
from accord.workflows.catching_up import bring_in_target


class Finish(Struct, kw_only=True):
    next: Literal["done", "review", "queue", "resolve", "approval", "blocked"]
    message: str
    task: Task | None
    changeset_id: str | None = None
    submission_id: int | None = None


@operation("task complete", tool="complete_task", positional=("task_id", "summary"))
def complete_task(
    context: Context, task_id: TaskId, summary: Text, agent_id: AgentId = None, artifacts: list[Name] = []
) -> Task:
    """Mark your task done, if it needs no review and has no code that has yet to land.

    Args:
        summary: What those whose tasks depend on it should know.
        artifacts: Paths or links that it produced.
    """
    name, store = speaker(context, agent_id), current_board(context)
    task = tasks.load_task(store, task_id)
    if task.status is TaskStatus.DONE and task.is_held_by(name) and task.summary == summary:
        return task  # The same request again.
    task = tasks.load_held(store, task_id, name)
    if _needs_review(context, task):
        hint = "Submit it for review, or call finish_work."
        raise AccordError(Code.APPROVAL_REQUIRED, f"Task {task.id} is done only when a review approves it.", hint)
    if _has_code(context, task):
        raise AccordError(Code.INVALID_TRANSITION, f"Task {task.id} has code that has not landed.", "Call finish_work.")
    with acting(context, name) as agent:
        return review.close_without_code(
            store, tasks.load_held(store, task_id, agent), agent, summary=summary, artifacts=artifacts
        )


@operation(
    "task finish",
    tool="finish_work",
    positional=("summary",),
    is_yes=lambda finish: finish.next in ("done", "review", "queue"),
)
def finish_work(context: Context, summary: Text, agent_id: AgentId = None, task_id: TaskId | None = None) -> Finish:
    """The only call needed at the end: it commits your edits, and sends them to review or the merge queue.

    If they come back, fix them and call it again.

    Args:
        summary: The commit message.
        task_id: If you hold several.
    """
    name = speaker(context, agent_id)
    task = _task_in_hand(context, name, task_id)
    place = task_code.place_of(context, task, name)
    if task and place and not task.status.is_leased:
        task = _taken_back_if_edited(context, task, place, summary)
    if task and not task.status.is_leased:
        worker.ensure_worker(context)  # The call that queued it may have been killed before it started one.
        return _where_it_stands(context, task)
    if not place:
        changeset = task_code.published_code(context, task) if task else None
    elif to_mend := bring_in_target(context, task_code.commit_work(context, place, summary)):
        message = "\n".join(["The target was merged in.", *to_mend, "Then call this again."])
        return Finish(next="resolve", message=message, task=task)
    else:
        changeset = review.publish_commits(context, task, task_code.as_it_is_now(context, place), name, summary)
    if changeset:
        return _send_on(context, task, changeset, name, summary)
    return _finish_without_code(context, task, name, summary)


def _finish_without_code(context: Context, task: Task | None, name: str, summary: str) -> Finish:
    if not task and (done := tasks.last_done_by(context.store, name)):
        _refuse_edits_left_here(context, done, name)
        return _where_it_stands(context, done)  # The same request again.
    if not task:
        hint = "Work in a linked worktree or a workspace, and register it if Accord does not run there."
        raise AccordError(Code.INVALID_INPUT, f"`{name}` holds no task, and has no work of its own to finish.", hint)
    if _needs_review(context, task):
        review.submit_for_review(context, task.id, summary, name)
    else:
        complete_task(context, task.id, summary, name)
    return _where_it_stands(context, tasks.load_task(context.store, task.id))


def _refuse_edits_left_here(context: Context, done: Task, name: str) -> None:
    """Edits in the caller's worktree may be a person's, so they are not taken unasked. Nor are they called done."""
    checkout = context.repository.checkout if context.has_repository and not context.caller.is_guest else None
    here = checkout and Places(context).worktree_at(checkout)
    if here and not here.is_main and task_code.edits_in(here):
        problem = f"Task {done.id} is done. The edits in {here.path} are not where `{name}` is known to work."
        register = shlex.join(["accord", "agent", "register", name, "--worktree", str(here.path)])
        raise AccordError(Code.INVALID_INPUT, problem, f"If they are yours, run this and finish again: {register}")


def _task_in_hand(context: Context, name: str, task_id: int | None) -> Task | None:
    store = current_board(context)
    if task_id is not None:
        task = tasks.load_task(store, task_id)
        return task if task.is_held_by(name) else tasks.load_held(store, task_id, name)
    agent = find_agent(store, name)
    held = tasks.tasks_held_by(store, agent.id) if agent else []
    working = [task for task in held if task.status.is_leased]
    if len(working) > 1:
        ids = ", ".join(str(task.id) for task in working)
        raise AccordError(Code.INVALID_INPUT, f"`{name}` holds several tasks: {ids}.", "Say which one is finished.")
    if not working and agent and agent.worktree:  # If its claim was lost, the work must not land as nobody's.
        _refuse_if_taken_away(store, agent)
    return working[0] if working else next(reversed(held), None)


def _refuse_if_taken_away(store: Store, agent: Agent) -> None:
    handed_on = "status != 'done' AND (status = 'cancelled' OR last_holder IS NOT NULL OR left_behind IS NOT NULL)"
    for task in tasks.select_tasks(store, f"WHERE {handed_on}"):
        left, was_cancelled = task.leftovers, task.status is TaskStatus.CANCELLED and task.workspace == agent.worktree
        if was_cancelled or (left and (left.agent_id, left.workspace) == (agent.id, agent.worktree)):
            tasks.load_held(store, task.id, agent.id)


def _taken_back_if_edited(context: Context, task: Task, place: Place, summary: str) -> Task:
    """New work on a task that is in review or in the queue is a new revision, which withdraws the old one."""
    offered = task_code.published_code(context, task) if task.intent_id else None
    if offered and offered.branch == place.name:
        place = task_code.commit_work(context, place, summary)
        if place.head != offered.git_ref:
            review.publish_commits(context, task, place, str(task.claimed_by), summary)
    elif not offered and task.workspace and task.status is TaskStatus.IN_REVIEW and _has_code(context, task):
        with acting(context, str(task.claimed_by)) as agent:  # It was submitted with none.
            withdraw_submission(context.store, task)
            tasks.move(context.store, task, TaskStatus.IN_PROGRESS, agent)
    return tasks.load_task(current_board(context), task.id)


def _send_on(context: Context, task: Task | None, changeset: Changeset, name: str, summary: str) -> Finish:
    target = Destination(context, changeset.target).read()
    if task:
        with acting(context, name) as agent:
            task = review.attach(context.store, tasks.load_held(context.store, task.id, agent), changeset)
    unapproved = Gate(context, target).unapproved(changeset, changeset.files)
    if unapproved and task:
        review.submit_for_review(context, task.id, summary, name, changeset_id=changeset.id)
        return _where_it_stands(context, tasks.load_task(context.store, task.id))
    if unapproved:
        message = " ".join([unapproved.reason, *unapproved.hints, "Then call this again."])
        return Finish(next="approval", message=message, task=None, changeset_id=changeset.id)
    require_means_to_land(context, target, Terms())
    with acting(context, name) as agent:
        held = task and tasks.load_held(context.store, task.id, agent)
        rejection = review.queue_code(context, target, held, changeset, summary)
    worker.ensure_worker(context)
    message = " ".join([rejection.reason, *rejection.hints]) if rejection else _MESSAGES["queue"]
    task = task and tasks.load_task(context.store, task.id)
    return Finish(next="blocked" if rejection else "queue", message=message, task=task, changeset_id=changeset.id)


_MESSAGES = {
    "done": "The task is done.",
    "review": "It waits for a review. Take other work meanwhile; the verdict will reach your inbox.",
    "queue": "It is in the merge queue. Take other work meanwhile; the result will reach your inbox.",
}


def _where_it_stands(context: Context, task: Task) -> Finish:
    submission = pending_submission(context.store, task.id)
    changeset = latest_changeset(context.store, task.intent_id) if task.intent_id else None
    step: Literal["done", "review", "queue"] = (
        "done" if task.status.is_finished else "review" if submission else "queue"
    )
    return Finish(
        next=step,
        message=_MESSAGES[step] + ("" if changeset else " It has no code: only edits in a linked worktree count."),
        task=task,
        changeset_id=changeset.id if changeset else None,
        submission_id=submission.id if submission else None,
    )


def _needs_review(context: Context, task: Task) -> bool:
    store = context.store
    return (
        load_project(store, task.project_id).require_review
        or review_has_begun(store, task.id)
        or context.policy().gate.review
    )


def _has_code(context: Context, task: Task) -> bool:
    if task_code.published_code(context, task):
        return True
    place = task_code.place_of(context, task, str(task.claimed_by))
    return bool(place and (task_code.has_edits(place) or task_code.has_unlanded_commits(context, task, place)))
