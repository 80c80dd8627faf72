"""Whole sessions with the real clients, against a scripted model."""

import contextlib
import json
import threading

import psutil
import pytest
from clients.real_clients import ALL, INSTALLED, Claude, Codex
from clients.scripted_model import Call
from sessions.cast import Cast, Cue, edit, once
from sessions.scripts import activities, row_of

pytestmark = pytest.mark.skipif(not INSTALLED, reason="the real clients are not installed: tests/clients/run does that")

BRANCH = "feature/modernise-the-shop"
CALLER = "import billing\n\n\ndef pay():\n    return billing.charge(1)\n"


def crash(agent):
    def kill():
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if process.environ().get("ACCORD_AGENT") == agent:
                    process.kill()
        return "Nobody hears this."

    return kill


def test_claude_and_codex_take_a_goal_through_every_setback_to_a_pull_request(shop, github):
    shop.commit({"CODEOWNERS": "* @tester @ann\n", "accord.toml": '[session]\nvalidate = "test -e CHANGES"\n'})
    shop.git("push", "--quiet", "origin", "main")
    claude, codex = Claude().set_up(shop), Codex().set_up(shop)
    shop.write({"greeting.txt": "My own edit\n"})
    began = {name: threading.Event() for name in ("codex-2", "claude-3")}

    def has_landed():
        return "charge_card" in shop.git("show", f"{BRANCH}:billing.py")

    plan = {"tasks": [{"title": title} for title in ("Rename and greet", "Greet too", "Check out", "Add PayPal")]}
    cast = Cast(
        {
            "You plan the work": [json.dumps(plan)],
            "You are `claude-1`": [
                once(lambda: all(each.is_set() for each in began.values()), Call("Read", {"file_path": "billing.py"})),
                edit("billing.py", "charge", "charge_card")[1],
                *edit("greeting.txt", "Hello", "Bonjour"),
                claude.shell(f"touch {shop.path}/by-claude"),
                "Renamed charge, and greeted in French.",
            ],
            "You are `codex-2`": [
                once(has_landed, codex.write("greeting.txt", "Hola\n"), announce=began["codex-2"]),
                codex.shell(f"touch {shop.path}/by-codex"),
                "Greeted in Spanish.",
                Cue("Accord has merged"),
                codex.write("greeting.txt", "Bonjour, Hola\n"),
                "Kept both greetings.",
            ],
            "You are `claude-3`": [
                once(has_landed, claude.write("checkout.py", CALLER), announce=began["claude-3"]),
                "Added the checkout.",
                Cue("Accord has merged"),
                *edit("checkout.py", "charge(", "charge_card("),
                "Followed the rename.",
            ],
            "You are `codex-4`": [
                codex.write("paypal.py", "HALF = 1\n"),
                crash("codex-4"),
                codex.write("paypal_rest.py", "REST = 2\n"),
                "Added PayPal.",
            ],
            "You are `claude-5`": [claude.write("CHANGES", "PayPal.\n"), "Added the list of changes."],
        }
    )
    session = cast.run(shop, [claude, codex], "Modernise the shop", "--agent=claude", "--agent=codex")

    assert session["state"] == "COMPLETE", session
    assert {"WORKING", "RESOLVING", "VALIDATING", "FIX_CYCLE", "READY"} <= set(session["history"])
    assert set(activities(session).values()) == {"finished", "landed"}
    remote = github.remote
    assert remote.git("show", f"{BRANCH}:greeting.txt") == "Bonjour, Hola"
    assert "charge_card(1)" in remote.git("show", f"{BRANCH}:checkout.py")
    assert {"paypal.py", "paypal_rest.py", "CHANGES"} <= remote.files_on(BRANCH)
    for agent, first_words in (("codex-2", "Greeted in Spanish."), ("claude-3", "Added the checkout.")):
        requests = cast.requests_of[f"You are `{agent}`"]
        assert first_words in requests[-1], "it was resumed, not started afresh"
        assert row_of(session, agent)["input_tokens"] == 10 * len(requests)
    once_run, resumed = row_of(session, "claude-1"), row_of(session, "claude-3")
    assert resumed["cost_usd"] == pytest.approx(
        once_run["cost_usd"] * resumed["input_tokens"] / once_run["input_tokens"]
    )

    (pull,) = github.pulls
    assert (pull["draft"], pull["reviewers"], pull["labels"]) == (False, ["ann"], ["ai-generated", "needs-review"])
    models = [row_of(session, agent)["model"] for agent in ("claude-1", "codex-2")]
    assert all(
        part in pull["body"] for part in ("merge_conflict", "broken_reference", "| `validate` | passed", *models)
    )
    assert "Still open" not in pull["body"]
    assert shop.git("status", "--porcelain") == "M greeting.txt", "no agent got past its client's own limits"


@pytest.mark.parametrize("kind", ALL[2:], ids=lambda kind: kind.name)
def test_the_other_clients_work_and_are_resumed(shop, kind):
    client = kind().set_up(shop)
    model = {"gemini": "gemini-2.5-pro", "opencode": "anthropic/scripted"}[kind.name]
    shop.write({"accord.toml": '[workspace]\ndir = "../workspaces"\n'})
    script = [
        client.write("new.txt", "BAD\n"),
        "First try.",
        Cue("check `test` failed"),
        client.write("new.txt", "Good\n"),
        "Second try.",
    ]
    cast = Cast({"Your task": script})
    session = cast.run(shop, [client], "Goal", "--task=Write", f"--agent={kind.name}:{model}")

    assert (session["state"], shop.git("show", "feature/goal:new.txt")) == ("COMPLETE", "Good"), session
    assert "First try." in cast.requests_of["Your task"][-1]
    assert "Second try." in shop.git("log", "--format=%B", "feature/goal")
    assert session["agents"][0]["input_tokens"] == 10 * len(cast.requests_of["Your task"])
