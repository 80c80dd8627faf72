"""Keep commits from garbage collection, and move a branch safely."""

import time
from collections.abc import Iterable, Mapping
from enum import Enum, auto

from accord.errors import AccordError, Code
from accord.git.process import Git, Output, is_disk_full
from accord.git.repository import Repository
from accord.git.status import read_status
from accord.git.worktrees import CLOCK_TICK_SECONDS, Worktree

_PINS = "refs/accord/"
_WAIT_FOR_LOCKS = ("-c", "core.filesRefLockTimeout=5000", "-c", "core.packedRefsTimeout=5000")
_PAUSES_FOR_INDEX_LOCK = (0.05, 0.2, 0.5, 1.0, 2.0)


def pin(git: Git, commits: Mapping[str, str]) -> None:
    """Point `refs/accord/NAME` at each commit. An id that only the store holds is no root for `git gc`."""
    _update(git, [f"update {_PINS}{name} {commit}\n" for name, commit in commits.items()])


def pins(git: Git, folder: str) -> list[str]:
    return git.text("for-each-ref", "--format=%(refname:lstrip=2)", f"{_PINS}{folder}").split()


def unpin(git: Git, names: Iterable[str]) -> None:
    _update(git, [f"delete {_PINS}{name}\n" for name in names])


def _update(git: Git, instructions: list[str]) -> None:
    if instructions:
        git.shielded().run(*_WAIT_FOR_LOCKS, "update-ref", "--stdin", stdin="".join(instructions).encode())


class Move(Enum):
    DONE = auto()
    LOST_RACE = auto()


def advance_branch(repository: Repository, branch: str, old: str, new: str, *, holding: int) -> Move:
    """Fast-forward a branch if it still stands at `old`, along with the worktree that has it checked out.

    Raises TARGET_BUSY, having changed nothing, if that would overwrite someone's edits or disturb their rebase.
    """
    ref = f"refs/heads/{branch}"
    _refuse_unknown_checkout(repository, branch)
    for pause in (*_PAUSES_FOR_INDEX_LOCK, None):
        holder = next((each for each in repository.worktrees() if each.branch == branch and each.git_dir), None)
        if holder and holder.in_progress:
            raise AccordError(
                Code.TARGET_BUSY,
                f"`{branch}` is in the middle of a {holder.in_progress} in {holder.path}.",
                f"Finish or abort that {holder.in_progress}, then land again.",
            )
        if holder and holder.head != old:
            return Move.LOST_RACE
        if holder:
            output = _fast_forward(holder, new, holding)
        else:
            git = repository.git.shielded(holding)
            output = git.attempt(*_WAIT_FOR_LOCKS, "update-ref", "-m", "accord: land", ref, new, old)
        # The exit status covers a lost race and a busy lock alike, and `merge` exits 0 if it is already ahead.
        now = repository.find_commit(ref)
        if now != old:
            return Move.DONE if output.status == 0 or now == new else Move.LOST_RACE
        if pause is None or not (holder and holder.git_dir and (holder.git_dir / "index.lock").exists()):
            break
        time.sleep(pause)
    where = f" in {holder.path}" if holder else ""
    raise AccordError(
        Code.TARGET_BUSY,
        f"`{branch}` could not be moved{where}. Git says: {output.complaint}",
        "Commit or move what is in the way, then land again. The checks will not need to run again.",
    )


def _refuse_unknown_checkout(repository: Repository, branch: str) -> None:
    """After `--separate-git-dir` nothing leads back to the main checkout, whose next commit would undo the landing."""
    if repository.main_checkout or repository.setting("core.bare", "bool") != "false":
        return
    if repository.branch_of(repository.git) == branch:
        raise AccordError(
            Code.TARGET_BUSY,
            f"`{branch}` is checked out in the main checkout, and {repository.common_dir} does not say where that is.",
            'Run this there, then land again: git config core.worktree "$PWD"',
        )


def _fast_forward(worktree: Worktree, commit: str, lock: int) -> Output:
    # Without each of these, git can exit 0 having overwritten an ignored file, stashed edits, or not moved.
    git = worktree.git.shielded(lock).using(
        GIT_REFLOG_ACTION="accord: land", ACCORD_NO_OPTIONS="", GIT_MERGE_AUTOEDIT="no"
    )
    no_options = f"--config-env=branch.{worktree.branch}.mergeOptions=ACCORD_NO_OPTIONS"
    options = ("--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures")
    began_at = time.time() - CLOCK_TICK_SECONDS
    output = git.attempt(no_options, *_WAIT_FOR_LOCKS, "merge", *options, commit)
    if output.status and is_disk_full(worktree.path):
        from accord.git.half_checkout import undo_half_checkout

        undo_half_checkout(worktree, commit, began_at)
        return output._replace(stderr=output.stderr + b"Its disk is full.")
    return output


def replace_checked_out_branch(worktree: Worktree, old: str, new: str) -> bool:
    """Move a worktree's branch from `old` to any commit, with its files. False, and no change, unless it is clean."""
    if worktree.head != old or not worktree.branch or worktree.in_progress or read_status(worktree.git):
        return False
    git = worktree.git.shielded().using(GIT_REFLOG_ACTION="accord: rebase")
    return git.attempt("checkout", "--quiet", "--no-overwrite-ignore", "-B", worktree.branch, new).status == 0
