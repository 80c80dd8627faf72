"""Create projects, plan their tasks, and change the plan."""

import hashlib
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import msgspec
from msgspec import Struct

from accord.board import tasks
from accord.board.drafts import (
    Drafts,
    TaskDraft,
    Template,
    insert_task,
    load_template,
    read_plan,
    role_name,
    template_files,
)
from accord.board.overlaps import PlanWarning, find_overlaps
from accord.board.projects import Author, Project, ProjectId, add_project, all_projects, author, load_project
from accord.board.tasks import ANY_ROLE, Priority, Task, TaskId, TaskStatus
from accord.board.upkeep import current_board
from accord.context import Context
from accord.coordination import inbox
from accord.coordination.planning import read_scopes
from accord.coordination.prose import complete_scopes
from accord.coordination.scopes import Scope, Scopes
from accord.errors import AccordError, Code
from accord.operations import Limit, Line, Name, Offset, Prose, Text, operation
from accord.store.database import Store
from accord.store.events import append_event

MAX_EARLIER_COMPARED = 1000
MAX_PLANS_REMEMBERED = 32


class CreatedTask(Struct):
    id: int
    title: str
    depends_on: list[int]


class Plan(Struct):
    project_id: int
    created_tasks: list[CreatedTask]
    warnings: list[PlanWarning]


class TemplateSummary(Struct):
    name: str
    description: str
    recommended_swarm: dict[str, int]
    task_count: int


@operation("project create", tool="create_project", positional=("goal",))
def create_project(
    context: Context, goal: Text, constraints: Prose | list[Line] = "", require_review: bool = False
) -> Project:
    """Start a project, to plan its tasks.

    Args:
        goal: What it is to achieve.
        constraints: What every task must respect.
        require_review: No task is done until another agent approves it.
    """
    text = constraints if isinstance(constraints, str) else "\n".join(constraints)
    name = author(context, "")
    with context.store.transaction():
        same = {"goal": goal.strip(), "constraints": text, "require_review": require_review, "last_plan": None}
        again = context.store.just_written(Project, "projects", **same, target=None)
        return again or add_project(context.store, goal.strip(), text, require_review, name)


@operation("project list", tool="list_projects", read_only=True)
def list_projects(context: Context, limit: Limit = 50, offset: Offset = 0) -> list[Project]:
    """List the projects."""
    return all_projects(current_board(context))[offset : offset + limit]


@operation("project plan", tool="submit_plan", positional=("file",), not_for_agents=("file", "template"))
def submit_plan(
    context: Context,
    project_id: ProjectId = None,
    tasks: Drafts = [],
    file: Name | None = None,
    template: Name | None = None,
    agent_id: Author = "",
) -> Plan:
    """Add tasks to a project, all or none, and hear which will collide or repeat each other.

    Args:
        tasks: `depends_on` holds 0-based places in this list, `depends_on_tasks` ids of existing tasks.
        file: Read the tasks from a TOML or JSON file, or from a list with one on each line.
        template: Take the tasks from a workflow template.
    """
    drafts = [*tasks]
    if sum(map(bool, (tasks, file, template))) > 1:
        raise AccordError(Code.INVALID_INPUT, "A plan comes from tasks, a file or a template.", "Give only one.")
    if file or template:
        drafts = (read_plan(context.directory / file) if file else get_workflow_template(context, template or "")).tasks
    if not drafts:
        raise AccordError(Code.INVALID_INPUT, "The plan has no task.", "Give at least one, with a title.")
    return _add(context, project_id, drafts, author(context, agent_id))


@operation("task add", for_agents=True, positional=("title",))
def add_task(
    context: Context,
    title: Line,
    project_id: ProjectId = None,
    description: Prose = "",
    role: Name = ANY_ROLE,
    priority: Priority = 2,
    depends_on: list[TaskId] = [],
    scopes: Scopes = [],
) -> Plan:
    """Add one task.

    Args:
        title: What is to be done.
        description: More about it.
        role: Who should do it, such as implementer.
        depends_on: Ids of tasks that must be done first.
    """
    draft = TaskDraft(title, description, role, priority, [], depends_on, scopes)
    return _add(context, project_id, [draft], author(context, ""))


