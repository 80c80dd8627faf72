"""Run SQL, and turn rows into records. Each feature owns its own queries."""

from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from accord.errors import AccordError
from accord.store import migration
from accord.store.connection import Connection, Result
from accord.store.drawer import Drawer
from accord.store.sqlite import Sqlite

T = TypeVar("T")

# A folder is on one machine. In a shared store these hold MACHINE:/PATH, which is how any other machine sees it.
FOLDER_COLUMNS = frozenset({"worktree", "path", "repository", "workspace"})
_PLAIN = frozenset({str, int, bool, float, type(None)})
_WAIT_SECONDS = 30
_RETRY_SECONDS = 300


class Store:
    """One connection, for one thread. Lists, dicts and records go into JSON columns as they are.

    `machine` is this clone's name, in a store that several share. A folder in a WHERE clause is given as a `Path`.
    """

    def __init__(self, connection: Connection, machine: str = "", state_dir: Path | None = None) -> None:
        self.connection = connection
        self.place = connection.place
        self.machine = machine
        own_file = state_dir and state_dir / "accord.db" if machine else self.place  # Where a copy would come back to.
        self.drawer = Drawer(Path(f"{own_file}.private") if own_file else None)
        self._state_dir = state_dir
        self.serves_guest = False  # Then the drawer stays shut.
        self.fence: Callable[[], None] | None = None  # Begins each transaction, and raises if it may not go on.
        self._transaction_time: str | None = None
        try:
            migration.migrate(connection)
        except BaseException:
            self.close()
            raise

    @classmethod
    def private_copy(cls, file: Path | None) -> "Store":
        """A copy in memory of a store that cannot be written, or an empty one if it cannot be read either."""
        try:
            return cls(Sqlite.in_memory(file) if file else Sqlite(None))
        except AccordError:
            return cls(Sqlite(None))

    def require_supported(self) -> None:
        """A newer Accord may have migrated the store since it was opened."""
        migration.supported(self.connection.schema_version(), self.place)

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self, wait_seconds: float = _WAIT_SECONDS, *, alone: bool = True) -> Iterator[None]:
        """Writers take turns, so nothing slow belongs in here. An inner transaction is part of the outer one.

        One that appends no event, and whose writes are each conditional, need not be `alone`.
        """
        if self._transaction_time:
            yield
            return
        try:
            version, self._transaction_time = self.connection.begin_writing(wait_seconds, alone=alone)
            migration.supported(version, self.place)
            if self.fence and alone:
                self.fence()
            yield
            self.connection.commit()
        finally:
            self._transaction_time = None
            self.connection.rollback()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See one state of the store throughout, without holding up a writer."""
        self.connection.begin_reading()
        try:
            yield
        finally:
            self.connection.rollback()

    def now(self) -> str:
        """The database's clock, as text that sorts by time. It stands still within a transaction."""
        now: str = self._transaction_time or self.value(f"SELECT {self.connection.now}")
        return now

    def ring(self) -> None:
        """Let this machine's hooks know of a message, since they do not ask a shared store at every step."""
        if self._state_dir:
            with suppress(OSError):
                (self._state_dir / "bell").write_bytes(b"")

    def folder(self, path: str) -> str:
        return f"{self.machine}:{path}" if self.machine and path.startswith("/") else path

    def local_folder(self, stored: str) -> str:
        return stored.removeprefix(f"{self.machine}:") if self.machine else stored

    def execute(self, sql: str, *parameters: object) -> int:
        """Returns how many rows changed, which tells whether a conditional update won."""
        assert self._transaction_time, "writes belong in a transaction"
        return self._run(sql, parameters).changed

    def insert(self, table: str, record: msgspec.Struct, *, replace_by: str | None = None, **more: object) -> None:
        """`more` holds columns that the record lacks. A row with the same `replace_by` key is overwritten."""
        row = msgspec.structs.asdict(record) | more
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks(row)})"
        if replace_by:
            assignments = ", ".join(f"{name} = excluded.{name}" for name in row if name != replace_by)
            sql += f" ON CONFLICT ({replace_by}) DO UPDATE SET {assignments}"
        self.execute(sql, *self._with_folders(row, self.folder).values())

    def update(self, table: str, identifier: str | int, **values: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in values)
        self.execute(
            f"UPDATE {table} SET {assignments} WHERE id = ?",
            *self._with_folders(values, self.folder).values(),
            identifier,
        )

    def all(self, shape: type[T], sql: str, *parameters: object) -> list[T]:
        rows, _, description = self._run(sql, parameters)
        columns = [column[0] for column in description]
        records = [self._with_folders(dict(zip(columns, row, strict=True)), self.local_folder) for row in rows]
        if "private" in columns and not self.serves_guest:
            records = [record | self.drawer.get(record["private"]) for record in records]
        try:
            return [msgspec.convert(record, shape) for record in records]
        except msgspec.ValidationError as error:
            raise self.connection.unavailable(error) from None

    def first(self, shape: type[T], sql: str, *parameters: object) -> T | None:
        return next(iter(self.all(shape, f"{sql} LIMIT 1", *parameters)), None)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self._run(sql, parameters).rows

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def just_written(self, shape: type[T], table: str, **values: object) -> T | None:
        """A row with these values from the last minutes: the same request, sent again after its reply was lost."""
        same = "".join(f" AND {column} {'IS NULL' if value is None else '= ?'}" for column, value in values.items())
        given = (value for value in values.values() if value is not None)
        query = f"SELECT * FROM {table} WHERE created_at > ?{same}"
        return self.first(shape, query, later(self.now(), -_RETRY_SECONDS), *given)

    def next_number(self, counter: str) -> int:
        """1, 2, 3 and so on: for ids that a model can retype, and for order where two times are equal."""
        number: int = self.value(
            "INSERT INTO counters (name, value) VALUES (?, 1)"
            " ON CONFLICT (name) DO UPDATE SET value = counters.value + 1 RETURNING value",
            counter,
        )
        return number

    def _run(self, sql: str, parameters: tuple[object, ...]) -> Result:
        return self.connection.run(
            sql, [value if type(value) in _PLAIN else self._given(value) for value in parameters]
        )

    def _given(self, value: object) -> object:
        return self.folder(str(value)) if isinstance(value, Path) else to_column(value)

    def _with_folders(self, row: dict[str, Any], translate: Callable[[str], str]) -> dict[str, Any]:
        for column in FOLDER_COLUMNS.intersection(row) if self.machine else ():
            row[column] = row[column] and translate(row[column])
        return row


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def later(at: str, seconds: float) -> str:
    return timestamp(datetime.fromisoformat(at) + timedelta(seconds=seconds))


def seconds_between(start: str, end: str) -> float:
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()


def marks(values: Sized) -> str:
    """The placeholders of an `IN (…)` or `VALUES (…)` list."""
    return ", ".join("?" * len(values)) or "NULL"


def to_column(value: object) -> object:
    if isinstance(value, list | tuple | dict | msgspec.Struct):
        return msgspec.json.encode(value).decode()
    return value.value if isinstance(value, Enum) else value
