import os
import time
from itertools import pairwise

import pytest

from accord.commands import REPORT_SECONDS, TAIL_BYTES, as_argv, environment_without_credentials, run_command
from accord.context import Context
from accord.git.process import Output
from accord.redaction import Redactor

TOKEN = "ghp_" + "a1" * 18
KEY = "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEow\nIBAAKC\n-----END RSA PRIVATE KEY-----"


def printed(script, folder, **variables):
    outcome = run_command(as_argv(script), folder, os.environ | variables, 30)
    return outcome.stdout + outcome.stderr


@pytest.mark.parametrize(
    ("name", "value", "said", "shown"),
    [
        ("NPM_TOKEN", "hunter2", "got hunter2.", "got [hidden]."),
        ("NPM_TOKEN", "hunter2", "\x1b[1;31mhunt\x1b[m\x1b[Ker2", "[hidden]"),
        ("ACCORD_TOKEN", "abcabcabc", "abcabcabcabc", "[hidden]"),
        ("ACCORD_DB", "postgresql://me:p%40ss-word@db/x", "p@ss-word p%40ss-word db/x", "[hidden] [hidden] db/x"),
        ("ACCORD_DB", "postgresql://db/x?password=opensesame&a=b", "opensesame", "[hidden]"),
        ("CONNECTION", "host=db password='open sesame'", "open sesame", "[hidden]"),
        ("API_KEY", 'a"b/c\\défg', r"a\"b/c\\d\u00e9fg a%22b%2Fc%5Cd%C3%A9fg", "[hidden] [hidden]"),
        ("SIGNING_KEY", "first line\nsecond line", "| first line\r\n| second line", "| [hidden]\r\n| [hidden]"),
        ("PLAIN", "ordinary", f"ordinary {TOKEN}\n{KEY}\nend", "ordinary [hidden]\n[hidden]\nend"),
        ("PLAIN", "x", "https://me:pw@host/a ssh://git@host/a", "https://me:[hidden]@host/a ssh://git@host/a"),
        ("PLAIN", "x", "{'Authorization': 'Bearer swordfish'}", "{'Authorization': 'Bearer [hidden]'}"),
        ("PLAIN", "x", '{"authorization":["Basic swordfish"]}', '{"authorization":["Basic [hidden]"]}'),
        ("PLAIN", "x", rf"'one\n{TOKEN}' ?a=b%20{TOKEN}", r"'one\n[hidden]' ?a=b%20[hidden]"),
        ("CONNECTION", 'Server=db;Password="open sesame"', "open sesame", "[hidden]"),
        ("DATABASE_URL", "postgresql://me:sword/fish+1=@db/x", "sword/fish+1=", "[hidden]"),
        ("PLAIN", "x", "http://host:80/a@b file://C:/a/@b", "http://host:80/a@b file://C:/a/@b"),
        ("DB_PASSWORD", "test", "1 test passed", "1 test passed"),
    ],
)
def test_secrets_of_our_own_environment_are_hidden(tmp_path, monkeypatch, name, value, said, shown):
    monkeypatch.setenv(name, value)
    (tmp_path / "said").write_bytes(said.encode())
    outcome = run_command(as_argv("cat said; cat said >&2"), tmp_path, environment_without_credentials(), 30)
    assert (outcome.stdout, outcome.stderr) == (shown, shown)


@pytest.mark.parametrize("secret", ["correct-horse", TOKEN, KEY])
def test_a_secret_that_the_tail_cuts_in_two_is_hidden(tmp_path, secret):
    script = f"seq 50000; printf %s \"$X\"; head -c {TAIL_BYTES - 7} /dev/zero | tr '\\0' ."
    assert printed(script, tmp_path, X=secret, A_TOKEN="correct-horse").rstrip(".") == "[hidden]"


def test_secrets_of_env_files_are_hidden_and_their_other_values_are_not(tmp_path):
    (tmp_path / ".env").write_text("HOST=example.org\r\nexport API_KEY='open sesame'\r\nA_SECRET=swordfish # old\r\n")
    assert printed("echo example.org open sesame swordfish", tmp_path) == "example.org [hidden] [hidden]\n"


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (r'"sword\"fish"', 'sword"fish'),
        (r'"sword\$fi\\sh"', r"sword$fi\sh"),
        (r'"sword\fish"', r"sword\fish"),
        ("swordfish\t# old", "swordfish"),
    ],
)
def test_a_secret_of_an_env_file_is_hidden_as_a_program_reads_it(tmp_path, written, value):
    (tmp_path / ".env").write_text(f"API_KEY={written}\n")
    assert printed('printf %s "$X"', tmp_path, X=value) == "[hidden]"


