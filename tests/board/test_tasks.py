import json
import os
import subprocess
import sys

import pytest

from accord.context import Context

DRAIN = """
import os, sys
from pathlib import Path
from accord.context import Context
from accord.workflows.assignment import next_task
from accord.workflows.finishing import complete_task

with Context(Path(), os.environ.get("ACCORD_DB", "board.db")) as context:
    while task := next_task(context, 1, sys.argv[1]).task:
        print(task.id)
        complete_task(context, task.id, "Done", sys.argv[1])
"""


def lapse(board):
    with Context(board.folder, os.environ.get("ACCORD_DB", "board.db")) as context, context.store.transaction():
        context.store.execute("UPDATE leases SET expires_at = '2001'")


def ready(board):
    return [task["id"] for task in board("task", "list", "--ready-only").data]


def test_a_plan_gets_real_ids_and_only_free_tasks_are_ready_by_priority(board):
    board.plan("Earlier")
    plan = board.plan(
        "Mix", {"title": "Bake", "depends_on": [0], "depends_on_tasks": [1]}, {"title": "Open", "priority": 1}
    )
    assert plan.data["created_tasks"][1] == {"id": 3, "title": "Bake", "depends_on": [2, 1]}
    assert ready(board) == [4, 1, 2]
    assert board.act("claim", 3, "ada").error["message"] == "Task 3 waits: task 2 is open, task 1 is open."


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        ({"title": "Last", "depends_on": [7]}, "places are 0 to 2"),
        ({"title": "Last", "depends_on": [1]}, "cycle"),
        ({"title": "Last", "depends_on_tasks": [99]}, "no task 99"),
        ({"title": "Last", "scopes": ["oven"]}, "tasks[2]"),
        ({"title": "Last", "priority": 4}, "tasks[2].priority"),
        ({"title": "Last", "depends": [0]}, "unknown field `depends`"),
    ],
)
def test_one_bad_item_writes_nothing(board, bad, complaint):
    assert complaint in board.plan("First", {"title": "Second", "depends_on": [2]}, bad).error["message"]
    assert board("task", "list").data == []


def test_a_retried_plan_claim_or_completion_does_nothing_twice(board):
    assert board.plan("Mix", "Bake").data == board.plan("Mix", "Bake").data
    for verb, *options in (["claim"], ["claim"], ["complete", "Mixed"], ["complete", "Mixed"]):
        assert board.act(verb, 1, "ada", *options).status == 0
    assert [task["status"] for task in board("task", "list").data] == ["done", "open"]


def test_a_retried_note_is_kept_once(board):
    board.plan("Mix")
    board.act("claim", 1, "ada")
    for note in ("Stirring", "Stirring", "Resting", "Stirring"):
        board.act("update", 1, "ada", "--notes", note)
    assert [entry["content"] for entry in board("context", "search").data] == ["Stirring", "Resting", "Stirring"]


def test_the_holder_hears_once_that_another_has_edited_its_task(board):
    board.plan("Mix")
    board.act("claim", 1, "ada")
    board.act("edit", 1, "ada", "--title=Mix well")
    for _ in range(2):
        assert board.act("edit", 1, "bob", "--title=Mix well", "--description=No salt").data["description"] == "No salt"
    (notice,) = board("coordinate", "inbox", "ada").data
    assert notice["message"].startswith("`bob` changed the description of your task 1.")


def test_only_the_holder_acts_and_a_loser_hears_who_that_is(board):
    board.plan("Mix")
    board.act("claim", 1, "ada")
    assert "`ada` holds it" in board.act("claim", 1, "bob").error["message"]
    for reply in (board.act("complete", 1, "bob", "Mine"), board.act("update", 1, "bob"), board.submit(1, "bob")):
        assert reply.error["code"] == "FORBIDDEN"
    assert board.act("complete", 1, " ", "Mine").error["code"] == "INVALID_INPUT"
    assert board("task", "claim", 1, CLAUDECODE="1").error["code"] == "INVALID_INPUT"
    assert board.act("complete", 1, "ADA ", "Mixed").data["status"] == "done"
    assert board.act("update", 1, "ada").error["code"] == "INVALID_TRANSITION"


def test_a_lapsed_lease_frees_the_task_and_the_next_holder_is_briefed(board):
    board.plan("Mix")
    board.act("claim", 1, "ada")
    for note in ("Flour is in", "Salt is not"):
        board.act("update", 1, "ada", "--status=in_progress", "--notes", note)
    lapse(board)
    assert (ready(board), board.task(1)["claimed_by"]) == ([1], None)
    board.act("claim", 1, "bob")
    assert board.act("complete", 1, "ada", "Late").error["message"].startswith("Claim lost")
    left = board("task", "show", 1).data["previous_holder"]
    assert (left["agent_id"], left["notes"]) == ("ada", ["Salt is not", "Flour is in"])


def test_any_activity_renews_a_lease_by_the_length_first_asked_for(board):
    board.plan("Mix", "Bake")
    first = board.act("claim", 1, "ada", "--lease-seconds=5000").data["lease_expires_at"]
    board("context", "save", "flour", "Type 55", "--agent=ada")
    second = board.task(1)["lease_expires_at"]
    assert first < second < board.act("update", 1, "ada").data["lease_expires_at"]


