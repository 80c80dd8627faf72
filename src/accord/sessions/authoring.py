"""The steps of one task: give it to an agent, lay out what came back, hand the work in, and tidy up."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from accord.board.claiming import claim
from accord.board.tasks import Task, load_held, load_task
from accord.board.upkeep import acting
from accord.context import Context
from accord.coordination.sides import Places, worktree_at
from accord.errors import AccordError, Code
from accord.git.committing import merge_in
from accord.landing.entries import Rejection
from accord.landing.publishing import read_worktree
from accord.sessions import prompts
from accord.sessions.launching import Launch, log_of, run_agent
from accord.sessions.programs import Program
from accord.sessions.records import Session, tasks_of
from accord.sessions.setbacks import Remedy, setback_of
from accord.sessions.transcripts import Transcript, without_secrets
from accord.sessions.turns import Ending, Purpose, Turn, authors_turns, begin_turn, end_turn, hold, own_name, turns_of
from accord.workflows import task_code
from accord.workflows.assignment import Assignment, next_task
from accord.workflows.finishing import finish_work
from accord.workspaces import ports
from accord.workspaces.records import all_slots
from accord.workspaces.removal import examining, retire

FIXER = "fixer"
LEASE_SECONDS = 7 * 86_400  # The session, not the clock, decides when one of its agents has stopped.

_PURPOSES = {Remedy.RESOLVE: Purpose.RESOLVE, Remedy.REVISE: Purpose.REVISE}
_REFUSALS = {"blocked": Code.UNSATISFIED_DEPENDENCY, "resolve": Code.BLOCKING_CONFLICT}
_CUT_SHORT = "An earlier run on this task was cut short. Your checkout holds what it had done: go on from there."


def begin_work(context: Context, session: Session, task: Task, program: Program) -> Turn:
    """The claim and the turn are written together, so a task is never the session's without its knowing."""
    store = context.store
    earlier = authors_turns(store, task.id)
    setback = setback_of(store, task, earlier)
    purpose = (setback and _PURPOSES.get(setback.remedy)) or (Purpose.FIX if task.role == FIXER else Purpose.WORK)
    with acting(context, earlier[0].agent_id if earlier else own_name(store, f"{program.client}-{task.id}")) as agent:
        claim(store, load_task(store, task.id), agent, LEASE_SECONDS)
        return begin_turn(store, session, task.id, agent, purpose, program)


def work(context: Context, session: Session, turn: Turn) -> None:
    """Run the agent in the task's workspace, and hand in what it did."""
    assignment, report = prepare(context, session, turn)
    task, workspace = assignment.task, assignment.workspace
    assert task
    assert workspace
    assert assignment.briefing
    earlier = authors_turns(context.store, task.id)[1:]
    launch = Launch(
        Path(workspace.path),
        prompts.for_author(session, task, assignment.briefing, report),
        task.title,
        ports.variables(workspace.first_port),
        _conversation(turn, earlier),
    )
    if conclude(context, turn, *run_agent(context, session, turn, launch)):
        hand_in(context, turn, commit_message(task.title, turn))


def prepare(context: Context, session: Session, turn: Turn) -> tuple[Assignment, str]:
    """Make the workspace ready for the turn. Also gives what the agent must hear of its last one."""
    store = context.store
    load_held(store, turn.task_id or 0, turn.agent_id)  # If it was taken away, `next_task` would find another.
    assignment = next_task(context, session.project_id, turn.agent_id, lease_seconds=LEASE_SECONDS)
    assert assignment.task
    task, earlier = assignment.task, authors_turns(store, assignment.task.id)[1:]
    if turn.purpose is Purpose.RESOLVE:
        _merge_in(context, task, session.branch, context.target(session.branch).commit)
        _expect_edits(context, task, turn, earlier)
    elif turn.purpose is Purpose.FIX and session.validation and session.validation.merged_with:
        _merge_in(context, task, session.base, session.validation.merged_with)
        _expect_edits(context, task, turn, earlier)
    setback = setback_of(store, task, earlier)
    was_cut_short = earlier and earlier[0].ending not in (Ending.FINISHED, Ending.UNCHANGED)
    return assignment, "\n".join([*([_CUT_SHORT] if was_cut_short else []), *([setback.report] if setback else [])])


