"""Set Git to reading the worktrees while Python is still loading the code that will compare them."""

import os
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from accord.git.repository import Repository
from accord.git.scratch import Scratch
from accord.git.worktrees import Worktree
from accord.workflows.snapshots import Snapshots
from accord.workspaces.places import is_internal


class HeadStart(NamedTuple):
    repository: Repository
    worktrees: list[Worktree]
    snapshots: Snapshots


def head_start(checkout: Path, edited: Container[Path]) -> HeadStart | None:
    """None until a first look has made the cache. `edited` holds the checkouts that the session may have changed."""
    repository = Repository(checkout)
    cache_dir = repository.state_dir / "cache"
    if not os.access(cache_dir, os.W_OK):
        return None
    worktrees = repository.worktrees()
    readable = [each for each in worktrees if each.git_dir and each.head and not is_internal(repository, each)]
    neighbours = [each for each in readable if each.path not in edited]
    snapshots = Snapshots(repository, Scratch(cache_dir, repository.common_dir), may_lag=neighbours)
    snapshots.begin(sorted(readable, key=neighbours.__contains__))  # An edited one takes longest, so it goes first.
    return HeadStart(repository, worktrees, snapshots)
