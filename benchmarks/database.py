"""Find how many writes a second one PostgreSQL takes, with each commit flushed to its disk.

python benchmarks/database.py [--seconds 5]
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from pathlib import Path

from fixtures import markdown_table

from accord.board.planning import add_task, create_project
from accord.board.task_operations import claim_task, update_task
from accord.context import Caller, Context

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from cluster import Cluster

FLEETS = [(1, 1), (4, 1), (32, 1), (32, 8)]  # Clients, and the repositories that they are spread over.


def client(folder: Path, url: str, number: int, start, seconds: float, results) -> None:
    """Each write is a whole operation: it renews a task's lease, and appends an event."""
    with Context(folder, url, Caller(f"agent-{number}")) as context:
        task = claim_task(context, add_task(context, f"Task {number}").created_tasks[0].id).id
        start.wait()
        waits, until = [], time.perf_counter() + seconds
        while (began := time.perf_counter()) < until:
            update_task(context, task)
            waits.append(time.perf_counter() - began)
    results.put(waits)


def measure(url: str, clients: int, repositories: int, seconds: float) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(repositories)]
        for folder in folders:
            folder.mkdir()
            (folder / "accord.toml").write_text(f'[team]\nname = "{folder.name}"\n')
            with Context(folder, url, Caller("planner")) as context:
                create_project(context, "Ship")
        start, results = multiprocessing.Barrier(clients), multiprocessing.Queue()
        for number in range(clients):
            arguments = (folders[number % repositories], url, number, start, seconds, results)
            multiprocessing.Process(target=client, args=arguments).start()
        return sorted(wait for _ in range(clients) for wait in results.get(timeout=seconds + 120))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5)
    seconds, rows = parser.parse_args().seconds, []
    with Cluster(durable=True) as cluster:
        for clients, repositories in FLEETS:
            waits = measure(cluster.new_database(), clients, repositories, seconds)
            slow = waits[len(waits) * 99 // 100]
            rows.append((clients, repositories, f"{len(waits) / seconds:,.0f}", f"{slow * 1000:.0f} ms"))
    print(markdown_table(("Clients", "Repositories", "Writes a second", "99th percentile"), rows))


if __name__ == "__main__":
    main()
