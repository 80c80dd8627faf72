import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ACCORD, Repo


def test_a_new_workspace_is_ready(project):
    project.configure('setup = "cat .env > port.local; echo $ACCORD_PORT >> port.local"')
    data = project.accord("workspace", "new", "Login").data
    workspace = Repo(Path(data["path"]))
    assert workspace.git("branch", "--show-current") == data["branch"] == "agent/login"
    assert workspace.git("rev-parse", "HEAD") == project.git("rev-parse", "main")
    assert workspace.read("port.local") == f"KEY=main\n{data['first_port']}\n"
    assert f"ACCORD_LAST_PORT={data['last_port']}" in Path(data["env_file"]).read_text()
    assert workspace.git("status", "--porcelain") == project.git("status", "--porcelain") == ""
    assert project.listed()["login"]["state"] == "new"


def test_worktreeinclude_works_as_windows_saves_it_and_skips_packages(project):
    project.commit({".worktreeinclude": b"\xef\xbb\xbf.env\r\n# Keys\r\n*.local\r\n!big.local\r\n"})
    project.write({"src/a.local": "", "big.local": "", "build/deep/b.local": "", "node_modules/x/.env": ""})
    copied = project.new("a").git("ls-files", "--others").split()
    assert copied == [".env", "build/deep/b.local", "src/a.local"]


def test_a_file_that_is_not_ignored_is_not_copied(project):
    project.configure('copy = ["key.pem"]')
    project.write({"key.pem": "secret"})
    data = project.accord("workspace", "new", "a").data
    assert "key.pem" in data["warnings"][0]
    assert not Path(data["path"], "key.pem").exists()


def test_setup_cannot_reach_the_main_checkouts_virtualenv(project):
    project.configure('setup = "echo [$VIRTUAL_ENV] > env.local"')
    assert project.new("a", VIRTUAL_ENV=str(project.path / ".venv")).read("env.local") == "[]\n"


def test_a_recycled_workspace_keeps_dependencies_and_shows_no_work(project, tmp_path):
    project.configure(f'setup = "echo >> {tmp_path}/runs; mkdir -p node_modules; touch node_modules/dep"')
    first = project.new("first")
    port = project.listed()["first"]["first_port"]
    commit = first.commit({"src/app.py": "two\n"}, message="Private")
    first.git("update-ref", "refs/worktree/mine", commit)
    first.git("sparse-checkout", "set", "src")
    first.write({".env": "KEY=mine\n", "draft": "", "build/out": "", "src/__pycache__/app.pyc": ""})
    first.write({".mypy_cache/CACHEDIR.TAG": "", ".mypy_cache/.gitignore": "*"})
    project.remove("first")
    tip = project.commit({"docs/b.md": "b\n"})

    second = project.new("second")
    assert (second.path, project.listed()["second"]["first_port"]) == (first.path, port)
    assert second.git("ls-files", "--others", "--directory").split() == [".env", ".mypy_cache/", "node_modules/"]
    assert (second.read(".env"), second.read("src/app.py"), second.read("docs/a.md")) == ("KEY=main\n", "one\n", "a\n")
    assert (second.git("rev-parse", "HEAD"), second.git("status", "--porcelain")) == (tip, "")
    traces = b"".join(file.read_bytes() for file in project.path.glob(".git/worktrees/**/*") if file.is_file())
    assert commit.encode() not in traces
    assert b"Private" not in traces
    assert (tmp_path / "runs").read_text() == "\n"


def test_a_pooled_folder_follows_every_kind_of_change_to_the_target(project):
    project.commit({"gone/deep/file": "", "web/package.json": "{}", "becomes-folder": ""})
    project.new("a").write({"web/node_modules/dep": ""})
    project.remove("a")
    project.git("rm", "--quiet", "-r", "gone", "web", "docs", "becomes-folder")
    (project.path / "link").symlink_to("src")
    (project.path / "package.json").chmod(0o755)
    project.commit({"docs": "now a file", "becomes-folder/file": "", "src/app.py": "two\n"})
    workspace = project.new("b")
    assert workspace.git("status", "--porcelain", "--ignored") == "!! .env"
    assert workspace.git("write-tree") == project.git("rev-parse", "main^{tree}")
    assert {each.name for each in workspace.path.iterdir()} == {each.name for each in project.path.iterdir()}


@pytest.mark.parametrize("changed", ["package.json", "tools/install.sh"])
def test_setup_runs_again_when_an_input_changes(project, changed):
    project.write({"tools/install.sh": "true\n"})
    project.configure('setup = "sh ./tools/install.sh"')
    project.new("a")
    project.remove("a")
    project.commit({changed: "true # Changed\n"})
    assert project.accord("workspace", "new", "b").data["ran_setup"]


def test_patched_dependencies_are_saved_and_not_passed_on(project):
    project.configure('setup = "mkdir -p node_modules; test -f node_modules/dep || echo plain > node_modules/dep"')
    project.new("a").write({"node_modules/dep": "patched\n"})
    project.remove("a")
    assert project.new("b").read("node_modules/dep") == "plain\n"
    assert project.restore("a").read("node_modules/dep") == "patched\n"


def test_copies_follow_the_main_checkout(project):
    for name, content in (("a", "KEY=main\n"), ("b", "KEY=rotated\n")):
        project.write({".env": content})
        assert project.new(name).read(".env") == content
        project.remove(name)
    project.write({".env": None})
    assert not (project.new("c").path / ".env").exists()


