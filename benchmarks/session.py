"""How long `accord run` takes over eight independent tasks of five seconds each, in a large repository."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from fixtures import ACCORD, LARGE_PACKAGES, build_repository, git, seconds

TASKS = 8
TASK_SECONDS = 5
TARGET_SECONDS = 10
AGENT = f'sleep {TASK_SECONDS}; echo "def part_$ACCORD_TASK_ID(): pass" > "django/part_$ACCORD_TASK_ID.py"'


def run_session(repo: Path, goal: str) -> None:
    tasks = [f"--task=Add part {number}" for number in range(TASKS)]
    command = [*ACCORD, "--json", "run", goal, *tasks, f"--agent-command={AGENT}"]
    session = json.loads(subprocess.run(command, cwd=repo, capture_output=True, check=True).stdout)["data"]
    if len(git(repo, "diff", "--name-only", "main", session["branch"]).splitlines()) != TASKS:
        raise SystemExit("not every task landed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", default=5, type=int)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CACHE_HOME=folder, XDG_DATA_HOME=folder)
        repo = Path(folder, "large")
        build_repository(repo, LARGE_PACKAGES)
        subprocess.run([*ACCORD, "checks", "set", "nothing", "--", "true"], cwd=repo, capture_output=True, check=True)
        cold, *warm = (seconds(lambda n=n: run_session(repo, f"Round {n}")) for n in range(args.rounds + 1))
        print(f"{len(git(repo, 'ls-files').splitlines()):,} files, {TASKS} tasks of {TASK_SECONDS} s")
    print(f"empty pool: {cold:.1f} s")
    print(f"warm pool: median {statistics.median(warm):.1f} s, slowest {max(warm):.1f} s (target {TARGET_SECONDS} s)")


if __name__ == "__main__":
    main()
