"""The queue in the store."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

from msgspec import Struct

from accord.checks.evidence import Evidence
from accord.coordination.findings import Finding
from accord.errors import AccordError, Code
from accord.store.database import Store
from accord.store.events import append_event

DEFAULT_PRIORITY = 2

_NOT_THE_AUTHORS_FAULT = (
    Code.TARGET_BUSY,
    Code.TARGET_FAILING,
    Code.UNSATISFIED_DEPENDENCY,
    Code.GIT_FAILED,
    Code.GITHUB_FAILED,
)


class State(StrEnum):
    QUEUED = "queued"
    PROPOSED = "proposed"  # In a pull request. It has landed once that is merged.
    LANDED = "landed"
    RETURNED = "returned"  # A new revision queues it again.
    FAILED = "failed"  # Returned too often; only the operator queues it again.
    REMOVED = "removed"


class Rejection(Struct, kw_only=True):
    """Why a change did not land, with all that its owner needs to put that right."""

    code: Code
    reason: str
    hints: list[str] = []
    findings: list[Finding] = []
    files: list[str] = []
    hunks: list[str] = []
    other_changes: list[str] = []
    check: Evidence | None = None

    @classmethod
    def of(cls, error: AccordError) -> "Rejection":
        return cls(code=error.code, reason=error.message, hints=list(error.hints))

    def as_error(self) -> AccordError:
        return AccordError(self.code, self.reason, *self.hints)

    @property
    def uses_a_retry(self) -> bool:
        return self.code not in _NOT_THE_AUTHORS_FAULT


class Entry(Struct, kw_only=True):
    id: int
    changeset_id: str
    intent_id: str
    branch: str
    target: str
    priority: int
    state: State = State.QUEUED
    retries: int = 0
    unverified_reason: str | None = None
    notes: list[str] = []
    rejection: Rejection | None = None
    queued_at: str
    finished_at: str | None = None


def queued_entries(store: Store, target: str) -> list[Entry]:
    """By priority, then first in, first out."""
    query = "SELECT * FROM queue_entries WHERE state = 'queued' AND target = ? ORDER BY priority, id"
    return store.all(Entry, query, target)


def targets_with_work(store: Store) -> list[str]:
    """Less those that another machine keeps to itself."""
    return store.column(
        """SELECT target FROM queue_entries WHERE state = 'queued' AND target NOT IN (SELECT target FROM paused_queues)
           UNION SELECT target FROM deliveries EXCEPT SELECT target FROM local_targets WHERE machine != ?""",
        store.machine,
    )


def load_entries(store: Store, ids: Iterable[int]) -> list[Entry]:
    return [entry for each in ids for entry in store.all(Entry, "SELECT * FROM queue_entries WHERE id = ?", each)]


def have_left(store: Store, ids: Iterable[int]) -> bool:
    return set(ids).isdisjoint(store.column("SELECT id FROM queue_entries WHERE state = 'queued'"))


def last_entry(store: Store, intent_id: str) -> Entry | None:
    return store.first(Entry, "SELECT * FROM queue_entries WHERE intent_id = ? ORDER BY id DESC", intent_id)


def last_entry_of_branch(store: Store, branch: str) -> Entry | None:
    return store.first(Entry, "SELECT * FROM queue_entries WHERE branch = ? ORDER BY id DESC", branch)


def recently_finished(store: Store, target: str, limit: int) -> list[Entry]:
    query = "SELECT * FROM queue_entries WHERE state != 'queued' AND target = ? ORDER BY id DESC LIMIT ?"
    return store.all(Entry, query, target, limit)


def standing_returns(store: Store, target: str) -> list[Entry]:
    """Those that came back, and have not been queued again."""
    query = """SELECT * FROM queue_entries AS entry WHERE state = 'returned' AND target = ?
               AND NOT EXISTS (SELECT 1 FROM queue_entries WHERE intent_id = entry.intent_id AND id > entry.id)"""
    return store.all(Entry, query, target)


def is_paused(store: Store, target: str) -> bool:
    return bool(store.value("SELECT 1 FROM paused_queues WHERE target = ?", target))


def has_delivery(store: Store, target: str) -> bool:
    return bool(store.value("SELECT 1 FROM deliveries WHERE target = ?", target))


def finish_entry(
    store: Store, entry: Entry, state: State, actor: str, rejection: Rejection | None = None, notes: Sequence[str] = ()
) -> bool:
    """False if it had left the queue already. That a change has landed is true even so."""
    entry.state, entry.rejection, entry.notes = state, rejection, [*entry.notes, *notes]
    condition = "state != 'landed'" if state is State.LANDED else "state IN ('queued', 'proposed')"
    changed = store.execute(
        f"UPDATE queue_entries SET state = ?, rejection = ?, notes = ?, finished_at = ? WHERE id = ? AND {condition}",
        *(state, rejection, entry.notes, store.now(), entry.id),
    )
    if changed:
        store.update("changesets", entry.changeset_id, queued=False)
        details = {"reason": rejection.reason} if rejection else {"notes": notes}
        append_event(store, f"queue.{state}", actor, entry.changeset_id, **details)
    return bool(changed)
