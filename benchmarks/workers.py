"""Clear one queue with failures in it, with one `accord worker` and then with three, each in a clone of its own.

python benchmarks/workers.py [--sleep 2] [--seed 1]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from fixtures import ACCORD, add_branches, duration, git, init_repository, markdown_table, times, use_scratch_home

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from cluster import Cluster

# Changes, how many of them fail, and whether the check's output names the file at fault.
QUEUES = [(12, 3, False), (24, 4, False), (32, 2, False), (12, 3, True), (24, 4, True)]


def clear(folder: Path, url: str, names: list[str], check: str, workers: int) -> float:
    environment = os.environ | {"ACCORD_DB": url}

    def accord(*arguments: str) -> dict:
        done = subprocess.run([*ACCORD, "--json", *arguments], cwd=home, env=environment, capture_output=True)
        return json.loads(done.stdout)["data"]

    (home := folder / "home").mkdir(parents=True)
    init_repository(home)
    git(home, "clone", "--quiet", "--bare", ".", "../remote.git")
    git(home, "remote", "add", "origin", "../remote.git")
    add_branches(home, {name: (f"{name}.txt", name) for name in names})
    accord("checks", "set", "test", "--", "sh", "-c", check)
    with ExitStack() as stack:
        for number in range(workers):
            git(folder, "clone", "--quiet", "remote.git", f"worker{number}")
            command = [*ACCORD, "-C", folder / f"worker{number}", "worker"]
            worker = stack.enter_context(subprocess.Popen(command, env=environment, stderr=subprocess.PIPE))
            stack.callback(worker.terminate)
            worker.stderr.readline()
        time.sleep(1)
        started = time.perf_counter()
        outcome = accord("land", *names)
        elapsed = time.perf_counter() - started
    assert {each["branch"] for each in outcome["rejected"]} == {name for name in names if "bad" in name}
    assert len(outcome["landed"]) + len(outcome["rejected"]) == len(names)
    return elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sleep", type=float, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options, rows, totals = parser.parse_args(), [], [0.0, 0.0]
    chance = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as scratch, Cluster() as cluster:
        use_scratch_home(Path(scratch, "user"), "sleep", "ls", "grep")
        Path(scratch, "user/.gitconfig").write_text("[user]\nname = Benchmark\nemail = benchmark@example.com\n")
        for number, (count, failing, is_named) in enumerate(QUEUES):
            bad = chance.sample(range(count), failing)
            names = [f"{'bad' if place in bad else 'good'}{place}" for place in range(count)]
            check = f"sleep {options.sleep}; ! ls | grep {'' if is_named else '-q'} bad"
            one, three = (
                clear(Path(scratch, f"{number}-{workers}"), cluster.new_database(), names, check, workers)
                for workers in (1, 3)
            )
            totals = [totals[0] + one, totals[1] + three]
            queue = f"{count} changes, {failing} failing{', named in the output' * is_named}"
            rows.append((queue, duration(one), duration(three), times(one / three)))
    rows.append(("All", *map(duration, totals), times(totals[0] / totals[1])))
    print(markdown_table(("Queue", "One worker", "Three", "Faster by"), rows))


if __name__ == "__main__":
    main()
