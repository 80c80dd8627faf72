"""Call an operation through each interface, with clients so thin that the time is the server's."""

import http.client
import io
import json
import re
import select
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, redirect_stderr
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import msgspec
from fixtures import ACCORD

from accord.context import Caller, Context
from accord.interfaces.catalog import load_all
from accord.interfaces.http.routes import route_of

OPERATIONS = {each.command: each for each in load_all()}

# The same SDK and transport, with none of Accord.
IDLE_SERVER = """
from mcp.server import MCPServer
server = MCPServer("idle")

@server.tool()
def nothing() -> dict[str, bool]:
    return {"ok": True}

server.run()
"""


def call_in_process(repo: Path, command: str, **arguments: object) -> Any:
    """As the operator. It is for setting a scene, and is never timed."""
    with Context(repo, None, Caller(None, is_operator=True)) as context, redirect_stderr(io.StringIO()):
        return msgspec.to_builtins(OPERATIONS[command].call(context, arguments))


@contextmanager
def running(command: Sequence[str], cwd: Path, stderr: int = subprocess.DEVNULL) -> Iterator[subprocess.Popen]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=cwd, stdin=pipe, stdout=pipe, stderr=stderr, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(process: subprocess.Popen, pattern: str) -> re.Match:
    lines = []
    for line in process.stdout:
        if found := re.search(pattern, line):
            return found
        lines.append(line)
    sys.exit(f"{process.args} ended before it printed {pattern!r}: {''.join(lines[-10:])}")


class McpSession:
    def __init__(self, server: subprocess.Popen) -> None:
        self._server = server
        client = {"name": "benchmark", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")

    def request(self, method: str, **params: object) -> Any:
        self._send(id=1, method=method, params=params)
        return next(reply for reply in map(json.loads, self._server.stdout) if "id" in reply)["result"]

    def _send(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._server.stdin, flush=True)


class Interface(ExitStack):
    """One way in to one repository. Closing it stops its servers."""

    name: str
    bare: str  # What `do_nothing` is.

    def __init__(self, repo: Path) -> None:
        super().__init__()
        self.repo = repo
        self.servers: list[subprocess.Popen] = []

    def start(self, *command: str) -> subprocess.Popen:
        self.servers.append(self.enter_context(running(command, self.repo)))
        return self.servers[-1]


class Cli(Interface):
    name, bare = "CLI", "`python -c pass`"

    def offers(self, command: str) -> bool:
        return True

    def do_nothing(self) -> None:
        subprocess.run([sys.executable, "-c", "pass"], check=True)

    def call(self, command: str, arguments: dict[str, Any]) -> Any:
        flags = [flag for name, value in arguments.items() for flag in self._flags(name.replace("_", "-"), value)]
        argv = [*ACCORD, "--json", *command.split(), *flags]
        done = subprocess.run(argv, cwd=self.repo, capture_output=True, stdin=subprocess.DEVNULL, check=False)
        if done.returncode not in (0, 1) or b"Traceback" in done.stderr:
            sys.exit(f"accord {command} failed: {done.stdout.decode()}{done.stderr.decode()}")
        return json.loads(done.stdout)["data"] if done.stdout.startswith(b"{") else None

    def _flags(self, name: str, value: object) -> list[str]:
        if isinstance(value, bool):
            return [f"--{name}" if value else f"--no-{name}"]
        items = value if isinstance(value, list) else [value]
        return [f"--{name}={json.dumps(item) if isinstance(item, dict) else item}" for item in items]


class Mcp(Interface):
    name, bare = "MCP", "a tool that does nothing"

    def __init__(self, repo: Path) -> None:
        super().__init__(repo)
        servers = self.start(*ACCORD, "mcp"), self.start(sys.executable, "-c", IDLE_SERVER)
        self._session, self._idle = map(McpSession, servers)

    def offers(self, command: str) -> bool:
        return bool(OPERATIONS[command].tool)

    def do_nothing(self) -> None:
        self._idle.request("tools/call", name="nothing", arguments={})

    def call(self, command: str, arguments: dict[str, Any]) -> Any:
        result = self._session.request("tools/call", name=OPERATIONS[command].tool, arguments=arguments)
        data = result["structuredContent"]
        if result.get("isError"):
            sys.exit(f"{OPERATIONS[command].tool} failed: {data}")
        return data["result"] if list(data) == ["result"] else data


class Http(Interface):
    name, bare = "HTTP", "`/healthz`"

    def __init__(self, repo: Path) -> None:
        super().__init__(repo)
        port = int(wait_for(self.start(*ACCORD, "serve", "--port=0"), r"http://127\.0\.0\.1:(\d+)")[1])
        token = (repo / ".git/accord/token").read_text().strip()
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._connection = self.enter_context(closing(http.client.HTTPConnection("127.0.0.1", port)))
        self.call("status", {})  # By now its watcher has started.

    def offers(self, command: str) -> bool:
        return not OPERATIONS[command].local

    def do_nothing(self) -> None:
        self._request("GET", "/healthz")

    def call(self, command: str, arguments: dict[str, Any]) -> Any:
        route = route_of(OPERATIONS[command])
        if route.method == "GET":
            reply = self._request("GET", f"{route.path}?{urlencode(arguments, doseq=True)}".removesuffix("?"))
        else:
            reply = self._request("POST", route.path, json.dumps(arguments).encode())
        return json.loads(reply)["data"]

    def _request(self, method: str, path: str, body: bytes | None = None) -> bytes:
        if self._connection.sock and select.select([self._connection.sock], [], [], 0)[0]:
            self._connection.close()  # The server has hung up on an idle connection. The next request opens another.
        self._connection.request(method, path, body, self._headers)
        response = self._connection.getresponse()
        if response.status != http.client.OK:
            sys.exit(f"{method} {path} failed: {response.read().decode()}")
        return response.read()
