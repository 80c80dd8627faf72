"""Checks that are running, or wait for a worker."""

from msgspec import Struct

from accord.store.database import Store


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
