"""64 clients on loopback against `accord serve`: each route's rate beside /healthz, and any lost write.

python benchmarks/serve.py [--seconds 2] [--rounds 3]
"""

import argparse
import asyncio
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from fixtures import ACCORD, git, init_repository, markdown_table, times, use_scratch_home

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from serving import serving
from support import Repo

CLIENTS = 64
TASKS = 1000
HEALTH = "`GET /healthz`"
# Each gives a path and a body, from the client's number and one that no other request has.
REQUESTS = {
    HEALTH: lambda client, n: ("/healthz", None),
    "`GET /v1/status`, of 8 dirty worktrees": lambda client, n: ("/v1/status", None),
    "`GET /v1/task/list`, of 20 ready tasks": lambda client, n: ("/v1/task/list?ready_only=true", None),
    "`GET /v1/intent/show`, no two alike": lambda client, n: (f"/v1/intent/show?id=i-{client + 1}", None),
    "`GET /v1/task/show`, no two alike": lambda client, n: (f"/v1/task/show?task_id={n % TASKS + 1}", None),
    "`POST /v1/coordinate/send`": lambda client, n: (
        "/v1/coordinate/send",
        {"to_agent_id": f"to-{n % 500}", "message": f"Note {n}"},
    ),
    "`POST /v1/task/update`": lambda client, n: ("/v1/task/update", {"task_id": client + 1, "status": "in_progress"}),
}
NUMBERS = itertools.count()


async def hammer(port: int, token: str, client: int, request, until: float) -> int:
    """The client is bare, so that it is the server that sets the pace."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    answered = 0
    while time.perf_counter() < until:
        path, body = request(client, next(NUMBERS))
        content = json.dumps(body) if body else ""
        head = f"Host: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(content)}"
        writer.write(f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\n{head}\r\n\r\n{content}".encode())
        headers = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(headers.partition(b"content-length: ")[2].partition(b"\r")[0]))
        assert headers.startswith(b"HTTP/1.1 200"), reply
        answered += 1
    writer.close()
    return answered


async def load(port: int, tokens: list[str], request, seconds: float) -> tuple[int, float]:
    started = time.perf_counter()
    clients = (hammer(port, token, client, request, started + seconds) for client, token in enumerate(tokens))
    return sum(await asyncio.gather(*clients)), time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        use_scratch_home(Path(scratch, "home"))
        (repo := Path(scratch, "main")).mkdir()
        init_repository(repo)
        for number in range(8):
            git(repo, "worktree", "add", "--quiet", f"../side{number}")
            Path(scratch, f"side{number}", f"part{number}.py").write_text(f"VALUE_{number} = 1\n")
        with serving(Repo(repo)) as server:
            server.post("project/create", goal="Ship")
            server.post("project/plan", tasks=[{"title": f"Task {number}"} for number in range(TASKS)])
            agents = [server.as_agent(f"agent-{client}") for client in range(CLIENTS)]
            for client, agent in enumerate(agents):
                assert agent.post("task/claim", task_id=client + 1).data
                assert agent.post("intent/publish", summary=f"w{client}x", scopes=[f"file:f{client}"]).data
            port, tokens = int(server.url.rpartition(":")[2]), [agent.token for agent in agents]
            before, runs = server.get("events/audit").data["events"], {name: [] for name in REQUESTS}
            for _, name in itertools.product(range(options.rounds), REQUESTS):
                runs[name].append(asyncio.run(load(port, tokens, REQUESTS[name], options.seconds)))
        audit = json.loads(subprocess.check_output([*ACCORD, "-C", repo, "--json", "events", "audit"]))["data"]
    rates = {name: statistics.median(count / seconds for count, seconds in each) for name, each in runs.items()}
    rows = [(name, f"{rate:,.0f}", times(rate / rates[HEALTH])) for name, rate in rates.items()]
    print(markdown_table(("Request", "A second", "Against `/healthz`"), rows))
    writes = sum(count for name, each in runs.items() if "POST" in name for count, _ in each)
    print(f"\n{writes:,} writes were answered, and {audit['events'] - before:,} recorded. No request failed.")
    sys.exit(not audit["valid"] or writes != audit["events"] - before)


if __name__ == "__main__":
    main()
