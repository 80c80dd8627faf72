"""Work a target's queue. Whoever holds its lease does."""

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
from accord.errors import AccordError
from accord.landing import entries
from accord.landing.entries import Rejection, State
from accord.landing.lease import is_unworked, try_lease
from accord.landing.publishing import unpin_finished
from accord.store.events import wait_for_event
from accord.store.names import other_machines

_POLL_SECONDS = 0.05
_STANDING_SECONDS = 0.5
_REST_SECONDS = 2


def work_until(context: Context, is_done: Callable[[], bool]) -> None:
    """Work the queues, or wait while another process does. Call `ensure_worker` afterwards, however this ends."""
    try:
        while not is_done() and (targets := entries.targets_with_work(context.store)):
            if not _work_any(context, targets, is_done):
                context.progress("Waiting for the process that is working the queue")
                time.sleep(_POLL_SECONDS)
    finally:
        unpin_finished(context)


def work_unattended(context: Context) -> None:
    """Leave a queue to whoever has its lease: they look again after letting go, so nothing is stranded."""
    while _work_any(context, entries.targets_with_work(context.store), lambda: False):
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
            time.sleep(_POLL_SECONDS)  # A busy store has always had an event.
        except AccordError as error:
            on_trouble(error)
            time.sleep(_REST_SECONDS)  # Long enough for a machine that is better off to take the lease.


def standing(context: Context) -> AbstractContextManager[int | None]:
    """While this is held, no detached worker is started here."""
    return locks.try_hold(_standing_file(context))


def has_standing_worker(context: Context) -> bool:
    return locks.is_held(_standing_file(context))


def _standing_file(context: Context) -> Path:
    return context.repository.state_dir / "locks" / "standing-worker"


def ensure_worker(context: Context) -> None:
    """Start a detached worker if a queue has work and nobody has its lease. It exits when the work is done."""
    has_work = any(is_unworked(context, target) for target in entries.targets_with_work(context.store))
    if has_work and not has_standing_worker(context):
        detach(context, "worker.log", "queue", "run", "--unattended")


def detach(context: Context, log_name: str, *command: str, **variables: str) -> None:
    """Run a command of Accord's on the same store, in a process that outlives this one."""
    environment = {name: value for name, value in os.environ.items() if name not in ("ACCORD_AGENT", "ACCORD_SERVER")}
    with (context.repository.state_dir / log_name).open("wb") as log:
        # The shell exits at once, so a long-lived caller has no child to reap.
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "worker", sys.executable, "-P", "-m", "accord", *command],
            cwd=context.home,
            env=environment | variables | {"ACCORD_DB": context.store_address},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            check=False,
        )


def _work_any(context: Context, targets: list[str], is_done: Callable[[], bool]) -> bool:
    """A queue that this machine cannot work holds up no other."""
    failures = []
    for target in targets:
        try:
            if _work(context, target, is_done):
                return True
        except AccordError as error:
            failures.append(error)
    if failures and len(failures) == len(targets):
        raise failures[0]
    return False


def _work(context: Context, target: str, is_done: Callable[[], bool]) -> bool:
    """False if another process has the lease."""
    from accord.landing.batch import step

    with try_lease(context, target) as lease:
        if lease is None:
            return False
        try:
            while step(context, target, lease) and not is_done():
                pass
        except AccordError as error:
            _give_up(context, target, error)
    return True


def _give_up(context: Context, target: str, error: AccordError) -> None:
    """Nothing can land, as when the remote is away. Say so to each owner, where a silent queue would tell nobody.

    In a team the trouble may be this machine's alone, so the queue is left to the others.
    """
    from accord.landing.returns import tell_owner

    store = context.store
    if error.is_about_the_store or entries.has_delivery(store, target) or (store.machine and other_machines(store)):
        raise error
    with store.transaction():
        for entry in entries.queued_entries(store, target):
            entries.finish_entry(store, entry, State.RETURNED, ACCORD, Rejection.of(error))
            tell_owner(store, entry)
