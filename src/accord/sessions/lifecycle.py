"""Start, reopen and cancel a session."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from accord.board.drafts import TaskDraft
from accord.board.planning import submit_plan
from accord.board.projects import add_project
from accord.board.submissions import reviews_of
from accord.board.task_operations import cancel_task
from accord.board.tasks import Task
from accord.board.upkeep import current_board
from accord.checks.evidence import forget_failures
from accord.context import Context
from accord.coordination.agents import OPERATOR
from accord.coordination.changesets import latest_changeset, load_changeset
from accord.errors import AccordError, Code
from accord.git.checkouts import set_branch
from accord.landing import entries
from accord.landing.admission import Terms, require_means_to_land
from accord.landing.delivery import Destination, keep_local
from accord.sessions.authoring import tidy, tree_of, workspaces_of
from accord.sessions.branches import choose_branch, drop_if_empty, is_left_over
from accord.sessions.launching import close_interrupted
from accord.sessions.ownership import inside, owning, wait_until_stopped
from accord.sessions.records import Options, Session, State, load_session, save, sessions_on, set_state, tasks_of
from accord.sessions.requests import stuck_tasks
from accord.sessions.turns import Ending, Turn, authors_turns, lift_hold
from accord.store.database import Store
from accord.store.events import append_event
from accord.store.names import kept_elsewhere


def start(
    context: Context,
    goal: str,
    options: Options,
    plan: Sequence[TaskDraft] = (),
    *,
    branch: str | None = None,
    review: bool = False,
    host: str | None = None,
) -> Session:
    """All that can be refused is refused before any agent costs money, and leaves nothing behind."""
    store, git, base = context.store, context.repository.git, context.target().branch
    named, branch = branch, choose_branch(context, goal, branch, host)
    is_new = branch not in context.repository.branches()
    origin = Destination(context, base).read() if is_new else context.target(branch)
    require_means_to_land(context, origin, Terms())
    session = Session(goal=goal, branch=branch, base=base, options=options, host=host)
    if is_new:
        set_branch(git, branch, origin.commit, None)
    if is_new or (not named and is_left_over(context, branch)):
        session.made_branch_at = origin.commit
    try:
        with store.transaction():
            _add(store, session, review)
            if plan:
                submit_plan(context, session.project_id, list(plan))
    except AccordError:
        drop_if_empty(context, session)
        raise
    return session


def _add(store: Store, session: Session, review: bool) -> None:
    _require_free(store, session.branch)
    session.id, session.started_at = store.next_number("sessions"), store.now()
    session.project_id = add_project(store, session.goal, "", review, OPERATOR, target=session.branch).id
    store.insert("sessions", session)
    keep_local(store, session.branch)
    append_event(store, "session.started", OPERATOR, session.tag, goal=session.goal, branch=session.branch)


def _require_free(store: Store, branch: str) -> None:
    for other in sessions_on(store, branch):
        if not other.state.is_final:
            raise AccordError(
                Code.INVALID_TRANSITION,
                f"Session {other.id} on `{branch}` has not finished.",
                f"Go on with it: accord run --resume --session {other.id}",
                f"Or give it up, keeping its work: accord cancel {other.id}",
            )


def resume(context: Context, identifier: int | None, asked: Options) -> Session:
    """What is asked for now takes the place of what was asked for at the start."""
    session = load_session(context.store, identifier)
    with owning(context, session):
        close_interrupted(context, session)
        if session.state is State.COMPLETE:  # It may have been killed before this, its very last step.
            drop_if_empty(context, session)
        session.options = replace(session.options, **{name: value for name, value in asdict(asked).items() if value})
        reopen(context, session, stuck_tasks(context.store, session))
        save(context.store, session, options=session.options, host=None if asked.programs else session.host)
    return session


def reopen(context: Context, session: Session, tasks: Sequence[Task]) -> None:
    """Give these tasks another try, and a session that has failed a new count of fix cycles."""
    store = context.store
    if session.state in (State.COMPLETE, State.CANCELLED):
        hint = 'Start another: accord run "GOAL"'
        raise AccordError(Code.INVALID_TRANSITION, f"Session {session.id} is {session.state}.", hint)
    to_hand_in = [turn for task in tasks if (turn := _turn_to_hand_in(context, session, task))]
    with store.transaction():
        for turn in to_hand_in:
            store.update("turns", turn.id, ending=Ending.FINISHED, handed_in_at=None)
        for task in tasks:
            _release(store, task)
        if session.state is State.FAILED:
            _require_free(store, session.branch)
            for evidence in session.validation.failed_checks if session.validation else ():
                forget_failures(store, evidence.name, OPERATOR)
            save(store, session, fix_cycles=0)
        if session.state in (State.FAILED, State.READY):
            save(store, session, notes=[])
            set_state(store, session, State.STARTED)


def _turn_to_hand_in(context: Context, session: Session, task: Task) -> Turn | None:
    """Work goes in as it stands, since the operator may have put it right. Not if an agent has yet to finish it."""
    turn = next(iter(authors_turns(context.store, task.id)), None)
    if not turn or not turn.ending or not task.status.is_leased or not task.workspace:
        return None
    is_over = turn.ending in (Ending.FINISHED, Ending.UNCHANGED) or not session.options.programs
    return turn if is_over and tree_of(context, task) not in _unanswered_trees(context.store, task, turn) else None


def _unanswered_trees(store: Store, task: Task, turn: Turn) -> list[str | None]:
    """A workspace that holds one of these has a collision, or a request for changes, that nobody has touched."""
    entry = entries.last_entry(store, str(task.intent_id))
    has_collided = entry and entry.rejection and entry.rejection.code is Code.BLOCKING_CONFLICT
    collided = load_changeset(store, entry.changeset_id) if entry and has_collided else None
    was_sent_back = any(review.verdict == "request_changes" for review in reviews_of(store, task.id)[-1:])
    sent_back = latest_changeset(store, str(task.intent_id)) if was_sent_back else None
    return [turn.tree_before, *(each.fingerprint for each in (collided, sent_back) if each)]


def _release(store: Store, task: Task) -> None:
    lift_hold(store, task.id)
    append_event(store, "task.retried", OPERATOR, task.tag)
    entry = entries.last_entry(store, task.intent_id) if task.intent_id else None
    if entry and entry.rejection:
        store.update("queue_entries", entry.id, state=entries.State.RETURNED, retries=0)
        if entry.rejection.check:
            forget_failures(store, entry.rejection.check.name, OPERATOR)


def cancel(context: Context, session: Session) -> None:
    """What has landed stays on the feature branch, and a workspace that holds work stays as it is."""
    if session.state is State.COMPLETE:
        hint = "Its branch and pull request are yours to keep or delete."
        raise AccordError(Code.INVALID_TRANSITION, f"Session {session.id} is COMPLETE already.", hint)
    set_state(context.store, session, State.CANCELLED)
    wait_until_stopped(context, session)
    close_interrupted(context, session)
    with inside(context, session) as own:
        for task in tasks_of(current_board(own), session):
            if not task.status.is_finished:
                cancel_task(own, task.id, reason=f"Session {session.id} was cancelled.")
        if session.branch in kept_elsewhere(own.store):
            return
        for name in workspaces_of(own, session):
            tidy(own, name)
        if not workspaces_of(own, session):
            drop_if_empty(own, session)
