import pytest

from support import count_runs


@pytest.fixture
def runs(repo):
    return repo.set_check("! test -e bad && ! { test -e salt && test -e sugar; }")


def edit(repo, *names):
    for name in names:
        repo.worktree(name).write({name: "1"})


def test_one_run_clears_all_the_live_worktrees(repo, runs):
    edit(repo, "flour", "salt", "water")
    for _ in range(2):
        reply = repo.accord("check", "--verify")
        assert (reply.status, reply.data["verification"][0]["sides"]) == (0, ["main", "flour", "salt", "water"])
    assert count_runs(runs) == 1


def test_finds_the_two_that_only_fail_together(repo, runs):
    edit(repo, "bad", "flour", "salt", "sugar", "water")
    reply = repo.accord("check", "--verify")
    assert [(each["kind"], each["sides"]) for each in reply.data["findings"]] == [("check_failure", ["salt", "sugar"])]
    assert ["bad"] in [run["sides"] for run in reply.data["verification"] if not run["passed"]]
    assert repo.accord("check").status == 1
    (repo.path.parent / "sugar/sugar").unlink()
    assert repo.accord("check").status == 0


def test_uncommitted_files_reach_the_check_and_not_the_repository(repo, runs):
    edit(repo, "salt", "sugar")
    (repo.path.parent / "salt/.env").write_text("SECRET=hush")
    assert repo.accord("check", "salt", "sugar", "--verify").data["findings"][0]["kind"] == "check_failure"
    secret = repo.git("hash-object", repo.path.parent / "salt/.env")
    assert secret not in repo.git("cat-file", "--batch-all-objects", "--batch-check")
    repo.git("fsck", "--no-dangling")
    repo.branch("plain", {"plain": "1"})
    assert repo.accord("land", "plain").status == 0


def test_set_up_runs_on_the_uncommitted_tree_and_does_not_linger(repo):
    settings = '[workspace]\nsetup = "mkdir -p node_modules; cp package.json node_modules/installed"\n'
    repo.commit({"accord.toml": settings, "package.json": "{}", ".gitignore": "node_modules"})
    repo.set_check("cmp package.json node_modules/installed")
    repo.worktree("side").write({"package.json": '{"private": true}'})
    assert repo.accord("check", "--verify").status == 0
    repo.branch("plain", {"plain": "1"})
    assert repo.accord("land", "plain").status == 0


def test_a_check_that_asks_git_for_the_files_sees_them_and_the_gate_runs_it_again(repo):
    runs = repo.set_check("! git ls-files | grep bad")
    side = repo.branch("side", {"bad": "1"})
    assert repo.accord("check", "--verify").status == 1
    side.commit({"bad": None, "good": "1"})
    repo.accord("check", "--verify")
    before = count_runs(runs)
    assert (side.accord("land").status, count_runs(runs)) == (0, before + 1)