def _add(context: Context, project_id: int | None, drafts: Sequence[TaskDraft], actor: str) -> Plan:
    order = _in_dependency_order(drafts)
    scopes = [_scopes_of(context, draft, place) for place, draft in enumerate(drafts)]
    store, digest = current_board(context), hashlib.sha256(msgspec.json.encode(drafts)).hexdigest()
    with store.transaction():
        project = load_project(store, project_id)
        plans = _recent_plans(store, project)
        first = _written_before(store, plans, digest, drafts) or _write(store, project, drafts, scopes, order, actor)
        others = [each for each in plans if each[0] != digest][:MAX_PLANS_REMEMBERED]
        store.update("projects", project.id, last_plan={"digest": digest, "first": first, "earlier": others})
    created = tasks.select_tasks(
        store, "WHERE tasks.id BETWEEN ? AND ? ORDER BY tasks.id", first, first + len(drafts) - 1
    )
    unfinished = "project_id = ? AND tasks.id < ? AND status NOT IN ('done', 'cancelled')"
    earlier = tasks.select_tasks(
        store, f"WHERE {unfinished} ORDER BY tasks.id DESC LIMIT ?", project.id, first, MAX_EARLIER_COMPARED
    )
    listed = [CreatedTask(task.id, task.title, task.depends_on) for task in created]
    return Plan(project.id, listed, find_overlaps(store, earlier[::-1], created))


def _recent_plans(store: Store, project: Project) -> list[tuple[str, int]]:
    """The digest and the first task of each, newest first."""
    last = store.value("SELECT last_plan FROM projects WHERE id = ?", project.id)
    return [(last["digest"], last["first"]), *last.get("earlier", ())] if last else []


def _written_before(store: Store, plans: list[tuple[str, int]], digest: str, drafts: Sequence[TaskDraft]) -> int | None:
    """The same plan again, as after a lost reply, makes no second set of tasks. Others may have planned since."""
    if not (first := dict(plans).get(digest)):
        return None
    task = tasks.load_task(store, first)
    is_recent = plans[0][0] == digest or store.just_written(CreatedTask, "tasks", id=first) is not None
    return first if is_recent and task.title == drafts[0].title.strip() and not task.status.is_finished else None


def _write(
    store: Store,
    project: Project,
    drafts: Sequence[TaskDraft],
    scopes: Sequence[list[Scope]],
    order: list[int],
    actor: str,
) -> int:
    """Returns the first task's id. The rest follow it."""
    _require_in_project(store, project.id, {each for draft in drafts for each in draft.depends_on_tasks})
    ids = [insert_task(store, project.id, draft, each, actor) for draft, each in zip(drafts, scopes, strict=True)]
    for identifier, draft in zip(ids, drafts, strict=True):
        if needed := list(dict.fromkeys([*(ids[place] for place in draft.depends_on), *draft.depends_on_tasks])):
            tasks.set_dependencies(store, identifier, needed)
    tasks.deepen(store, [ids[place] for place in order])
    return ids[0]


def _in_dependency_order(drafts: Sequence[TaskDraft]) -> list[int]:
    for place, draft in enumerate(drafts):
        if outside := [each for each in draft.depends_on if not 0 <= each < len(drafts)]:
            raise AccordError(
                Code.INVALID_INPUT,
                f"tasks[{place}] depends on place {outside[0]}, and the places are 0 to {len(drafts) - 1}.",
                "`depends_on` counts places in this plan from 0. Ids of existing tasks go in `depends_on_tasks`.",
            )
    try:
        return list(TopologicalSorter({place: draft.depends_on for place, draft in enumerate(drafts)}).static_order())
    except CycleError as error:
        cycle = " -> ".join(map(str, error.args[1][:20]))
        raise AccordError(Code.INVALID_INPUT, f"The plan has a cycle: {cycle}.", "Places count from 0.") from None


def _scopes_of(context: Context, draft: TaskDraft, place: int) -> list[Scope]:
    try:
        return complete_scopes(draft.title, read_scopes(context, draft.scopes))
    except AccordError as error:
        raise AccordError(error.code, f"tasks[{place}]: {error.message}", *error.hints) from None


