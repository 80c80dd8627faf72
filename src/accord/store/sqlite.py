"""What is particular to SQLite. All other SQL keeps to what PostgreSQL speaks too."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import msgspec

from accord.errors import AccordError, Code

BUSY_SECONDS = 30
NOW = "SELECT strftime('%Y-%m-%dT%H:%M:%fZ', 'now') AS now"
BEGIN_WRITING = "BEGIN IMMEDIATE"

sqlite3.register_converter("JSON", msgspec.json.decode)
sqlite3.register_converter("BOOLEAN", lambda value: value != b"0")


def connect(file: Path | None) -> sqlite3.Connection:
    """With no file, an empty store that is gone when it closes."""
    return sqlite3.connect(
        file or ":memory:", timeout=BUSY_SECONDS, isolation_level=None, detect_types=sqlite3.PARSE_DECLTYPES
    )


def configure(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    # Safe against a killed process. A power cut may undo the last writes, as it may Git's, but damages nothing.
    connection.execute("PRAGMA synchronous = NORMAL")


def waiting_for(seconds: float) -> str:
    return f"PRAGMA busy_timeout = {round(seconds * 1000)}"


def schema_version(connection: sqlite3.Connection) -> int | None:
    """0 for an empty database, None for another program's."""
    try:
        version: int = connection.execute("SELECT version FROM schema_version").fetchone()[0]
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
            raise
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        # Another process may have made it this instant.
        return schema_version(connection) if {"schema_version", "chain_head"} <= tables else None if tables else 0
    return version


def share(connection: sqlite3.Connection) -> None:
    """Let readers and a writer work at once. Switching can meet a lock that SQLite does not wait for."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def read_into(destination: sqlite3.Connection, file: Path) -> None:
    """Works in a read-only folder too, where SQLite cannot make the files that a reader usually needs."""
    mode = "mode=ro" if file.with_name(f"{file.name}-wal").exists() else "immutable=1"
    with closing(sqlite3.connect(f"{file.absolute().as_uri()}?{mode}", timeout=BUSY_SECONDS, uri=True)) as source:
        source.backup(destination)


def back_up(file: Path, copy: Path) -> None:
    with closing(sqlite3.connect(copy)) as destination:
        read_into(destination, file)


def statements(script: str) -> list[str]:
    """`executescript` commits first, so a migration is run statement by statement."""
    complete, pending = [], ""
    for line in script.splitlines(keepends=True):
        pending += line
        if sqlite3.complete_statement(pending):
            complete.append(pending)
            pending = ""
    return complete


def unavailable(file: Path | None, error: Exception) -> AccordError:
    return AccordError(
        Code.STORE_UNAVAILABLE,
        f"The store at {file} cannot be used: {error}.",
        "Check that its folder can be written and its disk has room, or name another file with `--db`.",
        "If the file is damaged, move it aside and Accord starts a new one. No code is kept in it.",
    )
