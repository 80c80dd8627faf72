"""Build dirty worktrees of a large repository, and time a first and a warm `accord check` beside plain Git on them.

The baseline is the best that Git alone can say about uncommitted work: snapshot each worktree,
then try each pair with `merge-tree`. It finds textual conflicts only.
"""

import argparse
import itertools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from fixtures import ACCORD, LARGE_PACKAGES, build_repository, commit_all, git, seconds

RUNS = 7
BILLING = "def charge(amount):\n    return amount\n"


def rework(path: Path) -> None:
    """Rename the file's first private function and add a public one."""
    source = path.read_text()
    if private := re.search(r"^def (_[a-z]\w+)", source, re.MULTILINE):
        source = re.sub(rf"\b{private[1]}\b", f"{private[1]}_impl", source)
    rewrite(path, f"{source}\n\ndef describe_{path.stem}():\n    return {path.stem!r}.title()\n")


def rewrite(path: Path, text: str) -> None:
    path.unlink()  # The other worktrees have links to it.
    path.write_text(text)


def build_fleet(repo: Path, packages: list[str], count: int, copies: int = 1, wide: int = 5) -> list[Path]:
    build_repository(repo, packages)
    return add_fleet(repo, count, copies, wide)


def add_fleet(repo: Path, count: int, copies: int = 1, wide: int = 5) -> list[Path]:
    """Each worktree edits five files, the last one `wide`. The first renames `charge`; the second starts calling it."""
    sources = [name for name in git(repo, "ls-files", "*/*.py").splitlines() if Path(name).stem.isidentifier()]
    for copy in range(1, copies):
        git(repo, "read-tree", "-u", f"--prefix=copy_{copy}/", "HEAD")
    (repo / "billing.py").write_text(BILLING)
    commit_all(repo, "Add billing")
    worktrees = [repo.parent / f"agent-{number}" for number in range(count)]
    add_worktrees(repo, worktrees)
    chosen = iter(random.Random(1).sample(sources, (count - 1) * 5 + wide))
    for worktree in worktrees:
        for name in itertools.islice(chosen, wide if worktree == worktrees[-1] else 5):
            rework(worktree / name)
    rewrite(worktrees[0] / "billing.py", BILLING.replace("charge", "charge_card"))
    refresh_indexes(repo, worktrees)
    (worktrees[1] / "checkout.py").write_text("import billing\n\n\ndef pay():\n    return billing.charge(1)\n")
    return worktrees


def add_worktrees(repo: Path, worktrees: list[Path]) -> None:
    """They share their files by hard links, or 64 of them would take minutes and many gigabytes."""
    first, *others = worktrees
    git(repo, "worktree", "add", "--quiet", "-b", first.name, str(first))
    contents = [entry for entry in first.iterdir() if entry.name != ".git"]
    for worktree in others:
        git(repo, "worktree", "add", "--quiet", "--no-checkout", "-b", worktree.name, str(worktree))
        subprocess.run(["cp", "--archive", "--link", *contents, worktree], check=True)


def refresh_indexes(repo: Path, worktrees: list[Path]) -> None:
    time.sleep(1.1)  # Git rereads every file that is as new as the index, which would slow both sides.
    for worktree in worktrees:
        if worktree != worktrees[0]:
            shutil.copy2(index_of(repo, worktrees[0]), index_of(repo, worktree))
        git(worktree, "update-index", "-q", "--refresh")


def index_of(repo: Path, worktree: Path) -> Path:
    return repo / ".git" / "worktrees" / worktree.name / "index"


def plain_git_scan(repo: Path, worktrees: list[Path]) -> None:
    snapshots = []
    for worktree in worktrees:
        index = str(repo.parent / "scan-index")
        shutil.copy2(index_of(repo, worktree), index)
        git(worktree, "add", "--all", GIT_INDEX_FILE=index)
        tree = git(worktree, "write-tree", GIT_INDEX_FILE=index)
        snapshots.append(git(worktree, "commit-tree", "-p", "HEAD", "-m", "snapshot", tree))
    for pair in itertools.combinations(snapshots, 2):
        git(repo, "merge-tree", "--write-tree", *pair)


def check(repo: Path) -> int:
    """Returns its peak memory in MB."""
    with subprocess.Popen([*ACCORD, "--json", "check"], cwd=repo, stdout=subprocess.PIPE) as process:
        findings = json.load(process.stdout)["data"]["findings"]
        usage = os.wait4(process.pid, 0)[2]
    if not any(place["path"] == "checkout.py" for finding in findings for place in finding["locations"]):
        sys.exit("accord check missed the call to the renamed function")
    return usage.ru_maxrss // 1024


def hook(worktree: Path, tool: str, event: str = "PostToolUse") -> None:
    """Call the hook as Claude Code does."""
    payload = json.dumps({"session_id": "timed", "hook_event_name": event, "tool_name": tool, "tool_input": {}})
    command = [*ACCORD, "hook", "claude"]
    subprocess.run(command, cwd=worktree, input=payload, text=True, stdout=subprocess.DEVNULL, check=True)


def edit(worktree: Path) -> None:
    (worktree / "notes.py").write_text(f"def note_{time.time_ns()}():\n    return 1\n")


def after_an_edit(busy: Path, actions: dict[str, Callable[[], object]], pause: float = 0) -> dict[str, float]:
    """The median time of each action, taking turns, each after a fresh edit of one file."""
    times: dict[str, list[float]] = {name: [] for name in actions}
    for name, action in [*actions.items()] * RUNS:
        time.sleep(pause)
        edit(busy)
        times[name].append(seconds(action))
    return {name: statistics.median(values) for name, values in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packages", nargs="+", default=LARGE_PACKAGES, help="what the repository is made of")
    parser.add_argument("--worktrees", default=8, type=int)
    parser.add_argument("--copies", default=1, type=int, help="multiply the files by this")
    parser.add_argument("--wide", default=5, type=int, help="how many files the last worktree edits")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        repo = Path(folder, "main")
        worktrees = build_fleet(repo, args.packages, args.worktrees, args.copies, args.wide)
        memory = []
        cold = seconds(lambda: memory.append(check(repo)))
        actions = {"plain": lambda: plain_git_scan(repo, worktrees), "warm": lambda: check(repo)}
        plain, warm = after_an_edit(worktrees[-1], actions).values()
        print(f"{len(git(repo, 'ls-files').splitlines()):,} files, {args.worktrees} worktrees: plain Git {plain:.2f} s")
        print(f"cold {cold:.2f} s ({cold / plain:.2f}x, {memory[0]} MB), warm {warm:.2f} s ({warm / plain:.2f}x)")


if __name__ == "__main__":
    main()
