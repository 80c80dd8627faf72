"""List worktrees, and what Git is in the middle of in each."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from accord.errors import AccordError, Code
from accord.git.process import Git, decode_path

CLOCK_TICK_SECONDS = 0.02  # A file's times come from a clock that lags by up to this.

_MARKERS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_START": "bisect",
}
_FILES_NAMING_A_BRANCH = ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START")


class Worktree(NamedTuple):
    path: Path
    git_dir: Path | None  # None if the folder was moved or deleted.
    head: str | None  # None before the first commit.
    branch: str | None  # Also the branch that a paused rebase or bisect will return to.
    in_progress: str | None
    is_main: bool
    is_locked: bool

    @property
    def git(self) -> Git:
        return Git(self.path, {"GIT_DIR": str(self.git_dir), "GIT_WORK_TREE": str(self.path)})


def list_worktrees(git: Git, common_dir: Path, main_checkout: Path | None) -> list[Worktree]:
    worktrees = []
    records = _listing(git).split(b"\0\0")[:-1]
    for position, record in enumerate(records):
        facts = dict(os.fsdecode(line).partition(" ")[::2] for line in record.split(b"\0"))
        if position > 0:
            path = Path(facts["worktree"])
            require_text_path(path)
            worktrees.append(_describe(path, linked_git_dir(common_dir, path), facts, is_main=False))
        elif main_checkout:
            worktrees.append(_describe(main_checkout, common_dir, facts, is_main=True))
    return worktrees


def require_text_path(path: Path) -> None:
    if any("\udc80" <= character <= "\udcff" for character in str(path)):
        raise unusable_path(path)


def unusable_path(path: Path) -> AccordError:
    return AccordError(
        Code.INVALID_INPUT,
        f"The path {decode_path(bytes(path))!r} is not UTF-8 text on one line, so Accord cannot keep track of it.",
        "Rename that folder. For a linked worktree, use `git worktree move`.",
    )


def _listing(git: Git) -> bytes:
    """Git 2.39 fails on a worktree that another process is halfway through adding."""
    arguments = ("worktree", "list", "--porcelain", "-z")
    for pause in (0.01, 0.05, 0.2, 0.5):
        if (output := git.attempt(*arguments)).status == 0:
            return output.stdout
        time.sleep(pause)
    return git.run(*arguments)


def linked_git_dir(common_dir: Path, path: Path) -> Path | None:
    """None if the folder is gone, or is now another repository's."""
    try:
        git_dir = path / read_pointer(path / ".git").removeprefix("gitdir: ")
        return git_dir if git_dir.parent.samefile(common_dir / "worktrees") else None
    except (OSError, ValueError):
        return None


def read_pointer(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).rstrip("\r\n")


def _describe(path: Path, git_dir: Path | None, facts: dict[str, str], *, is_main: bool) -> Worktree:
    present = {entry.name for entry in os.scandir(git_dir)} if git_dir and git_dir.is_dir() else set()
    in_progress = next((activity for marker, activity in _MARKERS.items() if marker in present), None)
    branch = facts.get("branch") or (_paused_branch(git_dir) if git_dir and in_progress else None)
    head = facts.get("HEAD", "")
    return Worktree(
        path=path,
        git_dir=git_dir if present else None,
        head=head if head.strip("0") else None,
        branch=os.fsencode(branch).decode(errors="replace").removeprefix("refs/heads/") if branch else None,
        in_progress=in_progress,
        is_main=is_main,
        is_locked="locked" in facts,
    )


def _paused_branch(git_dir: Path) -> str | None:
    for name in _FILES_NAMING_A_BRANCH:
        if (git_dir / name).is_file():
            branch = os.fsdecode((git_dir / name).read_bytes()).strip()
            return None if branch == "detached HEAD" else branch
    return None
