"""Take a workspace folder from the pool, or add one, and give it back.

A folder's internal mark settles every interruption. While the mark exists the folder holds nobody's work, so whoever
gets its lock may wipe it. Lifting the mark hands the folder out, and setting it takes the folder back.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from accord import locks
from accord.context import Context
from accord.errors import AccordError, Code
from accord.git.checkouts import delete_checkout, locate, open_checkout, untracked_roots
from accord.git.repository import Repository
from accord.workspaces import artifacts, files, ports, records
from accord.workspaces.places import internal_mark, lock_file, mark_internal, numbered, workspaces_folder
from accord.workspaces.records import Slot, Tenancy
from accord.workspaces.scrubbing import reclaim, scrub
from accord.workspaces.supplies import Supplies


class _Parked(msgspec.Struct):
    """What a folder held when it had been wiped. The mark holds this until the folder is next changed."""

    commit: str
    extras: list[str]


def is_handed_out(repository: Repository, slot: Slot) -> bool:
    return bool(slot.tenancy) and not internal_mark(repository, slot.folder).exists()


@contextmanager
def hand_out(context: Context, tenancy: Tenancy, commit: str) -> Iterator[tuple[Slot, Supplies]]:
    """A folder with the commit's files, for the caller to finish. It goes back to the pool if the caller fails."""
    with _vacant_slot(context, commit) as (slot, supplies):
        slot = records.assign(context, slot, tenancy)
        try:
            yield slot, supplies
        except BaseException:
            _vacate(context, slot, commit)
            raise
        internal_mark(context.repository, slot.folder).unlink()


def take_back(context: Context, slot: Slot, supplies: Supplies, commit: str) -> bool:
    """Wipe a folder whose work has been saved, and leave it ready at the commit. Call with its lock.

    Returns whether its branch had landed, and so was deleted.
    """
    repository = context.repository
    mark_internal(repository, slot.folder)
    deleted_branch = _vacate(context, slot, commit)
    scrub(supplies, commit, Supplies.is_reusable)
    if sum(not each.tenancy for each in records.all_slots(context)) > context.settings.workspace.pool_size:
        delete_checkout(repository, slot.folder)
        forget(context, slot)
    else:
        parked = _Parked(commit, untracked_roots(supplies.checkout.git))
        mark_internal(repository, slot.folder, msgspec.json.encode(parked))
    return deleted_branch


def forget(context: Context, slot: Slot) -> None:
    records.drop_slot(context, slot)
    internal_mark(context.repository, slot.folder).unlink(missing_ok=True)


def free_name(context: Context, name: str) -> Slot | None:
    """Undo any interrupted use of a name whose lock we hold. Returns the workspace that still has the name."""
    slot = records.slot_named(context, name)
    if not slot or is_handed_out(context.repository, slot):
        return slot
    with locks.hold(lock_file(context.repository, slot.folder)):
        if records.slot_named(context, name):  # Or else another has taken the folder over meanwhile.
            _vacate(context, slot, context.target().commit)
    return None


def _vacate(context: Context, slot: Slot, commit: str) -> bool:
    """Free the name and the branch of a folder that is marked internal. Returns whether the branch was deleted.

    The record goes last, so that whoever finds it after an interruption does the rest.
    """
    from accord.workspaces.standing import delete_branch_if_landed

    if checkout := open_checkout(context.repository, slot.folder):
        with suppress(AccordError):
            checkout.detach(commit)
    deleted_branch = bool(slot.tenancy and delete_branch_if_landed(context, slot.tenancy))
    records.release(context, slot)
    return deleted_branch


@contextmanager
def _vacant_slot(context: Context, commit: str) -> Iterator[tuple[Slot, Supplies]]:
    for path in _candidates(context):
        with locks.try_hold(lock_file(context.repository, path)) as lock:
            if lock is None or not (slot := _claim(context, path)):
                continue
            if slot.tenancy:
                _vacate(context, slot, commit)
            if supplies := _prepare(context, slot, lock, commit):
                yield slot, supplies
                return


