"""Remove a workspace, having saved all that it holds, and bring it back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec import Struct, structs

from accord import locks
from accord.context import Context, Target
from accord.errors import AccordError, Code, did_you_mean
from accord.git.checkouts import Checkout, open_checkout, set_branch
from accord.git.worktrees import Worktree
from accord.workspaces import archive, files, pool, ports, records, standing
from accord.workspaces.archive import Manifest
from accord.workspaces.creation import Ready, describe, name_taken, naming, supply
from accord.workspaces.places import holder_of, lock_file, visible_worktrees
from accord.workspaces.processes import process_in
from accord.workspaces.records import Slot, Tenancy
from accord.workspaces.supplies import Supplies


class Removed(Struct):
    name: str
    path: str
    branch: str
    branch_deleted: bool
    saved_work: list[str]
    saved_at: str


class Examined(NamedTuple):
    """A workspace that can be removed, and whose lock we hold."""

    slot: Slot
    tenancy: Tenancy
    worktree: Worktree
    supplies: Supplies
    target: Target
    work: list[str]


def remove_workspace(context: Context, name: str) -> Removed:
    """It may also be named by its branch or its path."""
    path = (context.directory / name).resolve()
    known = (
        each
        for each in records.all_slots(context)
        if each.tenancy and (each.tenancy.branch == name or ("/" in name and each.folder == path))
    )
    with examining(context, next((str(each.name) for each in known), name)) as examined:
        return retire(context, examined)


@contextmanager
def examining(context: Context, name: str) -> Iterator[Examined]:
    """Raises, having changed nothing, if the workspace could not be removed safely."""
    with naming(context, name) as name:
        slot = pool.free_name(context, name)
        if not (slot and slot.tenancy):
            raise _no_such_workspace(context, name)
        with locks.hold(lock_file(context.repository, slot.folder)) as lock:
            worktree, checkout = _open_idle(context, slot)
            supplies = Supplies(checkout.holding(lock), context.settings.workspace)
            target = standing.target_of(context, slot.tenancy)
            work = standing.work_in(context, worktree, slot.tenancy, target, supplies)
            yield Examined(slot, slot.tenancy, worktree, supplies, target, work)


def retire(context: Context, examined: Examined) -> Removed:
    """Save the workspace, give its folder to the pool, and delete its branch if that has landed."""
    tenancy, target = examined.tenancy, examined.target
    manifest = _take_stock(context, examined)
    archive.save(context.repository, examined.supplies.checkout, manifest, target.commit)
    deleted = _recycle(context, examined)
    saved_at = archive.folder_of(context.repository, manifest.id)
    saved = examined.work or ([f"the ignored {files.some(manifest.paths)}"] if manifest.paths else [])
    return Removed(tenancy.name, examined.slot.path, tenancy.branch, deleted, saved, str(saved_at))


def restore_workspace(context: Context, wanted: str, new_name: str | None) -> Ready:
    """`wanted` is an archive's id, or a name, which means its latest archive."""
    repository = context.repository
    with naming(context, new_name or wanted.partition("@")[0]) as name:
        manifest = _find_archive(context, wanted.strip().lower())
        archive.recover_objects(repository, manifest)
        if existing := pool.free_name(context, name):
            raise name_taken(existing, "Restore it under another name, with `--rename NAME`.")
        with pool.hand_out(context, structs.replace(manifest.tenancy, name=name), manifest.head) as (slot, supplies):
            ready = describe(context, slot)
            _supply_if_possible(context, supplies, ready)
            attachable = _revive_branches(context, manifest)
            archive.lay_over(repository, supplies.checkout, manifest)
            ports.write_env_file(supplies.checkout.git_dir, slot.first_port)
            if not attachable:
                supplies.checkout.detach(manifest.head)
                ready.warnings.append(f"HEAD is detached, since `{manifest.branch}` has moved or is in use elsewhere.")
        archive.discard(repository, manifest.id)
    return ready


def _open_idle(context: Context, slot: Slot) -> tuple[Worktree, Checkout]:
    worktree = next((each for each in visible_worktrees(context.repository) if each.path == slot.folder), None)
    checkout = open_checkout(context.repository, slot.folder)
    if not (worktree and checkout):
        raise _refusal(
            f"{slot.path} is no longer a worktree: it was moved, deleted or replaced.",
            "If you moved it, move it back. If it is gone, `accord cleanup` forgets it.",
        )
    if worktree.is_locked:
        raise _refusal(f"{slot.path} is locked.", f"Run `git worktree unlock {slot.path}` first.")
    if process := process_in(slot.folder):
        raise _refusal(f"{slot.path} is in use by {process}.", "Stop what runs there, and `cd` out of it.")
    return worktree, checkout


