"""Values that can be computed again, kept between runs. The file can be deleted at any time."""

import contextlib
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")

MAX_BYTES = 256 * 2**20
_FLUSH_BYTES = 8 * 2**20


class Cache:
    """Keyed by content, so an entry is never stale. A damaged or locked file only costs time. For one thread."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._pending: dict[str, bytes] = {}
        self._pending_bytes = 0
        try:
            self._connection = _connect(str(file or ":memory:"))
        except sqlite3.Error as error:
            self._discard_if_damaged(error)
            self._connection = _connect(":memory:")

    def get(self, key: str, shape: type[T]) -> T | None:
        try:
            encoded = self._pending.get(key) or self._stored(key)
            return None if encoded is None else msgspec.msgpack.decode(encoded, type=shape)
        except (sqlite3.Error, msgspec.DecodeError) as error:
            self._discard_if_damaged(error)
            return None

    def put(self, key: str, value: object) -> None:
        self._pending[key] = encoded = msgspec.msgpack.encode(value)
        self._pending_bytes += len(encoded)
        if self._pending_bytes > _FLUSH_BYTES:
            self._flush()

    def remember(self, key: str, shape: type[T], compute: Callable[[], T]) -> T:
        value = self.get(key, shape)
        if value is None:
            value = compute()
            self.put(key, value)
        return value

    def close(self) -> None:
        if self._pending:
            self._flush()
        self._connection.close()

    def _stored(self, key: str) -> bytes | None:
        row = self._connection.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def _flush(self) -> None:
        try:
            with self._connection as connection:
                connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", self._pending.items())
                (used,) = connection.execute(
                    "SELECT (page_count - freelist_count) * page_size"
                    " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
                ).fetchone()
                if used > MAX_BYTES:
                    connection.execute(
                        "DELETE FROM entries WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM entries)"
                    )
        except sqlite3.Error as error:
            self._discard_if_damaged(error)
        self._pending.clear()
        self._pending_bytes = 0

    def _discard_if_damaged(self, error: Exception) -> None:
        # An OperationalError is a lock or a full disk, and says nothing against the file.
        if self._file and type(error) is sqlite3.DatabaseError:
            with contextlib.suppress(OSError):
                self._file.unlink()


def _connect(name: str) -> sqlite3.Connection:
    connection = sqlite3.connect(name, timeout=1)
    try:
        connection.execute("PRAGMA synchronous = OFF")
        connection.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB NOT NULL)")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
