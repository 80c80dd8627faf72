"""The merge queue: what is being tested, what waits, and how the last batches and changes ended."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from accord.board.projects import MAX_ID
from accord.checks.evidence import Evidence
from accord.checks.jobs import Running, running_jobs
from accord.context import Context
from accord.coordination.changesets import load_changeset
from accord.errors import AccordError, Code
from accord.landing.entries import Entry, Rejection, is_paused, load_entries
from accord.operations import operation
from accord.store.database import Store
from accord.store.events import Event, read_events
from accord.workflows.views.overview import target_of
from accord.workflows.views.provenance import Change, CheckMark, checks_on, describe_change, tree_of

MAX_WAITING = 100
MAX_FINISHED = 30
MAX_RUNNING = 16
MAX_BATCHES = 6
MAX_IN_A_BATCH = 40
MAX_FILES = 500
MAX_HISTORY = 30
OUTPUT_CHARACTERS = 8000

_ENDINGS = "kind IN ('queue.landed', 'queue.returned', 'queue.failed', 'queue.removed', 'queue.proposed')"


class Passenger(Struct):
    changeset_id: str
    entry_id: int | None
    branch: str
    outcome: str  # The state in which it left the queue, or `testing`, or `deferred` to a later batch.


class Batch(Struct):
    id: int
    target: str
    tip: str
    started_at: str
    size: int
    changes: list[Passenger]
    checks: list[CheckMark]


class QueueView(Struct):
    target: str | None
    paused: bool
    running: list[Running]
    total_waiting: int
    waiting: list[Change]
    batches: list[Batch]  # Latest first, as are the finished.
    finished: list[Change]


class ChangeView(Struct):
    change: Change
    files: list[str]
    notes: list[str]
    rejection: Rejection | None
    evidence: list[Evidence]
    history: list[Event]


@operation("view queue", read_only=True)
def view_queue(context: Context) -> QueueView:
    """Show running checks, batches, what waits, and what landed with its provenance."""
    store, target = context.store, target_of(context)
    entries = "SELECT * FROM queue_entries WHERE state"
    waiting = store.all(Entry, f"{entries} = 'queued' ORDER BY priority, id LIMIT ?", MAX_WAITING)
    finished = store.all(Entry, f"{entries} != 'queued' ORDER BY id DESC LIMIT ?", MAX_FINISHED)
    running = [replace(job, output=job.output[-OUTPUT_CHARACTERS:]) for job in running_jobs(store)[:MAX_RUNNING]]
    batches = [batch for each in {entry.target for entry in (*waiting, *finished)} for batch in _batches(context, each)]
    return QueueView(
        target=target,
        paused=is_paused(store, target or ""),
        running=running,
        total_waiting=store.value("SELECT count(*) FROM queue_entries WHERE state = 'queued'"),
        waiting=[describe_change(context, each) for each in waiting],
        batches=sorted(batches, key=lambda each: -each.id)[:MAX_BATCHES],
        finished=[describe_change(context, each) for each in sorted(finished, key=_ended_at, reverse=True)],
    )


@operation("view change", positional=("entry_id",), read_only=True)
def view_change(context: Context, entry_id: Annotated[int, Meta(ge=0, le=MAX_ID)]) -> ChangeView:
    """Show one queued change with its provenance and its checks' output.

    Args:
        entry_id: Its id in the queue.
    """
    store = context.store
    for entry in load_entries(store, [entry_id]):
        change = describe_change(context, entry)
        failure = entry.rejection and entry.rejection.check
        query = "SELECT * FROM evidence WHERE fingerprint = ? ORDER BY name"
        evidence = store.all(Evidence, query, change.tested_tree) if change.tested_tree else []
        evidence += [failure] if failure else []
        for each in evidence:
            each.stdout, each.stderr = each.stdout[-OUTPUT_CHARACTERS:], each.stderr[-OUTPUT_CHARACTERS:]
        files = load_changeset(store, entry.changeset_id).files[:MAX_FILES]
        history = read_events(store, None, entry.changeset_id, MAX_HISTORY)
        return ChangeView(change, files, entry.notes, entry.rejection, evidence, history)
    raise AccordError(Code.NOT_FOUND, f"The queue has no entry {entry_id}.", "`accord queue` shows them.")


def _ended_at(entry: Entry) -> str:
    return entry.finished_at or ""


def _batches(context: Context, target: str) -> list[Batch]:
    store, next_batch = context.store, None
    batches: list[Batch] = []
    for event in reversed(read_events(store, None, target, 4 * MAX_BATCHES)):
        if event.kind == "queue.batch" and len(batches) < MAX_BATCHES:
            carried, tip = event.payload["changesets"], event.payload["tip"]
            changes = [_passenger(store, each, event.seq, next_batch) for each in carried[:MAX_IN_A_BATCH]]
            checks = checks_on(context, tree_of(context, tip))
            batches.append(Batch(event.seq, target, tip, event.at, len(carried), changes, checks))
            next_batch = event.seq
    return [each for each in batches if each.size]


def _passenger(store: Store, changeset_id: str, batch: int, next_batch: int | None) -> Passenger:
    changeset = load_changeset(store, changeset_id)
    ended = f"SELECT kind FROM events WHERE subject = ? AND seq > ? AND seq < ? AND {_ENDINGS} ORDER BY seq LIMIT 1"
    ending = store.value(ended, changeset_id, batch, next_batch or MAX_ID)
    entry = "SELECT max(id) FROM queue_entries WHERE intent_id = ? AND changeset_id = ?"
    is_under_test = changeset.queued and not next_batch and not is_paused(store, changeset.target)
    outcome = ending.removeprefix("queue.") if ending else "testing" if is_under_test else "deferred"
    return Passenger(changeset_id, store.value(entry, changeset.intent_id, changeset_id), changeset.branch, outcome)
