"""Repositories with a fleet and a past, in several sizes. They are built once, and put back before each run."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from callers import call_in_process
from fixtures import add_branches, git
from fleet import build_fleet
from history import build_store


class Size(NamedTuple):
    title: str
    copies: int = 1  # Of some 5,000 files.
    worktrees: int = 8
    tasks: int = 10_000


SIZES = {
    "usual": Size("5,000 files, 8 worktrees, 10,000 tasks, 100,000 events"),
    "files": Size("50,000 files", copies=10),
    "worktrees": Size("64 worktrees", worktrees=64),
    "store": Size("100,000 tasks, a million events", tasks=100_000),
    "all": Size("All at once", copies=10, worktrees=64, tasks=100_000),
}


class World:
    def __init__(self, cache: Path, name: str) -> None:
        self.name, self.size = name, SIZES[name]
        self.folder = cache / name
        self.repo = self.folder / "main"
        self.worktrees = [self.folder / f"agent-{number}" for number in range(self.size.worktrees)]
        self._store = cache / f"{self.size.tasks}-tasks.db"
        self._built = self.folder / "built"
        self._has_pools = False

    def build_fleet(self, packages: list[str]) -> None:
        """This installs packages, so it needs the user's own environment."""
        if not self._built.exists():
            print(f"Building {self.size.title}", file=sys.stderr)
            shutil.rmtree(self.folder, ignore_errors=True)
            build_fleet(self.repo, packages, self.size.worktrees, self.size.copies)
            self._built.touch()

    def reset(self) -> None:
        """Undo the last run, then have each worktree's agent register and publish a plan."""
        if not self._store.exists():
            print(f"Building a store of {self.size.tasks:,} tasks", file=sys.stderr)
            build_store(self._store, self.size.tasks)
        self._reset_git()
        state = self.repo / ".git/accord"
        shutil.rmtree(state, ignore_errors=True)
        state.mkdir()
        shutil.copy(self._store, state / "accord.db")
        call_in_process(self.repo, "checks set", name="nothing", argv=["true"])
        for number, worktree in enumerate(self.worktrees):
            call_in_process(worktree, "agent register", agent_id=worktree.name)
            call_in_process(worktree, "intent publish", summary=f"Tidy area{number}", scopes=[f"symbol:Area{number}"])

    def fill_pools(self) -> None:
        """The first workspace and the first checkout for checks each cost a `git worktree add`, once."""
        if not self._has_pools:
            self._has_pools, call = True, partial(call_in_process, self.repo)
            add_branches(self.repo, {"warm-up": ("warm_up.py", "WARM = True\n")})
            change = call("changeset publish", agent_id="ada", summary="Warm up", git_ref="warm-up")
            call("changeset validate", changeset_id=change["id"])
            call("work discard", intent_id=change["intent_id"], reason="It is warm")
            call("workspace new", name="first")
            call("workspace remove", name="first")

    def _reset_git(self) -> None:
        for folder in (self.repo / ".git/worktrees").iterdir():
            if self.folder / folder.name not in self.worktrees:
                shutil.rmtree(folder)
        git(self.repo, "checkout", "--quiet", "--force", "-B", "main", self.worktrees[0].name)
        kept = {f"refs/heads/{each.name}" for each in (self.repo, *self.worktrees)}
        refs = git(self.repo, "for-each-ref", "--format=%(refname)").split()
        deletions = "".join(f"delete {ref}\n" for ref in refs if ref not in kept)
        subprocess.run(["git", "update-ref", "--stdin"], cwd=self.repo, input=deletions, text=True, check=True)
