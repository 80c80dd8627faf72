"""The shared store: who shares it, moving in and out of it, and its password."""

import pytest

from cluster import PASSWORD
from serving import serving
from support import Repo, branches, wait_until


def summaries(repo, **variables):
    return [each["intent"]["summary"] for each in repo.accord("work", "query", **variables).data if each["intent"]]


def test_clones_with_one_first_commit_are_one_team_unless_it_is_named(team, ada, bob):
    stranger = Repo(team.folder / "stranger")
    stranger.path.mkdir()
    stranger.git("init", "--quiet", "--initial-branch=main")
    stranger.commit({"other.txt": "x"})
    ada.plan("ada", "Ours")
    assert (summaries(bob), summaries(stranger)) == (["Ours"], [])
    for each in (bob, stranger):
        each.write({"accord.toml": '[team]\nname = "fork"\n'})
    bob.plan("bob", "Theirs")
    assert (summaries(ada), summaries(stranger)) == (["Ours"], ["Theirs"])


def test_a_shallow_clone_is_not_taken_for_another_team(team):
    error = team.machine("shallow", "--depth=1").accord("intent", "publish", "--summary=Plan").error
    assert "--unshallow" in error["hints"][0]


def test_a_clone_that_has_joined_starts_no_second_store(ada):
    ada.plan("ada", "Ours")
    assert PASSWORD not in (ada.path / ".git/accord/team.json").read_text()
    assert ada.accord("intent", "publish", "--summary=Lost", ACCORD_DB="").error["code"] == "STORE_UNAVAILABLE"
    assert summaries(ada, ACCORD_DB="", PGPASSWORD=PASSWORD) == ["Ours"]
    assert not (ada.path / ".git/accord/accord.db").exists()
    ada.accord("store", "leave")
    assert summaries(ada, ACCORD_DB="") == []


def test_a_store_moves_in_and_back_whole(team, ada, bob, database, monkeypatch):
    monkeypatch.delenv("ACCORD_DB")
    ada.set_check("true")
    ada.accord("project", "create", "Ship \N{SNOWMAN}\t\\N")
    ada.accord("task", "add", "First"), ada.accord("decision", "record", "Old")
    ada.accord("decision", "record", "New", "--supersedes=1"), ada.accord("context", "save", "key", "Some words")
    workspace = ada.accord("task", "next", "--agent=ada").data["workspace"]["path"]
    Repo(ada.path / workspace).write({"first.txt": "1"})

    def contents(repo, **variables):
        commands = ("events list", "task list", "decision list", "context search", "checks list", "project list")
        return [repo.accord(*command.split(), **variables).data for command in commands]

    before = contents(ada)
    assert ada.accord("store", "copy", "local", database).data["valid"]
    monkeypatch.setenv("ACCORD_DB", database)
    assert contents(ada) == before
    assert bob.accord("checks", "list").data == ada.accord("checks", "list").data != []
    assert ada.accord("task", "finish", "First", "--agent=ada").data["next"] == "queue"
    ada.accord("queue", "run")
    assert "first.txt" in team.remote.files_on("main")
    wait_until(lambda: not ada.sql("SELECT * FROM queue_leases"))
    assert ada.accord("store", "copy", "local", database).error["code"] == "INVALID_TRANSITION"

    ada.accord("task", "list")
    after = contents(ada)
    assert ada.accord("store", "copy", "local").data["valid"]
    assert contents(ada, ACCORD_DB="") == after
    assert ada.accord("store", ACCORD_DB="").data["place"].endswith("accord.db")


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://accord:hush-hush@127.0.0.1:{port}/postgres",
        "postgresql://accord@127.0.0.1:{port}/postgres?password=hush-hush",
        "postgresql://accord:hush@hush@127.0.0.1:{port}/postgres",
        "postgresql://accord:hush/hush@127.0.0.1:{port}/postgres",
        "postgresql://accord:hush%zzhush@127.0.0.1:{port}/postgres",
        "postgresql://accord:hush-hush@127.0.0.1:{port}/postgres?nonsense=1",
        "postgresql+psycopg://accord:hush-hush@127.0.0.1:{port}/postgres",
        "host=127.0.0.1 port={port} password=hush-hush",
    ],
)
def test_no_error_shows_the_password(repo, cluster, url):
    for command in ("intent publish --summary=Plan", "check", "doctor"):
        reply = repo.accord(*command.split(), ACCORD_DB=url.format(port=cluster.port))
        assert "hush" not in reply.stdout + reply.stderr
        assert "STORE_UNAVAILABLE" in reply.stdout or "URL" in reply.stdout or "cannot be used" in reply.stdout


def test_no_check_event_or_log_gets_the_password_and_a_server_outlasts_a_restart(team, ada, cluster):
    ada.set_check(f"env > {team.folder}/seen; ps -eo args >> {team.folder}/seen")
    ada.branch("work", {"work.txt": "x"})
    ada.accord("queue", "add", "work", PGPASSWORD=PASSWORD)
    wait_until(lambda: "work.txt" in team.remote.files_on("main"))
    with serving(ada) as server:
        cluster.stop()
        try:
            refused, unready = server.post("project/create", goal="Ship"), server.send("GET", "/readyz")
        finally:
            cluster.start()
        assert refused.refusal == unready.refusal == (503, "STORE_UNAVAILABLE")
        assert str(cluster.port) not in refused.text + unready.text
        assert server.post("project/create", goal="Ship").data["id"] == 1
        events = server.get("events/list").text
    logs = [server.log, team.folder / "seen", *(ada.path / ".git/accord").glob("*.log")]
    assert PASSWORD not in refused.text + events + "".join(log.read_text() for log in logs)