def _take_stock(context: Context, examined: Examined) -> Manifest:
    tenancy, worktree = examined.tenancy, examined.worktree
    head = worktree.head or tenancy.base  # An orphan branch has no commit yet.
    return Manifest(
        id=archive.new_id(tenancy.name),
        removed_at=context.store.now(),
        origin=examined.slot.path,
        tenancy=tenancy,
        head=head,
        branch=worktree.branch,
        tips=standing.branch_tips(context, worktree, tenancy),
        paths=_differences(examined.supplies, head),
        work=examined.work,
    )


def _differences(supplies: Supplies, head: str) -> list[str]:
    """Every path that a checkout of `head`, once supplied, might not give back as it is."""
    contents = supplies.checkout.contents()
    if submodules := standing.changed_submodules(contents, supplies):
        raise _refusal(
            f"The submodule {files.some(submodules)} may hold work, and could not be restored in another folder.",
            "Push what it holds, then run `git submodule deinit --all` in the workspace.",
        )
    extras = filter(supplies.is_work, contents.extras)
    return files.outermost([*supplies.checkout.touched_since(head), *contents.hidden, *extras])


def _recycle(context: Context, examined: Examined) -> bool:
    try:
        return pool.take_back(context, examined.slot, examined.supplies, examined.target.commit)
    except (AccordError, OSError) as error:
        raise AccordError(
            Code.SYSTEM_ERROR,
            f"`{examined.tenancy.name}` was saved, but {examined.slot.path} could not be emptied: {error}",
            f"Do no more work in that folder. `accord workspace restore {examined.tenancy.name}` brings it back.",
        ) from error


def _revive_branches(context: Context, manifest: Manifest) -> bool:
    """Make again those that were deleted. False if the workspace cannot go back onto the one that it was on."""
    tips = context.repository.branches()
    for branch in manifest.tips.keys() - tips.keys():
        set_branch(context.repository.git, branch, manifest.tips[branch], None)
    if not manifest.branch:
        return True
    saved_tip = manifest.tips.get(manifest.branch)
    return tips.get(manifest.branch, saved_tip) == saved_tip and not holder_of(context.repository, manifest.branch)


def _supply_if_possible(context: Context, supplies: Supplies, ready: Ready) -> None:
    """A broken set-up must not stand between someone and their work."""
    try:
        supply(context, supplies, ready)
    except AccordError as error:
        if error.code != Code.SETUP_FAILED:
            raise
        ready.warnings.append(error.message)


def _find_archive(context: Context, wanted: str) -> Manifest:
    manifests = archive.all_archives(context.repository)
    if found := next((each for each in manifests if wanted in (each.id, each.tenancy.name)), None):
        return found
    for folder in archive.damaged_archives(context.repository, wanted):
        hint = (
            "Take what you need from its `files` folder. `git unpack-objects < objects.pack` brings back its commits."
        )
        raise AccordError(Code.SYSTEM_ERROR, f"The manifest of {folder} is damaged.", hint)
    names = {each.tenancy.name for each in manifests}
    hint = did_you_mean(wanted, names) if names else "`accord workspace list` shows those that exist."
    raise AccordError(Code.NOT_FOUND, f"No removed workspace is named `{wanted}`.", hint)


def _no_such_workspace(context: Context, name: str) -> AccordError:
    slots = records.all_slots(context)
    ours = {each.folder for each in slots}
    for worktree in visible_worktrees(context.repository):
        if worktree.path not in ours and name in (worktree.branch, worktree.path.name):
            hint = "Remove it yourself, with `git worktree remove`, once nothing in it is needed."
            return AccordError(Code.FORBIDDEN, f"Accord did not make {worktree.path}, and leaves it alone.", hint)
    names = [each.name for each in slots if each.name and each.name != name]
    hint = did_you_mean(name, names) if names else "`accord workspace list` shows the worktrees."
    return AccordError(Code.NOT_FOUND, f"There is no workspace `{name}`.", hint)


def _refusal(cause: str, hint: str) -> AccordError:
    return AccordError(Code.INVALID_TRANSITION, cause, hint)
