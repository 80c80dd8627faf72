"""What a release stored opens whole in this one, and on either database."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from accord.store import migration

from support import cli

DUMPS = sorted(Path(__file__).with_name("released").glob("*.sql"))
READS = [
    *("status", "project list", "agent list", "work query --status=all", "conflicts list --status=all", "graph"),
    *("changeset show cs-1", "intent show i-1", "events list", "token list"),
    *(f"{command} --project=1" for command in ("task list", "task graph", "decision list", "discussion list")),
    *(f"{command} --project=1" for command in ("context search short", "context history style", "review queue")),
    *("project retrospective --project=1", "task show 2"),
]


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.stem)
def released(request, tmp_path):
    with closing(sqlite3.connect(tmp_path / "released.db")) as connection:
        connection.executescript(request.param.read_text(encoding="utf-8"))
    return tmp_path / "released.db"


def contents(file, columns=None):
    """Each table's rows, in the columns that are given or else in all that it has."""
    with closing(sqlite3.connect(file)) as connection:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'schema_version'"
        columns = columns or {
            table: ", ".join(f'"{row[1]}"' for row in connection.execute(f"PRAGMA table_info({table})"))
            for (table,) in connection.execute(tables).fetchall()
        }
        return columns, {
            table: set(connection.execute(f"SELECT {each} FROM {table}")) for table, each in columns.items()
        }


def accord(folder, store, command):
    return cli("-C", folder, "--json", "--db", store, *command.split()).data


def test_every_row_survives_and_can_be_read_and_built_on(released, tmp_path):
    columns, before = contents(released)
    assert accord(tmp_path, released, "events audit")["valid"]
    assert contents(released, columns)[1] == before
    for command in READS:
        accord(tmp_path, released, command)
    assert accord(tmp_path, released, "task add More --project=1")["created_tasks"][0]["id"] == len(before["tasks"]) + 1
    assert accord(tmp_path, released, "events audit")["valid"]


def test_it_goes_through_postgresql_and_back_unchanged(released, tmp_path, database):
    for source, destination in ((released, database), (database, "back.db")):
        assert accord(tmp_path, released, f"store copy {source} {destination}")["valid"]
    was, now = contents(released)[1], contents(tmp_path / "back.db")[1]
    assert {table for table in was if was[table] != now[table]} == {"observations"}  # They are read anew.
    for command in READS:
        accord(tmp_path, database, command)


def test_the_current_schema_has_its_dump():
    assert str(len(migration.scripts())) in [dump.stem for dump in DUMPS], "Run tests/store/released/populate"