def test_what_is_written_in_a_pooled_folder_is_neither_lost_nor_handed_on(project):
    old = project.new("old")
    project.remove("old")
    old.write({"src/app.py": "late\n"})
    assert project.new("next").read("src/app.py") == "one\n"
    (stray,) = (each for name, each in project.listed().items() if name.startswith("stray-"))
    assert (stray["path"], stray["work"], old.read("src/app.py")) == (str(old.path), ["edits to src/app.py"], "late\n")


def test_an_ignored_file_edited_in_a_pooled_folder_is_not_handed_on(project):
    old = project.new("old")
    project.remove("old")
    old.write({".env": "KEY=late\n"})
    assert (project.new("next").read(".env"), old.read(".env")) == ("KEY=main\n", "KEY=late\n")


def test_nor_is_one_in_a_folder_that_was_copied(project):
    project.commit({".worktreeinclude": "keys.local/\n"})
    project.write({"keys.local/dev": "main\n"})
    old = project.new("old")
    project.remove("old")
    old.write({"keys.local/dev": "late\n"})
    assert (project.new("next").read("keys.local/dev"), old.read("keys.local/dev")) == ("main\n", "late\n")


def test_a_pooled_folder_that_was_deleted_is_made_again(project):
    old = project.new("old")
    project.remove("old")
    shutil.rmtree(old.path)
    assert project.new("next").read(".env") == "KEY=main\n"


def test_the_pool_is_bounded(project):
    project.configure("pool_size = 1")
    folders = [project.new(name).path for name in "ab"]
    for name in "ab":
        project.remove(name)
    assert [folder.exists() for folder in folders] == [True, False]


def test_losing_the_store_loses_no_workspace(project):
    old = project.new("old")
    old.write({"draft": "mine"})
    for file in project.path.glob(".git/accord/accord.db*"):
        file.unlink()
    assert project.new("next").path != old.path
    assert old.read("draft") == "mine"


def test_sixteen_at_once(project):
    commands = [[*ACCORD, "-C", project.path, "--json", "workspace", "new", f"w{number}"] for number in range(16)]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
    replies = [json.loads(process.communicate()[0]) for process in processes]
    assert [reply.get("error") for reply in replies] == [None] * 16
    for field in ("path", "branch", "first_port"):
        assert len({reply["data"][field] for reply in replies}) == 16
    assert all(Path(reply["data"]["path"], ".env").exists() for reply in replies)


@pytest.mark.parametrize("next_name", ["a", "b"])
def test_one_that_was_killed_half_built_is_never_handed_out(project, next_name):
    project.configure('setup = "mkdir -p node_modules; echo >> node_modules/runs; test -z $DIE || kill -9 $PPID"')
    killed = subprocess.run(["env", "DIE=yes", *ACCORD, "-C", project.path, "workspace", "new", "a"])
    assert killed.returncode == -9
    assert project.listed() == {}
    assert project.new(next_name).read("node_modules/runs") == "\n"
    assert list(project.listed()) == [next_name]


def test_a_failed_setup_leaves_no_workspace_or_branch(project):
    project.configure('setup = "echo no such package >&2; exit 1"')
    error = project.accord("workspace", "new", "a").error
    assert (error["code"], error["message"].splitlines()[-1]) == ("SETUP_FAILED", "no such package")
    assert (project.listed(), project.git("branch", "--list", "agent/*")) == ({}, "")


def test_a_name_in_use_is_given_again_only_to_its_agent(project):
    assert project.new("a", ACCORD_AGENT="ann").path == project.new("a", ACCORD_AGENT="ann").path
    assert "already a workspace" in project.accord("workspace", "new", "a", ACCORD_AGENT="bob").error["message"]


def test_a_name_in_use_is_not_given_again_for_another_target(project):
    project.git("branch", "release")
    project.new("a", ACCORD_AGENT="ann")
    refusal = project.accord("workspace", "new", "a", "--target=release", ACCORD_AGENT="ann").error
    assert "already a workspace" in refusal["message"]


def test_a_branch_with_commits_is_never_taken_over(project):
    commit = project.new("a").commit({"src/app.py": "two\n"})
    project.remove("a")
    assert "workspace restore a" in project.accord("workspace", "new", "a").error["hints"][0]
    assert project.git("rev-parse", "agent/a") == commit


@pytest.mark.parametrize(
    ("name", "setting", "cause"),
    [
        ("../up", "", "cannot name a workspace"),
        ("a", 'branch_prefix = "my agents/"', "does not allow the branch name"),
        ("a", 'dir = ".worktrees"', "would be made inside"),
    ],
)
def test_bad_input_names_its_cause(project, name, setting, cause):
    project.configure(setting)
    assert cause in project.accord("workspace", "new", name).error["message"]


def test_another_repositorys_workspace_in_place_of_a_deleted_one_is_never_touched(project, tmp_path):
    other = type(project)(Repo.create(tmp_path / "other").path)
    for each in (project, other):
        each.configure('dir = "../workspaces"')
    pooled, in_use = project.new("pooled").path, project.new("in-use").path
    project.remove("pooled")
    shutil.rmtree(tmp_path / "workspaces")
    theirs = [other.new(name) for name in ("one", "two")]
    assert [each.path for each in theirs] == [pooled, in_use]
    for each in theirs:
        each.write({"draft": "1"})
    assert project.new("mine").path not in (pooled, in_use)
    project.accord("agent", "register", "ada", f"--worktree={in_use}")
    project.accord("task", "finish", "Done", "--agent=ada")
    assert [each.git("status", "--porcelain") for each in theirs] == ["?? draft"] * 2


def test_a_branch_named_like_the_prefix_is_named_as_the_cause(repo):
    repo.git("branch", "agent")
    error = repo.accord("workspace", "new", "paypal").error
    assert error["message"] == "Git cannot make `agent/paypal` while there is a branch `agent`."
