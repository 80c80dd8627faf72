"""Projects in the store, and who is speaking on the board."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from accord.context import Context
from accord.coordination.agents import OPERATOR, caller_name
from accord.errors import AccordError, Code
from accord.store.database import Store
from accord.store.events import append_event
from accord.store.names import kept_elsewhere

MAX_ID = 2**53

ProjectId = Annotated[Annotated[int, Meta(le=MAX_ID, ge=0)] | None, Meta(description="Default: the active one.")]
Author = Annotated[str, Meta(description="Your name.")]

_SELECT = """
    SELECT id, goal, constraints, require_review, created_at, target, CASE
        WHEN EXISTS (SELECT 1 FROM tasks WHERE project_id = projects.id
                     AND status IN ('open', 'claimed', 'in_progress', 'in_review', 'landing'))
          OR NOT EXISTS (SELECT 1 FROM tasks WHERE project_id = projects.id) THEN 'active' ELSE 'done' END AS status
    FROM projects"""


class Project(Struct):
    id: int
    goal: str
    constraints: str
    require_review: bool
    created_at: str
    status: Literal["active", "done"] = "active"
    target: str | None = None  # The branch that its work lands on, if not the repository's target.


def add_project(
    store: Store, goal: str, constraints: str, require_review: bool, actor: str, target: str | None = None
) -> Project:
    project = Project(store.next_number("projects"), goal, constraints, require_review, store.now(), target=target)
    row = (project.id, goal, constraints, require_review, store.now(), target)
    store.execute("INSERT INTO projects VALUES (?, ?, ?, ?, NULL, ?, ?)", *row)
    append_event(store, "project.created", actor, f"project-{project.id}", goal=goal)
    return project


def all_projects(store: Store) -> list[Project]:
    return store.all(Project, f"{_SELECT} ORDER BY id")


def load_project(store: Store, identifier: int | None) -> Project:
    """An unknown project is an error, where an empty list would read as "no work left"."""
    if identifier is not None:
        if project := store.first(Project, f"{_SELECT} WHERE id = ?", identifier):
            return project
        raise AccordError(Code.NOT_FOUND, f"There is no project {identifier}.", "`accord project list` shows them.")
    elsewhere = kept_elsewhere(store)
    projects = [project for project in all_projects(store) if project.target not in elsewhere]
    if not projects:
        raise AccordError(Code.NOT_FOUND, "There is no project yet.", 'Create one: accord project create "GOAL"')
    active = [project for project in projects if project.status == "active"] or projects[-1:]
    if len(active) > 1:
        ids = ", ".join(str(project.id) for project in active[:20])
        raise AccordError(Code.INVALID_INPUT, f"Several projects are active: {ids}.", "Name one by its id.")
    return active[0]


def speaker(context: Context, given: str | None) -> str:
    """Who acts. Agents that share the main checkout must name themselves, or they would pass for one another."""
    if given is not None or context.caller.agent or (context.has_repository and context.repository.in_linked_worktree):
        return caller_name(context, given)
    if context.is_operator():
        return OPERATOR
    raise AccordError(Code.INVALID_INPUT, "It is not clear who you are.", "Give your agent id: any short name.")


def author(context: Context, given: str) -> str:
    """For a note, which may be anonymous."""
    try:
        return speaker(context, given or None)
    except AccordError:
        if given:
            raise
        return ""
