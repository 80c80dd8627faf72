"""The store's record of each workspace folder: its ports, and who has it."""

from pathlib import Path

from msgspec import Struct

from accord.context import Context
from accord.store.database import Store
from accord.store.events import append_event
from accord.store.folders import forget_folder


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
    first_port: int
    since: str
    name: str | None = None
    tenancy: Tenancy | None = None

    @property
    def folder(self) -> Path:
        return Path(self.path)


def is_workspace(store: Store, path: Path) -> bool:
    """Whether Accord made the worktree at this path, and has given it to someone."""
    return bool(store.value("SELECT 1 FROM workspaces WHERE path = ? AND name IS NOT NULL", path))


def all_slots(context: Context) -> list[Slot]:
    """The most recently changed first, whose dependencies are the likeliest to be current."""
    query = "SELECT * FROM workspaces WHERE repository = ? ORDER BY since DESC, path"
    return context.store.all(Slot, query, _repository(context))


def slot_at(context: Context, path: Path) -> Slot | None:
    return context.store.first(Slot, "SELECT * FROM workspaces WHERE path = ?", path)


def slot_named(context: Context, name: str) -> Slot | None:
    query = "SELECT * FROM workspaces WHERE repository = ? AND name = ?"
    return context.store.first(Slot, query, _repository(context), name)


def task_awaiting(store: Store, name: str) -> int | None:
    """An unfinished task whose workspace has or had this name, by which alone it knows it."""
    query = "SELECT id FROM tasks WHERE workspace_name = ? AND status NOT IN ('done', 'cancelled')"
    task: int | None = store.value(query, name)
    return task


def add_slot(context: Context, path: Path, first_port: int) -> Slot | None:
    """None if another folder has those ports."""
    store = context.store
    query = "INSERT INTO workspaces VALUES (?, ?, ?, NULL, NULL, ?, ?) ON CONFLICT DO NOTHING"
    with store.transaction():
        if not store.execute(query, path, _repository(context), first_port, store.now(), store.machine):
            return None
        _note(context, "added", str(path), first_port=first_port)
        return Slot(str(path), first_port, store.now())


def assign(context: Context, slot: Slot, tenancy: Tenancy) -> Slot:
    with context.store.transaction():
        forget_folder(context.store, slot.path)
        return renew(context, slot, tenancy)


def renew(context: Context, slot: Slot, tenancy: Tenancy) -> Slot:
    """Like `assign`, but whoever was tied to the folder still is."""
    with context.store.transaction():
        _note(context, "assigned", tenancy.name, path=slot.path, branch=tenancy.branch)
        return _set_tenancy(context.store, slot, tenancy)


def release(context: Context, slot: Slot) -> Slot:
    with context.store.transaction():
        forget_folder(context.store, slot.path)
        _note(context, "released", slot.name or slot.path, path=slot.path)
        return _set_tenancy(context.store, slot, None)


def drop_slot(context: Context, slot: Slot) -> None:
    with context.store.transaction():
        forget_folder(context.store, slot.path)
        context.store.execute("DELETE FROM workspaces WHERE path = ?", slot.folder)
        _note(context, "dropped", slot.name or slot.path, path=slot.path)


def _note(context: Context, verb: str, subject: str, **payload: object) -> None:
    actor = context.caller.agent or ("operator" if context.caller.is_operator else "agent")
    append_event(context.store, f"workspace.{verb}", actor, subject, **payload)


def _set_tenancy(store: Store, slot: Slot, tenancy: Tenancy | None) -> Slot:
    changed = Slot(slot.path, slot.first_port, store.now(), tenancy.name if tenancy else None, tenancy)
    query = "UPDATE workspaces SET name = ?, tenancy = ?, since = ? WHERE path = ?"
    store.execute(query, changed.name, tenancy, changed.since, slot.folder)
    return changed


def _repository(context: Context) -> Path:
    """One store can serve several."""
    return context.repository.common_dir
