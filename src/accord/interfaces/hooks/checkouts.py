"""Tell which checkout a path lies in, without the cost of starting Git."""

import os
from pathlib import Path
from typing import NamedTuple


class Checkout(NamedTuple):
    path: Path
    common_dir: Path

    @property
    def state_dir(self) -> Path:
        return self.common_dir / "accord"


def checkout_of(path: Path) -> Checkout | None:
    """The innermost one, since a worktree may lie inside another."""
    path = path.resolve()
    for folder in (path, *path.parents):
        link = folder / ".git"
        if link.is_dir():
            return Checkout(folder, link.resolve())
        if link.is_file():
            git_dir = folder / _line_in(link).removeprefix("gitdir: ")
            shared = git_dir / "commondir"
            return Checkout(folder, (git_dir / _line_in(shared) if shared.exists() else git_dir).resolve())
    return None


def _line_in(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).rstrip("\r\n")
