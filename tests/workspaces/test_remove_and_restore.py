import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accord.workspaces import archive, pool

from support import Repo


def state_of(workspace):
    """Every file with its mode and content, the index, and where HEAD is."""
    files = {}
    for folder, subfolders, names in os.walk(workspace.path):
        for file in (Path(folder, name) for name in (*subfolders, *names)):
            if file != workspace.path / ".git" and (file.is_symlink() or file.is_file()):
                content = file.readlink() if file.is_symlink() else file.read_bytes()
                files[file.relative_to(workspace.path)] = (file.lstat().st_mode, content)
    index = workspace.git("ls-files", "--stage", "-v")
    return files, index, workspace.git("status", "--porcelain=v2", "--branch", "-uall")


def round_trip(project, workspace):
    """Remove `a`, let another use its folder, drop all that Git can, and check that `a` comes back the same."""
    before = state_of(workspace)
    project.remove("a")
    assert project.new("other").git("status", "--porcelain", "--ignored", "-uall") == "!! .env"
    project.git("update-ref", "-d", "refs/heads/agent/a")
    project.git("reflog", "expire", "--expire=now", "--all")
    project.git("gc", "--quiet", "--prune=now")
    restored = project.restore("a")
    assert state_of(restored) == before
    restored.git("fsck", "--connectivity-only")
    return restored


def test_edits_and_deletions(project):
    workspace = project.new("a")
    workspace.write({"src/app.py": "two\n", "docs/a.md": None})
    (workspace.path / "package.json").chmod(0o755)
    assert round_trip(project, workspace).read("src/app.py") == "two\n"


def test_what_is_staged_and_then_edited_again(project):
    workspace = project.new("a")
    workspace.write({"src/app.py": "staged\n", "planned": "later\n"})
    workspace.git("add", "src/app.py")
    workspace.git("add", "--intent-to-add", "planned")
    workspace.write({"src/app.py": "one\n"})
    assert round_trip(project, workspace).git("show", ":src/app.py") == "staged"


def test_untracked_files_that_status_is_set_to_hide(project):
    project.git("config", "status.showUntrackedFiles", "no")
    workspace = project.new("a")
    workspace.write({"notes/[id] é\n.md": "idea", os.fsdecode(b"latin\xe9"): "bytes"})
    assert round_trip(project, workspace).read("notes/[id] é\n.md") == "idea"


def test_ignored_files_come_back_and_secrets_enter_no_ref(project):
    workspace = project.new("a")
    workspace.write({".env": "KEY=hunter2\n", "notes.local": "hunter2", "key.pem": "hunter2", "staged": "hunter2"})
    workspace.git("add", "staged")
    saved_at = Path(project.remove("a")["saved_at"])
    assert "hunter2" not in project.git("log", "--all", "--patch")
    assert saved_at.parent.stat().st_mode & 0o077 == 0
    restored = project.restore("a")
    assert (restored.read(".env"), restored.read("notes.local")) == ("KEY=hunter2\n", "hunter2")
    assert (saved_at.exists(), project.git("for-each-ref", "refs/accord")) == (False, "")


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_edits_that_git_was_told_to_overlook(project, flag):
    workspace = project.new("a")
    workspace.git("update-index", flag, "src/app.py")
    workspace.write({"src/app.py": "two\n"})
    assert round_trip(project, workspace).read("src/app.py") == "two\n"


def test_detached_commits_even_one_left_behind(project):
    workspace = project.new("a")
    workspace.git("switch", "--quiet", "--detach")
    left_behind = workspace.commit({"first": "1"})
    workspace.git("switch", "--quiet", "--detach", "main")
    workspace.commit({"second": "2"})
    assert round_trip(project, workspace).git("show", f"{left_behind}:first") == "1"


def test_a_paused_rebase_can_be_continued(project):
    workspace = project.new("a")
    workspace.commit({"src/app.py": "mine\n"})
    workspace.commit({"later": "step\n"})
    workspace.write({"docs/a.md": "stashed by the rebase\n"})
    project.commit({"src/app.py": "theirs\n"})
    assert subprocess.run(["git", "rebase", "--autostash", "main"], cwd=workspace.path, capture_output=True).returncode
    restored = round_trip(project, workspace)
    restored.write({"src/app.py": "both\n"})
    restored.git("add", "src/app.py")
    restored.git("-c", "core.editor=true", "rebase", "--continue")
    assert restored.git("branch", "--show-current") == "agent/a"
    assert (restored.read("later"), restored.read("docs/a.md")) == ("step\n", "stashed by the rebase\n")


@pytest.mark.parametrize("folder", ["src", "vendor"])
def test_a_repository_inside(project, folder):
    workspace = project.new("a")
    workspace.git("init", "--quiet", folder)
    workspace.git("-C", folder, "commit", "--quiet", "--allow-empty", "--message=Inner")
    assert round_trip(project, workspace).git("-C", folder, "log", "--format=%s") == "Inner"


