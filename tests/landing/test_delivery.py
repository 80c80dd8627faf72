import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ACCORD, Repo, branches, count_runs


@pytest.fixture
def runs(repo):
    repo.commit({"kept": "0\n", "shared": "0\n", ".gitignore": "*.local\n"})
    return repo.set_check(f"git rev-parse HEAD^{{tree}} >> {repo.path}/../tested")


@pytest.fixture
def remote(repo, runs, tmp_path):
    repo.commit({"accord.toml": '[queue]\ndeliver = "push"\n'})
    repo.git("clone", "--quiet", "--bare", ".", tmp_path / "remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    return Repo(tmp_path / "remote.git")


@pytest.mark.parametrize(
    ("strategy", "subjects"),
    [("rebase", ["Second", "First"]), ("merge", ["Merge side: Second", "Second", "First"]), ("squash", ["Second"])],
)
def test_each_strategy_lands_the_tested_tree_with_its_provenance(repo, runs, strategy, subjects):
    side = repo.worktree("side")
    for message in ("First", "Second"):
        side.write({message: "1"})
        side.git("add", ".")
        side.git("commit", "--author=Writer <writer@example.com>", "-m", message, "-m", "Signed-off-by: Writer")
    head = side.git("rev-parse", "HEAD")
    side.accord("agent", "register", "ada", "--model=m-1")
    start = repo.commit({"accord.toml": f'[queue]\nstrategy = "{strategy}"\n'})
    assert side.accord("land").status == 0
    assert repo.git("rev-parse", "main^{tree}") == repo.read("../tested").strip()
    assert repo.git("log", "--topo-order", "--format=%s", f"{start}..main").splitlines() == subjects
    assert "Writer" in repo.git("log", "--format=%an", f"{start}..main")
    assert "Accord-Agent: ada\nAccord-Model: m-1" in repo.git("log", "-1", "--format=%(trailers)")
    assert (repo.git("status", "--porcelain"), side.git("rev-parse", "HEAD")) == ("", head)
    repo.git("fsck", "--strict")


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_landed_commits_are_signed_where_the_users_are(repo, runs, tmp_path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    (tmp_path / "signers").write_text(f"tester@example.com {(tmp_path / 'key.pub').read_text()}")
    settings = {"gpg.format": "ssh", "user.signingKey": tmp_path / "key", "commit.gpgSign": "true"}
    for name, value in (settings | {"gpg.ssh.allowedSignersFile": tmp_path / "signers"}).items():
        repo.git("config", name, value)
    side = repo.branch("side", {"a": "1"})
    side.accord("land")
    assert repo.git("log", "-1", "--format=%G? %at %s") == side.git("log", "-1", "--format=G %at %s")


def test_a_branch_goes_on_after_landing_and_one_stacked_on_it_follows(repo, runs):
    side = repo.branch("side", {"shared": "1\n"})
    stacked = repo.branch("stacked", {"other": "1\n"}, start="side")
    repo.commit({"kept": "1\n"})
    side.accord("land")
    assert branches(side.accord("land").data["landed"]) == ["side"]
    side.commit({"shared": "2\n"}, "More of side")
    assert repo.accord("land", "side", "stacked").status == 0
    assert repo.git("log", "-3", "--format=%s").splitlines() == ["Work of stacked", "More of side", "Work of side"]
    assert (repo.read("shared"), stacked.read("shared")) == ("2\n", "1\n")


def test_work_lands_again_after_the_target_was_reset(repo, runs):
    side = repo.branch("side", {"a": "1"})
    side.accord("land")
    repo.git("reset", "--hard", "HEAD^")
    side.accord("land")
    assert "a" in repo.files_on("main")


def test_a_branch_that_merged_the_target_lands_as_a_merge(repo, runs):
    side = repo.branch("side", {"shared": "1\n"})
    repo.commit({"shared": "2\n"})
    subprocess.run(["git", "merge", "main"], cwd=side.path, capture_output=True, check=False)
    side.commit({"shared": "3\n"})
    assert (side.accord("land").status, repo.read("shared")) == (0, "3\n")


def test_unrelated_edits_in_the_targets_checkout_survive(repo, runs):
    repo.branch("side", {"shared": "1\n"})
    repo.git("config", "branch.main.mergeOptions", "--squash")
    repo.write({"staged": "mine"})
    repo.git("add", "staged")
    repo.write({"kept": "mine", "untracked": "mine"})
    before = repo.git("status", "--porcelain")
    assert repo.accord("land", "side").status == 0
    assert (repo.git("status", "--porcelain"), repo.read("kept"), repo.read("shared")) == (before, "mine", "1\n")


@pytest.mark.parametrize("path", ["shared", "untracked", "ignored.local"])
def test_overlapping_edits_are_never_overwritten_and_other_changes_land(repo, runs, path):
    side = repo.worktree("side")
    side.write({path: "theirs"})
    side.git("add", "--force", path)
    side.commit()
    repo.branch("other", {"other": "1"})
    repo.git("config", "merge.autoStash", "true")
    repo.write({path: "mine"})
    outcome = repo.accord("land", "side", "other").data
    assert [(each["code"], each["files"]) for each in outcome["rejected"]] == [("TARGET_BUSY", [path])]
    assert (branches(outcome["landed"]), repo.read(path), repo.git("stash", "list")) == (["other"], "mine", "")


def test_a_target_that_is_not_checked_out_moves_alone(repo, runs):
    repo.branch("side", {"a": "1"})
    repo.git("checkout", "--quiet", "-b", "elsewhere")
    repo.git("tag", "main", "HEAD^")
    assert repo.accord("land", "side").status == 0
    assert ("a" in repo.files_on("refs/heads/main"), (repo.path / "a").exists()) == (True, False)


def test_a_target_in_the_middle_of_a_rebase_is_left_alone(repo, runs):
    repo.branch("rival", {"shared": "1\n"})
    head = repo.commit({"shared": "2\n"})
    repo.branch("side", {"a": "1"})
    subprocess.run(["git", "rebase", "rival"], cwd=repo.path, capture_output=True, check=False)
    assert repo.accord("land", "side").data["rejected"][0]["code"] == "TARGET_BUSY"
    assert repo.git("rev-parse", "refs/heads/main") == head
    repo.git("rebase", "--abort")
    assert (repo.accord("land", "side").status, count_runs(runs)) == (0, 1)


def test_a_commit_on_the_target_during_the_checks_causes_a_new_merge_and_test(repo):
    runs = repo.set_check(f"cd {repo.path}; test -e late || {{ touch late; git add late; git commit -qm Late; }}")
    repo.branch("side", {"a": "1"})
    assert repo.accord("land", "side").status == 0
    assert (repo.files_on("main"), count_runs(runs)) == ({"a", "late"}, 2)


def test_with_no_identity_nothing_is_queued(repo, runs, monkeypatch):
    repo.branch("side", {"a": "1"})
    repo.git("config", "user.useConfigOnly", "true")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    assert "git config user.name" in repo.accord("land", "side").error["hints"][0]


def test_push_delivers_to_the_remote_and_someone_elses_push_is_kept(repo, remote, tmp_path):
    repo.git("clone", "--quiet", remote.path, tmp_path / "colleague")
    Repo(tmp_path / "colleague").commit({"theirs": "1"})
    runs = repo.set_check(f"test -e theirs || git -C {tmp_path}/colleague push --quiet")
    repo.branch("side", {"a": "1"})
    assert repo.accord("land", "side").status == 0
    assert ({"a", "theirs"} <= remote.files_on("main"), count_runs(runs)) == (True, 2)
    assert repo.git("rev-parse", "main") == remote.git("rev-parse", "main")


def test_a_refused_push_lands_nothing(repo, remote):
    hook = remote.path / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\n! grep -q refs/heads/ || { echo protected branch; exit 1; }\n")
    hook.chmod(0o755)
    repo.branch("side", {"a": "1"})
    assert "protected branch" in repo.accord("land", "side").data["rejected"][0]["reason"]
    assert "a" not in repo.files_on("main") | remote.files_on("main")


def test_a_revision_that_is_queued_during_the_push_lands_after_it(repo, remote):
    side = repo.branch("side", {"first": "1"})
    side.write({"second": "1"})
    revise = f"cd {side.path} && git add . && git commit -qm Second && {shlex.join(ACCORD)} queue add side"
    hook = repo.path / ".git/hooks/pre-push"
    hook.write_text(f'#!/bin/sh\nrm "$0"\nunset GIT_DIR\n{revise}\n')
    hook.chmod(0o755)
    (landed,) = repo.accord("land", "side").data["landed"]
    assert landed["commit"] == remote.git("rev-parse", "main")
    assert remote.git("log", "-2", "--format=%s", "main").splitlines() == ["Second", "Work of side"]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("advice", [0, 1])
def test_a_workspace_does_not_publish_the_unpushed_commits_that_it_began_on(repo, remote, advice):
    repo.commit({"private": "1"})
    workspace = Repo(Path(repo.accord("workspace", "new", "side").data["path"]))
    workspace.commit({"a": "1"})
    (refusal,) = repo.accord("land", "side").data["rejected"]
    assert "private" not in remote.files_on("main")
    program, *words = refusal["hints"][advice].partition(": ")[2].split()
    getattr(workspace, program)(*words)
    assert repo.accord("land", "side").status == 0
    assert remote.files_on("main") & {"a", "private"} == [{"a", "private"}, {"a"}][advice]
