"""Why work that was handed in is back, and who can do something about that."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from accord.board.submissions import reviews_of
from accord.board.tasks import Task
from accord.coordination.changesets import load_changeset
from accord.errors import Code
from accord.landing import entries
from accord.landing.entries import Entry
from accord.landing.returns import letter
from accord.sessions.turns import Turn
from accord.store.database import Store


class Remedy(Enum):
    RESOLVE = auto()  # Its agent, with the feature branch merged into its workspace.
    REVISE = auto()  # Its agent, in its workspace as it is.
    WAIT = auto()  # Something else must land first.
    OPERATOR = auto()


class Setback(NamedTuple):
    remedy: Remedy
    report: str


_OF_QUEUE = {
    Code.BLOCKING_CONFLICT: Remedy.RESOLVE,
    Code.CHECK_FAILED: Remedy.RESOLVE,
    Code.TARGET_FAILING: Remedy.WAIT,
    Code.UNSATISFIED_DEPENDENCY: Remedy.WAIT,
}
_OF_HANDING_IN = {
    Code.BLOCKING_CONFLICT: Remedy.RESOLVE,
    Code.CHECK_FAILED: Remedy.REVISE,  # A commit hook.
    Code.FORBIDDEN: Remedy.REVISE,  # A secret, or conflict markers.
    Code.INVALID_TRANSITION: Remedy.REVISE,  # A paused rebase.
    Code.UNSATISFIED_DEPENDENCY: Remedy.WAIT,
}


def setback_of(store: Store, task: Task, turns: Sequence[Turn]) -> Setback | None:
    """For a task that is with its agent, whose `turns` come latest first. None if nothing was ever handed in."""
    turn = next((each for each in turns if each.handed_in_at), None)
    if not turn or not turn.handed_in_at:
        return None
    if refusal := turn.refusal:
        return Setback(_OF_HANDING_IN.get(refusal.code, Remedy.OPERATOR), " ".join([refusal.reason, *refusal.hints]))
    entry = entries.last_entry(store, task.intent_id) if task.intent_id else None
    if entry and (entry.finished_at or "") >= turn.handed_in_at:
        return _from_queue(store, entry)
    for review in reviews_of(store, task.id)[-1:]:
        if review.verdict == "request_changes" and review.created_at >= turn.handed_in_at:
            return Setback(Remedy.REVISE, f"`{review.reviewer}` reviewed it, and wrote:\n{review.comments}")
    return Setback(Remedy.WAIT, "It could not be queued. `accord conflicts list` shows what may be in its way.")


def _from_queue(store: Store, entry: Entry) -> Setback:
    rejection = entry.rejection
    if not rejection:
        return Setback(Remedy.OPERATOR, "It was taken out of the queue.")
    if entry.state is entries.State.FAILED:
        return Setback(Remedy.OPERATOR, f"It came back from the queue {entry.retries + 1} times. {rejection.reason}")
    remedy = _OF_QUEUE.get(rejection.code, Remedy.OPERATOR)
    if remedy is not Remedy.RESOLVE:
        return Setback(remedy, " ".join([rejection.reason, *rejection.hints]))
    # The queue's own advice is to rebase, which an agent in a sandbox cannot do.
    hint = (
        f"Accord has merged `{entry.target}` into your checkout. Edit the files until both changes work "
        "together and no conflict marker is left. Do not commit, rebase or abort the merge."
    )
    changeset = load_changeset(store, entry.changeset_id)
    return Setback(remedy, letter(changeset, replace(rejection, hints=[hint]), is_last=False))


def has_landed_since(store: Store, branch: str, moment: str) -> bool:
    query = "SELECT 1 FROM queue_entries WHERE target = ? AND state = 'landed' AND finished_at > ?"
    return bool(store.value(query, branch, moment))
