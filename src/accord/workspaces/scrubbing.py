"""Wipe a worktree back to a commit, whatever state it was left in. Callers save first what must not be lost."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from accord.config import Workspace
from accord.errors import AccordError
from accord.git.checkouts import Checkout, add_checkout, locate, open_checkout
from accord.git.repository import Repository
from accord.workspaces import files
from accord.workspaces.places import internal_mark
from accord.workspaces.supplies import RECORD_NAME, Supplies

Keeper = Callable[[Supplies, str], bool]

# What ties a worktree to its repository, and to Accord, as opposed to the state that its user left.
FIXTURES = frozenset({"commondir", "gitdir", RECORD_NAME})
_RESET_BY_GIT = ("HEAD", "index", "sharedindex", "refs", "reftable")


def reclaim(
    repository: Repository, path: Path, lock: int, commit: str, settings: Workspace, is_kept: Keeper
) -> Supplies | None:
    """Scrub an internal worktree, or make it again if it is missing or more damaged than Git can mend.

    None if it holds files that we may not delete, as a container run by root leaves behind, or cannot reach.
    """
    assert internal_mark(repository, path).exists()
    try:
        if checkout := open_checkout(repository, path):
            with suppress(AccordError):
                return scrub(Supplies(checkout.holding(lock), settings), commit, is_kept)
        if os.path.lexists(path):
            files.delete(path)
    except (PermissionError, RecursionError):
        return None
    return scrub(Supplies(add_checkout(repository, path, commit).holding(lock), settings), commit, is_kept)


def scrub(supplies: Supplies, commit: str, is_kept: Keeper) -> Supplies:
    """Leave nothing but the commit's files, and the untracked paths that `is_kept` accepts."""
    checkout = supplies.checkout
    _clear_git_state(checkout)
    checkout.reset(commit)
    checkout.forget_history()
    contents = checkout.contents()
    if contents.hidden:  # Git does not look at such files, so start from no index.
        (checkout.git_dir / "index").unlink()
        checkout.reset(commit)
    for path in contents.extras:
        if not (supplies.are_complete and is_kept(supplies, path)):
            files.delete(locate(checkout.path, path))
    for path in contents.submodules:  # Their repositories went with the rest of Git's state.
        supplies.require_setup()
        files.delete(locate(checkout.path, path))
        locate(checkout.path, path).mkdir()
    return supplies


def _clear_git_state(checkout: Checkout) -> None:
    """A paused rebase, a sparse pattern, a lock that a killed git left, the last commit message, and the like."""
    for entry in list(checkout.git_dir.iterdir()):
        if entry.suffix == ".lock" or not (entry.name in FIXTURES or entry.stem in _RESET_BY_GIT):
            files.delete(entry)
