"""Recycle the workspaces whose work has landed, and say why each of the others stays."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from accord import locks
from accord.context import Context
from accord.errors import AccordError
from accord.store.database import later
from accord.workspaces import archive, pool, records
from accord.workspaces.creation import naming
from accord.workspaces.places import lock_file, visible_worktrees
from accord.workspaces.records import Slot
from accord.workspaces.removal import Examined, Removed, examining, retire

_SECONDS_TO_BEGIN = 3600
_SECONDS_ARCHIVED = 30 * 86_400


class Kept(Struct):
    name: str
    path: str
    reason: str


class Cleanup(Struct):
    removed: list[Removed] = []
    kept: list[Kept] = []
    forgotten: list[str] = []  # The names of workspaces whose folders had gone.


def clean_up(context: Context, held: Mapping[Path, str], only: Path | None = None) -> Cleanup:
    """`held` gives, by path, a reason to keep a workspace that only the caller knows, such as a live lease."""
    result = Cleanup()
    _finish_interrupted(context)
    slots = [each for each in records.all_slots(context) if pool.is_handed_out(context.repository, each)]
    result.kept += _not_ours(context, {each.folder for each in slots})
    for slot in (each for each in slots if only in (None, each.folder)):
        name = str(slot.name)
        context.progress(f"Looking at {name}")
        try:
            reason = held.get(slot.folder) or _clean(context, slot, result)
        except (AccordError, OSError) as error:  # One that cannot be removed does not hold up the rest.
            reason = str(error)
        if reason:
            result.kept.append(Kept(name, slot.path, reason))
    _expire_archives(context)
    return result


def _finish_interrupted(context: Context) -> None:
    """A workspace that is neither handed out nor being made was half made or half removed by a killed process."""
    for slot in records.all_slots(context):
        if slot.name and not pool.is_handed_out(context.repository, slot):
            with locks.try_hold(lock_file(context.repository, slot.name)) as lock:
                if lock is not None:
                    pool.free_name(context, slot.name)


def _not_ours(context: Context, ours: set[Path]) -> list[Kept]:
    return [
        Kept(each.branch or each.path.name, str(each.path), "Accord did not make it.")
        for each in visible_worktrees(context.repository)
        if not (each.is_main or each.path in ours)
    ]


def _clean(context: Context, slot: Slot, result: Cleanup) -> str | None:
    """Returns the reason, if it stays."""
    name = str(slot.name)
    if not os.path.lexists(slot.folder) and context.settings.workspace.cleanup_orphans:
        with naming(context, name):
            if records.slot_named(context, name) == slot:
                pool.forget(context, slot)  # Git's own record stays, since the folder may only have been moved.
                result.forgotten.append(name)
        return None
    with examining(context, name) as examined:
        if reason := _reason_to_keep(examined, context.store.now()):
            return reason
        result.removed.append(retire(context, examined))
    return None


def _reason_to_keep(examined: Examined, now: str) -> str | None:
    if examined.work:
        return f"It holds work that has not landed: {'; '.join(examined.work)}."
    is_untouched = examined.worktree.head == examined.tenancy.base
    if is_untouched and now < later(examined.slot.since, _SECONDS_TO_BEGIN):
        return "It is under an hour old, and its user may be about to begin."
    return None


def _expire_archives(context: Context) -> None:
    """One that holds work, or any file, is kept for good."""
    for manifest in archive.all_archives(context.repository):
        if not (manifest.work or manifest.paths) and context.store.now() > later(
            manifest.removed_at, _SECONDS_ARCHIVED
        ):
            archive.discard(context.repository, manifest.id)
    archive.discard_unfinished(context.repository)
