"""Time board calls over MCP with 100 and with 10,000 tasks, beside a call that does nothing; and the server's start."""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

from fixtures import ACCORD, init_repository, seconds
from mcp import Client, StdioServerParameters

CALLS = 40
STARTS = 9
HELLO = """\
{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},\
"clientInfo":{"name":"benchmark","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
"""
# The same SDK and transport, with none of Accord.
IDLE_SERVER = """
from mcp.server import MCPServer
server = MCPServer("idle")

@server.tool()
def nothing() -> dict[str, bool]:
    return {"ok": True}

server.run()
"""


async def timed(client: Client, tool: str, **arguments: object) -> float:
    started = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        sys.exit(f"{tool} failed: {result.content}")
    return time.perf_counter() - started


async def board_of(stack: AsyncExitStack, repo: Path, size: int) -> Client:
    """Every other task depends on the one before."""
    repo.mkdir()
    init_repository(repo)
    client = await stack.enter_async_context(Client(StdioServerParameters(command=ACCORD[0], args=["mcp"], cwd=repo)))
    await timed(client, "create_project", goal="Measure")
    tasks = [{"title": f"Mend part {n}", "depends_on": [n - 1] * (n % 2), "priority": 1 + n % 3} for n in range(size)]
    print(f"submit_plan with {size:,} tasks: {await timed(client, 'submit_plan', tasks=tasks):.2f} s")
    return client


async def compare_calls(folder: Path) -> None:
    async with AsyncExitStack() as stack:
        idle = await stack.enter_async_context(
            Client(StdioServerParameters(command=sys.executable, args=["-c", IDLE_SERVER]))
        )
        boards = {size: await board_of(stack, folder / str(size), size) for size in (100, 10_000)}
        times: dict[object, list[float]] = {}
        for number in range(CALLS):
            calls = {
                "list_tasks": {"project_id": 1, "ready_only": True},
                "claim_task": {"task_id": 2 * number + 1, "agent_id": f"agent-{number % 8}"},
                "get_briefing": {"task_id": 2 * number + 2},
            }
            for tool, arguments in calls.items():
                times.setdefault("nothing", []).append(await timed(idle, "nothing"))
                for size, client in boards.items():
                    times.setdefault((tool, size), []).append(await timed(client, tool, **arguments))
            await timed(boards[100], "release_task", **calls["claim_task"])  # So that both lists stay a full page.
    median = {name: statistics.median(values) for name, values in times.items()}
    print(f"a call that does nothing: {median['nothing'] * 1000:.2f} ms")
    for tool in calls:
        small, large = median[tool, 100], median[tool, 10_000]
        ratios = f"{large / small:.2f}x that with 100 tasks, {large / median['nothing']:.2f}x nothing"
        print(f"{tool}: {large * 1000:.2f} ms, {ratios}")


def until_tools_are_listed() -> float:
    started = time.perf_counter()
    with subprocess.Popen([*ACCORD, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        server.stdin.write(HELLO)
        server.stdin.flush()
        next(line for line in server.stdout if '"inputSchema"' in line)
        return time.perf_counter() - started


def compare_start() -> None:
    bare = [sys.executable, "-c", "import mcp.server"]
    rounds = [(seconds(lambda: subprocess.run(bare, check=True)), until_tools_are_listed()) for _ in range(STARTS)]
    imported, listed = map(statistics.median, zip(*rounds, strict=True))
    print(f"tools/list after {listed:.2f} s, {listed / imported:.2f}x a bare import of the SDK's server")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        asyncio.run(compare_calls(Path(name)))
    compare_start()
