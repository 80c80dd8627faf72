"""Copy a whole store into another, of either kind."""

import re
from collections.abc import Iterator, Sequence

from accord.errors import AccordError, Code
from accord.store import migration
from accord.store.database import FOLDER_COLUMNS, Store, to_column
from accord.store.events import Audit, audit_chain, last_seq

# These say what is running or being edited at this moment, and are made again by whatever does that.
_PASSING = ("check_jobs", "workers", "queue_leases", "observations", "schema_version")
_PAGE = 5000


def copy_store(source: Store, destination: Store) -> Audit:
    """All or nothing. The destination must be empty, or hold an earlier state of the source, which is replaced."""
    # Among several machines, `sides` says whose branch each name is.
    tables = [table for table in _in_order_of_reference(source) if destination.machine or table != "sides"]
    with source.reading(), destination.transaction():
        _require_earlier_state(source, destination)
        if not source.machine and 0 < last_seq(destination) == last_seq(source):
            tables.remove("shared_checks")  # The same copy again. The first moved the clone's own checks there.
        for table in reversed(tables):
            destination.execute(f"DELETE FROM {table}")
        for table in tables:
            columns = [column[0] for column in source.connection.run(f"SELECT * FROM {table} LIMIT 0").description]
            rows = (_translated(source, destination, columns, row) for row in _rows(source, table))
            destination.connection.load(table, columns, rows)
    return audit_chain(destination)


def _in_order_of_reference(store: Store) -> list[str]:
    """A table refers only to those that were made before it."""
    made = re.findall(r"CREATE TABLE (\w+)", "".join(each.read_text(encoding="utf-8") for each in migration.scripts()))
    return sorted(set(store.connection.tables()).intersection(made).difference(_PASSING), key=made.index)


def _require_earlier_state(source: Store, destination: Store) -> None:
    ((seq, head),) = destination.rows("SELECT seq, hash FROM chain_head")
    if seq and source.value("SELECT hash FROM events WHERE seq = ?", seq) != head:
        raise AccordError(
            Code.INVALID_TRANSITION,
            f"The store at {destination.place} has a history of its own, which the copy would destroy.",
            "Copy to a new file. In a database, give the copy another [team] name in accord.toml, or drop that schema.",
        )
    if seq:
        destination.connection.back_up("replaced")


def _rows(store: Store, table: str) -> Iterator[Sequence[object]]:
    if table != "events":
        yield from store.rows(f"SELECT * FROM {table}")
        return
    after = 0
    while page := store.rows("SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?", after, _PAGE):
        yield from page
        after = page[-1][0]


def _translated(source: Store, destination: Store, columns: Sequence[str], row: Sequence[object]) -> list[object]:
    """What was this machine's in the one is this machine's in the other."""

    def moved(column: str, value: object) -> object:
        if column in FOLDER_COLUMNS and isinstance(value, str):
            return destination.folder(source.local_folder(value))
        return destination.machine if column == "machine" and value == source.machine else to_column(value)

    return [moved(column, value) for column, value in zip(columns, row, strict=True)]
