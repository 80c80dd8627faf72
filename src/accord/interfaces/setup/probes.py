"""Start what a client would start, with as short a PATH as a desktop client has."""

import json
import os
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from accord import __version__
from accord.interfaces.hooks.entry import PROBE_EVENT
from accord.interfaces.setup.jsonc import lookup

_TIMEOUT_SECONDS = 30
_GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "doctor", "version": __version__},
}


def hook_answers(command: str, directory: Path) -> bool:
    with _started(["/bin/sh", "-c", command], directory) as hook:
        return hook.communicate(json.dumps({"hook_event_name": PROBE_EVENT}))[0].strip() == PROBE_EVENT


def count_tools(argv: Sequence[str], directory: Path) -> int:
    """How many tools an MCP server lists: none if it does not start."""
    with suppress(OSError, ValueError), _started(argv, directory) as server:
        _request(server, id=1, method="initialize", params=_GREETING)
        _send(server, method="notifications/initialized")
        return len(lookup(_request(server, id=2, method="tools/list"), ("result", "tools")) or ())
    return 0


def _request(server: "subprocess.Popen[str]", **message: object) -> object:
    assert server.stdout
    _send(server, **message)
    return json.loads(server.stdout.readline())


def _send(server: "subprocess.Popen[str]", **message: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


@contextmanager
def _started(argv: Sequence[str], directory: Path) -> Iterator["subprocess.Popen[str]"]:
    environment = {"HOME": str(Path.home()), "PATH": os.defpath}
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        argv, cwd=directory, env=environment, stdin=pipe, stdout=pipe, stderr=nowhere, encoding="utf-8"
    ) as process:
        watchdog = threading.Timer(_TIMEOUT_SECONDS, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()
