"""Kill racing queue workers at random moments, then check that nothing was lost, doubled or landed untested."""

import argparse
import contextlib
import json
import os
import random
import signal
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from fixtures import ACCORD, add_branches, git, init_repository

WORKERS = 3
CHANGES_A_ROUND = 6


def accord(repo: Path, *arguments: str) -> dict:
    return json.loads(
        subprocess.run([*ACCORD, "--json", *arguments], cwd=repo, capture_output=True, check=False).stdout
    )


def kill_until_landed(repo: Path, names: list[str], chance: random.Random) -> int:
    """Returns how many running workers were killed: some alone, some with their whole process group."""
    kills, patience = 0, 0.5
    while not set(names) <= set(git(repo, "log", "--format=%s", "main").split()) | {
        name for name in names if "bad" in name
    }:
        command = [*ACCORD, "land", *names]
        workers = [
            subprocess.Popen(command, cwd=repo, stdout=subprocess.DEVNULL, start_new_session=True)
            for _ in range(WORKERS)
        ]
        for worker in workers:
            time.sleep(chance.uniform(0.05, patience))
            if worker.poll() is None:
                with contextlib.suppress(ProcessLookupError):
                    chance.choice([os.kill, os.killpg])(worker.pid, signal.SIGKILL)
            kills += worker.wait() == -signal.SIGKILL
        patience *= 1.1
    return kills


def problems(repo: Path, names: list[str], verified: set[str]) -> list[str]:
    landed = Counter(git(repo, "log", "--format=%s", "main").split()[:-1])
    positions = git(repo, "log", "--walk-reflogs", "--format=%T", "main").split()[:-1]
    recorded = accord(repo, "work", "query", "--status=COMMITTED", "--limit=1000")["data"]
    return [
        *(f"{name} landed {landed[name]} times" for name in names if landed[name] != ("bad" not in name)),
        *(f"main stood at the untested tree {tree}" for tree in positions if tree not in verified),
        *(f"the branch {name} is gone" for name in set(names) - set(git(repo, "branch").split())),
        *(["the store and Git disagree on what landed"] if len(recorded) != landed.total() else []),
        *(["the checkout is not clean"] if git(repo, "status", "--porcelain") else []),
        *([] if accord(repo, "events", "audit")["data"]["valid"] else ["the audit fails"]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", default=200, type=int)
    parser.add_argument("--seed", default=1, type=int)
    args = parser.parse_args()
    chance, kills, names = random.Random(args.seed), 0, []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        repo, passed = Path(folder, "main"), Path(folder, "passed")
        repo.mkdir()
        init_repository(repo)
        accord(repo, "checks", "set", "test", "--", f"! ls | grep bad && git rev-parse HEAD^{{tree}} >> {passed}")
        while kills < args.kills:
            batch = [f"{'bad' if chance.random() < 0.15 else 'good'}-{len(names) + n}" for n in range(CHANGES_A_ROUND)]
            add_branches(repo, {name: (name, "1\n") for name in batch})
            kills += kill_until_landed(repo, batch, chance)
            names += batch
        accord(repo, "queue", "run")
        found = problems(repo, names, set(passed.read_text().split()))
    print(*found, f"{kills} kills, {len(names)} changes, {len(found)} problems", sep="\n")
    raise SystemExit(bool(found))


if __name__ == "__main__":
    main()
