"""Where Accord's worktrees live, and which of them are nobody's."""

import hashlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from accord.git.repository import Repository
from accord.git.worktrees import Worktree


def is_internal(repository: Repository, worktree: Worktree) -> bool:
    """Whether this is a checkout for checks, or a workspace that is pooled or half built."""
    return internal_mark(repository, worktree.path).exists()


def visible_worktrees(repository: Repository) -> list[Worktree]:
    return [each for each in repository.worktrees() if not is_internal(repository, each)]


def holder_of(repository: Repository, branch: str) -> Worktree | None:
    """The worktree that has a branch checked out."""
    return next((each for each in visible_worktrees(repository) if each.branch == branch), None)


def internal_mark(repository: Repository, path: Path) -> Path:
    """A file that exists while the worktree at `path` holds nobody's work. No other worktree is ever wiped."""
    return repository.state_dir / "internal" / digest_of(path)


def mark_internal(repository: Repository, path: Path, note: bytes = b"") -> None:
    mark = internal_mark(repository, path)
    mark.parent.mkdir(parents=True, exist_ok=True)
    mark.write_bytes(note)


def lock_file(repository: Repository, subject: Path | str) -> Path:
    """For a worktree's path, or a workspace's name."""
    return repository.state_dir / "locks" / digest_of(subject)


def checks_folder(repository: Repository) -> Path:
    """Outside every checkout, since Node, pytest and Cargo search the folders above a project."""
    return _own_folder(repository, "XDG_CACHE_HOME", ".cache") / "checks"


def workspaces_folder(repository: Repository, chosen: str | None) -> Path:
    """Not among caches, which people delete without a thought."""
    if chosen:
        return ((repository.main_checkout or repository.common_dir) / Path(chosen).expanduser()).resolve()
    return _own_folder(repository, "XDG_DATA_HOME", ".local/share")


def numbered(folder: Path) -> Iterator[Path]:
    return (folder / str(number) for number in itertools.count(1))


def digest_of(subject: Path | str) -> str:
    return hashlib.sha256(os.fsencode(subject)).hexdigest()[:16]


def _own_folder(repository: Repository, variable: str, default: str) -> Path:
    base = Path(os.environ.get(variable, ""))
    common_dir = repository.common_dir
    project = common_dir.parent.name if common_dir.name == ".git" else common_dir.stem
    folder = base if base.is_absolute() else Path.home() / default
    return (folder / "accord" / f"{project}-{digest_of(common_dir)[:8]}").resolve()


def branch_in_the_way(repository: Repository, branch: str) -> str | None:
    """Git cannot hold `feature/pay` beside a branch `feature`."""
    parents = (branch[:place] for place, character in enumerate(branch) if character == "/")
    return next((parent for parent in parents if repository.find_commit(f"refs/heads/{parent}")), None)
