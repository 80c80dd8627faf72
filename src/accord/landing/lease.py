"""The right to work a target's queue.

On one machine it is a file lock, which ends with its holder. In a shared store it is also a row that runs out by the
database's clock, and that every transaction of its holder must find still its own.
"""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from accord import locks
from accord.context import Context
from accord.errors import AccordError
from accord.store.database import later

LEASE_SECONDS = 10
_RENEW_SECONDS = 2


class LeaseLostError(Exception):
    """It says nothing about any change, so it is no `AccordError`: those are handed back to a change's owner."""


@contextmanager
def try_lease(context: Context, target: str) -> Iterator[int | None]:
    """Gives the lock's descriptor, or None if another process has the lease."""
    store = context.store
    with locks.try_hold(_file(context, target)) as lock:
        if lock is None or not store.machine:
            yield lock
        elif holder := not _is_held_elsewhere(context, target) and _take(context, target):
            with suppress(LeaseLostError), _keeping(context, target, holder):
                yield lock
        else:
            yield None


def is_unworked(context: Context, target: str) -> bool:
    with locks.try_hold(_file(context, target)) as lock:
        return lock is not None and not (context.store.machine and _is_held_elsewhere(context, target))


def _is_held_elsewhere(context: Context, target: str) -> bool:
    query = "SELECT 1 FROM queue_leases WHERE target = ? AND holder != ? AND expires_at > ?"
    return bool(context.store.value(query, target, _last_holder(context, target), context.store.now()))


def _last_holder(context: Context, target: str) -> str:
    """In this clone, and so dead if we hold the file lock. The machine's name would not do: its snapshots share it."""
    return _file(context, target).read_text(encoding="ascii", errors="replace")


def _take(context: Context, target: str) -> str | None:
    store, holder = context.store, os.urandom(8).hex()
    with store.transaction():  # Alone, so that it falls between two transactions of the last holder.
        store.execute(
            "DELETE FROM queue_leases WHERE target = ? AND (holder = ? OR expires_at <= ?)",
            *(target, _last_holder(context, target), store.now()),
        )
        _file(context, target).write_text(holder, encoding="ascii")
        row = (target, holder, store.machine, later(store.now(), LEASE_SECONDS))
        return (
            holder
            if store.execute("INSERT INTO queue_leases VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", *row)
            else None
        )


@contextmanager
def _keeping(context: Context, target: str, holder: str) -> Iterator[None]:
    store, over, lost = context.store, threading.Event(), threading.Event()
    progress, renewer = context.progress, context.afresh()

    def renew() -> None:
        with renewer:
            while not over.wait(_RENEW_SECONDS):
                with suppress(AccordError), renewer.store.transaction(_RENEW_SECONDS, alone=False):
                    expiry = later(renewer.store.now(), LEASE_SECONDS)
                    if not renewer.store.execute(
                        "UPDATE queue_leases SET expires_at = ? WHERE holder = ?", expiry, holder
                    ):
                        lost.set()

    def fence() -> None:
        if not store.value("SELECT 1 FROM queue_leases WHERE holder = ?", holder):
            raise LeaseLostError

    def keep_going(activity: str) -> None:
        progress(activity)
        if lost.is_set():
            raise LeaseLostError

    threading.Thread(target=renew, daemon=True).start()
    store.fence, context.progress = fence, keep_going
    try:
        yield
    finally:
        over.set()
        store.fence, context.progress = None, progress
        with suppress(AccordError), store.transaction(alone=False):
            store.execute("DELETE FROM queue_leases WHERE holder = ?", holder)


def _file(context: Context, target: str) -> Path:
    return context.repository.state_dir / "locks" / f"queue-{hashlib.sha256(target.encode()).hexdigest()[:16]}"