def _candidates(context: Context) -> Iterator[Path]:
    """The folders in the pool, then paths for new ones."""
    repository = context.repository
    folder = workspaces_folder(repository, context.settings.workspace.dir)
    slots = records.all_slots(context)
    yield from (each.folder for each in slots if each.folder.parent == folder and not is_handed_out(repository, each))
    # Git still holds the index and the HEAD of a worktree whose folder is gone.
    registered = {each.path for each in repository.worktrees()}
    if checkout := next((each for each in registered if folder.is_relative_to(each)), None):
        raise AccordError(
            Code.INVALID_INPUT,
            f"Workspaces would be made inside {checkout}, whose settings and packages their tools would pick up.",
            'Name a folder outside it in accord.toml: [workspace] dir = "../workspaces"',
        )
    yield from (path for path in numbered(folder) if path not in registered)


def _claim(context: Context, path: Path) -> Slot | None:
    """Call with the path's lock. None if the path is someone's."""
    if slot := records.slot_at(context, path):
        return slot if internal_mark(context.repository, path).exists() else None
    if os.path.lexists(path):
        return None
    mark_internal(context.repository, path)
    for first_port in ports.free_ranges(path):
        if slot := records.add_slot(context, path, first_port):
            return slot
    raise AccordError(Code.RESOURCE_LIMIT, "No range of ports is free.", "Run `accord cleanup`.")


def _prepare(context: Context, slot: Slot, lock: int, commit: str) -> Supplies | None:
    """Bring a vacant folder to the commit. None if it turns out not to be usable."""
    repository, settings = context.repository, context.settings.workspace
    parked, checkout = _read_parked(repository, slot), open_checkout(repository, slot.folder)
    if not checkout and os.path.lexists(slot.folder):
        return None  # Ours was deleted, and this is someone else's, as where two repositories share a `dir`.
    if not (parked and checkout):
        mark_internal(repository, slot.folder)
        return reclaim(repository, slot.folder, lock, commit, settings, Supplies.is_reusable)
    supplies = Supplies(checkout.holding(lock), settings)
    if _was_written_in(supplies, parked):
        _adopt(context, slot, parked)
        return None
    mark_internal(repository, slot.folder)
    if parked.commit != commit:
        supplies.checkout.advance(parked.commit, commit)
        if untracked_roots(checkout.git) != parked.extras:  # As when a package has gone, but not its dependencies.
            scrub(supplies, commit, Supplies.is_reusable)
    return supplies


def _read_parked(repository: Repository, slot: Slot) -> _Parked | None:
    """None if the folder was left half wiped or half built."""
    try:
        return msgspec.json.decode(internal_mark(repository, slot.folder).read_bytes(), type=_Parked)
    except (UnicodeError, msgspec.DecodeError):
        return None


def _was_written_in(supplies: Supplies, parked: _Parked) -> bool:
    """An agent that still knows its old path may do so. If Git cannot tell, suppose that one has."""
    checkout = supplies.checkout
    try:
        extras, edits = untracked_roots(checkout.git), checkout.touched_since(parked.commit)
        if edits:  # A backup or an indexer may only have changed the files' times.
            checkout.refresh()
            edits = checkout.touched_since(parked.commit)
    except AccordError:
        return True
    arrivals = (path for path in extras if path not in parked.extras and not artifacts.is_litter(Path(path)))
    copies = {place for path in supplies.copied for place in (path, *files.ancestors(path))}
    quick_to_read = (path for path in extras if path in copies or not files.is_folder(locate(checkout.path, path)))
    return bool(edits) or any(arrivals) or any(map(supplies.is_work, quick_to_read))


def _adopt(context: Context, slot: Slot, parked: _Parked) -> None:
    """Make it a workspace again, so that what was written is neither lost nor shown to the next user."""
    name = f"stray-{os.urandom(2).hex()}"
    branch = context.settings.workspace.branch_prefix + name
    internal_mark(context.repository, slot.folder).unlink()
    records.assign(context, slot, Tenancy(name, branch, context.target_branch, parked.commit, None))
