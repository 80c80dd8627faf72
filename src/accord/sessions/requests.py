"""Make sense of what the operator names: where the plan comes from, and what is to be tried again."""

import re
from collections.abc import Sequence

from accord.board.drafts import TaskDraft, read_plan
from accord.board.planning import get_workflow_template
from accord.board.tasks import Task, select_tasks
from accord.context import Context
from accord.errors import AccordError, Code
from accord.sessions.records import Session, load_session, tasks_of
from accord.sessions.turns import holds_of
from accord.store.database import Store

_NAMED = """
    WHERE project_id IN (SELECT project_id FROM sessions WHERE state NOT IN ('COMPLETE', 'CANCELLED')) AND (
        tasks.id = ? OR claimed_by = ? OR workspace_name = ?
        OR intent_id IN (SELECT intent_id FROM changesets WHERE branch = ? OR id = ?)
    ) AND status NOT IN ('done', 'cancelled') ORDER BY tasks.id DESC"""


def given_plan(context: Context, titles: Sequence[str], file: str | None, template: str | None) -> list[TaskDraft]:
    """Empty if a planner is to make it."""
    if sum(map(bool, (titles, file, template))) > 1:
        message = "A plan comes from `--task`, `--plan` or `--template`."
        raise AccordError(Code.INVALID_INPUT, message, "Give only one of them.")
    if not file and not template:
        return [TaskDraft(title) for title in titles]
    plan = read_plan(context.directory / file) if file else get_workflow_template(context, template or "")
    if not plan.tasks:
        raise AccordError(Code.INVALID_INPUT, f"`{file or template}` has no task.", "Give at least one, with a title.")
    return plan.tasks


def to_retry(context: Context, name: str | None) -> tuple[Session, list[Task]] | None:
    """A session's task, by its id, agent, branch or changeset. With no name, all that are stuck in the latest."""
    store = context.store
    if name is None:
        session = load_session(store, None)
        return session, stuck_tasks(store, session)
    number = re.fullmatch(r"(?:task-)?(\d{1,15})", name)
    workspace = name.removeprefix(context.settings.workspace.branch_prefix)
    for task in select_tasks(store, _NAMED, int(number[1]) if number else -1, name, workspace, name, name)[:1]:
        return load_session(store, store.value("SELECT id FROM sessions WHERE project_id = ?", task.project_id)), [task]
    return None


def stuck_tasks(store: Store, session: Session) -> list[Task]:
    """Those with the operator or, once the session has failed, all that are not done."""
    held = holds_of(store, session)
    unfinished = (task for task in tasks_of(store, session) if not task.status.is_finished)
    return [task for task in unfinished if task.id in held or session.state.is_final]