def _require_in_project(store: Store, project_id: int, identifiers: set[int]) -> None:
    for task in (tasks.load_task(store, identifier) for identifier in identifiers):
        if task.project_id != project_id:
            hint = "A task can depend only on tasks of its own project."
            raise AccordError(Code.INVALID_INPUT, f"Task {task.id} belongs to project {task.project_id}.", hint)


@operation("task edit", tool="edit_task", positional=("task_id",))
def edit_task(
    context: Context,
    task_id: TaskId,
    title: Line | None = None,
    description: Prose | None = None,
    role: Name | None = None,
    priority: Priority | None = None,
    depends_on: list[TaskId] = [],
    drop_dependency: list[TaskId] = [],
    scopes: Scopes | None = None,
    agent_id: Author = "",
) -> Task:
    """Change a task. Its dependencies can change only while it is open.

    Args:
        title: A new title.
        description: A new description.
        role: A new role.
        priority: 1 is the highest, 3 the lowest.
        depends_on: Ids of tasks to wait for as well.
        drop_dependency: Ids of tasks to wait for no longer.
        scopes: New scopes, in place of the old.
    """
    store, name = current_board(context), author(context, agent_id)
    written = None if scopes is None else read_scopes(context, scopes)
    with store.transaction():
        task = tasks.load_task(store, task_id)
        if task.status.is_finished or ((depends_on or drop_dependency) and task.status is not TaskStatus.OPEN):
            hint = "Add a new task." if task.status.is_finished else "Release it first."
            raise AccordError(Code.INVALID_TRANSITION, f"Task {task.id} is {task.status}.", hint)
        given = {
            "title": title,
            "description": description,
            "role": role and role_name(role),
            "priority": priority,
            "scopes": written and complete_scopes(title or task.title, written),
        }
        changes = {column: value for column, value in given.items() if value is not None}
        store.update("tasks", task.id, updated_at=store.now(), **changes)
        if depends_on or drop_dependency:
            _redirect(
                store,
                task,
                [each for each in dict.fromkeys([*task.depends_on, *depends_on]) if each not in drop_dependency],
            )
        append_event(store, "task.edited", name, task.tag, **changes, added=depends_on, dropped=drop_dependency)
        edited = tasks.load_task(store, task.id)
        _tell_holder_of_edit(store, task, edited, name)
        return edited


def _tell_holder_of_edit(store: Store, before: Task, after: Task, editor: str) -> None:
    """Otherwise it would go on building what was asked before."""
    changed = [name for name in ("title", "description", "scopes") if getattr(before, name) != getattr(after, name)]
    if changed and after.claimed_by and not after.is_held_by(editor):
        who = f"`{editor}`" if editor else "Someone"
        text = f"{who} changed the {' and '.join(changed)} of your task {after.id}. Read it again with get_briefing."
        inbox.send(store, after.claimed_by, "notice", text)


def _redirect(store: Store, task: Task, needed: list[int]) -> None:
    _require_in_project(store, task.project_id, set(needed))
    if task.id in tasks.prerequisites(store, needed):
        raise AccordError(
            Code.INVALID_INPUT, f"Task {task.id} would wait for itself: that is a cycle.", "Drop one link."
        )
    tasks.set_dependencies(store, task.id, needed)
    tasks.deepen(store, [task.id])


@operation("project templates", tool="list_workflow_templates", read_only=True)
def list_workflow_templates(context: Context) -> list[TemplateSummary]:
    """List the ready-made plans."""
    templates = map(read_plan, template_files(_root(context)).values())
    return [TemplateSummary(each.name, each.description, each.recommended_swarm, len(each.tasks)) for each in templates]


@operation("project template", tool="get_workflow_template", positional=("name",), read_only=True)
def get_workflow_template(context: Context, name: Name) -> Template:
    """Show a ready-made plan, whose tasks fit submit_plan.

    Args:
        name: ship-feature, refactor-module, debug-issue, or one in .accord/templates.
    """
    return load_template(_root(context), name)


def _root(context: Context) -> Path | None:
    return context.repository.main_checkout if context.has_repository else context.directory