def test_a_wrong_task_is_edited_released_or_cancelled_and_its_dependants_say_why_they_wait(board):
    board.plan("Mix", {"title": "Bake", "depends_on": [0]})
    assert "cycle" in board("task", "edit", 1, "--depends-on=2").error["message"]
    board.act("claim", 1, "ada")
    assert board.act("cancel", 1, "bob").error["code"] == "FORBIDDEN"
    assert board("task", "release", 1).data["status"] == "open"
    board("task", "cancel", 1, "--reason=Bought ready-made")
    assert board.task(2)["waits_for"] == ["task 1 is cancelled"]
    assert "task 1 is cancelled" in board("task", "next", "--agent=bob").data["detail"]
    edited = board("task", "edit", 2, "--drop-dependency=1", "--title=Bake it", "--priority=1").data
    assert (edited["title"], edited["priority"], ready(board)) == ("Bake it", 1, [2])


def test_an_unknown_project_or_status_is_no_empty_list(board):
    for command in ("task list", "task graph", "review queue", "context search", "discussion list", "task next"):
        assert board(*command.split(), "--project=9").error["code"] == "NOT_FOUND"
    assert board("task", "list", "--status=in_progres").error["hints"] == ["Did you mean `in_progress`?"]


def test_a_page_that_is_not_the_last_says_where_the_next_begins(board):
    board.plan({"title": "Mix", "description": None, "role": ""}, "Bake", "Sell")
    assert [task.get("next_offset") for task in board("task", "list", "--limit=2").data] == [None, 2]
    assert [task.get("next_offset") for task in board("task", "list", "--limit=2", "--offset=1").data] == [None, None]


def test_the_review_loop(board):
    board.plan("Mix")
    board.act("claim", 1, "impl-1")
    assert board.submit(1, "impl-1").data == board.submit(1, "impl-1").data
    assert board("task", "next", "--agent=idle").data["reason"] == "wait"
    assert board.act("complete", 1, "impl-1", "Skip it").error["code"] == "INVALID_TRANSITION"
    assert board.review(1, "approve", "IMPL-1 ").error["code"] == "FORBIDDEN"
    assert board.review(1, "request_changes", "rev", " ").error["code"] == "INVALID_INPUT"
    board.review(1, "request_changes", "rev", "More salt")
    assert board.review(1, "approve", "other").error["code"] == "INVALID_TRANSITION"
    briefing = board("task", "show", 1).data
    assert (briefing["task"]["status"], briefing["task"]["iteration"]) == ("in_progress", 1)
    assert briefing["prior_review_feedback"][0]["comments"] == "More salt"
    assert board.act("complete", 1, "impl-1", "Skip it").error["code"] == "APPROVAL_REQUIRED"
    board.submit(1, "impl-1", "Salted")
    assert "Salted" in board.screen("review", "queue")
    board("review", "approve", 2)
    assert board("task", "next", "--agent=idle").data["reason"] == "finished"
    retrospective = board("project", "retrospective").data
    assert (retrospective["totals"]["review_bounce_rate"], retrospective["hotspots"][0]["iterations"]) == (0.5, 1)
    assert retrospective["agents"][0] | {"tasks_completed": 1, "submissions": 2} == retrospective["agents"][0]


def test_endless_rounds_of_review_go_to_the_operator(board):
    (board.folder / "accord.toml").write_text("[board]\nmax_review_rounds = 1\n")
    board.plan("Mix")
    board.act("claim", 1, "ada")
    board.review(board.submit(1, "ada").data["id"], "request_changes", "rev")
    assert board.submit(1, "ada").data["escalated"]
    assert board.review(2, "request_changes", "rev").error["code"] == "FORBIDDEN"
    assert "waits for your review" in board("coordinate", "inbox", "operator").data[0]["message"]
    assert board("review", "approve", 2).status == 0


def test_next_task_prefers_priority_then_the_critical_path_and_keeps_to_roles(board):
    board.plan(
        "Leaf", "Root", {"title": "Stem", "depends_on": [1]}, {"title": "Look", "priority": 1, "role": "Reviewer"}
    )
    taken = [board("task", "next", f"--agent={name}", "--role=implementer").data["task"] for name in "abac"]
    assert [task and task["title"] for task in taken] == ["Root", "Leaf", "Root", None]


def test_next_task_avoids_a_collision_while_another_task_is_ready(board):
    plan = board.plan(
        {"title": "Grow the till", "scopes": ["symbol:Till=extend"]},
        {"title": "Swap the till", "scopes": ["symbol:Till=replace"]},
        {"title": "Paint the door", "priority": 3},
    )
    (warning,) = plan.data["warnings"]
    assert (warning["kind"], warning["suggested_dependency"]) == ("replace_vs_extend", {"task_id": 1, "depends_on": 2})
    assignments = [board("task", "next", f"--agent={name}").data for name in "abc"]
    assert [each["task"]["id"] for each in assignments] == [1, 3, 2]
    briefing = assignments[2]["briefing"]
    assert (briefing["nearby"][0]["agent_id"], briefing["open_findings"][0]["severity"]) == ("a", "HIGH")


