import subprocess
import sys

import pytest

from accord.interfaces.catalog import load_all
from accord.operations import REGISTRY

from support import ACCORD, cli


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
        ["agent", "--json", "list", f"-C{repo.path}"],
        ["agent", "list", "--limit", "5", "-C", repo.path, "--json"],
    ):
        assert cli(*words).data == []


@pytest.mark.parametrize(
    ("words", "code", "part"),
    [
        (["chek"], "INVALID_INPUT", "Did you mean `check`?"),
        (["intent", "pubish"], "INVALID_INPUT", "`intent publish`"),
        (["intent", "publish", "--sumary=x"], "INVALID_INPUT", "Did you mean `--summary`?"),
        (["intent", "publish"], "INVALID_INPUT", "Missing `summary`"),
        (["intent", "publish", "--summary= "], "INVALID_INPUT", "not blank - at `summary`"),
        (["intent", "publish", "--summary", "Two", "words"], "INVALID_INPUT", "needs quotes"),
        (["intent", "publish", "--summary=caf\udce9"], "INVALID_INPUT", "not text"),
        (["intent", "publish", "--summary=" + "x" * 2001], "RESOURCE_LIMIT", "2000"),
        (["intent", "publish", "--summary=x", "--metadata=[1]"], "INVALID_INPUT", "JSON object"),
        (["intent", "publish", "--summary=x", "--metadata=" + '{"a":' * 40 + "1" + "}" * 40], "RESOURCE_LIMIT", "deep"),
        (["work", "claim", "i-1", "--scope=env:A", "--lease-seconds=soon"], "INVALID_INPUT", "lease_seconds"),
        (["changeset", "show", "cs-7"], "NOT_FOUND", "cs-7"),
        (["status", "--db=postgresql://me:hush@host/db"], "INVALID_INPUT", "SQLite file"),
    ],
)
def test_a_mistake_gets_a_clear_error(repo, words, code, part):
    error = repo.accord(*words).error
    assert (error["code"], part in " ".join([error["message"], *error["hints"]])) == (code, True), error


def test_an_agents_text_cannot_steer_the_terminal(repo):
    repo.accord("coordinate", "send", "you", "\x1b[2Jgone\nFrom accord:", "--from=them")
    assert repo.screen("coordinate", "inbox", "you") == "From them:\n  | \\x1b[2Jgone\n  | From accord:\n"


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
