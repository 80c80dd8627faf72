"""What is particular to PostgreSQL. Each repository has a schema of its own."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

import msgspec
import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.types.json import set_json_loads

from accord.errors import AccordError, Code
from accord.store.addresses import without_password
from accord.store.connection import Result

# So that a machine that is cut off learns it in seconds. The URL can say otherwise.
_PATIENCE = {
    "connect_timeout": 3,
    "keepalives_idle": 4,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 10_000,
    "application_name": "accord",
}
# The server ends the transaction of such a machine, which would hold up every writer.
_SESSION = """SET idle_in_transaction_session_timeout = '10s'; SET lock_timeout = '30s'; SET client_encoding = 'UTF8';
              SET default_transaction_isolation = 'read committed'; SET jit = off; SET tcp_keepalives_idle = 30"""
_TROUBLES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    psycopg.InternalError,
    psycopg.errors.InsufficientPrivilege,
)


class Postgres:
    now = """to_char(clock_timestamp() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')"""
    skip_locked = "FOR UPDATE SKIP LOCKED"

    def __init__(self, url: str, schema: str, is_current: Callable[[], bool] = lambda: True) -> None:
        """It connects again by itself, so only its opener can have a reason to replace it."""
        self._is_current = is_current
        self._url = url
        self._schema = schema
        self.place: str | None = f"{without_password(url)} (schema {schema})"
        self._in_transaction = False
        self._is_listening = False
        self._connect()

    def run(self, sql: str, parameters: Sequence[object] = ()) -> Result:
        cursor = self._execute(_numbered(sql) if parameters else sql, _storable(parameters))
        description = cursor.description
        return Result(cursor.fetchall() if description else [], cursor.rowcount, description)

    def begin_writing(self, wait_seconds: float, *, alone: bool) -> tuple[int, str]:
        """The chain's head is the writers' lock, since each of them appends to it. This is one round trip."""
        cursor = self._execute(
            f"""BEGIN; SET LOCAL lock_timeout = {round(wait_seconds * 1000)};
                {"SELECT FROM chain_head FOR UPDATE;" if alone else ""}
                SELECT version, {self.now} FROM schema_version"""
        )
        self._in_transaction = True
        ((version, now),) = cursor.set_result(-1).fetchall()
        return version, now

    def begin_reading(self) -> None:
        self._execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SET LOCAL idle_in_transaction_session_timeout = 0")
        self._in_transaction = True

    def commit(self) -> None:
        self._execute(f"NOTIFY {self._schema}; COMMIT")

    def rollback(self) -> None:
        self._in_transaction = False
        if self._connection.info.transaction_status is not TransactionStatus.IDLE:
            with suppress(psycopg.Error):
                self._connection.execute("ROLLBACK")

    def await_news(self, seconds: float) -> None:
        if not self._is_listening:  # What was written before this is for the caller to look for.
            self._execute(f"LISTEN {self._schema}")
            self._is_listening = True
            return
        with suppress(*_TROUBLES):  # The next statement connects again, or says why it cannot.
            list(self._connection.notifies(timeout=seconds, stop_after=1))

    def schema_version(self) -> int | None:
        """By its full name: the search path passes in silence over a schema that this role may not use."""
        try:
            version: int = self.run(f"SELECT version FROM {self._schema}.schema_version").rows[0][0]
        except psycopg.errors.UndefinedTable:
            tables = self.tables()
            return self.schema_version() if "chain_head" in tables else None if tables else 0
        return version

    @contextmanager
    def migrating(self) -> Iterator[None]:
        self.run("SELECT pg_advisory_lock(hashtext(?))", [self._schema])
        try:
            exists = self.run("SELECT FROM pg_namespace WHERE nspname = ?", [self._schema]).changed
            is_empty = self.schema_version() == 0
            self._execute("BEGIN" if exists else f"BEGIN; CREATE SCHEMA {self._schema}")
            self._in_transaction = True
            if not is_empty:
                self._execute("SELECT FROM chain_head FOR UPDATE")
            yield
            self.commit()
        finally:
            self.rollback()
            with suppress(psycopg.Error):
                self._connection.execute("SELECT pg_advisory_unlock_all()")

    def back_up(self, label: str) -> None:
        """That is for whoever runs the database."""

    def run_script(self, script: str) -> None:
        """Text sorts by its bytes, as in SQLite, whatever the database's locale."""
        try:
            self._execute(re.sub(r"\bTEXT\b", 'TEXT COLLATE "C"', script))
        except psycopg.Error as error:
            raise self.unavailable(error) from None

    def tables(self) -> list[str]:
        return [
            name for (name,) in self.run("SELECT tablename FROM pg_tables WHERE schemaname = ?", [self._schema]).rows
        ]

    def load(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        try:
            self._execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            with self._connection.cursor().copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(_storable(row))
        except _TROUBLES as error:
            raise self.unavailable(error) from None

    def is_current(self) -> bool:
        return self._is_current()

    def unavailable(self, error: Exception) -> AccordError:
        return AccordError(
            Code.STORE_UNAVAILABLE,
            f"The store at {self.place} cannot be used: {' '.join(str(error).split()).rstrip('.')}.",
            "Check that PostgreSQL is up and can be reached, and that ACCORD_DB has the right user and password.",
            "The same request is safe to send again.",
        )

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> None:
        try:
            options: dict[str, Any] = _PATIENCE | conninfo_to_dict(self._url)
        except psycopg.Error:  # Its message would quote the URL.
            hint = "Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with %40 for an @ in the password, and so on."
            raise AccordError(Code.INVALID_INPUT, "The store's URL cannot be read.", hint) from None
        try:
            self._connection = psycopg.connect(**options, autocommit=True, cursor_factory=psycopg.RawCursor)
            self._connection.execute(f"{_SESSION}; SET search_path = {self._schema}")
        except psycopg.Error as error:
            raise self.unavailable(error) from None
        set_json_loads(msgspec.json.decode, self._connection)
        self._is_listening = False

    def _execute(self, sql: str, parameters: Sequence[object] = ()) -> "psycopg.Cursor[Any]":
        """Outside a transaction nothing is written, so there a connection that has dropped is simply made again."""
        try:
            try:
                return self._connection.execute(sql, parameters)
            except _TROUBLES:
                if self._in_transaction or not self._connection.closed:
                    raise
            self._connect()
            return self._connection.execute(sql, parameters)
        except _TROUBLES as error:
            raise self.unavailable(error) from None


def _storable(values: Sequence[object]) -> list[object]:
    """Its text cannot hold a NUL, which a quoted line of a file may."""
    return [value.replace("\0", "\N{REPLACEMENT CHARACTER}") if type(value) is str else value for value in values]


@lru_cache(1024)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)
