"""A session whose agents are the subagents of a conversation in the user's own client, its host.

The host starts and stops them, and its hooks take the same steps as `accord run` does.
"""

from pathlib import Path

from accord import locks
from accord.board.drafts import TaskDraft, insert_task
from accord.board.tasks import ANY_ROLE, Task, TaskStatus, load_task
from accord.board.upkeep import current_board
from accord.context import Context
from accord.coordination.agents import ACCORD
from accord.coordination.sides import Places, worktree_at
from accord.landing import entries, worker
from accord.sessions import authoring, lifecycle
from accord.sessions.advising import MAX_TITLE_LENGTH
from accord.sessions.ownership import inside
from accord.sessions.programs import Program
from accord.sessions.records import UNFINISHED, Options, Session, State, load_session, set_state
from accord.sessions.runner import drive
from accord.sessions.setbacks import Remedy, setback_of
from accord.sessions.transcripts import Transcript
from accord.sessions.turns import Ending, Purpose, Turn, authors_turns, has_live_subagents, holds_of, turns_of
from accord.sessions.validation import fixing_task
from accord.sessions.wishes import wish_of
from accord.shortening import one_line
from accord.store.database import Store, later
from accord.workflows.task_code import has_edits, has_unlanded_commits

SUBAGENT = Program("subagent")
MAX_SUBJECT_LENGTH = 72


def hosted_by(store: Store, host: str) -> Session | None:
    return store.first(Session, f"SELECT * FROM sessions WHERE host = ? AND {UNFINISHED}", host)


def fork(context: Context, host: str) -> Session | None:
    """A subagent that may write is about to start. None if the user has only asked a question."""
    wish = wish_of(context.store, host)
    if not wish or wish.is_question:
        return None
    with locks.hold(context.repository.state_dir / "locks" / "hosting"):  # Several may start at once.
        return hosted_by(context.store, host) or lifecycle.start(context, wish.goal, Options(), host=host)


def place_subagent(context: Context, session: Session, subagent: str, workspace: str | None = None) -> Path:
    """Give it a task and a workspace. The task takes its title from the subagent's own words, when it stops.

    `workspace` names the one that it is in, if it has had a task before.
    """
    is_fix = session.state is State.FIX_CYCLE
    draft = TaskDraft(
        one_line(f"Help with: {session.goal}", MAX_TITLE_LENGTH), role=authoring.FIXER if is_fix else ANY_ROLE
    )
    with inside(context, session) as own:
        with own.store.transaction():
            task = load_task(own.store, insert_task(own.store, session.project_id, draft, [], ACCORD))
        set_state(own.store, session, State.FIX_CYCLE if is_fix else State.WORKING)
        return Path(_begin(own, session, task, subagent, workspace)[0])


def _begin(
    context: Context, session: Session, task: Task, subagent: str, workspace: str | None = None
) -> tuple[str, str]:
    """Gives the workspace, and what the subagent must hear of its last turn."""
    turn = authoring.begin_work(context, session, task, SUBAGENT)
    with context.store.transaction():
        context.store.update("turns", turn.id, transcript=Transcript(subagent))
        if workspace:
            context.store.update("tasks", task.id, workspace_name=workspace)
    assignment, report = authoring.prepare(context, session, turn)
    assert assignment.workspace
    return assignment.workspace.path, report


def land_subagent(context: Context, session: Session, subagent: str, transcript: Transcript) -> str | None:
    """Commit and queue what it did, and wait. Returns what it must hear, if the work comes back to it."""
    turn = _last_turn(context.store, session, subagent)
    if turn and turn.ending:
        _go_on(context, session, subagent, turn)
        turn = _last_turn(context.store, session, subagent)
    if not turn or turn.ending or not turn.task_id:
        return None
    with inside(context, session) as own:
        if authoring.conclude(own, turn, Ending.FINISHED, transcript):
            _hand_in(own, session, turn, load_task(own.store, turn.task_id))
        task = load_task(current_board(own), turn.task_id)
        is_back = task.status.is_leased and task.id not in holds_of(own.store, session)
        setback = setback_of(own.store, task, authors_turns(own.store, task.id)) if is_back else None
        if not setback or setback.remedy not in (Remedy.RESOLVE, Remedy.REVISE):
            return None
        set_state(own.store, session, State.RESOLVING)
        return _begin(own, session, task, subagent)[1]


def _last_turn(store: Store, session: Session, subagent: str) -> Turn | None:
    return next((each for each in reversed(turns_of(store, session)) if each.transcript.conversation == subagent), None)


def _go_on(context: Context, session: Session, subagent: str, last: Turn) -> None:
    """The host has resumed it, or another hook has put off its stop. What it did since is a new task, or a revision."""
    with inside(context, session) as own:
        task = load_task(current_board(own), last.task_id or 0)
        if not task.workspace:
            return
        place = Places(own).of(worktree_at(own, task.workspace))
        if task.status is TaskStatus.DONE and (has_edits(place) or has_unlanded_commits(own, None, place)):
            place_subagent(context, session, subagent, task.workspace_name)
        elif task.status is TaskStatus.IN_REVIEW:
            authoring.hand_in(own, last, f"Revise: {task.title}")


def _hand_in(context: Context, session: Session, turn: Turn, task: Task) -> None:
    store, said = context.store, turn.transcript.said
    subject = one_line(said.partition("\n")[0].strip("#* "), MAX_SUBJECT_LENGTH) or task.title
    if turn.purpose in (Purpose.WORK, Purpose.FIX):
        with store.transaction():
            store.update("tasks", task.id, title=subject)
    set_state(store, session, State.MERGING)
    has_subject = said.partition("\n\n")[0] == subject
    authoring.hand_in(context, turn, said if has_subject else f"{subject}\n\n{said}")
    entry = entries.last_entry(store, str(task.intent_id))
    deadline = later(store.now(), context.settings.session.merge_timeout)
    try:
        worker.work_until(context, lambda: not entry or entries.have_left(store, [entry.id]) or store.now() > deadline)
    finally:
        worker.ensure_worker(context)
    if has_live_subagents(store, session):
        set_state(store, session, State.WORKING)


def join(context: Context, session: Session) -> str | None:
    """The host has stopped: validate, and open the pull request. Returns what it must hear, if validation failed."""
    drive(context, session)
    session = load_session(context.store, session.id)
    if session.state is not State.FIX_CYCLE or not session.validation:
        return None
    cause = fixing_task(session, session.validation).description
    return f"{cause}\n\nThat branch is not your checkout. A new subagent gets a checkout of it, so pass this on to one."
