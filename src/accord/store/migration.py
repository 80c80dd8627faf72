"""Bring a store up to this program's schema, all or nothing."""

import os
import sqlite3
from functools import cache
from pathlib import Path

from accord import __version__
from accord.errors import AccordError, Code
from accord.store import sqlite

FOLDER = Path(__file__).with_name("migrations")


@cache
def scripts() -> list[Path]:
    """Script N, in the order of the names, takes a store to version N."""
    return [FOLDER / name for name in sorted(os.listdir(FOLDER)) if name.endswith(".sql")]  # noqa: PTH208


def migrate(connection: sqlite3.Connection, file: Path | None) -> None:
    if supported_version(connection, file) == len(scripts()):
        return
    sqlite.share(connection)
    connection.execute(sqlite.BEGIN_WRITING)
    with connection:
        version = supported_version(connection, file)  # Another process may have got here first.
        if file and 0 < version < len(scripts()):
            sqlite.back_up(file, file.with_name(f"{file.name}.v{version}.backup"))
        for script in scripts()[version:]:
            for statement in sqlite.statements(script.read_text(encoding="utf-8")):
                connection.execute(statement)
        connection.execute("UPDATE schema_version SET version = ?", (len(scripts()),))


def supported_version(connection: sqlite3.Connection, file: Path | None) -> int:
    version = sqlite.schema_version(connection)
    if version is None:
        raise AccordError(
            Code.UNSUPPORTED_SCHEMA, f"{file} is another program's database.", "Name a new file with `--db`."
        )
    if version > len(scripts()):
        raise AccordError(
            Code.UNSUPPORTED_SCHEMA,
            f"The store at {file} has schema version {version}, and Accord {__version__} "
            f"knows up to version {len(scripts())}. Nothing was changed.",
            "Upgrade Accord, and restart any running `accord mcp`.",
        )
    return version