@pytest.mark.parametrize(
    "command",
    [
        ("project", "create", "Another goal"),
        ("task", "add", "A task", "--project=1"),
        ("coordinate", "send", "bob", "Hello"),
        ("decision", "record", "Use tabs", "--project=1"),
        ("discussion", "open", "Tabs?", "--project=1"),
        ("discussion", "post", "1", "Yes"),
        ("context", "save", "key", "Words", "--project=1"),
        ("intent", "publish", "--summary=Plan"),
    ],
)
def test_a_write_whose_reply_was_lost_is_safe_to_send_again(repo, command):
    repo.accord("project", "create", "Ship"), repo.accord("discussion", "open", "Spaces?")
    first = repo.accord(*command, ACCORD_AGENT="ada").data
    events = repo.accord("events", "audit").data["events"]
    assert repo.accord(*command, ACCORD_AGENT="ada").data == first
    assert repo.accord("events", "audit").data["events"] == events


def test_a_role_that_may_not_use_the_teams_schema_is_told_so(ada, cluster, database):
    ada.accord("project", "create", "Ship")
    cluster.administer(f"CREATE ROLE stranger LOGIN PASSWORD '{PASSWORD}'")
    error = ada.accord("project", "list", ACCORD_DB=database.replace("//accord:", "//stranger:")).error
    assert (error["code"], "permission denied" in error["message"]) == ("STORE_UNAVAILABLE", True)


def test_a_copy_to_the_store_in_use_comes_from_the_clones_own_file(ada, bob, database):
    ada.accord("project", "create", "Ship", ACCORD_DB="")
    assert ada.accord("store", "copy", database).data["valid"]
    assert [each["goal"] for each in bob.accord("project", "list").data] == ["Ship"]


def test_a_url_in_the_wrong_place_is_not_repeated_with_its_password(ada, database):
    message = ada.accord("task", "list", database).error["message"]
    assert ("postgresql://accord@" in message, PASSWORD in message) == (True, False)


@pytest.mark.parametrize("begins_in", ["the database", "a file"])
def test_a_conflict_in_lines_that_hold_a_nul_is_sent_back_and_copied(ada, database, monkeypatch, begins_in):
    if begins_in == "a file":
        monkeypatch.delenv("ACCORD_DB")
    ada.set_check("true")
    for name in ("first", "later"):  # Git takes it for text, since the NUL comes late.
        ada.branch(name, {"log.txt": "line\n" * 2000 + f"{name}\0\n"})
    assert branches(ada.accord("land", "first", "later").data["rejected"]) == ["later"]
    if begins_in == "a file":
        assert ada.accord("store", "copy", database).data["valid"]
    assert "> later" in ada.accord("coordinate", "inbox", "--agent=later", ACCORD_DB=database).data[-1]["message"]


@pytest.mark.parametrize("source", ["a file", "another database"])
def test_after_a_copy_another_machines_branch_does_not_replace_a_queued_one_of_its_name(
    team, ada, bob, cluster, monkeypatch, source
):
    if source == "a file":
        monkeypatch.delenv("ACCORD_DB")
    ada.set_check("true"), ada.accord("queue", "pause")
    ada.branch("fix", {"ada.txt": "x"}).accord("queue", "add")
    new = cluster.new_database()
    assert ada.accord("store", "copy", new).data["valid"]
    monkeypatch.setenv("ACCORD_DB", new)
    bob.branch("fix", {"bob.txt": "x"}).accord("queue", "add")
    ada.sql("DELETE FROM paused_queues"), ada.accord("queue", "run")
    assert {"ada.txt", "bob.txt"} <= team.remote.files_on("main")


def test_what_another_machine_queued_lands_after_a_copy_back(ada, bob):
    ada.set_check("true"), ada.accord("queue", "pause")
    bob.branch("work", {"work.txt": "x"}).accord("queue", "add")
    ada.sql("DELETE FROM paused_queues"), ada.accord("store", "copy", "local")
    assert branches(ada.accord("queue", "run", ACCORD_DB="").data["landed"]) == ["work"]


def test_a_copy_that_is_run_again_keeps_the_checks(ada, bob, database):
    ada.accord("checks", "set", "test", "--", "true", ACCORD_DB="")
    for _ in range(2):
        assert ada.accord("store", "copy", "local", database).data["valid"]
        assert [each["name"] for each in bob.accord("checks", "list").data] == ["test"]


def test_a_check_that_was_removed_between_two_copies_stays_removed(ada, database):
    ada.set_check("true"), ada.set_check("false", "old")
    ada.accord("store", "copy", "local")
    assert ada.accord("checks", "remove", "old", ACCORD_DB="").status == 0
    assert ada.accord("store", "copy", "local", database).data["valid"]
    assert [each["name"] for each in ada.accord("checks", "list").data] == ["test"]


@pytest.mark.parametrize("path", ["/v1", "/mcp/"])
def test_a_servers_address_with_a_route_on_it_is_named_as_the_cause(repo, path):
    with serving(repo) as server:
        guest = {"ACCORD_SERVER": server.url + path, "ACCORD_TOKEN": server.as_agent("bob").token}
        error = repo.accord("agent", "list", **guest).error
    assert error["hints"] == [f"ACCORD_SERVER takes no route. Set it to {server.url}"]
