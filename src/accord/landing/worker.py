"""Work a target's queue. Whoever holds its lease does; the lease is a lock that ends with its holder."""

import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from accord import locks
from accord.context import Context
from accord.coordination.agents import ACCORD
from accord.errors import AccordError, Code
from accord.landing import entries
from accord.landing.entries import Rejection, State
from accord.landing.publishing import unpin_finished
from accord.store.events import wait_for_event

_POLL_SECONDS = 0.05
_STANDING_SECONDS = 0.5


def work_until(context: Context, is_done: Callable[[], bool]) -> None:
    """Work the queues, or wait while another process does. Call `ensure_worker` afterwards, however this ends."""
    try:
        while not is_done() and (targets := entries.targets_with_work(context.store)):
            if not any(_work(context, target, is_done) for target in targets):
                context.progress("Waiting for the process that is working the queue")
                time.sleep(_POLL_SECONDS)
    finally:
        unpin_finished(context)


def work_unattended(context: Context) -> None:
    """Leave a queue to whoever has its lease: they look again after letting go, so nothing is stranded."""
    while any(_work(context, target, lambda: False) for target in entries.targets_with_work(context.store)):
        unpin_finished(context)


def stand_by(context: Context, on_trouble: Callable[[AccordError], None]) -> None:
    """Work the queues whenever they have work, until `progress` raises."""
    seen = 0
    while True:
        context.progress("Waiting for work")
        try:
            with context.afresh(kept=context.kept) as fresh:
                seen = wait_for_event(fresh.store, seen, _STANDING_SECONDS)
                work_unattended(fresh)
        except AccordError as error:
            on_trouble(error)
            time.sleep(_STANDING_SECONDS)


def standing(context: Context) -> AbstractContextManager[int | None]:
    """While this is held, no detached worker is started here."""
    return locks.try_hold(context.repository.state_dir / "locks" / "standing-worker")


def ensure_worker(context: Context) -> None:
    """Start a detached worker if a queue has work and nobody has its lease. It exits when the work is done."""
    if not any(_is_unworked(context, target) for target in entries.targets_with_work(context.store)):
        return
    with standing(context) as vacancy:
        if vacancy is None:
            return
    repository = context.repository
    home = repository.main_checkout or repository.common_dir  # The caller's worktree may be removed meanwhile.
    command = [sys.executable, "-P", "-m", "accord", "--db", str(context.store_file), "queue", "run", "--unattended"]
    environment = {name: value for name, value in os.environ.items() if name != "ACCORD_AGENT"}
    with (repository.state_dir / "worker.log").open("wb") as log:
        # The shell exits at once, so a long-lived caller has no child to reap.
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "worker", *command],
            cwd=home,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            check=True,
        )


def _is_unworked(context: Context, target: str) -> bool:
    with locks.try_hold(_lease_file(context, target)) as lease:
        return lease is not None


def _work(context: Context, target: str, is_done: Callable[[], bool]) -> bool:
    """False if another process has the lease."""
    from accord.landing.batch import step

    with locks.try_hold(_lease_file(context, target)) as lease:
        if lease is None:
            return False
        try:
            while step(context, target, lease) and not is_done():
                pass
        except AccordError as error:
            _give_up(context, target, error)
    return True


def _give_up(context: Context, target: str, error: AccordError) -> None:
    """Nothing can land, as when the remote is away. Say so to each owner, where a silent queue would tell nobody."""
    from accord.landing.returns import tell_owner

    store = context.store
    if error.code in (Code.STORE_UNAVAILABLE, Code.UNSUPPORTED_SCHEMA) or entries.has_delivery(store, target):
        raise error
    with store.transaction():
        for entry in entries.queued_entries(store, target):
            entries.finish_entry(store, entry, State.RETURNED, ACCORD, Rejection.of(error))
            tell_owner(store, entry)


def _lease_file(context: Context, target: str) -> Path:
    return context.repository.state_dir / "locks" / f"queue-{hashlib.sha256(target.encode()).hexdigest()[:16]}"