def test_a_link_to_a_shared_folder_is_never_followed(project, tmp_path):
    shared = Repo(tmp_path / "shared")
    shared.write({"a.md": "precious"})
    workspace = project.new("a")
    shutil.rmtree(workspace.path / "docs")
    for name in ("docs", "node_modules"):
        (workspace.path / name).symlink_to(shared.path)
    round_trip(project, workspace)
    assert shared.read("a.md") == "precious"


def test_a_submodule_is_refused_unless_it_is_as_setup_left_it(project, tmp_path):
    subprocess.run(["git", "config", "--global", "protocol.file.allow", "always"], check=True)
    library = Repo.create(tmp_path / "library")
    library.commit({"lib.py": "1\n"})
    project.git("submodule", "--quiet", "add", library.path, "library")
    project.configure('setup = "git submodule update --init"')
    project.new("a")
    project.remove("a")
    workspace = project.restore("a")
    workspace.write({"library/lib.py": "2\n"})
    assert "submodule library" in project.accord("workspace", "remove", "a").error["message"]
    assert workspace.git("-C", "library", "status", "--porcelain") == "M lib.py"


def test_a_virtualenv_restored_in_another_folder_imports_that_folders_code(project):
    project.configure(f'setup = "{sys.executable} -m venv --without-pip .venv"')
    workspace = project.new("a")
    (next(workspace.path.glob(".venv/lib/*/site-packages")) / "app.pth").write_text(f"{workspace.path}/src\n")
    workspace.write({"src/app.py": "print('mine')\n"})
    project.remove("a")
    assert project.new("other").path == workspace.path
    assert subprocess.check_output([project.restore("a").path / ".venv/bin/python", "-c", "import app"]) == b"mine\n"


def test_a_branch_that_has_moved_is_left_where_it_is(project):
    project.new("a").write({"draft": "mine"})
    project.remove("a")
    newer = project.new("a").commit({"other": "work"})
    assert "--rename" in project.accord("workspace", "restore", "a").error["hints"][0]
    restored = project.restore("a", "--rename", "b")
    assert (restored.git("status", "--porcelain"), project.git("rev-parse", "agent/a")) == ("?? draft", newer)


def test_a_broken_setup_does_not_block_restoring(project):
    project.new("a").write({"draft": "mine"})
    project.remove("a")
    project.configure('setup = "exit 1"')
    assert project.restore("a").read("draft") == "mine"


@pytest.mark.parametrize(
    ("module", "step", "stays"),
    [(archive, "_duplicate_present", True), (pool, "mark_internal", True), (pool, "scrub", False)],
)
def test_an_interrupted_removal_leaves_the_work_in_place_or_restorable(project, monkeypatch, module, step, stays):
    def interrupt(*_):
        raise KeyboardInterrupt

    workspace = project.new("a")
    workspace.write({"src/app.py": "two\n", "draft": "mine"})
    before = state_of(workspace)
    with monkeypatch.context() as patch:
        patch.setattr(module, step, interrupt)
        assert project.accord("workspace", "remove", "a").status == 130
    assert ("a" in project.listed()) == stays
    assert state_of(workspace if stays else project.restore("a")) == before


def test_a_users_own_worktree_is_listed_and_not_removed(project):
    mine = project.worktree("mine")
    assert project.listed()["mine"]["managed"] is False
    assert project.accord("workspace", "remove", "mine").error["code"] == "FORBIDDEN"
    assert mine.read("src/app.py") == "one\n"


def test_a_bare_repository(project, tmp_path):
    project.git("clone", "--quiet", "--bare", ".", tmp_path / "bare.git")
    bare = type(project)(tmp_path / "bare.git")
    bare.new("a").write({"draft": "mine"})
    bare.remove("a")
    assert bare.restore("a").git("status", "--porcelain") == "?? draft"


PATHS = st.sampled_from(["src", "src/app.py", "src/app.py/inner", "docs/a.md", "new", "new/file", "build/out"])
STEPS = st.tuples(st.sampled_from(["write", "link", "delete", "stage", "unstage", "commit"]), PATHS)


def take_step(workspace, action, path, content):
    if action == "commit":
        workspace.git("commit", "--quiet", "--allow-empty", "--message", content)
    elif action == "unstage":
        workspace.git("update-index", "--force-remove", path)
    elif action == "stage":
        workspace.git("add", "--all")
    else:
        for part in (workspace.path / each for each in (*reversed(Path(path).parents), path)):
            if part.is_symlink() or part.is_file():
                part.unlink()
        shutil.rmtree(workspace.path / path, ignore_errors=True)
        if action == "write":
            workspace.write({path: content})
        elif action == "link":
            (workspace.path / path).parent.mkdir(parents=True, exist_ok=True)
            (workspace.path / path).symlink_to("docs")


@settings(max_examples=20)
@given(steps=st.lists(STEPS, min_size=2, max_size=8))
def test_whatever_was_done_is_restored(project, steps):
    workspace = project.new("a")
    assert workspace.git("status", "--porcelain", "--ignored", "-uall") == "!! .env"
    for number, (action, path) in enumerate(steps):
        take_step(workspace, action, path, f"step {number}")
    before = state_of(workspace)
    project.remove("a")
    assert state_of(project.restore("a")) == before
    project.remove("a")
    project.git("update-ref", "-d", "refs/heads/agent/a")
