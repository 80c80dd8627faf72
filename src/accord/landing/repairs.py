"""Mend a merge that Git could not do, where that is mechanical. A repair counts for nothing until its checks pass."""

from collections.abc import Sequence
from typing import NamedTuple

from accord.analysis.results import Collision, Severity, Side
from accord.config import Command
from accord.git.merge import Conflict, Merge
from accord.git.objects import Entry
from accord.landing.bench import Bench
from accord.paths import path_matcher


class Repair(NamedTuple):
    tree: str
    notes: list[str]
    stale_lock_files: dict[str, Command]  # Each holds our version, until its command has run.


def mend_conflicts(bench: Bench, merge: Merge) -> Repair | None:
    """All of the conflicts, or none."""
    conflicts = merge.conflicts
    if not conflicts or not all(map(_is_about_contents, conflicts)):
        return None
    repair, files = Repair(merge.tree, [], {}), {}
    for conflict in conflicts:
        if not (entry := _mend(bench, conflict, repair)):
            return None
        files[conflict.path] = entry
    if bench.merger.with_own_driver(files.keys() - repair.stale_lock_files.keys()):
        return None  # The repository's driver has had its say.
    return repair._replace(tree=bench.trees.replace(merge.tree, files))


def alarms_in(bench: Bench, tree: str, base: str, ours: Side, theirs: Side) -> list[Collision]:
    """What the analysis finds HIGH in a repaired tree: two new parameters can change what an argument means."""
    collisions = bench.analyzer_of(tree).compare(base, ours, theirs).collisions
    return [collision for collision in collisions if collision.severity is Severity.HIGH]


def _is_about_contents(conflict: Conflict) -> bool:
    sides: Sequence[Entry | None] = (conflict.ours, conflict.theirs)
    return conflict.kind in ("contents", "add/add") and all(entry and entry.is_file for entry in sides)


def _mend(bench: Bench, conflict: Conflict, repair: Repair) -> Entry | None:
    from accord.mending.files import mend_file

    ours, theirs, base = conflict.ours, conflict.theirs, conflict.base
    assert ours
    assert theirs
    for pattern, command in bench.settings.queue.regenerate.items():
        if path_matcher([pattern])(conflict.path):
            repair.stale_lock_files[conflict.path] = command
            repair.notes.append(f"{conflict.path}: regenerated")
            return ours
    if not base and ours.mode != theirs.mode:
        return None
    read = bench.objects.read
    mended = mend_file(read(base.oid) if base else b"", read(ours.oid), read(theirs.oid), conflict.path)
    if not mended:
        return None
    repair.notes.append(f"{conflict.path}: {'; '.join(mended.notes)}")
    mode = theirs.mode if base and ours.mode == base.mode else ours.mode
    return Entry(mode, bench.writer.write("blob", mended.content))
