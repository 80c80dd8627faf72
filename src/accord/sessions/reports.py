"""A session as it is shown: its state, a row an agent, and what to do next."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import TypeVar

from msgspec import Struct

from accord.board.tasks import Task, TaskStatus
from accord.board.upkeep import current_board
from accord.context import Context
from accord.coordination.agents import find_agent
from accord.coordination.changesets import latest_changeset
from accord.github.pull_requests import PullRequest
from accord.sessions.launching import log_of
from accord.sessions.ownership import is_running
from accord.sessions.records import Session, State, Validation, load_session, tasks_of
from accord.sessions.setbacks import setback_of
from accord.sessions.turns import Ending, Purpose, Turn, has_live_subagents, holds_of, turns_of
from accord.store.database import Store

N = TypeVar("N", int, float)

MAX_FILES_LISTED = 20

_DOING = {
    Purpose.PLAN: "planning",
    Purpose.WORK: "working",
    Purpose.FIX: "fixing",
    Purpose.RESOLVE: "resolving",
    Purpose.REVISE: "revising",
    Purpose.REVIEW: "reviewing",
}
_OF_TASK = {TaskStatus.IN_REVIEW: "in review", TaskStatus.LANDING: "merging", TaskStatus.CANCELLED: "cancelled"}


class AgentRow(Struct, kw_only=True):
    """A task that has not begun has a row too, with no agent. A figure is None if the client gives none."""

    agent_id: str | None = None
    client: str | None = None
    model: str | None = None
    task_id: int | None = None
    title: str = "Plan the work"
    activity: str = "waiting"
    detail: str | None = None
    is_held: bool = False
    workspace: str | None = None
    files: list[str] = []
    logs: list[str] = []
    seconds: float = 0
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None


class SessionReport(Struct):
    id: int
    goal: str
    state: State
    is_running: bool
    branch: str
    base: str
    project_id: int
    pull_request: PullRequest | None
    agents: list[AgentRow]
    validation: Validation | None
    fix_cycles: int
    cost_usd: float | None
    history: list[str]
    notes: list[str]
    next_steps: list[str]


def report_on(context: Context, identifier: int | None) -> SessionReport:
    session = load_session(current_board(context), identifier)
    running = is_running(context, session) or has_live_subagents(context.store, session)
    rows = rows_of(context, session, is_live=running)
    kinds = context.store.column("SELECT kind FROM events WHERE subject = ? ORDER BY seq", session.tag)
    return SessionReport(
        id=session.id,
        goal=session.goal,
        state=session.state,
        is_running=running,
        branch=session.branch,
        base=session.base,
        project_id=session.project_id,
        pull_request=session.pull_request,
        agents=rows,
        validation=session.validation,
        fix_cycles=session.fix_cycles,
        cost_usd=_total(row.cost_usd for row in rows),
        history=[kind.removeprefix("session.").upper() for kind in kinds if kind.startswith("session.")],
        notes=[*session.notes, *(session.pull_request.warnings if session.pull_request else ())],
        next_steps=list(_next_steps(session, rows, running)),
    )


def rows_of(context: Context, session: Session, *, is_live: bool = True) -> list[AgentRow]:
    store, held = context.store, holds_of(context.store, session)
    by_task: dict[int | None, dict[bool, list[Turn]]] = {}
    for turn in reversed(turns_of(store, session)):
        by_task.setdefault(turn.task_id, {}).setdefault(turn.purpose is Purpose.REVIEW, []).append(turn)
    rows = [_of_agent(context, turns, is_live) for turns in by_task.get(None, {}).values()]
    for task in tasks_of(store, session):
        own, reviews = (by_task.get(task.id, {}).get(is_review, []) for is_review in (False, True))
        row = _of_agent(context, own, is_live) if own else AgentRow(agent_id=task.claimed_by)
        rows.append(_with_task(store, row, task, own, held.get(task.id)))
        if reviews:
            rows.append(_of_agent(context, reviews, is_live))
            rows[-1].task_id, rows[-1].title = task.id, f"Review: {task.title}"
    return rows


def _of_agent(context: Context, turns: Sequence[Turn], is_live: bool) -> AgentRow:
    """The latest turn comes first."""
    store, last = context.store, turns[0]
    known = find_agent(store, last.agent_id)  # Its hooks may have heard a model that the client does not print.
    until = store.now() if is_live else None
    spans = [(turn.started_at, end) for turn in turns if (end := turn.ended_at or until)]
    doing = _DOING[last.purpose] if is_live else Ending.INTERRUPTED.value
    return AgentRow(
        agent_id=last.agent_id,
        client=last.program.client,
        model=last.model or (known.model if known else None),
        activity=last.ending.replace("_", " ") if last.ending else doing,
        logs=[str(log) for turn in reversed(turns) if (log := log_of(context, turn)).exists()],
        seconds=sum((datetime.fromisoformat(end) - datetime.fromisoformat(at)).total_seconds() for at, end in spans),
        input_tokens=_total(turn.transcript.input_tokens for turn in turns),
        output_tokens=_total(turn.transcript.output_tokens for turn in turns),
        cost_usd=_total(turn.transcript.cost_usd for turn in turns),
    )


def _with_task(store: Store, row: AgentRow, task: Task, turns: Sequence[Turn], held: str | None) -> AgentRow:
    changeset = latest_changeset(store, task.intent_id) if task.intent_id else None
    row.task_id, row.title, row.workspace = task.id, task.title, task.workspace
    row.files = changeset.files[:MAX_FILES_LISTED] if changeset else []
    row.is_held, row.detail = bool(held), held or ", ".join(task.waits_for) or None
    if task.status is TaskStatus.DONE:
        row.activity = "landed" if changeset else "no change"
    elif task.status in _OF_TASK:
        row.activity = _OF_TASK[task.status]
    elif turns and turns[0].handed_in_at and (setback := setback_of(store, task, turns)):
        row.activity, row.detail = "stuck" if held else "returned", held or setback.report.partition("\n")[0]
    return row


def _total(figures: Iterable[N | None]) -> N | None:
    known = [figure for figure in figures if figure is not None]
    return sum(known) if known else None


def _next_steps(session: Session, rows: Sequence[AgentRow], running: bool) -> Iterator[str]:
    branch, pull_request = shlex.quote(session.branch), session.pull_request
    if session.state is not State.CANCELLED:
        for task in (row.task_id for row in rows if row.is_held):
            yield f"Try task {task} again: accord retry task-{task}   Or drop it: accord task cancel {task}"
    if session.state is State.COMPLETE and pull_request and pull_request.state == "merged":
        yield f"It is merged. Bring `{session.base}` up to date, and delete the branch: git branch -D {branch}"
    elif session.state is State.COMPLETE and session.validation and not pull_request:
        yield f"Read it: git log --patch {shlex.quote(session.base)}..{branch}"
        yield f"Then land it: accord land {branch}"
    elif not running and session.state not in (State.COMPLETE, State.CANCELLED):
        yield f"Go on with the session: accord run --resume --session {session.id}"
