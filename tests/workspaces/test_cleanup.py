import os
import shutil
import subprocess
from contextlib import closing

import pytest

from accord.context import Context
from accord.git.objects import Objects
from accord.git.process import Git
from accord.interfaces.cli.presenters import present
from accord.workspaces import cleanup
from accord.workspaces.cleanup import clean_up


def clean(project, held=None):
    with Context(project.path, os.environ.get("ACCORD_DB")) as context:
        return clean_up(context, held or {})


@pytest.fixture
def landed(project):
    """The workspace `a`, whose commit is on the target."""
    workspace = project.new("a")
    workspace.commit({"src/app.py": "two\n"})
    project.git("merge", "--quiet", "agent/a")
    return workspace


@pytest.mark.parametrize("landing", [["merge", "--squash", "agent/a"], ["cherry-pick", "main..agent/a"]])
def test_work_that_landed_under_other_ids_is_recycled(project, landing):
    workspace = project.new("a")
    workspace.commit({"src/app.py": "two\n"})
    workspace.commit({"src/new.py": "new\n"})
    project.commit({"docs/b.md": "b\n"})
    project.git(*landing)
    project.commit()
    project.commit({"src/app.py": "changed again since\n"})
    assert project.listed()["a"]["state"] == "landed"
    assert present("cleanup", clean(project)) == "Removed a, and its branch agent/a."
    assert project.new("b").path == workspace.path


def test_accords_record_of_a_landing_counts_while_the_target_has_it(project):
    original = project.new("a").commit({"src/app.py": "two\n"})
    project.sql("INSERT INTO landed_commits VALUES (?, ?)", original, project.commit({"src/app.py": "two, mended\n"}))
    assert project.listed()["a"]["state"] == "landed"
    project.git("reset", "--quiet", "--hard", "HEAD~")
    assert project.listed()["a"]["work"] == ["commits on `agent/a`"]


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo >> src/app.py", "edits to src/app.py"),
        ("touch draft", "untracked draft"),
        ("echo >> .env", "changes to the ignored .env"),
        ("git update-index --assume-unchanged src/app.py; echo >> src/app.py", "overlook in src/app.py"),
        ("echo >> src/app.py; git commit -am More; git switch --detach main", "commits on `agent/a`"),
        ("git switch --detach; echo >> src/app.py; git commit -am More", "commits on a detached HEAD"),
        ("GIT_SEQUENCE_EDITOR='echo break >' git rebase -i HEAD", "a paused rebase"),
        ("git init src", "a repository at src/.git"),
        ("git worktree lock .", "is locked"),
    ],
)
def test_anything_else_stays_with_its_reason(project, landed, script, reason):
    subprocess.run(script, shell=True, cwd=landed.path, check=True, capture_output=True)
    result = clean(project)
    assert result.removed == []
    assert reason in result.kept[0].reason


def test_one_with_a_process_in_it_stays(project, landed):
    with subprocess.Popen(["cat"], cwd=landed.path / "src", stdin=subprocess.PIPE) as process:
        assert f"in use by cat (pid {process.pid})" in clean(project).kept[0].reason


def test_a_neighbours_look_at_it_does_not_keep_it(project, landed):
    with closing(Objects(Git(landed.path))) as objects:
        objects.tree_of("HEAD")
        assert [each.name for each in clean(project).removed] == ["a"]


def test_one_that_is_held_or_new_or_a_users_own_stays(project, landed):
    project.new("b")
    project.worktree("mine")
    result = clean(project, {landed.path: "It is queued."})
    assert {each.name: each.reason for each in result.kept} == {
        "a": "It is queued.",
        "b": "It is under an hour old, and its user may be about to begin.",
        "mine": "Accord did not make it.",
    }


def test_ignored_leftovers_can_be_restored(project, landed):
    landed.write({"notes.local": "idea"})
    assert [each.name for each in clean(project).removed] == ["a"]
    assert project.restore("a").read("notes.local") == "idea"


def test_only_archives_without_work_expire(project, landed, monkeypatch):
    project.new("b").write({"draft": "mine"})
    project.remove("b")
    monkeypatch.setattr(cleanup, "_SECONDS_ARCHIVED", -60)
    clean(project)
    assert [each["name"] for each in project.accord("workspace", "list").data["removed"]] == ["b"]


def test_one_whose_folder_was_moved_is_forgotten_and_still_works(project, tmp_path):
    workspace = project.new("a")
    commit = workspace.commit({"src/app.py": "two\n"})
    shutil.move(workspace.path, tmp_path / "moved")
    assert project.listed()["a"]["state"] == "missing"
    assert clean(project).forgotten == ["a"]
    assert project.new("b").path != workspace.path
    assert project.git("-C", tmp_path / "moved", "rev-parse", "HEAD") == commit


@pytest.mark.parametrize("own_files", [{}, {"trial/main.py": "mine\n"}])
def test_a_virtualenv_that_was_made_among_its_users_files_is_work(project, landed, own_files):
    landed.write({f"trial/{name}": "" for name in ("pyvenv.cfg", "CACHEDIR.TAG", "bin/python")} | own_files)
    assert [each.name for each in clean(project).kept] == ["a"] * len(own_files)


def test_an_archive_that_goes_as_it_is_looked_at_stops_no_clean_up(project, landed):
    (archives := project.path / ".git/accord/removed").mkdir(exist_ok=True)
    (archives / "b@1").symlink_to("gone")  # Listed, and then not there.
    assert [each.name for each in clean(project).removed] == ["a"]
