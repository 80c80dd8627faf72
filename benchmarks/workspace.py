"""How long `accord workspace new` takes to hand out a recycled workspace, against `git worktree add`."""

import json
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

from fixtures import ACCORD, LARGE_PACKAGES, build_repository, git, seconds

ROUNDS = 9
TARGET_RATIO = 0.5
BASELINE = "git worktree add"
SETTINGS = '[workspace]\ndir = "../workspaces"\ncopy = [".env"]\nsetup = "mkdir -p node_modules/left-pad"\n'


def accord(repo: Path, *arguments: str) -> dict[str, str]:
    return json.loads(subprocess.check_output([*ACCORD, "-C", str(repo), "--json", *arguments]))["data"]


def prepare(repo: Path) -> None:
    """A project with a file to copy and a set-up command, and one workspace in the pool."""
    build_repository(repo, LARGE_PACKAGES)
    (repo / "accord.toml").write_text(SETTINGS)
    (repo / ".gitignore").write_text(".env\nnode_modules/\n")
    (repo / ".env").write_text("KEY=value\n")
    commit(repo, "notes.txt")
    accord(repo, "workspace", "new", "first")
    time.sleep(1)  # Git compares by content any file that is as new as the index.
    accord(repo, "workspace", "remove", "first")


def commit(checkout: Path, name: str) -> None:
    (checkout / name).write_text(name)
    git(checkout, "add", "--all")
    git(checkout, "commit", "--quiet", f"--message=Add {name}")


def time_round(repo: Path, number: int) -> dict[str, float]:
    plain = str(repo.with_name(f"plain-{number}"))
    times = {BASELINE: seconds(partial(git, repo, "worktree", "add", "--quiet", "-b", f"plain-{number}", plain))}
    for case, name in (("new, recycled", f"a{number}"), ("new, recycled, target moved", f"b{number}")):
        if "moved" in case:
            commit(repo, f"{name}.txt")
        times[case] = seconds(partial(accord, repo, "workspace", "new", name))
        commit(repo.with_name("workspaces") / "1", "work.txt")
        times["remove"] = seconds(partial(accord, repo, "workspace", "remove", name))
    return times


def main() -> None:
    samples = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        repo = Path(folder) / "main"
        prepare(repo)
        print(f"{len(git(repo, 'ls-files').splitlines()):,} files, median of {ROUNDS} rounds")
        for number in range(ROUNDS):
            for case, elapsed in time_round(repo, number).items():
                samples[case].append(elapsed)
    medians = {case: statistics.median(times) for case, times in samples.items()}
    for case, median in medians.items():
        target = f"  (target: at most {TARGET_RATIO})" if case.startswith("new") else ""
        print(f"{case:30}{median * 1000:6.0f} ms{median / medians[BASELINE]:7.2f}{target}")


if __name__ == "__main__":
    main()
