import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def found(board, query):
    return [entry["key"] for entry in board("context", "search", f"--query={query}").data]


@pytest.fixture
def notes(board):
    entries = {
        "ovens": "Heating the ovens takes an hour. The oven by the door heats faster.",
        "rota": "Whoever opens also starts an oven, and sweeps, and counts the till, and orders the milk.",
        "rye": '100% rye; see rye_mix and the "Müller" sack. ライ麦は冷蔵',
        "wheat": "100 sacks of ryexmix",
    }
    for key, content in entries.items():
        board("context", "save", key, content, f"--tag={'task-10' if key == 'rota' else 'flour'}")
    return board


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ("heated oven", ["ovens", "rota"]),
        ("what's the oven-door?", ["ovens", "rota"]),
        ("100%", ["rye"]),
        ("rye_mix", ["rye"]),
        ('"MÜLLER"', ["rye"]),
        ("冷蔵", ["rye"]),
        ("%", ["rye"]),
        ("task-10", ["rota"]),
        ("task-1", []),
        ("' OR 1 --", []),
        ("", ["wheat", "rye", "rota", "ovens"]),
    ],
)
def test_search_is_ranked_and_literal(notes, query, keys):
    assert found(notes, query) == keys


def test_saving_a_key_again_replaces_it_and_keeps_the_history(notes):
    notes("context", "save", "ovens", "Sold", "--agent=bob")
    assert (found(notes, "heats"), found(notes, "sold")) == ([], ["ovens"])
    assert [entry["author"] for entry in notes("context", "history", "ovens").data] == ["bob", "operator"]


def test_a_briefing_has_its_own_context_and_not_another_tasks(notes):
    notes.plan("Task 1: clean each oven")
    notes("context", "save", "cloth", "Use the blue one", "--tag=task-1")
    assert [entry["key"] for entry in notes("task", "show", 1).data["related_context"]] == ["cloth", "ovens"]


def test_a_superseded_decision_leaves_the_briefing(board):
    board.plan("Mix")
    board("decision", "record", "Use yeast")
    board("decision", "record", "Use sourdough", "--supersedes=1")
    assert board("decision", "record", "Use soda", "--supersedes=1").error["code"] == "NOT_FOUND"
    assert [each["decision"] for each in board("task", "show", 1).data["decisions"]] == ["Use sourdough"]
    assert [each["superseded_by"] for each in board("decision", "list").data] == [2, None]


def test_a_briefing_fits_its_budget_most_useful_first_and_says_what_it_left_out(board):
    board.plan({"title": "Mix", "description": "knead " * 3000})
    board.act("claim", 1, "ada")
    board.review(board.submit(1, "ada").data["id"], "request_changes", "rev", "More salt. " * 900)
    for number in range(30):
        board("decision", "record", f"Rule {number}. " * 30)
        board("context", "save", f"tip-{number}", "Mix well. " * 99, "--tag=task-1")

    @settings(max_examples=15)
    @given(st.integers(2000, 30_000))
    def fits(budget):
        briefing = board("task", "show", 1, f"--max-characters={budget}").data
        assert len(json.dumps(briefing, separators=(",", ":"), ensure_ascii=False)) <= budget
        assert briefing["prior_review_feedback"][0]["comments"].startswith("More salt.")
        for section in ("decisions", "related_context"):
            assert len(briefing[section]) + briefing["left_out"].get(section, 0) == 30

    fits()


def test_a_discussion_needs_two_voices_and_records_both(board):
    board("discussion", "open", "Rye or wheat?", "--agent=ada")
    resolve = ("discussion", "resolve", 1, "Rye", "--agent")
    for position in ("Rye", "Still rye"):
        board("discussion", "post", 1, position, "--agent=ada")
    assert board(*resolve, "ada").error["code"] == "INVALID_TRANSITION"
    board("discussion", "post", 1, "Wheat sells", "--agent=bob")
    assert board(*resolve, "outsider").error["code"] == "FORBIDDEN"
    assert "bob: Wheat sells" in board(*resolve, "ada").data["recorded_decision"]["rationale"]
    assert board("discussion", "post", 1, "Late", "--agent=bob").error["code"] == "INVALID_TRANSITION"
    assert board("discussion", "list", "--status=open").data == []
    assert len(board("discussion", "list").data[0]["posts"]) == 3


def test_a_discussion_settles_its_finding_once_both_parties_have_spoken(board):
    for agent, operation in (("ada", "replace"), ("bob", "extend")):
        plan = board(
            "intent", "publish", f"--agent={agent}", f"--summary={operation}", f"--scope=symbol:Till={operation}"
        )
    board("discussion", "open", "The till", "--agent=bob", "--conflict", plan.data["conflicts"][0]["id"])
    for agent in ("bob", "friend"):
        board("discussion", "post", 1, "Go on", f"--agent={agent}")
    resolve = ("discussion", "resolve", 1, "A contract first", "--agent=bob")
    assert "`ada` is a party" in board(*resolve).error["message"]
    board("discussion", "post", 1, "Agreed", "--agent=ada")
    assert board(*resolve).data["finding"]["status"] == "RESOLVED"
    assert board("project", "retrospective").data["collisions"]["caught_at"] == {"plan": 1}


def test_repeating_a_decision_in_place_of_another_supersedes_it(board):
    board.plan("Bake")
    board("decision", "record", "Use rye")
    board("decision", "record", "Use wheat")
    again = [board("decision", "record", "Use wheat", "--supersedes=1").data["id"] for _ in range(2)]
    assert [board("decision", "list").data[0]["superseded_by"]] * 2 == again


@pytest.mark.parametrize("options", [(), ("--supersedes=1",)])
def test_a_decision_is_known_again_though_another_came_between(board, options):
    board("decision", "record", "Use rye")
    first = board("decision", "record", "Use wheat", "--agent=ada", *options).data
    board("decision", "record", "Open at six", "--agent=bob")
    assert board("decision", "record", "Use wheat", "--agent=ada", *options).data == first
