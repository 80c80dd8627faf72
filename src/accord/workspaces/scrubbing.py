"""Wipe a worktree back to a commit, whatever state it was left in. Callers save first what must not be lost."""

from collections.abc import Callable
from pathlib import Path

from accord.git.checkouts import Checkout, add_checkout, locate, open_checkout
from accord.git.repository import Repository
from accord.workspaces import files
from accord.workspaces.places import internal_mark
from accord.workspaces.supplies import RECORD_NAME, Supplies

# What ties a worktree to its repository, and to Accord, as opposed to the state that its user left.
FIXTURES = frozenset({"commondir", "gitdir", RECORD_NAME})
_RESET_BY_GIT = ("HEAD", "index", "sharedindex", "refs", "reftable")


def open_or_make(repository: Repository, path: Path, commit: str) -> Checkout:
    """An internal worktree that Git can work in. One that is missing or broken is made again, with no files."""
    assert internal_mark(repository, path).exists()
    checkout = open_checkout(repository, path)
    if checkout and checkout.is_readable():
        return checkout
    files.delete(path)
    if checkout:
        files.delete(checkout.git_dir)
    return add_checkout(repository, path, commit)


def scrub(supplies: Supplies, commit: str, is_kept: Callable[[str], bool]) -> list[str]:
    """Leave the commit's files, and the untracked paths that `is_kept` accepts. Returns the latter."""
    checkout = supplies.checkout
    _clear_git_state(checkout)
    checkout.reset(commit)
    contents = checkout.contents()
    if contents.hidden:  # Git does not look at such files, so start from no index.
        (checkout.git_dir / "index").unlink()
        checkout.reset(commit)
    for path in contents.submodules:
        files.delete(locate(checkout.path, path))
    kept = {path for path in contents.extras if supplies.are_complete and is_kept(path)}
    for path in set(contents.extras) - kept:
        files.delete(locate(checkout.path, path))
    for path in contents.submodules:
        locate(checkout.path, path).mkdir()
    return sorted(kept)


def _clear_git_state(checkout: Checkout) -> None:
    """A paused rebase, a sparse pattern, a lock that a killed git left, the last commit message, and the like."""
    for entry in list(checkout.git_dir.iterdir()):
        if entry.suffix == ".lock" or not (entry.name in FIXTURES or entry.stem in _RESET_BY_GIT):
            files.delete(entry)
