import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from clients.real_clients import ALL, INSTALLED, Claude, Codex, OpenCode

from support import Repo

pytestmark = pytest.mark.skipif(not INSTALLED, reason="the real clients are not installed: tests/clients/run does that")
each_client = pytest.mark.parametrize("kind", ALL, ids=lambda kind: kind.name)

BILLING = "def charge(amount):\n    return amount\n"
RENAMED = BILLING.replace("charge", "charge_card")
CALLER = "import billing\n\n\ndef pay():\n    return billing.charge(1)\n"
WARNING = "HIGH broken_reference"


@pytest.fixture(autouse=True)
def billing(repo):
    repo.commit({"billing.py": BILLING})


def heard(requests, words):
    """How many times each request holds these words."""
    return [request.count(words) for request in requests]


def in_turn(step, *, announce=None, wait_for=None):
    """A step that keeps time with another agent's script."""

    def play():
        if announce:
            announce.set()
        assert not wait_for or wait_for.wait(100), "the other agent never got there"
        return step

    return play


def test_claude_and_codex_both_hear_of_their_collision_without_calling_a_tool(repo):
    claude, codex = Claude().set_up(repo), Codex().set_up(repo)
    rename, checkout = repo.worktree("rename"), repo.worktree("checkout")
    renamed, called = threading.Event(), threading.Event()
    claudes_script = [
        claude.shell("sed -i s/charge/charge_card/ billing.py"),
        in_turn(claude.write(rename.path / "NOTES", "Renamed.\n"), announce=renamed, wait_for=called),
    ]
    codexs_script = [
        in_turn(codex.write("checkout.py", CALLER), wait_for=renamed),
        in_turn(codex.shell(f"touch inside; touch {repo.path}/.git/outside"), announce=called),
    ]
    with ThreadPoolExecutor() as pool:
        sessions = [pool.submit(claude.play, rename, claudes_script), pool.submit(codex.play, checkout, codexs_script)]
    to_claude, to_codex = (session.result() for session in sessions)

    assert heard(to_codex, WARNING) == [0, 1, 1]
    assert heard(to_claude, WARNING) == [0, 0, 1]
    assert all("checkout.py:5" in requests[-1] for requests in (to_claude, to_codex))
    in_its_sandbox = (checkout.path / "inside").exists() and not (repo.path / ".git/outside").exists()
    assert in_its_sandbox


@each_client
def test_is_briefed_and_warned_of_a_neighbour_with_no_hooks(repo, kind):
    client = kind().set_up(repo)
    repo.worktree("rename").write({"billing.py": RENAMED})
    own = repo.worktree("checkout")
    requests = client.play(own, [client.write(own.path / "checkout.py", CALLER), client.shell("true")])

    assert "Accord compares your worktree" in requests[0]
    assert "`rename` is changing billing.py" in requests[0]
    assert heard(requests, WARNING) == [0, 1, 1]
    assert own.git("status", "--porcelain") == "?? checkout.py"
    assert {
        each["level"] for each in client.accord(repo, "doctor").data["diagnoses"] if each["subject"] == kind.name
    } == {"ok"}


@each_client
def test_completes_a_task_through_mcp(repo, kind):
    client = kind().set_up(repo)
    repo.set_check("test -f greeting.py")
    repo.accord("project", "create", "Greet")
    repo.accord("task", "add", "Add a greeting")
    own = Repo(Path(repo.accord("task", "next", "--agent", "greeter").data["workspace"]["path"]))
    script = [
        client.use("next_task", agent_id="greeter"),
        client.write(own.path / "greeting.py", "GREETING = 'Hello'\n"),
        client.use("finish_work", agent_id="greeter", summary="Add a greeting"),
    ]
    requests = client.play(own, script)

    assert "Your task 1 (claimed) is" in requests[0]
    repo.accord("queue", "run")
    assert "greeting.py" in repo.files_on("main")
    assert [each["status"] for each in repo.accord("task", "list").data] == ["done"]


@each_client
def test_is_stopped_once_by_a_finding_that_blocks_its_landing(repo, kind):
    client = kind().set_up(repo)
    own = repo.worktree("checkout")
    repo.commit({"billing.py": RENAMED})
    script = [client.write(own.path / "checkout.py", CALLER), "Finished."]
    requests = client.play_on_a_server(own, script, requests_due=3) if kind is OpenCode else client.play(own, script)

    assert ["blocks this work from landing" in request for request in requests] == [False, False, True]


def test_doctor_agrees_with_codex_on_which_hooks_it_would_skip(repo):
    codex = Codex()

    def verdicts():
        levels = {
            each["level"] for each in codex.accord(repo, "doctor").data["diagnoses"] if each["subject"] == "codex"
        }
        return {hook["trustStatus"] for hook in codex.listed_hooks(repo)}, levels

    codex.accord(repo, "setup", "codex")
    assert verdicts() == ({"untrusted"}, {"error"})
    codex.approve(repo)
    assert verdicts() == ({"trusted"}, {"ok"})
    hooks = codex.home / ".codex/hooks.json"
    hooks.write_text(hooks.read_text().replace('"timeout": ', '"timeout": 1'))
    assert verdicts() == ({"modified"}, {"warning"})
