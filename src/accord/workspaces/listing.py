"""Describe every worktree that is someone's, and the removed workspaces that can be restored."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal

from msgspec import Struct

from accord.config import Workspace
from accord.context import Context
from accord.errors import AccordError
from accord.git.checkouts import open_checkout
from accord.git.repository import Repository
from accord.git.worktrees import Worktree
from accord.workspaces import archive, pool, ports, records, standing
from accord.workspaces.places import is_internal, visible_worktrees
from accord.workspaces.records import Slot
from accord.workspaces.supplies import Supplies

_THREADS = 4

State = Literal["new", "working", "landed", "missing"]


class Listed(Struct):
    name: str
    path: str
    branch: str | None
    managed: bool  # False for a worktree that a user made.
    state: State
    work: list[str]
    first_port: int | None
    last_port: int | None


class Restorable(Struct):
    id: str
    name: str
    removed_at: str
    work: list[str]


class Listing(Struct):
    workspaces: list[Listed]
    pooled: int
    removed: list[Restorable]


def list_workspaces(context: Context) -> Listing:
    if context.caller.is_guest:  # They are the server's, and the list would name their unshared edits.
        return Listing([], 0, [])
    repository = context.repository
    slots = records.all_slots(context)
    ours = {each.folder: each for each in slots if pool.is_handed_out(repository, each)}
    linked = [each for each in visible_worktrees(repository) if not each.is_main]
    unregistered = ours.keys() - {each.path for each in linked}
    linked += [Worktree(path, None, None, None, None, is_main=False, is_locked=False) for path in unregistered]
    settings = context.settings.workspace
    with ThreadPoolExecutor(_THREADS) as threads:  # The files are read side by side. The context is for one thread.
        readings = [threads.submit(_read, repository, each, settings if each.path in ours else None) for each in linked]
        described = (
            _describe(context, each, ours.get(each.path), reading)
            for each, reading in zip(linked, readings, strict=True)
        )
        listed = list(filter(None, described))
    removed = [
        Restorable(each.id, each.tenancy.name, each.removed_at, each.work) for each in archive.all_archives(repository)
    ]
    return Listing(sorted(listed, key=lambda each: (not each.managed, each.name)), len(slots) - len(ours), removed)


def _read(repository: Repository, worktree: Worktree, settings: Workspace | None) -> list[str] | None:
    """What is uncommitted, or None if the folder is missing. `settings` is only for a workspace."""
    checkout = open_checkout(repository, worktree.path)
    if not (checkout and worktree.git_dir):
        return None
    return standing.uncommitted_work(worktree, Supplies(checkout, settings) if settings else None)


def _describe(
    context: Context, worktree: Worktree, slot: Slot | None, reading: Future[list[str] | None]
) -> Listed | None:
    """None if it was removed as we looked."""
    try:
        state, work = _standing(context, worktree, slot, reading.result())
    except (AccordError, OSError):
        repository, path = context.repository, worktree.path
        has_changed_hands = slot and records.slot_at(context, path) != slot  # Its folder may have been made anew.
        if has_changed_hands or is_internal(repository, worktree) or not open_checkout(repository, path):
            return None
        raise
    return Listed(
        name=(slot.name if slot else worktree.branch) or worktree.path.name,
        path=str(worktree.path),
        branch=worktree.branch,
        managed=bool(slot),
        state=state,
        work=work,
        first_port=slot.first_port if slot else None,
        last_port=ports.last_port(slot.first_port) if slot else None,
    )


def _standing(
    context: Context, worktree: Worktree, slot: Slot | None, uncommitted: list[str] | None
) -> tuple[State, list[str]]:
    if uncommitted is None:
        return "missing", []
    tenancy = slot.tenancy if slot else None
    target = standing.target_of(context, tenancy) if tenancy else context.target()
    if work := standing.unlanded_commits(context, worktree, tenancy, target) + uncommitted:
        return "working", work
    return "new" if worktree.head == (tenancy.base if tenancy else target.commit) else "landed", []
