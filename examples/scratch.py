"""What the examples share: a repository to play in, and a client of `accord mcp`."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters

ACCORD = [sys.executable, "-m", "accord"]
# `unittest` fails where it finds no test, on newer Pythons, and a new project has none.
CHECK = "import sys, unittest as u; sys.exit(not u.TextTestRunner().run(u.TestLoader().discover('.')).wasSuccessful())"


@contextmanager
def scratch_repository(keep_at: Path | None = None) -> Iterator[Path]:
    """An empty Python project, whose check runs its unit tests."""
    with tempfile.TemporaryDirectory() as folder:
        repository = (keep_at or Path(folder, "project")).resolve()
        repository.mkdir()
        (repository / ".gitignore").write_text("__pycache__/\n")
        if not keep_at:
            os.environ["XDG_CACHE_HOME"] = os.environ["XDG_DATA_HOME"] = folder
        own = {
            name: value for name, value in os.environ.items() if not name.startswith("ACCORD_")
        }  # Not a team's store.
        for command in (
            ["git", "init", "--quiet", "--initial-branch=main"],
            ["git", "config", "user.name", "Example"],
            ["git", "config", "user.email", "example@example.com"],
            ["git", "add", "."],
            ["git", "commit", "--quiet", "--message=Start"],
            [*ACCORD, "checks", "set", "test", "--", sys.executable, "-c", CHECK],
        ):
            subprocess.run(command, cwd=repository, env=own, check=True, stdout=subprocess.DEVNULL)
        yield repository


def connect(repository: Path) -> Client:
    environment = {name: value for name, value in os.environ.items() if name.startswith(("XDG_", "GIT_CONFIG"))}
    return Client(StdioServerParameters(command=ACCORD[0], args=[*ACCORD[1:], "mcp"], cwd=repository, env=environment))


async def call(client: Client, tool: str, **arguments: object):
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        raise RuntimeError(f"{tool}: {result.structured_content['message']}")
    return result.structured_content.get("result", result.structured_content)
