"""Sessions in the store. A session's plan is a project on the board, and its tasks keep their own states there."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from accord.board.projects import MAX_ID
from accord.board.tasks import Task, select_tasks
from accord.checks.evidence import Evidence
from accord.config import Command
from accord.coordination.agents import ACCORD
from accord.errors import AccordError, Code
from accord.github.pull_requests import PullRequest
from accord.sessions.programs import Program
from accord.store.database import Store
from accord.store.events import append_event

UNFINISHED = "state NOT IN ('COMPLETE', 'FAILED', 'CANCELLED')"

SessionId = Annotated[Annotated[int, Meta(ge=0, le=MAX_ID)] | None, Meta(description="Default: the latest session.")]


class State(StrEnum):
    STARTED = "STARTED"
    WORKING = "WORKING"
    MERGING = "MERGING"
    RESOLVING = "RESOLVING"
    VALIDATING = "VALIDATING"
    FIX_CYCLE = "FIX_CYCLE"
    READY = "READY"
    COMPLETE = "COMPLETE"
    FAILED = "FAILED"
    CANCELLED = "CANCELLED"

    @property
    def is_final(self) -> bool:
        return self in (State.COMPLETE, State.FAILED, State.CANCELLED)


class Options(Struct, frozen=True):
    """What the command line chose. The rest is read from the settings at each run."""

    programs: list[Program] = []
    max_agents: int | None = None
    timeout: float | None = None
    validate: Command | None = None
    is_local: bool = False


class Validation(Struct):
    """Of the feature branch as it would be merged."""

    commit: str
    merged_with: str | None  # The base's commit, if the branch lacks it.
    collisions: list[str]
    evidence: list[Evidence]

    @property
    def failed_checks(self) -> list[Evidence]:
        return [each for each in self.evidence if not each.passed]

    @property
    def failures(self) -> list[str]:
        return [*self.collisions, *(each.verdict for each in self.failed_checks)]


class Session(Struct, kw_only=True):
    id: int = 0
    project_id: int = 0
    goal: str
    state: State = State.STARTED
    branch: str
    base: str
    made_branch_at: str | None = None  # The commit, if the branch is this session's own making.
    options: Options
    host: str | None = None  # The conversation in Claude Code whose subagents do the work.
    validation: Validation | None = None
    fix_cycles: int = 0
    pull_request: PullRequest | None = None
    notes: list[str] = []
    started_at: str = ""

    @property
    def tag(self) -> str:
        return f"session-{self.id}"


def load_session(store: Store, identifier: int | None) -> Session:
    """By default this machine's latest that has not finished, or else the latest."""
    if identifier is None:
        ours = "branch NOT IN (SELECT target FROM local_targets WHERE machine != ?)"
        query = f"SELECT * FROM sessions WHERE {ours} ORDER BY {UNFINISHED} DESC, id DESC"
        session = store.first(Session, query, store.machine)
    else:
        session = store.first(Session, "SELECT * FROM sessions WHERE id = ?", identifier)
    if session:
        return session
    message = "There is no session yet." if identifier is None else f"There is no session {identifier}."
    raise AccordError(Code.NOT_FOUND, message, 'Start one: accord run "GOAL"')


def sessions_on(store: Store, branch: str) -> list[Session]:
    return store.all(Session, "SELECT * FROM sessions WHERE branch = ? ORDER BY id", branch)


def tasks_of(store: Store, session: Session) -> list[Task]:
    return select_tasks(store, "WHERE project_id = ? ORDER BY tasks.id", session.project_id)


def set_state(store: Store, session: Session, state: State, *notes: str) -> None:
    """A cancellation from another terminal always wins."""
    with store.transaction():
        change = "UPDATE sessions SET state = ? WHERE id = ? AND state NOT IN (?, 'CANCELLED')"
        if store.execute(change, state, session.id, state):
            session.state = state
            append_event(store, f"session.{state.lower()}", ACCORD, session.tag, notes=notes)
        add_notes(store, session, *notes)


def add_notes(store: Store, session: Session, *notes: str) -> None:
    with store.transaction():
        known = store.value("SELECT notes FROM sessions WHERE id = ?", session.id)
        save(store, session, notes=list(dict.fromkeys([*known, *notes])))


def save(store: Store, session: Session, **values: object) -> None:
    with store.transaction():
        store.update("sessions", session.id, **values)
    for name, value in values.items():
        setattr(session, name, value)
