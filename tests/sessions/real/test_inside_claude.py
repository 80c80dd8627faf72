"""Fork-join from inside the real Claude Code."""

import threading

import pytest
from clients.real_clients import INSTALLED, Claude
from clients.scripted_model import Call
from sessions.cast import Cast, Cue, edit, once

pytestmark = pytest.mark.skipif(not INSTALLED, reason="the real clients are not installed: tests/clients/run does that")

BRANCH = "feature/greet-in-two-languages"


@pytest.fixture
def claude(shop):
    client = Claude()
    assert client.accord(shop, "setup", "--sessions").status == 0
    return client


def subagent(prompt, *, in_background=False):
    request = {"description": "Help", "prompt": prompt, "subagent_type": "general-purpose"}
    return Call("Agent", request | {"run_in_background": in_background})


def say(claude, repo, cast, prompt):
    with cast.playing_for([claude]):
        claude._run(repo, ["-p", prompt, "--permission-mode", "acceptEdits"], {})


def test_subagents_land_their_work_hear_of_a_conflict_and_fix_a_failed_validation(shop, github, claude):
    shop.write({"accord.toml": '[session]\nvalidate = "test -e CHANGES"\n'})
    began = threading.Event()

    def has_landed():
        return "Bonjour" in shop.git("show", f"{BRANCH}:greeting.txt")

    read, write = edit("greeting.txt", "Hello", "Hola")
    cast = Cast(
        {
            "Greet in two languages": [
                subagent("IN_FRENCH", in_background=True),
                subagent("IN_SPANISH"),
                "Both are done.",
                Cue("its validation failed"),
                subagent("LIST_THE_CHANGES"),
                "That is fixed.",
            ],
            "IN_FRENCH": [once(began.is_set, read), edit("greeting.txt", "Hello", "Bonjour")[1], "Greet in French"],
            "IN_SPANISH": [
                once(has_landed, read, announce=began),
                write,
                "Greet in Spanish\n\nMost visitors speak it.",
                Cue("Accord has merged"),
                read,
                claude.write("greeting.txt", "Bonjour, Hola\n"),
                "Keep both greetings",
            ],
            "LIST_THE_CHANGES": [claude.write("CHANGES", "Greetings.\n"), "List the changes"],
        }
    )
    say(claude, shop, cast, "Greet in two languages")

    session = shop.accord("session").data
    assert (session["state"], session["branch"], session["fix_cycles"]) == ("COMPLETE", BRANCH, 1), session
    assert github.remote.git("show", f"{BRANCH}:greeting.txt") == "Bonjour, Hola"
    assert "Greet in Spanish\n\nMost visitors speak it.\n" in shop.git("log", "--format=%B", BRANCH)
    assert {row["title"] for row in session["agents"]} == {"Greet in French", "Greet in Spanish", "List the changes"}
    assert ([pull["draft"] for pull in github.pulls], shop.git("status", "--porcelain")) == ([False], "?? accord.toml")
    assert shop.accord("workspace", "list").data["workspaces"] == []


def test_a_question_creates_no_branch(shop, claude):
    cast = Cast({"How would I fix": [subagent("READ_IT"), "So."], "READ_IT": [edit("billing.py", "", "")[0], "Read."]})
    say(claude, shop, cast, "How would I fix the rounding in charge?")
    assert "return amount" in cast.requests_of["READ_IT"][-1]
    assert (shop.git("branch", "--format=%(refname:short)"), shop.accord("session").status) == ("main", 2)


def test_a_slash_command_shows_accords_own_output(shop, claude):
    cast = Cast({"Show the user this output": ["Shown."]})
    say(claude, shop, cast, "/accord:queue")
    assert "Nothing has been queued yet." in cast.requests_of["Show the user this output"][0]
