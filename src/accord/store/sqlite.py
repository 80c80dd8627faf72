"""What is particular to SQLite."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from accord.errors import AccordError, Code
from accord.git.process import is_disk_full
from accord.store.connection import Result

_BUSY_SECONDS = 30
_POLL_SECONDS = 0.1

sqlite3.register_converter("JSON", msgspec.json.decode)
sqlite3.register_converter("BOOLEAN", lambda value: value != b"0")


class Sqlite:
    now = "strftime('%Y-%m-%dT%H:%M:%fZ', 'now')"
    skip_locked = ""  # Writers take turns.

    def __init__(self, file: Path | None) -> None:
        """With no file, an empty store that is gone when it closes."""
        self._file = file
        self.place = str(file) if file else None
        self._wait_seconds: float = _BUSY_SECONDS
        try:
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                file or ":memory:", timeout=_BUSY_SECONDS, isolation_level=None, detect_types=sqlite3.PARSE_DECLTYPES
            )
            self._inode = file.stat().st_ino if file else None
        except (sqlite3.Error, OSError) as error:
            raise self.unavailable(error) from None
        try:
            self.run("PRAGMA foreign_keys = ON")
            # Safe against a killed process. A power cut may undo the last writes, as it may Git's, but damages nothing.
            self.run("PRAGMA synchronous = NORMAL")
            self.run("PRAGMA wal_autocheckpoint = 8000")  # In pages. Each checkpoint waits for the disk twice.
        except AccordError:
            self.close()
            raise

    @classmethod
    def in_memory(cls, file: Path) -> "Sqlite":
        """A copy of a file that may not be writable."""
        copy = cls(None)
        try:
            _read_into(copy._connection, file)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            copy.close()
            raise copy.unavailable(error) from None
        return copy

    def run(self, sql: str, parameters: Sequence[object] = ()) -> Result:
        try:
            cursor = self._connection.execute(sql, parameters)
            return Result(cursor.fetchall(), cursor.rowcount, cursor.description)
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:  # It may quote the damage.
            raise self.unavailable(error) from None

    def begin_writing(self, wait_seconds: float, *, alone: bool) -> tuple[int, str]:
        if wait_seconds != self._wait_seconds:
            self.run(f"PRAGMA busy_timeout = {round(wait_seconds * 1000)}")
            self._wait_seconds = wait_seconds
        self.run("BEGIN IMMEDIATE")
        ((version, now),) = self.run(f"SELECT version, {self.now} FROM schema_version").rows
        return version, now

    def begin_reading(self) -> None:
        self.run("BEGIN")

    def commit(self) -> None:
        self.run("COMMIT")

    def rollback(self) -> None:
        with suppress(sqlite3.Error):
            self._connection.rollback()

    def await_news(self, seconds: float) -> None:
        time.sleep(min(seconds, _POLL_SECONDS))

    def schema_version(self) -> int | None:
        try:
            version: int = self._connection.execute("SELECT version FROM schema_version").fetchone()[0]
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_ERROR:
                raise self.unavailable(error) from None
            tables = set(self.tables())
            # Another process may have made it this instant.
            return self.schema_version() if {"schema_version", "chain_head"} <= tables else None if tables else 0
        return version

    @contextmanager
    def migrating(self) -> Iterator[None]:
        self._share()
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.commit()
        finally:
            self.rollback()

    def back_up(self, label: str) -> None:
        if self._file:
            try:
                with closing(sqlite3.connect(f"{self._file}.{label}.backup")) as destination:
                    _read_into(destination, self._file)
            except sqlite3.Error as error:
                raise self.unavailable(error) from None

    def run_script(self, script: str) -> None:
        """Statement by statement, since `executescript` commits first."""
        pending = ""
        for line in script.splitlines(keepends=True):
            pending += line
            if sqlite3.complete_statement(pending):
                self.run(pending)
                pending = ""

    def tables(self) -> list[str]:
        return [name for (name,) in self.run("SELECT name FROM sqlite_master WHERE type = 'table'").rows]

    def load(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.run("PRAGMA defer_foreign_keys = ON")
        insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        for row in rows:
            self.run(insert, row)

    def is_current(self) -> bool:
        """False if the file was deleted or replaced."""
        try:
            return not self._file or self._file.stat().st_ino == self._inode
        except OSError:
            return False

    def unavailable(self, error: Exception) -> AccordError:
        return AccordError(
            Code.STORE_UNAVAILABLE,
            f"The store at {self.place} cannot be used: {_state_of_disk(self._file) or error}.",
            "Check that its folder can be written and its disk has room, or name another file with `--db`.",
            "If the file is damaged, move it aside and Accord starts a new one. No code is kept in it.",
        )

    def close(self) -> None:
        self._connection.close()

    def _share(self) -> None:
        """Let readers and a writer work at once. Switching can meet a lock that SQLite does not wait for."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.Error as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise self.unavailable(error) from None
                time.sleep(0.01)


def _state_of_disk(file: Path | None) -> str | None:
    """SQLite says only "unable to open database file" or "disk I/O error"."""
    if not (file and file.parent.is_dir()):
        return None
    if not os.access(file.parent, os.W_OK):
        return "its folder is read-only"
    return "its disk is full" if is_disk_full(file.parent) else None


def _read_into(destination: sqlite3.Connection, file: Path) -> None:
    """Works in a read-only folder too, where SQLite cannot make the files that a reader usually needs."""
    mode = "mode=ro" if file.with_name(f"{file.name}-wal").exists() else "immutable=1"
    with closing(sqlite3.connect(f"{file.absolute().as_uri()}?{mode}", timeout=_BUSY_SECONDS, uri=True)) as source:
        source.backup(destination)
