"""Decisions, which every later briefing carries until they are superseded."""

from typing import Annotated

from msgspec import Meta, Struct

from accord.board.projects import MAX_ID, Author, ProjectId, author, load_project
from accord.context import Context
from accord.coordination.agents import act_as
from accord.errors import AccordError, Code
from accord.operations import Limit, Offset, Prose, Text, operation
from accord.store.database import Store
from accord.store.events import append_event


class Decision(Struct):
    id: int
    project_id: int
    decision: str
    rationale: str
    author: str
    superseded_by: int | None
    created_at: str


@operation("decision record", tool="record_decision", positional=("decision",))
def record_decision(
    context: Context,
    decision: Text,
    project_id: ProjectId = None,
    rationale: Prose = "",
    supersedes: Annotated[int, Meta(ge=0, le=MAX_ID)] | None = None,
    agent_id: Author = "",
) -> Decision:
    """Record a choice that the whole project must follow.

    Args:
        decision: What was decided.
        rationale: Why.
        supersedes: The id of a decision that this replaces.
    """
    store, name = context.store, author(context, agent_id)
    with store.transaction():
        project, writer = load_project(store, project_id), act_as(context, name).id if name else ""
        same = {"project_id": project.id, "decision": decision, "rationale": rationale, "author": writer}
        recent = store.just_written(Decision, "decisions", **same, superseded_by=None)
        for last in filter(None, [*standing_decisions(store, project.id, 1), recent]):
            successor = store.value("SELECT superseded_by FROM decisions WHERE id = ?", supersedes or 0)
            is_same = (last.decision, last.rationale, last.author) == (decision, rationale, writer)
            if is_same and (supersedes is None or successor == last.id):
                return last  # The same request again.
        recorded = add_decision(store, project.id, decision, rationale, writer)
        replace = "UPDATE decisions SET superseded_by = ? WHERE id = ? AND project_id = ? AND superseded_by IS NULL"
        if supersedes is not None and not (
            supersedes < recorded.id and store.execute(replace, recorded.id, supersedes, project.id)
        ):
            hint = "`accord decision list` shows those that stand."
            raise AccordError(Code.NOT_FOUND, f"Project {project.id} has no standing decision {supersedes}.", hint)
    return recorded


@operation("decision list", for_agents=True, read_only=True)
def list_decisions(
    context: Context, project_id: ProjectId = None, limit: Limit = 100, offset: Offset = 0
) -> list[Decision]:
    """List a project's decisions, oldest first, with those that were superseded."""
    query = "SELECT * FROM decisions WHERE project_id = ? ORDER BY id LIMIT ? OFFSET ?"
    return context.store.all(Decision, query, load_project(context.store, project_id).id, limit, offset)


def add_decision(store: Store, project_id: int, text: str, rationale: str, writer: str) -> Decision:
    decision = Decision(store.next_number("decisions"), project_id, text, rationale, writer, None, store.now())
    store.insert("decisions", decision)
    append_event(store, "decision.recorded", writer, f"project-{project_id}", decision=decision.id, text=text)
    return decision


def standing_decisions(store: Store, project_id: int, limit: int) -> list[Decision]:
    """Newest first."""
    query = "SELECT * FROM decisions WHERE project_id = ? AND superseded_by IS NULL ORDER BY id DESC LIMIT ?"
    return store.all(Decision, query, project_id, limit)
