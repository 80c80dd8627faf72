"""Drive a session. Each tick reads the stored facts and starts what they call for, so it can be killed anywhere."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import NamedTuple

from accord.board.submissions import Submission, pending_submission
from accord.board.tasks import ANY_ROLE, Task, TaskStatus
from accord.board.upkeep import current_board
from accord.context import Context
from accord.coordination.agents import ACCORD
from accord.errors import AccordError
from accord.landing import entries, worker
from accord.sessions import advising, authoring
from accord.sessions.joining import Join
from accord.sessions.launching import close_interrupted
from accord.sessions.ownership import inside, owning
from accord.sessions.programs import Program
from accord.sessions.records import Session, State, load_session, set_state, tasks_of
from accord.sessions.setbacks import Remedy, has_landed_since, setback_of
from accord.sessions.turns import (
    Ending,
    Purpose,
    Turn,
    authors_turns,
    begin_turn,
    hold,
    holds_of,
    lift_hold,
    own_name,
    turns_of,
)
from accord.store.database import later
from accord.workflows.scheduling import choose_task

TICK_SECONDS = 0.1
_TICKS_BETWEEN_WORKERS = 20
_SPARE_THREADS = 4  # For the jobs that run no agent.


class _Job(NamedTuple):
    future: Future[None]
    turn: Turn | None  # If it runs an agent.


def drive(context: Context, session: Session, on_tick: Callable[[], None] = lambda: None) -> None:
    """Until the session has ended, or can get no further."""
    with owning(context, session), inside(context, session) as own:
        close_interrupted(own, session)
        _Runner(own, session).run(on_tick)


class _Runner:
    """Slow work runs in jobs: one a task at most, or one for the session as a whole, under the key None."""

    def __init__(self, context: Context, session: Session) -> None:
        self._context = context
        self._store = context.store
        self._session = session
        self._max_agents = session.options.max_agents or context.settings.session.max_agents
        self._pool = ThreadPoolExecutor(self._max_agents + _SPARE_THREADS)
        self._jobs: dict[int | None, _Job] = {}
        self._tidied: set[int] = set()
        self._has_joined = False
        self._stopping = threading.Event()
        self._ticks = 0

    def run(self, on_tick: Callable[[], None]) -> None:
        try:
            while self._tick():
                on_tick()
                if self._jobs:
                    wait([job.future for job in self._jobs.values()], TICK_SECONDS, FIRST_COMPLETED)
                else:
                    time.sleep(TICK_SECONDS)
        finally:
            self._stopping.set()
            self._pool.shutdown()

    def _tick(self) -> bool:
        """False when there is no more to do."""
        for key in [key for key, job in self._jobs.items() if job.future.done()]:
            self._jobs.pop(key).future.result()
        session = self._session = load_session(self._store, self._session.id)
        if None in self._jobs:
            return session.state is not State.CANCELLED
        has_fixes_to_run = session.state is State.FIX_CYCLE and not session.host
        if session.state.is_final or (self._has_joined and not has_fixes_to_run):
            return False
        self._start_what_is_due(session, tasks_of(current_board(self._context), session))
        return True

    def _start_what_is_due(self, session: Session, tasks: Sequence[Task]) -> None:
        self._has_joined = False
        if not tasks and session.options.programs:
            self._run_agent(advising.plan, self._begin(None, f"planner-{session.id}", Purpose.PLAN))
        elif self._advance(tasks):
            set_state(self._store, session, self._state(tasks))
        else:
            self._has_joined = True
            self._submit(None, lambda own: Join(own, session).run())

    def _advance(self, tasks: Sequence[Task]) -> bool:
        """Returns whether anything is under way."""
        held = holds_of(self._store, self._session)
        idle = [task for task in tasks if task.id not in self._jobs and task.id not in held]
        waiting = [task for task in idle if self._attend_to(task)]
        ready = [task for task in idle if task.is_ready]
        while ready and self._has_room:
            best = choose_task(self._store, self._session.project_id, ACCORD, ANY_ROLE)
            self._work_on(task := best if best in ready else ready[0])
            ready.remove(task)
        return bool(self._jobs or waiting)

    def _attend_to(self, task: Task) -> bool:
        """Start what a task that has begun needs next. Returns whether it is in other hands, which we wait for."""
        if task.status is TaskStatus.LANDING:
            self._watch_merge(task)
            return True
        if task.status is TaskStatus.IN_REVIEW:
            submission = pending_submission(self._store, task.id)
            if not submission:
                return True  # It has been judged this instant.
            self._review(task, submission)
        elif task.status.is_leased:
            turns = authors_turns(self._store, task.id)
            if not turns or not task.is_held_by(turns[0].agent_id):
                return True  # An agent from outside the session has claimed it on the board.
            self._go_on_with(task, turns)
        elif task.status.is_finished and task.workspace and task.id not in self._tidied:
            self._tidied.add(task.id)
            self._submit(task.id, partial(authoring.tidy, name=str(task.workspace_name)))
        return False

    def _go_on_with(self, task: Task, turns: Sequence[Turn]) -> None:
        last, setback = turns[0], setback_of(self._store, task, turns)
        hand_in = partial(authoring.hand_in, turn=last, message=authoring.commit_message(task.title, last))
        if last.ending is not Ending.FINISHED:
            self._work_on(task)
        elif not last.handed_in_at or not setback:
            self._submit(task.id, hand_in)
        elif setback.remedy is Remedy.OPERATOR:
            hold(self._store, task.id, setback.report)
        elif setback.remedy is not Remedy.WAIT:
            self._work_on(task)
        elif has_landed_since(self._store, self._session.branch, last.handed_in_at):
            self._submit(task.id, hand_in)

    def _work_on(self, task: Task) -> None:
        if not self._session.options.programs:
            hold(self._store, task.id, "No agent is at work on it. `accord run --resume --agent CLIENT` gives it one.")
        elif self._has_room:
            turn = authoring.begin_work(self._context, self._session, task, self._program_for(task))
            self._run_agent(authoring.work, turn)

    def _program_for(self, task: Task) -> Program:
        """The one that it had, or else the next in turn."""
        programs, earlier = self._session.options.programs, authors_turns(self._store, task.id)
        if earlier and earlier[0].program in programs:
            return earlier[0].program
        begun = {turn.task_id for turn in turns_of(self._store, self._session) if turn.task_id}
        return programs[len(begun) % len(programs)]

    def _review(self, task: Task, submission: Submission) -> None:
        programs = self._session.options.programs
        if submission.escalated or not programs:
            hint = f"`accord review queue` shows it. To approve it: accord review approve {submission.id}"
            hold(self._store, task.id, f"It waits for your own review. {hint}")
        elif self._has_room:
            authors = authors_turns(self._store, task.id)
            program = advising.choose_reviewer(programs, authors[0]) if authors else None
            self._run_agent(advising.review, self._begin(task.id, f"reviewer-{task.id}", Purpose.REVIEW, program))

    def _watch_merge(self, task: Task) -> None:
        store, seconds = self._store, self._context.settings.session.merge_timeout
        lift_hold(store, task.id)  # The operator has sent it on, as by approving it.
        entry = entries.last_entry(store, str(task.intent_id))
        if entry and later(entry.queued_at, seconds) < store.now():
            with store.transaction():
                if entries.finish_entry(store, entry, entries.State.REMOVED, ACCORD, notes=["It timed out."]):
                    hold(
                        store, task.id, f"It had not landed after {seconds:g} seconds, and was taken out of the queue."
                    )
        self._ticks += 1
        if self._ticks % _TICKS_BETWEEN_WORKERS == 0:  # In case the queue's worker was killed.
            worker.ensure_worker(self._context)

    def _state(self, tasks: Sequence[Task]) -> State:
        purposes = {job.turn.purpose for job in self._jobs.values() if job.turn}
        if Purpose.RESOLVE in purposes:
            return State.RESOLVING
        fixes = (task for task in tasks if task.role == authoring.FIXER and not task.status.is_finished)
        if any(task.status is not TaskStatus.LANDING for task in fixes):
            return State.FIX_CYCLE
        return State.WORKING if purposes else State.MERGING

    @property
    def _has_room(self) -> bool:
        return sum(bool(job.turn) for job in self._jobs.values()) < self._max_agents

    def _begin(self, task_id: int | None, agent: str, purpose: Purpose, program: Program | None = None) -> Turn:
        program = program or self._session.options.programs[0]
        return begin_turn(self._store, self._session, task_id, own_name(self._store, agent), purpose, program)

    def _run_agent(self, job: Callable[[Context, Session, Turn], None], turn: Turn) -> None:
        session = self._session
        self._submit(turn.task_id, lambda own: job(own, session, turn), turn)

    def _submit(self, key: int | None, job: Callable[[Context], None], turn: Turn | None = None) -> None:
        own = inside(self._context, self._session, self._keep_going)
        self._jobs[key] = _Job(self._pool.submit(self._guarded, own, key, job, turn), turn)

    def _guarded(self, own: Context, key: int | None, job: Callable[[Context], None], turn: Turn | None) -> None:
        """One task's failure goes to the operator, and the others go on."""
        with own:
            try:
                job(own)
            except CancelledError:
                pass
            except (AccordError, OSError) as error:
                reason = " ".join([str(error), *getattr(error, "hints", ())])
                if key:
                    hold(own.store, key, reason)
                else:
                    set_state(own.store, self._session, State.FAILED, reason)
            finally:
                if turn:
                    close_interrupted(own, self._session, only=turn)

    def _keep_going(self, _activity: str) -> None:
        if self._stopping.is_set():
            raise CancelledError