def test_a_plan_is_warned_of_repeats_but_not_of_tasks_that_it_has_ordered(board):
    board.plan("Cache recipe searches")
    scoped = {"scopes": ["symbol:Till=replace"]}
    plan = board.plan(
        "Add caching for recipe search", {"title": "One"} | scoped, {"title": "Two", "depends_on": [1]} | scoped
    )
    assert [(each["kind"], each["task_ids"]) for each in plan.data["warnings"]] == [("duplicate_work", [1, 2])]


def test_eight_processes_drain_the_board_claiming_each_task_once(board):
    (board.folder / "plan.json").write_text(json.dumps([{"title": f"Loaf {number}"} for number in range(1000)]))
    board("project", "plan", "plan.json")
    command = [sys.executable, "-c", DRAIN]
    drains = [subprocess.Popen([*command, f"baker-{n}"], cwd=board.folder, stdout=subprocess.PIPE) for n in range(8)]
    claimed = [int(word) for drain in drains for word in drain.communicate()[0].split()]
    assert sorted(claimed) == list(range(1, 1001))
    assert board("events", "audit").data["valid"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plan.md", "# Plan\r\n\r\n- [x] Buy flour\r\n- [ ] Mix\r\n  slowly\r\n* Bake\r\n"),
        ("plan.md", "\x1b[1;32m-\x1b[0m Mix\x1b[K\n  slowly\n- \x1b[1mBake\x1b[m\n"),
        ("plan.txt", "Today:\n 1. Mix\n    slowly\n 2) Bake"),
        ("plan.toml", '[[tasks]]\ntitle = "Mix"\ndescription = "slowly"\n[[tasks]]\ntitle = "Bake"\n'),
        ("plan.JSON", '{"tasks": [{"title": "Mix", "description": "slowly"}, {"title": "Bake", "priority": "2"}]}'),
    ],
)
def test_a_plan_is_read_from_a_file_as_people_save_it(board, name, text):
    (board.folder / name).write_bytes(text.encode("utf-8-sig"))
    board("project", "plan", name)
    assert [(task["title"], task["description"]) for task in board("task", "list").data] == [
        ("Mix", "slowly"),
        ("Bake", ""),
    ]


def test_each_template_is_a_valid_plan_and_a_project_can_add_its_own(board):
    (board.folder / ".accord/templates").mkdir(parents=True)
    (board.folder / ".accord/templates/release.toml").write_text('[[tasks]]\ntitle = "Tag it"\n')
    names = [each["name"] for each in board("project", "templates").data]
    assert names == ["debug-issue", "refactor-module", "ship-feature", "release"]
    for name in names:
        assert board.plan(*board("project", "template", name).data["tasks"]).data["warnings"] == []


def test_the_list_and_the_graph_read_well(board):
    board("task", "add", "Mix")
    board("task", "add", "Bake", "--depends-on=1")
    board.act("claim", 1, "ada")
    assert (
        board.screen("task", "graph") == "1 Mix  claimed (ada)\n└─ 2 Bake  waiting: task 1 is claimed\n2 of 2 tasks.\n"
    )
    assert board.screen("task", "list").splitlines()[2].split() == "2 2 waiting Bake task 1 is claimed".split()


@pytest.mark.parametrize(
    ("options", "code"),
    [
        (["--command=python -c pass"], "FORBIDDEN"),
        (["--command=./pytest"], "FORBIDDEN"),
        (["--command=npm install"], "FORBIDDEN"),
        (["--command=pytest", "--cwd=.."], "FORBIDDEN"),
        (["--command=pytest '"], "INVALID_INPUT"),
        (["--command=pytest", "--timeout-seconds=601"], "INVALID_INPUT"),
        ([], "INVALID_INPUT"),
    ],
)
def test_only_test_and_lint_commands_run_and_only_here(board, options, code):
    board.plan("Mix")
    assert board("task", "check", 1, *options).error["code"] == code


def test_a_command_runs_with_no_shell_and_reaches_the_reviewer(board):
    (board.folder / "accord.toml").write_text('[board]\nallow_commands = ["echo checked"]\n')
    board.plan("Mix")
    board.act("claim", 1, "ada")
    assert board("task", "check", 1, "--command=echo checked ; exit 3").data["stdout"] == "checked ; exit 3\n"
    board.submit(1, "ada")
    assert board("review", "queue").data[0]["check_runs"][0]["passed"]


def test_a_plan_is_known_again_though_another_came_between(board):
    first = board.plan("Mix", "Bake").data
    board("task", "add", "Sweep", "--agent=bob")
    assert board.plan("Mix", "Bake").data == first
    assert [task["title"] for task in board("task", "list").data] == ["Mix", "Bake", "Sweep"]


def test_a_title_that_was_edited_away_can_be_added_anew(board):
    board("task", "add", "Bake")
    board("task", "edit", 1, "--title=Bake the rye")
    board("task", "add", "Bake")
    assert [task["title"] for task in board("task", "list").data] == ["Bake the rye", "Bake"]
