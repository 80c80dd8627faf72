"""What each agent of a session was run for and how that ended, and which tasks are left to the operator."""

import itertools
from enum import StrEnum

from msgspec import Struct, field

from accord.board.tasks import task_tag
from accord.coordination import inbox
from accord.coordination.agents import ACCORD, OPERATOR, ensure_agent, find_agent
from accord.landing.entries import Rejection
from accord.sessions.programs import Program
from accord.sessions.records import Session
from accord.sessions.transcripts import Transcript
from accord.store.database import Store
from accord.store.events import append_event


class Purpose(StrEnum):
    PLAN = "plan"
    WORK = "work"
    FIX = "fix"
    RESOLVE = "resolve"
    REVISE = "revise"
    REVIEW = "review"


class Ending(StrEnum):
    FINISHED = "finished"
    UNCHANGED = "unchanged"  # It was asked to settle a collision, and edited nothing.
    CRASHED = "crashed"
    TIMED_OUT = "timed_out"
    INTERRUPTED = "interrupted"


class Turn(Struct, kw_only=True):
    id: int
    session_id: int
    task_id: int | None
    agent_id: str
    purpose: Purpose
    program: Program
    ending: Ending | None = None
    transcript: Transcript = field(default_factory=Transcript)
    tree_before: str | None = None  # The workspace, as it was when the collision had been laid out in it.
    handed_in_at: str | None = None
    refusal: Rejection | None = None  # Why its work could not be committed or queued.
    started_at: str
    ended_at: str | None = None

    @property
    def model(self) -> str | None:
        return self.transcript.model or self.program.model


def own_name(store: Store, wanted: str) -> str:
    """Never that of an agent from outside the sessions, whose worktree and messages would go with it."""
    names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
    return next(name for name in names if is_sessions_agent(store, name) or not find_agent(store, name))


def is_sessions_agent(store: Store, name: str) -> bool:
    return bool(store.value("SELECT 1 FROM turns WHERE agent_id = ?", name))


def begin_turn(
    store: Store, session: Session, task_id: int | None, agent: str, purpose: Purpose, program: Program
) -> Turn:
    with store.transaction():
        turn = Turn(
            id=store.next_number("turns"),
            session_id=session.id,
            task_id=task_id,
            agent_id=ensure_agent(store, agent).id,
            purpose=purpose,
            program=program,
            started_at=store.now(),
        )
        store.insert("turns", turn)
        append_event(store, "turn.begun", agent, session.tag, purpose=purpose, task=task_id)
    return turn


def end_turn(store: Store, turn: Turn, ending: Ending, transcript: Transcript) -> None:
    with store.transaction():
        turn.ending, turn.transcript, turn.ended_at = ending, transcript.shortened(), store.now()
        store.update("turns", turn.id, ending=ending, transcript=turn.transcript, ended_at=turn.ended_at)
        if turn.model:
            store.update("agents", turn.agent_id, model=turn.model)
        append_event(store, f"turn.{ending}", turn.agent_id, f"session-{turn.session_id}", task=turn.task_id)


def turns_of(store: Store, session: Session) -> list[Turn]:
    return store.all(Turn, "SELECT * FROM turns WHERE session_id = ? ORDER BY id", session.id)


def has_live_subagents(store: Store, session: Session) -> bool:
    return bool(session.host) and not all(turn.ending for turn in turns_of(store, session))


def authors_turns(store: Store, task_id: int) -> list[Turn]:
    """The latest first."""
    return store.all(Turn, "SELECT * FROM turns WHERE task_id = ? AND purpose != 'review' ORDER BY id DESC", task_id)


def hold(store: Store, task_id: int, reason: str) -> None:
    """The session does no more for the task until the operator says so. Its workspace stays as it is."""
    with store.transaction():
        if store.execute("INSERT INTO holds VALUES (?, ?) ON CONFLICT DO NOTHING", task_id, reason):
            append_event(store, "task.held", ACCORD, task_tag(task_id), reason=reason)
            inbox.send(store, OPERATOR, "notice", f"Task {task_id} needs you. {reason}")


def lift_hold(store: Store, task_id: int) -> None:
    if store.value("SELECT 1 FROM holds WHERE task_id = ?", task_id):
        with store.transaction():
            store.execute("DELETE FROM holds WHERE task_id = ?", task_id)


def holds_of(store: Store, session: Session) -> dict[int, str]:
    """The reasons, by task. One no longer counts once the task has gone on without the session."""
    query = """SELECT task_id, reason FROM holds JOIN tasks ON tasks.id = task_id
               WHERE project_id = ? AND status NOT IN ('landing', 'done', 'cancelled')"""
    return dict(store.rows(query, session.project_id))
