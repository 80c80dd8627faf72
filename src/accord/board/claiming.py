"""Take a task, and let it go."""

from accord.board.projects import Project
from accord.board.tasks import Task, TaskStatus, move
from accord.coordination.agents import ACCORD
from accord.coordination.intents import Intent, create_intent, live_intents, load_intent
from accord.coordination.planning import record_collisions
from accord.coordination.work import discard, hand_over
from accord.errors import AccordError, Code
from accord.store.database import Store


def claim(store: Store, task: Task, agent: str, lease_seconds: int) -> Task:
    """Its holder can ask again, as after a lost reply, which renews the lease."""
    if task.status.is_leased and task.is_held_by(agent):
        return move(store, task, task.status, agent, lease_seconds)
    if not task.is_ready:
        raise _not_claimable(task)
    _hold(store, task, None)
    values = {} if task.last_holder == agent else _fresh_start(store, task, agent)
    return move(
        store, task, TaskStatus.CLAIMED, agent, lease_seconds, claimed_by=agent, claimed_at=store.now(), **values
    )


def _not_claimable(task: Task) -> AccordError:
    hint = "List the tasks that are ready, or call next_task."
    if task.status is TaskStatus.OPEN:
        return AccordError(Code.UNSATISFIED_DEPENDENCY, f"Task {task.id} waits: {', '.join(task.waits_for)}.", hint)
    holder = f", and `{task.claimed_by}` holds it" if not task.status.is_finished else ""
    return AccordError(Code.INVALID_TRANSITION, f"Task {task.id} is {task.status}{holder}.", hint)


def _fresh_start(store: Store, task: Task, agent: str) -> dict[str, object]:
    """An earlier holder may still be editing, so its workspace is pointed to, never handed on."""
    intent = load_intent(store, task.intent_id) if task.intent_id else None
    if intent and intent.agent_id == ACCORD:
        hand_over(store, intent, agent, None, f"It claimed task {task.id}.")
        return {}
    if intent and not intent.status.is_finished:
        discard(store, intent, ACCORD, f"Task {task.id} went to `{agent}`.")
    return {"left_behind": task.leftovers, "last_holder": None, "workspace_name": None, "intent_id": None}


def release(store: Store, task: Task, actor: str) -> Task:
    """Its code cannot land while nobody holds it, so a lost claim is no way to `done`."""
    withdraw_submission(store, task)
    _hold(store, task, f"Claim lost: nobody holds task {task.id}, whose work this is.")
    return move(store, task, TaskStatus.OPEN, actor, claimed_by=None, last_holder=task.claimed_by)


def _hold(store: Store, task: Task, reason: str | None) -> None:
    if task.intent_id:
        store.update("intents", task.intent_id, on_hold=reason)


def plan_for(store: Store, project: Project, task: Task) -> Task:
    """Give a claimed task its intent, in the claim's transaction, so that the next agent to choose sees its scopes."""
    if not task.intent_id:
        plan = Intent(agent_id=str(task.claimed_by), summary=task.title, scopes=task.scopes, task=task.tag)
        plan.needs_review = project.require_review or task.iteration > 0
        task.intent_id = create_intent(store, plan).id
        store.update("tasks", task.id, intent_id=task.intent_id)
        record_collisions(store, plan, live_intents(store))
    return task


def withdraw_submission(store: Store, task: Task) -> None:
    store.execute("UPDATE submissions SET status = 'withdrawn' WHERE task_id = ? AND status = 'pending'", task.id)
