"""Give each workspace folder a range of ports, and tell its user which."""

import errno
from collections.abc import Iterator
from pathlib import Path

from accord.workspaces.places import digest_of

ENV_FILE = "accord.env"

_PORTS_EACH = 10
_FIRST_PORTS = range(20_000, 32_000, _PORTS_EACH)  # Below those that systems give to outgoing connections.


def free_ranges(path: Path) -> Iterator[int]:
    """First ports of ranges that nothing listens on. The path picks the start, which keeps repositories apart."""
    start = int(digest_of(path), 16) % len(_FIRST_PORTS)
    ordered = (*_FIRST_PORTS[start:], *_FIRST_PORTS[:start])
    return (first for first in ordered if not any(map(_is_busy, range(first, last_port(first) + 1))))


def last_port(first_port: int) -> int:
    return first_port + _PORTS_EACH - 1


def variables(first_port: int) -> dict[str, str]:
    return {"ACCORD_PORT": str(first_port), "ACCORD_LAST_PORT": str(last_port(first_port))}


def write_env_file(git_dir: Path, first_port: int) -> None:
    """In the worktree's Git folder, so that `git status` stays empty with no change to what is ignored."""
    lines = (f"export {name}={value}\n" for name, value in variables(first_port).items())
    (git_dir / ENV_FILE).write_text("".join(lines), encoding="utf-8")


def _is_busy(port: int) -> bool:
    import socket

    try:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
    except OSError as error:
        return error.errno == errno.EADDRINUSE  # A sandbox may forbid sockets altogether.
    return False
