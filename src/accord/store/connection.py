"""What each kind of database must supply. All other SQL keeps to what SQLite and PostgreSQL both speak."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from accord.errors import AccordError


class Result(NamedTuple):
    rows: list[Any]
    changed: int
    description: Any  # As in the DB-API: a sequence that starts with the name, for each column.


class Connection(Protocol):
    """For one thread. Its methods raise `AccordError` where the database cannot be used."""

    place: str | None  # Where it is, with no password. None for one in memory.
    now: str  # An expression for the database's clock, as text that sorts by time.
    skip_locked: str  # Ends a SELECT whose row only one transaction may take.

    def run(self, sql: str, parameters: Sequence[object] = ()) -> Result:
        """Placeholders are `?`."""

    def begin_writing(self, wait_seconds: float, *, alone: bool) -> tuple[int, str]:
        """Gives the schema's version and the time. `alone` waits for every other writer that asked for it."""

    def begin_reading(self) -> None: ...

    def commit(self) -> None: ...

    def rollback(self) -> None:
        """Does nothing outside a transaction, and never fails."""

    def await_news(self, seconds: float) -> None:
        """Returns when another connection may have written, and in any case after that long."""

    def schema_version(self) -> int | None:
        """0 for an empty database, None for another program's."""

    def migrating(self) -> AbstractContextManager[None]:
        """A transaction that no other migration or writer overlaps."""

    def back_up(self, label: str) -> None: ...

    def run_script(self, script: str) -> None: ...

    def tables(self) -> list[str]: ...

    def load(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Insert many rows, which may refer to each other."""

    def is_current(self) -> bool:
        """False if it has to be opened again."""

    def unavailable(self, error: Exception) -> AccordError: ...

    def close(self) -> None: ...
