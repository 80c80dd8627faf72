"""The history of every change to the store. Each event's hash covers the one before, so tampering shows."""

import hashlib
import time
from typing import Any

import msgspec
from msgspec import Struct

from accord.store.database import Store


class Event(Struct):
    seq: int
    at: str
    kind: str
    actor: str
    subject: str
    payload: dict[str, Any]
    previous_hash: str
    hash: str


class Audit(Struct):
    valid: bool
    events: int
    head: str  # Keep this elsewhere to detect a rewrite of the whole chain.
    broken_at: int | None = None
    problem: str | None = None


def append_event(store: Store, kind: str, actor: str, subject: str, /, **payload: object) -> None:
    """Call in the transaction that makes the change."""
    ((seq, previous),) = store.rows("SELECT seq + 1, hash FROM chain_head")
    fields = (seq, store.now(), kind, actor, subject, msgspec.json.encode(payload).decode(), previous)
    digest = _hash(fields)
    store.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *fields, digest)
    store.execute("UPDATE chain_head SET seq = ?, hash = ?", seq, digest)


def last_seq(store: Store) -> int:
    seq: int = store.value("SELECT seq FROM chain_head")
    return seq


def wait_for_event(store: Store, after: int, seconds: float) -> int:
    """The last event's number, as soon as that is not `after`, or when the time is up."""
    deadline = time.monotonic() + seconds
    while (seq := last_seq(store)) == after and (left := deadline - time.monotonic()) > 0:
        store.connection.await_news(left)
    return seq


def read_events(store: Store, after: int | None, subject: str | None, limit: int) -> list[Event]:
    """Oldest first: those that follow `after`, or else the latest."""
    where, parameters = ("AND subject = ?", [subject]) if subject else ("", [])
    order = "DESC" if after is None else "ASC"
    rows = store.rows(
        f"SELECT * FROM events WHERE seq > ? {where} ORDER BY seq {order} LIMIT ?", after or 0, *parameters, limit
    )
    return [_event(*row) for row in sorted(rows)]


def audit_chain(store: Store) -> Audit:
    with store.reading():
        count, previous = 0, ""
        while rows := store.rows("SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT 5000", count):
            for *fields, digest in rows:
                if problem := _problem(count + 1, previous, tuple(fields), digest):
                    return Audit(False, count, previous, count + 1, problem)
                count, previous = count + 1, digest
        recorded = next(iter(store.rows("SELECT seq, hash FROM chain_head")), (0, "missing"))
    if recorded[0] > count:
        return Audit(False, count, previous, count + 1, f"Events {count + 1} to {recorded[0]} were cut from the tail.")
    if recorded != (count, previous):
        place = min(count, recorded[0] + 1)
        return Audit(False, count, previous, place, f"Event {place} was replaced or added outside Accord.")
    return Audit(True, count, previous)


def _problem(expected_seq: int, previous: str, fields: tuple[Any, ...], digest: str) -> str | None:
    if fields[0] != expected_seq:
        return f"Event {expected_seq} is missing."
    if _hash(fields) != digest:
        return f"Event {expected_seq} was edited."
    if fields[-1] != previous:
        return f"Event {expected_seq} does not follow event {expected_seq - 1}: one of them was replaced."
    return None


def _hash(fields: tuple[Any, ...]) -> str:
    # Lengths make the encoding unambiguous, and owe nothing to a JSON library's version.
    return hashlib.sha256("".join(f"{len(text)}:{text}" for text in map(str, fields)).encode()).hexdigest()


def _event(seq: int, at: str, kind: str, actor: str, subject: str, payload: str, previous: str, digest: str) -> Event:
    try:
        details = msgspec.json.decode(payload, type=dict[str, Any])
    except msgspec.DecodeError:  # Someone edited it; the audit says so.
        details = {"unreadable": payload}
    return Event(seq, at, kind, actor, subject, details, previous, digest)
