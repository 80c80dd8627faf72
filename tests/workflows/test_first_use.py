"""What a person meets who tries Accord by hand, with no agent."""

from pathlib import Path

from support import Repo, branches


def test_the_operator_finishes_a_task_from_its_workspace(repo):
    repo.set_check("true")
    repo.accord("project", "create", "Tidy up")
    repo.accord("task", "add", "Write notes")
    workspace = Repo(Path(repo.accord("task", "next").data["workspace"]["path"]))
    workspace.write({"notes.txt": "x"})
    assert workspace.accord("task", "finish", "Write notes").data["next"] == "queue"
    repo.accord("queue", "run")
    assert "notes.txt" in repo.files_on("main")


def test_a_workspace_lands_by_the_name_that_it_was_given(repo):
    repo.set_check("true")
    Repo(Path(repo.accord("workspace", "new", "paypal").data["path"])).commit({"paypal.py": ""})
    assert branches(repo.accord("land", "paypal").data["landed"]) == ["agent/paypal"]


def test_a_check_that_cannot_start_is_warned_of_when_it_is_named(repo):
    assert "`govet` will not be found" in repo.accord("checks", "set", "vet", "--", "govet").data["warnings"][0]
    assert repo.accord("checks", "set", "vet", "--", "true").data["warnings"] == []


def test_a_refusal_says_that_the_fix_was_not_committed(repo, store):
    repo.set_check("! grep -qs broken state")
    repo.branch("work", {"state": "broken"}).write({"state": "fixed"})
    assert repo.accord("land", "work").data["rejected"][0]["hints"] == [
        f"Not committed, so not part of it: {'the latest edits' if store else 'state'}",
        "In `work`, make the check pass, commit, and land it again.",
    ]