def _expect_edits(context: Context, task: Task, turn: Turn, earlier: Sequence[Turn]) -> None:
    """After a merge the collision is inside one side, where only a check could find it. So it must not be ignored."""
    store, carried_over = context.store, earlier and not earlier[0].handed_in_at and earlier[0].tree_before
    turn.tree_before = carried_over or tree_of(context, task)
    with store.transaction():
        store.update("turns", turn.id, tree_before=turn.tree_before)
        # The prompt takes the place of the queue's letter, which a hook would otherwise repeat.
        store.execute("DELETE FROM messages WHERE kind = 'returned' AND to_agent_id = ?", turn.agent_id)


def _merge_in(context: Context, task: Task, branch: str, commit: str) -> None:
    """Accord does the merging, since a client's sandbox may not let it write to the repository."""
    worktree = worktree_at(context, str(task.workspace))
    if not worktree.in_progress:
        place = task_code.commit_work(context, Places(context).of(worktree), task.title)
        merge_in(worktree.git, commit, f"Merge {branch} into {place.name}")


def tree_of(context: Context, task: Task) -> str:
    return read_worktree(context, worktree_at(context, str(task.workspace)))[0]


def _conversation(turn: Turn, earlier: Sequence[Turn]) -> str | None:
    """After a crash it starts afresh, since the conversation may be what the client cannot load."""
    last = next(iter(earlier), None)
    is_resumable = last and last.program == turn.program and last.ending is not Ending.CRASHED
    return last.transcript.conversation if last and is_resumable else None


def conclude(context: Context, turn: Turn, ending: Ending, transcript: Transcript) -> bool:
    """Record how a turn ended. Returns whether there is work to hand in."""
    store = context.store
    task = load_task(store, turn.task_id or 0)
    transcript.said = without_secrets(transcript.said, Path(task.workspace or context.directory))
    if ending is Ending.FINISHED and turn.tree_before and task.workspace and turn.tree_before == tree_of(context, task):
        ending, transcript.error = Ending.UNCHANGED, "It was told why its work did not land, and changed nothing."
    is_first_crash = all(each.ending is not Ending.CRASHED for each in authors_turns(store, task.id))
    with store.transaction():
        end_turn(store, turn, ending, transcript)
        if ending is not Ending.FINISHED and not (ending is Ending.CRASHED and is_first_crash):
            hold(store, task.id, why_stopped(context, turn))
    return ending is Ending.FINISHED


def why_stopped(context: Context, turn: Turn) -> str:
    log = log_of(context, turn)
    where = f" Its log is {log}" if log.exists() else ""
    return f"`{turn.agent_id}` did not finish. {turn.transcript.error}{where}"


def commit_message(title: str, turn: Turn) -> str:
    prefix = {Purpose.RESOLVE: "Resolve a collision: ", Purpose.REVISE: "Revise: "}.get(turn.purpose, "")
    return f"{prefix}{title}\n\n{turn.transcript.said}".strip()


def hand_in(context: Context, turn: Turn, message: str) -> None:
    """Commit the workspace, and send it to review or the queue. A task with no change is simply done."""
    store, was_refused = context.store, bool(turn.refusal)
    turn.handed_in_at, turn.refusal = store.now(), None
    try:
        finish = finish_work(context, message, turn.agent_id, turn.task_id)
    except AccordError as error:
        turn.refusal = Rejection.of(error)
    else:
        if finish.next in _REFUSALS:
            turn.refusal = Rejection(code=_REFUSALS[finish.next], reason=finish.message)
    max_retries = context.settings.queue.max_retries
    with store.transaction():
        store.update("turns", turn.id, handed_in_at=turn.handed_in_at, refusal=turn.refusal)
        refusals = list(takewhile(lambda each: each.refusal, authors_turns(store, turn.task_id or 0)))
        if turn.refusal and not was_refused and len(refusals) > max_retries:
            hold(store, turn.task_id or 0, f"Its work was refused {len(refusals)} times. {turn.refusal.reason}")


def tidy(context: Context, name: str) -> None:
    """Recycle a workspace, unless it holds work. One that stays is `accord cleanup`'s to explain."""
    with suppress(AccordError), examining(context, name) as examined:
        if not examined.work:
            retire(context, examined)


def workspaces_of(context: Context, session: Session) -> list[str]:
    """Its tasks', and any that a killed run had made for an agent and not yet given to the task."""
    names = {task.workspace_name for task in tasks_of(context.store, session)}
    made_for = {(turn.agent_id, session.branch) for turn in turns_of(context.store, session)}
    tenancies = (slot.tenancy for slot in all_slots(context) if slot.tenancy)
    return [each.name for each in tenancies if each.name in names or (each.agent, each.target) in made_for]
