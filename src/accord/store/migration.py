"""Bring a store up to this program's schema, all or nothing."""

import os
from functools import cache
from pathlib import Path

from accord import __version__
from accord.errors import AccordError, Code
from accord.store.connection import Connection

FOLDER = Path(__file__).with_name("migrations")


@cache
def scripts() -> list[Path]:
    """Script N, in the order of the names, takes a store to version N."""
    return [FOLDER / name for name in sorted(os.listdir(FOLDER)) if name.endswith(".sql")]  # noqa: PTH208


def migrate(connection: Connection) -> None:
    if supported(connection.schema_version(), connection.place) == len(scripts()):
        return
    with connection.migrating():
        # Another process may have got here first.
        version = supported(connection.schema_version() if connection.tables() else 0, connection.place)
        if 0 < version < len(scripts()):
            connection.back_up(f"v{version}")
        for script in scripts()[version:]:
            connection.run_script(script.read_text(encoding="utf-8"))
        connection.run("UPDATE schema_version SET version = ?", (len(scripts()),))


def supported(version: int | None, place: str | None) -> int:
    if version is None:
        raise AccordError(
            Code.UNSUPPORTED_SCHEMA, f"{place} is another program's database.", "Name a new file with `--db`."
        )
    if version > len(scripts()):
        raise AccordError(
            Code.UNSUPPORTED_SCHEMA,
            f"The store at {place} has schema version {version}, and Accord {__version__} "
            f"knows up to version {len(scripts())}. Nothing was changed.",
            "Upgrade Accord, and restart any running `accord mcp`.",
        )
    return version
