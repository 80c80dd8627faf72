"""Run SQL, and turn rows into records. Each feature owns its own queries."""

import sqlite3
import time
from collections.abc import Iterator, Sequence, Sized
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from accord.errors import AccordError
from accord.store import migration, sqlite

T = TypeVar("T")


class Store:
    """One connection, for one thread. Lists, dicts and records go into JSON columns as they are."""

    def __init__(self, file: Path | None) -> None:
        self.file = file
        self._transaction_time: str | None = None
        try:
            self._connection = sqlite.connect(file)
        except sqlite3.Error as error:
            raise sqlite.unavailable(file, error) from None
        try:
            sqlite.configure(self._connection)
            migration.migrate(self._connection, file)
        except BaseException as error:
            self.close()
            if isinstance(error, sqlite3.Error):
                raise sqlite.unavailable(file, error) from None
            raise

    @classmethod
    def private_copy(cls, file: Path) -> "Store":
        """A copy in memory of a store that cannot be written, or an empty one if it cannot be read either."""
        copy = cls(None)
        try:
            sqlite.read_into(copy._connection, file)
            migration.migrate(copy._connection, None)
        except (sqlite3.Error, AccordError):
            copy.close()
            return cls(None)
        return copy

    def require_supported(self) -> None:
        """A newer Accord may have migrated the store since it was opened."""
        try:
            migration.supported_version(self._connection, self.file)
        except sqlite3.Error as error:
            raise sqlite.unavailable(self.file, error) from None

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def transaction(self, wait_seconds: float = sqlite.BUSY_SECONDS) -> Iterator[None]:
        """Writers take turns, so nothing slow belongs in here. An inner transaction is part of the outer one."""
        if self._transaction_time:
            yield
            return
        self._run(sqlite.waiting_for(wait_seconds))
        self._run(sqlite.BEGIN_WRITING)
        try:
            self.require_supported()
            self._transaction_time = self.now()
            yield
            self._run("COMMIT")
        finally:
            self._transaction_time = None
            self._connection.rollback()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See one state of the store throughout, without holding up a writer."""
        self._run("BEGIN")
        try:
            yield
        finally:
            self._connection.rollback()

    def await_news(self, seconds: float) -> None:
        time.sleep(min(seconds, 0.1))

    def now(self) -> str:
        """The database's clock, as text that sorts by time. It stands still within a transaction."""
        now: str = self._transaction_time or self.value(sqlite.NOW)
        return now

    def execute(self, sql: str, *parameters: object) -> int:
        """Returns how many rows changed, which tells whether a conditional update won."""
        assert self._transaction_time, "writes belong in a transaction"
        return self._run(sql, parameters).rowcount

    def insert(self, table: str, record: msgspec.Struct, *, replace_by: str | None = None, **more: object) -> None:
        """`more` holds columns that the record lacks. A row with the same `replace_by` key is overwritten."""
        row = msgspec.structs.asdict(record) | more
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks(row)})"
        if replace_by:
            sql += f" ON CONFLICT ({replace_by}) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in row)}"
        self.execute(sql, *row.values())

    def update(self, table: str, identifier: str | int, **values: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in values)
        self.execute(f"UPDATE {table} SET {assignments} WHERE id = ?", *values.values(), identifier)

    def each(self, shape: type[T], sql: str, *parameters: object) -> Iterator[T]:
        cursor = self._run(sql, parameters)
        columns = [column[0] for column in cursor.description]
        try:
            for row in cursor:
                yield msgspec.convert(dict(zip(columns, row, strict=True)), shape)
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise sqlite.unavailable(self.file, error) from None

    def all(self, shape: type[T], sql: str, *parameters: object) -> list[T]:
        return list(self.each(shape, sql, *parameters))

    def first(self, shape: type[T], sql: str, *parameters: object) -> T | None:
        return next(iter(self.all(shape, f"{sql} LIMIT 1", *parameters)), None)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self._run(sql, parameters).fetchall()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def next_number(self, counter: str) -> int:
        """1, 2, 3 and so on: for ids that a model can retype, and for order where two times are equal."""
        number: int = self.value(
            "INSERT INTO counters (name, value) VALUES (?, 1)"
            " ON CONFLICT (name) DO UPDATE SET value = counters.value + 1 RETURNING value",
            counter,
        )
        return number

    def _run(self, sql: str, parameters: Sequence[object] = ()) -> sqlite3.Cursor:
        try:
            return self._connection.execute(sql, [_to_column(value) for value in parameters])
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise sqlite.unavailable(self.file, error) from None


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def later(at: str, seconds: float) -> str:
    return timestamp(datetime.fromisoformat(at) + timedelta(seconds=seconds))


def marks(values: Sized) -> str:
    """The placeholders of an `IN (…)` or `VALUES (…)` list."""
    return ", ".join("?" * len(values)) or "NULL"


def _to_column(value: object) -> object:
    if isinstance(value, list | tuple | dict | msgspec.Struct):
        return msgspec.json.encode(value).decode()
    return value