@pytest.mark.parametrize("secret", ["correct horse battery", TOKEN, KEY, "redis://me:swordfish@"])
def test_live_output_never_shows_the_first_half_of_a_secret(secret):
    redactor = Redactor([("A_TOKEN", "correct horse battery")])
    for length in range(len(secret)):
        shown = redactor.tail(f"...\n{secret[:length]}".encode(), 100, is_unfinished=True)
        assert not any(piece in shown for piece in ("corr", "ghp", "MII", "IBA", "sword"))


def test_live_output_is_told_when_it_changes_and_no_more_than_twice_a_second(tmp_path):
    heard = []

    def hear(text):
        heard.append((time.monotonic(), text))
        (tmp_path / f"heard-{len(heard)}").touch()

    script = "echo $A_TOKEN; until [ -e heard-1 ]; do sleep .01; done; echo two >&2; until [ -e heard-2 ]; do :; done"
    run_command(as_argv(script), tmp_path, os.environ | {"A_TOKEN": "swordfish"}, 30, on_output=hear)
    assert [text for _, text in heard] == ["[hidden]", "[hidden]\ntwo"]
    assert all(later - earlier >= REPORT_SECONDS for (earlier, _), (later, _) in pairwise(heard))


def test_what_leads_to_a_database_password_does_not_reach_a_check(monkeypatch):
    withheld = {"PGPASSFILE", "PGPASSWORD", "PGSERVICEFILE", "PGSSLKEY", "PGSSLPASSWORD", "KRB5CCNAME"}
    for name in (*withheld, "PGHOST"):
        monkeypatch.setenv(name, "x")
    assert environment_without_credentials().keys() & {*withheld, "PGHOST"} == {"PGHOST"}


def test_a_complaint_of_gits_shows_no_password():
    complaint = Output(128, b"", b"fatal: unable to access 'https://me:p@ss@host/a.git/'\n").complaint
    assert complaint == "fatal: unable to access 'https://me:[hidden]@host/a.git/'"


def test_no_secret_of_a_check_or_a_commit_hook_is_shown_or_stored(world, store, monkeypatch):
    monkeypatch.setenv("NPM_TOKEN", "swordfish")
    world.commit({"accord.toml": '[gate]\npass_env = ["NPM_TOKEN"]\n[workspace]\ncopy = [".env"]\n'})
    tattle = "echo npm=$NPM_TOKEN; cat docs/.env; test ! -e mine"
    world.write({"docs/.env": "API_KEY=opensesame\n", ".git/hooks/pre-commit": f"#!/bin/sh\n{tattle}\n"})
    world.set_check(tattle, name="tattle")
    mine = world.workspace("mine")
    mine.commit({"mine": "1"})
    assert mine.accord("land").data["rejected"][0]["check"]["stdout"] == "npm=[hidden]\nAPI_KEY=[hidden]\n"
    (world.path / ".git/hooks/pre-commit").chmod(0o755)
    mine.write({"more": "1"})
    assert "API_KEY=[hidden]" in mine.accord("task", "finish", "Done", "--agent=ada").error["message"]
    with Context(world.path, store) as context:
        stored = repr([context.store.rows(f"SELECT * FROM {table}") for table in context.store.connection.tables()])
    assert ("[hidden]" in stored, "swordfish" in stored, "opensesame" in stored) == (True, False, False)


@pytest.mark.parametrize(
    ("value", "is_passed"), [("amqp://shop:a/b+c=@queue", False), ("http://localhost:4873/@scope", True)]
)
def test_an_address_reaches_a_check_unless_it_holds_a_password(repo, value, is_passed):
    repo.set_check('test -z "$ADDRESS" || test ! -e work')
    repo.branch("side", {"work": "1"})
    assert bool(repo.accord("land", "side", ADDRESS=value).data["rejected"]) is is_passed
