"""The store's record of each workspace folder: its ports, and who has it."""

from pathlib import Path

from msgspec import Struct

from accord.git.repository import Repository
from accord.store.database import Store
from accord.store.events import append_event


class Tenancy(Struct):
    """One use of a folder."""

    name: str
    branch: str
    target: str
    base: str
    agent: str | None


class Slot(Struct):
    """A folder. Its path never changes, since virtualenvs and build caches have it written into them."""

    path: str
    repository: str
    first_port: int
    since: str
    name: str | None = None
    branch: str | None = None
    target: str | None = None
    base: str | None = None
    agent: str | None = None

    @property
    def folder(self) -> Path:
        return Path(self.path)


def is_workspace(store: Store, path: Path) -> bool:
    """Whether Accord made the worktree at this path, and has given it to someone."""
    return bool(store.value("SELECT 1 FROM workspaces WHERE path = ? AND name IS NOT NULL", str(path)))


def all_slots(store: Store, repository: Repository) -> list[Slot]:
    """The most recently changed first, whose dependencies are the likeliest to be current."""
    query = "SELECT * FROM workspaces WHERE repository = ? ORDER BY since DESC, path"
    return store.all(Slot, query, str(repository.common_dir))


def slot_at(store: Store, path: str) -> Slot | None:
    return store.first(Slot, "SELECT * FROM workspaces WHERE path = ?", path)


def slot_named(store: Store, repository: Repository, name: str) -> Slot | None:
    query = "SELECT * FROM workspaces WHERE repository = ? AND name = ?"
    return store.first(Slot, query, str(repository.common_dir), name)


def taken_ports(store: Store) -> set[int]:
    return set(store.column("SELECT first_port FROM workspaces"))


def add_slot(store: Store, actor: str, slot: Slot) -> bool:
    """False if its path or its ports have been taken."""
    query = "INSERT INTO workspaces (path, repository, first_port, since) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
    with store.transaction():
        added = store.execute(query, slot.path, slot.repository, slot.first_port, slot.since)
        if added:
            append_event(store, "workspace.added", actor, slot.path, first_port=slot.first_port)
    return bool(added)


def assign(store: Store, actor: str, slot: Slot, tenancy: Tenancy) -> Slot:
    with store.transaction():
        _set_tenancy(store, slot, tenancy.name, tenancy.branch, tenancy.target, tenancy.base, tenancy.agent)
        append_event(store, "workspace.assigned", actor, tenancy.name, path=slot.path, branch=tenancy.branch)
        assigned = slot_at(store, slot.path)
    assert assigned
    return assigned


def release(store: Store, actor: str, slot: Slot) -> None:
    with store.transaction():
        _set_tenancy(store, slot, None, None, None, None, None)
        append_event(store, "workspace.released", actor, slot.name or slot.path, path=slot.path)


def drop_slot(store: Store, actor: str, slot: Slot) -> None:
    with store.transaction():
        store.execute("DELETE FROM workspaces WHERE path = ?", slot.path)
        append_event(store, "workspace.dropped", actor, slot.name or slot.path, path=slot.path)


def _set_tenancy(store: Store, slot: Slot, *values: str | None) -> None:
    query = "UPDATE workspaces SET name = ?, branch = ?, target = ?, base = ?, agent = ?, since = ? WHERE path = ?"
    store.execute(query, *values, store.now(), slot.path)
