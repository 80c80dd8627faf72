"""Build dirty worktrees of a large repository, and time `accord check` and the hook beside plain Git on them.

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

from fixtures import ACCORD, LARGE_PACKAGES, build_repository, git, seconds

RUNS = 7
LULL_SECONDS = 2.5
BILLING = "def charge(amount):\n    return amount\n"


def rework(path: Path) -> None:
    """Rename the file's first private function and add a public one."""
    source = path.read_text()
    if private := re.search(r"^def (_[a-z]\w+)", source, re.MULTILINE):
        source = re.sub(rf"\b{private[1]}\b", f"{private[1]}_impl", source)
    path.write_text(f"{source}\n\ndef describe_{path.stem}():\n    return {path.stem!r}.title()\n")


def build_fleet(repo: Path, packages: list[str], count: int, copies: int = 1, wide: int = 5) -> list[Path]:
    """Each worktree edits five files, the last one `wide`. The first renames `charge`; the second starts calling it."""
    build_repository(repo, packages)
    sources = [name for name in git(repo, "ls-files", "*/*.py").splitlines() if Path(name).stem.isidentifier()]
    for copy in range(1, copies):
        git(repo, "read-tree", "-u", f"--prefix=copy_{copy}/", "HEAD")
    (repo / "billing.py").write_text(BILLING)
    git(repo, "add", "billing.py")
    git(repo, "commit", "--quiet", "--message=Add billing")
    worktrees = [repo.parent / f"agent-{number}" for number in range(count)]
    for worktree in worktrees:
        git(repo, "worktree", "add", "--quiet", "-b", worktree.name, str(worktree))
    time.sleep(1.1)  # Git rereads every file that is as new as the index, which would slow both sides.
    chosen = iter(random.Random(1).sample(sources, (count - 1) * 5 + wide))
    for worktree in worktrees:
        git(worktree, "update-index", "--refresh")
        for name in itertools.islice(chosen, wide if worktree == worktrees[-1] else 5):
            rework(worktree / name)
    (worktrees[0] / "billing.py").write_text(BILLING.replace("charge", "charge_card"))
    (worktrees[1] / "checkout.py").write_text("import billing\n\n\ndef pay():\n    return billing.charge(1)\n")
    return worktrees


def plain_git_scan(repo: Path, worktrees: list[Path]) -> None:
    snapshots = []
    for worktree in worktrees:
        index = str(repo.parent / "scan-index")
        shutil.copy2(repo / ".git" / "worktrees" / worktree.name / "index", index)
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


def hook(worktree: Path, tool: str) -> None:
    """Call the hook as Claude Code does after a tool."""
    payload = {"session_id": "timed", "hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": {}}
    subprocess.run([*ACCORD, "hook", "claude"], cwd=worktree, input=json.dumps(payload), text=True, check=True)


def time_hooks(repo: Path, worktrees: list[Path]) -> str:
    """In a busy fleet the neighbours were read a moment ago. After a lull, each is read again."""
    busy = worktrees[-1]
    actions = {
        "plain": lambda: plain_git_scan(repo, worktrees),
        "edit": lambda: hook(busy, "Write"),
        "python": lambda: subprocess.run([sys.executable, "-c", "pass"], check=True),
        "read": lambda: hook(busy, "Read"),
    }
    plain, edit, python, read = after_an_edit(busy, actions).values()
    (after_lull,) = after_an_edit(busy, {"edit": actions["edit"]}, pause=LULL_SECONDS).values()
    if failures := list(repo.glob(".git/accord/troubles/*")):
        sys.exit(f"the hook gave up: {failures[0].read_text()}")
    return (
        f"hook after an edit {edit:.2f} s ({edit / plain:.2f}x), after a lull {after_lull / plain:.2f}x; "
        f"after a read {read * 1000:.0f} ms ({read / python:.1f}x python)"
    )


def after_an_edit(busy: Path, actions: dict[str, Callable[[], object]], pause: float = 0) -> dict[str, float]:
    """The median time of each action, taking turns, each after a fresh edit of one file."""
    times: dict[str, list[float]] = {name: [] for name in actions}
    for run, (number, (name, action)) in itertools.product(range(RUNS), enumerate(actions.items())):
        time.sleep(pause)
        (busy / "notes.py").write_text(f"def note_{time.time_ns()}():\n    return {run + number}\n")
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
        print(time_hooks(repo, worktrees))


if __name__ == "__main__":
    main()
