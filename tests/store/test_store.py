import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from accord.context import Context
from accord.errors import AccordError, Code
from accord.store import migration
from accord.store.events import append_event, audit_chain

from support import ACCORD, cli


@pytest.fixture
def history(repo):
    for number in range(3):
        repo.plan(f"agent-{number}", f"Plan number {number}")
    assert repo.accord("events", "audit").data["events"] == 6
    return repo


@pytest.fixture
def next_migration(tmp_path, monkeypatch):
    def add(script):
        file = tmp_path / "9999_next.sql"
        file.write_text(script)
        known = migration.scripts()
        monkeypatch.setattr(migration, "scripts", lambda: [*known, file])

    return add


@pytest.mark.parametrize(
    ("tampering", "place"),
    [
        ("UPDATE events SET payload = 'forged' WHERE seq = 2", 2),
        ("UPDATE events SET actor = 'nobody' WHERE seq = 6", 6),
        ("DELETE FROM events WHERE seq = 3", 3),
        ("DELETE FROM events WHERE seq >= 5", 5),
        ("DELETE FROM events", 1),
    ],
)
def test_the_audit_says_where_the_chain_was_tampered_with(history, tampering, place):
    history.sql(tampering)
    audit = history.accord("events", "audit")
    assert (audit.status, audit.data["valid"], audit.data["broken_at"]) == (1, False, place)
    assert history.accord("events", "list").status == 0


def test_events_are_paged_and_filtered(history):
    assert [each["seq"] for each in history.accord("events", "list", "--limit=2").data] == [5, 6]
    assert [each["seq"] for each in history.accord("events", "list", "--after=1", "--limit=2").data] == [2, 3]
    assert [each["kind"] for each in history.accord("events", "list", "--subject=i-2").data] == ["intent.published"]


def test_many_processes_open_a_new_store_at_once_and_their_clash_is_found(repo):
    command = [*ACCORD, "--json", "intent", "publish", "--scope=symbol:Cart=replace"]
    racers = [
        subprocess.Popen([*command, f"--agent=a{n}", f"--summary=Plan {n}"], cwd=repo.path, stdout=subprocess.PIPE)
        for n in range(8)
    ]
    told = [len(json.loads(racer.communicate()[0])["data"]["conflicts"]) for racer in racers]
    assert sorted(told) == list(range(8))
    assert repo.accord("events", "audit").data["valid"]


def test_a_failed_transaction_writes_nothing(repo, store):
    with Context(repo.path, store) as context, closing(context.open_store()) as store:
        with pytest.raises(ZeroDivisionError), store.transaction():  # noqa: PT012
            append_event(store, "thing.done", "someone", "thing")
            raise ZeroDivisionError
        assert audit_chain(store).events == 0


def test_a_newer_store_is_refused_untouched(history, store):
    history.sql("UPDATE schema_version SET version = 99")
    file = history.path / ".git/accord/accord.db"
    before = store or file.read_bytes()
    error = history.accord("intent", "publish", "--summary=More").error
    assert error["code"] == "UNSUPPORTED_SCHEMA"
    assert "99" in error["message"]
    assert f"version {len(migration.scripts())}" in error["message"]
    assert (store or file.read_bytes()) == before


def test_a_store_migrated_under_a_running_process_takes_no_more_writes(history, store):
    with Context(history.path, store) as context, closing(context.open_store()) as store:
        history.sql("UPDATE schema_version SET version = 99")
        with pytest.raises(AccordError) as raised, store.transaction():
            pass
    assert raised.value.code is Code.UNSUPPORTED_SCHEMA


def test_a_migration_keeps_the_data_and_a_backup(history, next_migration, store):
    version = len(migration.scripts())
    next_migration("ALTER TABLE agents ADD COLUMN mood TEXT;\n")
    assert len(history.accord("agent", "list").data) == 3
    assert history.sql("SELECT count(*) FROM agents WHERE mood IS NULL") == [(3,)]
    if store:
        return
    with closing(sqlite3.connect(history.path / f".git/accord/accord.db.v{version}.backup")) as backup:
        assert backup.execute("SELECT version, (SELECT count(*) FROM agents) FROM schema_version").fetchall() == [
            (version, 3)
        ]


def test_a_migration_that_fails_changes_nothing(history, next_migration, monkeypatch):
    next_migration("DELETE FROM events;\nNOT SQL AT ALL;\n")
    assert history.accord("agent", "list").error["code"] == "STORE_UNAVAILABLE"
    known = migration.scripts()[:-1]
    monkeypatch.setattr(migration, "scripts", lambda: known)
    assert history.sql("SELECT count(*) FROM events") == [(6,)]


def test_another_programs_file_is_left_alone(repo, tmp_path):
    with closing(sqlite3.connect(tmp_path / "theirs.db")) as theirs:
        theirs.execute("CREATE TABLE invoices (id)")
    (tmp_path / "notes.txt").write_text("Not a database, but precious. " * 9)
    for name, code in (("theirs.db", "UNSUPPORTED_SCHEMA"), ("notes.txt", "STORE_UNAVAILABLE")):
        before = (tmp_path / name).read_bytes()
        assert repo.accord("--db", tmp_path / name, "intent", "publish", "--summary=Plan").error["code"] == code
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.sqlite_only
def test_reading_creates_nothing(repo):
    repo.worktree("side").write({"a.py": "x = 1\n"})
    for command in ("status", "doctor", "queue", "graph", "agent list", "work query", "events audit", "checks list"):
        assert repo.accord(*command.split()).status == 0, command
    assert not (repo.path / ".git/accord").exists()


def test_with_a_named_store_plans_need_no_repository(tmp_path):
    options = ("-C", tmp_path, "--json", "intent", "publish", "--agent=a", "--summary=Plan")
    assert cli(*options, ACCORD_DB="plans.db").data["intent"]["id"] == "i-1"
    shutil.move(tmp_path / "plans.db", tmp_path / "moved.db")
    assert cli("-C", tmp_path, "--json", "status", "--db=moved.db").data["counts"]["intents"] == 1
