"""Checks that are running or wait for a worker, and the workers that take them. None of this is history."""

import os
from collections.abc import Collection

from msgspec import Struct

from accord.checks.definitions import NamedCheck
from accord.commands import Outcome
from accord.config import Settings
from accord.store.database import Store, later, marks

LAPSE_SECONDS = 10  # Of silence, after which a worker or a job's owner counts as dead.
BEAT_SECONDS = 2
BENCH_MINUTES = 10
_PROCESS = f"{os.getpid()}-{os.urandom(2).hex()}"  # Containers of one image have the same name and process id.


class Orders(Struct):
    check: NamedCheck
    policy: Settings
    target: str
    ref: str  # Where the remote has the commit.


class Job(Struct, kw_only=True):
    id: str
    name: str
    revision: str
    orders: Orders | None = None  # None for a check that its owner runs itself.
    only_on: str | None = None  # A machine.
    worker: str | None = None
    started_at: str
    expires_at: str
    output: str = ""
    outcome: Outcome | None = None


class Running(Struct):
    id: str
    name: str
    commit: str
    worker: str | None  # None while it waits for one.
    started_at: str
    output: str  # The tail, so far.


def running_jobs(store: Store) -> list[Running]:
    query = """SELECT id, name, revision, worker, started_at, output FROM check_jobs
               WHERE outcome IS NULL AND expires_at > ? ORDER BY started_at, id"""
    return [Running(*row) for row in store.rows(query, store.now())]


def post(store: Store, name: str, commit: str, orders: Orders | None = None, only_on: str | None = None) -> str:
    with store.transaction(alone=False):
        store.execute("DELETE FROM check_jobs WHERE expires_at < ?", later(store.now(), -10 * LAPSE_SECONDS))
        job = Job(id=os.urandom(8).hex(), name=name, revision=commit, started_at=store.now(), expires_at=_expiry(store))
        job.orders, job.only_on, job.worker = orders, only_on, None if orders else store.machine or "here"
        store.insert("check_jobs", job)
    return job.id


def take(store: Store, worker: str) -> Job | None:
    waiting = """SELECT id FROM check_jobs WHERE worker IS NULL AND expires_at > ? AND (only_on IS NULL OR only_on = ?)
                 ORDER BY started_at LIMIT 1"""
    if not store.value(waiting, store.now(), machine_of(worker)):
        return None
    with store.transaction(alone=False):
        claim = f"""UPDATE check_jobs SET worker = ?, started_at = ?, expires_at = ?
                    WHERE id = ({waiting} {store.connection.skip_locked}) RETURNING id"""
        identifier = store.value(claim, worker, store.now(), _expiry(store), store.now(), machine_of(worker))
        return store.first(Job, "SELECT * FROM check_jobs WHERE id = ?", identifier) if identifier else None


def report(store: Store, job: str, worker: str, output: str, outcome: Outcome | None = None) -> bool:
    """False if the job is no longer this worker's."""
    with store.transaction(BEAT_SECONDS, alone=False):
        update = "UPDATE check_jobs SET output = ?, outcome = ?, expires_at = ? WHERE id = ? AND worker = ?"
        return bool(store.execute(update, output, outcome, _expiry(store), job, worker))


def tend(store: Store, jobs: Collection[str]) -> None:
    """For their owner: keep those that wait from lapsing, and offer again any whose worker has died."""
    with store.transaction(alone=False):
        store.execute(
            f"""UPDATE check_jobs SET worker = NULL, expires_at = ?
                WHERE id IN ({marks(jobs)}) AND outcome IS NULL AND (worker IS NULL OR expires_at <= ?)""",
            *(_expiry(store), *jobs, store.now()),
        )


def outcomes(store: Store, jobs: Collection[str]) -> dict[str, tuple[str, Outcome] | None]:
    """Each with the worker that gave it."""
    rows = store.rows(f"SELECT id, worker, outcome FROM check_jobs WHERE id IN ({marks(jobs)})", *jobs)
    return {identifier: outcome and (worker, Outcome(*outcome)) for identifier, worker, outcome in rows}


def withdraw(store: Store, jobs: Collection[str]) -> None:
    with store.transaction(alone=False):
        store.execute(f"DELETE FROM check_jobs WHERE id IN ({marks(jobs)})", *jobs)


def live_workers(store: Store) -> list[str]:
    now = store.now()
    return store.column("SELECT id FROM workers WHERE expires_at > ? AND benched_until < ? ORDER BY id", now, now)


def worker_name(store: Store, slot: int) -> str:
    """Of one of this process's slots."""
    return f"{store.machine or 'here'}/{_PROCESS}.{slot}"


def machine_of(worker: str) -> str:
    machine = worker.partition("/")[0]
    return "" if machine == "here" else machine


def bench(store: Store, machine: str, complaint: str) -> bool:
    """False if it has no worker that takes jobs."""
    with store.transaction(alone=False):
        theirs = [worker for worker in live_workers(store) if machine_of(worker) == machine]
        update = f"UPDATE workers SET complaint = ?, benched_until = ? WHERE id IN ({marks(theirs)})"
        return bool(store.execute(update, complaint, later(store.now(), 60 * BENCH_MINUTES), *theirs))


def reinstate(store: Store) -> None:
    with store.transaction(alone=False):
        store.execute("UPDATE workers SET benched_until = ''")


def complaints(store: Store) -> dict[str, str]:
    """Of the workers that are benched."""
    now = store.now()
    return dict(store.rows("SELECT id, complaint FROM workers WHERE expires_at > ? AND benched_until >= ?", now, now))


def enlist(store: Store, worker: str) -> None:
    with store.transaction(BEAT_SECONDS, alone=False):
        store.execute("DELETE FROM workers WHERE expires_at < ?", later(store.now(), -3600))
        upsert = """INSERT INTO workers VALUES (?, ?, NULL, '')
                    ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at"""
        store.execute(upsert, worker, _expiry(store))


def resign(store: Store, worker: str) -> None:
    with store.transaction(BEAT_SECONDS, alone=False):
        store.execute("DELETE FROM workers WHERE id = ?", worker)
        store.execute("UPDATE check_jobs SET worker = NULL WHERE worker = ? AND outcome IS NULL", worker)


def _expiry(store: Store) -> str:
    return later(store.now(), LAPSE_SECONDS)
