"""Land changes, and steer the queue."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from accord.checks.evidence import forget_failures
from accord.context import Context
from accord.coordination.agents import OPERATOR, AgentId, agent_key, caller_name, checked_name
from accord.coordination.changesets import Verification, load_changeset
from accord.coordination.sides import Places
from accord.errors import AccordError, Code
from accord.landing import entries, worker
from accord.landing.admission import Refusal, Terms, submit
from accord.landing.entries import Entry, Rejection, State
from accord.landing.proposals import notice_merges, proposal_of
from accord.operations import Line, Name, operation
from accord.store.events import append_event

RECENT_ENTRIES = 10
MAX_LISTED = 200

Sides = Annotated[
    list[Name],
    Meta(max_length=5000, description="Branches, worktrees, commits or changeset ids. Default: this worktree."),
]
QueuedSide = Annotated[str, Meta(min_length=1, description="A branch, worktree or changeset id.")]
Priority = Annotated[int, Meta(ge=1, le=3)]


class Landed(Struct):
    branch: str
    target: str
    changeset_id: str
    commit: str | None
    verification: Verification | None
    notes: list[str]


class Proposed(Struct):
    """Verified, and in a pull request."""

    branch: str
    target: str
    changeset_id: str
    number: int
    url: str
    verification: Verification | None
    notes: list[str]


class Rejected(Rejection, kw_only=True):
    branch: str
    changeset_id: str | None


class Outcome(Struct):
    target: str
    landed: list[Landed]
    rejected: list[Rejected]
    queued: list[Entry]
    proposed: list[Proposed] = []


class QueueStatus(Struct):
    target: str
    paused: bool
    waiting: int
    entries: list[Entry]
    recent: list[Entry]


@operation(
    "land",
    tool="land",
    positional=("sides",),
    not_for_agents=("unverified", "reason"),
    is_yes=lambda outcome: not (outcome.rejected or outcome.queued),
)
def land(
    context: Context,
    sides: Sides = [],
    agent_id: AgentId = None,
    priority: Priority | None = None,
    unverified: bool = False,
    reason: Line | None = None,
) -> Outcome:
    """Merge committed work onto the target, run the checks on that tree, and move the target to exactly that tree.

    Waits for the result. What does not land comes back with the reason, and its branch is left as it was.

    Args:
        priority: 1 goes first, 3 last. Default: 2.
        unverified: Skip the checks. For the operator; it needs a reason, and is recorded.
        reason: Why the checks are skipped.
    """
    if unverified:
        context.require_operator("land without the checks", agent_id)
    if unverified != bool(reason):
        raise AccordError(Code.INVALID_INPUT, "`--unverified` and `--reason` go together.", "Give both, or neither.")
    return _wait_for(context, submit(context, sides, _terms(context, agent_id, priority, reason)))


@operation("queue add", tool="queue_add", positional=("sides",), is_yes=lambda outcome: not outcome.rejected)
def queue_add(
    context: Context, sides: Sides = [], agent_id: AgentId = None, priority: Priority | None = None
) -> Outcome:
    """Queue committed work to land, and return at once. The result reaches its owner's inbox.

    Args:
        priority: 1 goes first, 3 last. Default: 2.
    """
    outcome = _outcome(context, submit(context, sides, _terms(context, agent_id, priority)))
    worker.ensure_worker(context)
    return outcome


@operation("queue retry", tool="queue_retry", positional=("side",), is_yes=lambda outcome: not outcome.rejected)
def retry(context: Context, side: QueuedSide, agent_id: AgentId = None) -> Outcome:
    """Queue a returned change again, as its branch now stands.

    For the operator, the check that failed runs again, and `max_retries` does not apply.
    """
    store, last, terms = context.store, _find_entry(context, side), _terms(context, agent_id, None)
    if terms.may_exceed_retries and last.rejection and last.rejection.check:
        with store.transaction():
            forget_failures(store, last.rejection.check.name, OPERATOR)
    still_exists = Places(context).head_of(last.branch)
    outcome = _outcome(context, submit(context, [last.branch if still_exists else last.changeset_id], terms))
    worker.ensure_worker(context)
    return outcome


@operation(
    "queue run",
    tool="queue_run",
    not_for_agents=("unattended",),
    is_yes=lambda outcome: not (outcome.rejected or outcome.queued),
)
def queue_run(context: Context, unattended: bool = False) -> Outcome:
    """Work the queue, or wait for the process that is working it, until it is empty.

    Args:
        unattended: Return at once if another process is working it.
    """
    waiting = entries.queued_entries(context.store, context.target_branch)
    if unattended:
        worker.work_unattended(context)
    else:
        try:
            worker.work_until(context, lambda: False)
        finally:
            worker.ensure_worker(context)
    return _outcome(context, entries.load_entries(context.store, [entry.id for entry in waiting]))


@operation("queue", tool="queue_status", not_for_agents=("target",), read_only=True)
def queue_status(context: Context, target: Name | None = None) -> QueueStatus:
    """Show what is waiting to land, and what left the queue last.

    Args:
        target: The branch whose queue it is. Default: the target or, if that is idle, the last one queued for.
    """
    notice_merges(context)
    store, target = context.store, target or _target_of_interest(context)
    waiting, recent = entries.queued_entries(store, target), entries.recently_finished(store, target, RECENT_ENTRIES)
    for entry in recent:
        entry.rejection = entry.rejection and Rejection(code=entry.rejection.code, reason=entry.rejection.reason)
    return QueueStatus(target, entries.is_paused(store, target), len(waiting), waiting[:MAX_LISTED], recent)


def _target_of_interest(context: Context) -> str:
    """During a session, that is its feature branch."""
    store, usual = context.store, context.target_branch
    is_idle = not entries.is_paused(store, usual) and not entries.queued_entries(store, usual)
    return (is_idle and store.value("SELECT target FROM queue_entries ORDER BY id DESC LIMIT 1")) or usual


@operation("queue remove", tool="queue_remove", positional=("side",))
def queue_remove(context: Context, side: QueuedSide, agent_id: AgentId = None) -> Entry:
    """Take a change out of the queue. Its branch and its changeset stay as they are."""
    store, entry = context.store, _find_entry(context, side)
    actor = OPERATOR if context.is_operator(agent_id) else caller_name(context, agent_id)
    if actor is not OPERATOR and agent_key(actor) != agent_key(load_changeset(store, entry.changeset_id).agent_id):
        raise AccordError(Code.FORBIDDEN, f"{entry.changeset_id} is not `{actor}`'s.", "Send its owner a message.")
    with store.transaction():
        (entry,) = entries.load_entries(store, [entry.id])
        if entry.state not in (State.QUEUED, State.REMOVED):
            hint = "`accord queue` shows what is waiting."
            raise AccordError(Code.INVALID_TRANSITION, f"`{entry.branch}` has left the queue: {entry.state}.", hint)
        entries.finish_entry(store, entry, State.REMOVED, actor)
    return entry


@operation("queue conflicts", tool="queue_conflicts", positional=("side",), read_only=True)
def queue_conflicts(context: Context, side: QueuedSide) -> Outcome:
    """Show why a change came back: its files, hunks, findings and output.

    For one that is still waiting, show whether it would merge onto the target and those ahead of it.
    """
    from accord.landing.batch import foresee

    entry = _find_entry(context, side)
    rejection = foresee(context, entry) if entry.state is State.QUEUED else None
    return _outcome(context, [Refusal(entry.branch, entry.changeset_id, rejection) if rejection else entry])


@operation("queue pause")
def queue_pause(context: Context) -> QueueStatus:
    """Let nothing land until the queue is resumed. Changes can still be added."""
    _set_paused(context, "paused", "INSERT INTO paused_queues VALUES (?) ON CONFLICT DO NOTHING")
    return queue_status(context, context.target_branch)


@operation("queue resume")
def queue_resume(context: Context) -> QueueStatus:
    """Let changes land again."""
    _set_paused(context, "resumed", "DELETE FROM paused_queues WHERE target = ?")
    status = queue_status(context, context.target_branch)
    worker.ensure_worker(context)
    return status


def _set_paused(context: Context, event: str, sql: str) -> None:
    context.require_operator("pause or resume the queue")
    store, target = context.store, context.target_branch
    with store.transaction():
        if store.execute(sql, target):
            append_event(store, f"queue.{event}", OPERATOR, target)


def _terms(context: Context, agent_id: str | None, priority: int | None, unverified: str | None = None) -> Terms:
    agent = None if agent_id is None else checked_name(agent_id)
    return Terms(agent, priority, unverified, may_exceed_retries=context.is_operator(agent))


def _find_entry(context: Context, side: str) -> Entry:
    store = context.store
    entry = entries.last_entry_of_branch(store, Places(context).known_as(side))
    if not entry and side.startswith("cs-"):
        entry = entries.last_entry(store, load_changeset(store, side).intent_id)
    if entry := entry or entries.last_entry_of_branch(store, Places(context).find(side).name):
        return entry
    raise AccordError(Code.NOT_FOUND, f"`{side}` has never been queued.", f"Queue it: accord queue add {side}")


def _wait_for(context: Context, answers: Sequence[Entry | Refusal]) -> Outcome:
    store = context.store
    ids = [each.id for each in answers if isinstance(each, Entry)]
    try:
        worker.work_until(context, lambda: entries.have_left(store, ids))
    except KeyboardInterrupt:  # Ctrl-C means "do not land it". A caller that only stops waiting leaves it queued.
        with store.transaction():
            for entry in entries.load_entries(store, ids):
                entries.finish_entry(store, entry, State.REMOVED, OPERATOR)
        raise
    except AccordError as error:
        raise AccordError(error.code, error.message, *error.hints, "What was queued stays queued.") from error
    finally:
        worker.ensure_worker(context)
    return _outcome(
        context, [*entries.load_entries(store, ids), *(each for each in answers if isinstance(each, Refusal))]
    )


def _proposed(context: Context, entry: Entry) -> list[Proposed]:
    """Empty if it has been merged this instant."""
    pull, how = (
        proposal_of(context.store, entry.intent_id),
        load_changeset(context.store, entry.changeset_id).verification,
    )
    return (
        [Proposed(entry.branch, entry.target, entry.changeset_id, pull.number, pull.url, how, entry.notes)]
        if pull
        else []
    )


def _outcome(context: Context, answers: Sequence[Entry | Refusal]) -> Outcome:
    outcome = Outcome(context.target_branch, [], [], [])
    for each in answers:
        if isinstance(each, Entry) and each.state is State.QUEUED:
            outcome.queued.append(each)
        elif isinstance(each, Entry) and each.state is State.PROPOSED:
            outcome.proposed += _proposed(context, each)
        elif isinstance(each, Entry) and each.state is State.LANDED:
            landed = load_changeset(context.store, each.changeset_id)
            outcome.landed.append(
                Landed(each.branch, each.target, landed.id, landed.landed_commit, landed.verification, each.notes)
            )
        else:
            rejection = each.rejection or Rejection(
                code=Code.INVALID_TRANSITION, reason="It was taken out of the queue."
            )
            outcome.rejected.append(Rejected(**asdict(rejection), branch=each.branch, changeset_id=each.changeset_id))
    return outcome
