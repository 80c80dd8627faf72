import os
import re
import subprocess
import sys

import pytest

from accord.interfaces.catalog import GROUPS, load_all
from accord.operations import REGISTRY

from support import ACCORD, cli
from terminals import at_a_terminal


@pytest.mark.parametrize("operation", load_all(), ids=lambda operation: operation.command)
def test_every_command_explains_itself_and_its_parameters(operation, capsys):
    assert operation.summary
    assert all(operation.describe(parameter) for parameter in operation.parameters)
    with pytest.raises(SystemExit) as raised:
        cli(*operation.command.split(), "--help")
    assert raised.value.code == 0


def test_every_operation_is_in_the_catalog():
    assert {operation.command for operation in load_all()} == set(REGISTRY)


def test_shared_options_go_before_between_or_after_the_command(repo):
    for words in (
        ["--json", "-C", repo.path, "agent", "list"],
        ["--agent", "ada", "--json", "agent", "--agent=ada", "list", f"-C{repo.path}"],
        ["agent", "--json", "list", f"-C{repo.path}"],
        ["agent", "list", "--limit", "5", "-C", repo.path, "--json"],
    ):
        assert cli(*words).data == []


@pytest.mark.parametrize(
    ("words", "code", "part"),
    [
        (["chek"], "INVALID_INPUT", "Did you mean `check`?"),
        (["merge", "paypal"], "INVALID_INPUT", "accord land BRANCH"),
        (["checks", "set", "test", "pytest", "-q"], "INVALID_INPUT", "goes after `--`"),
        (["intent", "pubish"], "INVALID_INPUT", "`intent publish`"),
        (["intent", "publish", "--sumary=x"], "INVALID_INPUT", "Did you mean `--summary`?"),
        (["intent", "publish"], "INVALID_INPUT", "Missing `--summary`"),
        (["intent", "publish", "--summary= "], "INVALID_INPUT", "not blank - at `summary`"),
        (["intent", "publish", "--summary", "Two", "words"], "INVALID_INPUT", "needs quotes"),
        (["intent", "publish", "--summary=caf\udce9"], "INVALID_INPUT", "not text"),
        (["intent", "publish", "--summary=" + "x" * 2001], "RESOURCE_LIMIT", "2000"),
        (["intent", "publish", "--summary=x", "--metadata=[1]"], "INVALID_INPUT", "JSON object"),
        (["intent", "publish", "--summary=x", "--metadata=" + '{"a":' * 40 + "1" + "}" * 40], "RESOURCE_LIMIT", "deep"),
        (["work", "claim", "i-1", "--scope=env:A", "--lease-seconds=soon"], "INVALID_INPUT", "lease_seconds"),
        (["changeset", "show", "cs-7"], "NOT_FOUND", "cs-7"),
        (["status", "--db=mysql://me:hush@host/db"], "INVALID_INPUT", "postgresql://"),
    ],
)
def test_a_mistake_gets_a_clear_error(repo, words, code, part):
    error = repo.accord(*words).error
    assert (error["code"], part in " ".join([error["message"], *error["hints"]])) == (code, True), error


def test_an_agents_text_cannot_steer_the_terminal(repo):
    repo.accord("coordinate", "send", "you", "\x1b[2Jgone\nFrom accord:", "--from=them")
    assert repo.screen("coordinate", "inbox", "you") == "From them:\n  | \\x1b[2Jgone\n  | From accord:\n"


@pytest.mark.sqlite_only
def test_publishing_a_plan_loads_no_heavy_library(repo):
    command = [sys.executable, "-X", "importtime", *ACCORD[1:], "intent", "publish", "--summary=Plan", "--scope=env:A"]
    loaded = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=True).stderr
    assert not any(name in loaded for name in ("tree_sitter", "mcp", "pathspec", "psutil", "asyncio"))


def test_the_demo_tells_the_whole_story(tmp_path):
    done = subprocess.run([*ACCORD, "demo"], cwd=tmp_path, capture_output=True, text=True, check=True)
    story = [
        "HIGH replace_vs_extend",
        "HIGH broken_reference",
        "closed f-",
        "landed stripe",
        "refused paypal",
        "landed paypal",
    ]
    places = [done.stdout.index(part) for part in story]
    assert (places, list(tmp_path.iterdir())) == (sorted(places), [])


def test_help_leads_with_five_commands_and_names_all_the_others():
    _, _, first, others, *_ = cli("--help").stdout.split("\n\n")
    leading = [line.split()[0] for line in first.splitlines()[1:]]
    assert leading == ["setup", "workspace", "status", "check", "land"]
    assert set(GROUPS) - set(leading) <= set(re.findall(r"[\w-]+", others))
    assert all(group.summary in " ".join(cli("help", "--all").stdout.split()) for group in GROUPS.values())


def test_what_is_missing_is_named_as_a_person_would_type_it(repo):
    error = repo.accord("work", "adopt").error
    assert error["message"] == "Missing `INTENT` and `--reason`."
    assert error["hints"][-1] == "Write: accord work adopt INTENT --reason REASON"


def test_a_conflict_is_shown_once_and_its_hint_names_a_command_and_not_a_tool(repo):
    repo.set_check("true")
    repo.branch("ours", {"notes.txt": "ours\n"})
    repo.commit({"notes.txt": "theirs\n"})
    screen = repo.screen("land", "ours")
    assert ("<<<<<<< main" in screen, "merge_conflict" in screen) == (True, False)
    assert ("run `accord task finish`" in screen, "finish_work" in screen) == (True, False)


def test_the_output_of_a_failing_target_is_shown_once(repo):
    repo.set_check("echo the-cause; false")
    for name in ("one", "two"):
        repo.branch(name, {name: ""})
    screen = repo.screen("land", "one", "two")
    assert (screen.count("refused"), screen.count("the-cause")) == (2, 1)


def test_a_wait_is_shown_at_a_terminal_though_the_operation_reports_nothing(repo):
    repo.git("config", "include.path", gate := repo.path.parent / "gate")
    os.mkfifo(gate)  # Git waits at it, before the operation can have said anything.
    with at_a_terminal([*ACCORD, "status"], repo.path) as terminal:
        terminal.read_until("accord status (")
        with gate.open("w"):
            gate.unlink()
        terminal.read_until("0 queued")
    assert "\r\x1b[KNo worktree has changes." in terminal.seen


def test_a_command_loads_none_of_its_groups_later_modules(repo):
    repo.accord("project", "create", "Goal")
    command = [sys.executable, "-X", "importtime", *ACCORD[1:], "task", "list"]
    imports = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=True).stderr
    assert ("accord.board.tasks" in imports, "accord.landing" in imports) == (True, False)


def test_mcp_with_a_port_does_not_wait_in_silence_on_stdio(repo):
    reply = subprocess.run([*ACCORD, "mcp", "--port=9000"], cwd=repo.path, input="", capture_output=True, text=True)
    assert (reply.returncode, "--transport http" in reply.stderr) == (2, True)


def test_a_checks_command_is_never_taken_for_its_name(repo):
    """Or the check would be `test ./...`, which always passes."""
    reply = repo.accord("checks", "set", "--", "go", "test", "./...")
    assert (reply.status, repo.accord("checks", "list").data) == (2, [])
    assert reply.error["message"] == "Missing `NAME`."
