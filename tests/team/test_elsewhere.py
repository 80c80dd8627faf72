"""Operations whose commit, branch or worktree is on another machine."""

import subprocess

from support import ACCORD, Repo, wait_until

RENAME = {"billing.py": "def charge_card(amount):\n    return amount\n"}
CALL = {"paypal.py": "import billing\n\nbilling.charge(1)\n"}


def take_task(repo, agent, *options):
    repo.accord("project", "create", "Ship", *options), repo.accord("task", "add", "Write it")
    return Repo(repo.path / repo.accord("task", "next", f"--agent={agent}").data["workspace"]["path"])


def land_from(other, repo, *command):
    repo.accord("queue", "pause")
    repo.accord(*command)
    repo.sql("DELETE FROM paused_queues")
    return other.accord("queue", "run").data


def test_a_clone_of_one_feature_branch_has_the_teams_target(team, ada):
    ada.set_check("true")
    ada.branch("paypal", CALL).git("push", "--quiet", "origin", "paypal")
    ada.git("worktree", "remove", ada.path.parent / "paypal")
    cloud = team.machine("cloud", "--single-branch", "--branch=paypal")
    ada.branch("stripe", RENAME), ada.accord("check")
    report = cloud.accord("check").data
    assert (report["target"], [each["sides"] for each in report["findings"]]) == ("main", [["paypal", "stripe"]])
    assert cloud.accord("check", "main", "paypal").data["findings"] == []
    assert cloud.accord("land").status == 0
    assert "paypal.py" in team.remote.files_on("main")


def test_a_reviewer_elsewhere_checks_the_tasks_code_and_not_its_own_checkout(team, ada, bob):
    ada.set_check("test ! -e bad.txt")
    take_task(ada, "ada", "--require-review").write({"bad.txt": "x"})
    assert "another machine" in bob.accord("task", "check", 1, "--check=test").error["message"]
    assert ada.accord("task", "finish", "Write it", "--agent=ada").data["next"] == "review"
    assert not bob.accord("task", "check", 1, "--check=test").data["passed"]
    assert bob.accord("task", "check", 1, "--command=pytest --version").error["code"] == "INVALID_INPUT"


def test_a_worker_knows_a_copy_of_work_that_went_into_review_elsewhere(team, ada, bob):
    ada.set_check("true")
    workspace = take_task(ada, "ada", "--require-review")
    workspace.commit({"ledger": "1"})
    (patch := team.folder / "ledger.patch").write_text(workspace.git("format-patch", "-1", "--stdout") + "\n")
    stacked = bob.branch("stacked", {"report": "1"})
    stacked.git("am", patch)
    bob.accord("queue", "pause")
    assert stacked.accord("queue", "add").data["rejected"] == []
    rejected = land_from(bob, ada, "task", "finish", "Write it", "--agent=ada")["rejected"]
    assert [each["code"] for each in rejected] == ["APPROVAL_REQUIRED"]


def test_a_conflict_that_another_machine_found_is_merged_in(team, ada, bob):
    ada.set_check("true")
    take_task(ada, "ada").write({"billing.py": "def charge(amount):\n    return 1\n"})
    bob.branch("two", {"billing.py": "def charge(amount):\n    return 2\n"})
    bob.accord("queue", "pause"), bob.accord("queue", "add", "two")
    assert land_from(bob, ada, "task", "finish", "Write it", "--agent=ada")["rejected"]
    assert ada.accord("task", "finish", "Write it", "--agent=ada").data["next"] == "resolve"


def test_a_change_that_comes_back_is_told_how_to_get_the_target_that_its_clone_lacks(ada, bob):
    ada.set_check("true")
    ada.branch("stripe", RENAME), ada.accord("land", "stripe")
    caller = bob.branch("paypal", CALL)
    caller.git(*caller.accord("land").data["rejected"][0]["hints"][-1].partition(": git ")[2].split())
    assert "charge_card" in caller.read("billing.py")


def test_cleanup_recycles_what_another_machine_landed(team, ada, bob):
    ada.set_check("true")
    Repo(ada.path / ada.accord("workspace", "new", "mine").data["path"]).commit({"mine.txt": "x"})
    assert land_from(bob, ada, "queue", "add", "mine")["landed"]
    ada.accord("cleanup")
    assert "agent/mine" not in ada.git("branch")


def test_a_new_workspace_starts_from_what_another_machine_landed(ada, bob):
    ada.set_check("true"), ada.accord("check")
    bob.branch("two", {"two.txt": "2"}), bob.accord("land", "two")
    assert (ada.path / ada.accord("workspace", "new", "mine").data["path"] / "two.txt").exists()


def test_a_check_that_was_removed_on_one_machine_is_gone_on_all(repo, team, database):
    ada, bob = team.machine("ada"), team.machine("bob")
    ada.accord("checks", "set", "old", "--", "true", ACCORD_DB="")
    ada.accord("store", "copy", "local", database)
    assert bob.accord("checks", "remove", "old").data == ada.accord("checks", "list").data == []


def test_a_check_that_was_set_before_joining_is_not_dropped_in_silence(ada, bob):
    ada.accord("checks", "set", "old", "--", "false", ACCORD_DB="")
    bob.set_check("true")
    ada.branch("work", {"work.txt": "x"})
    assert "`old`" in ada.accord("land", "work").error["message"]


def test_a_session_is_left_to_its_own_machine(team, ada, bob):
    ada.set_check("true")
    work = f"touch {team.folder}/began; until test -e {team.folder}/go; do sleep 0.05; done; echo x > x.txt"
    command = [*ACCORD, "-C", ada.path, "run", "Goal", "--no-pr", "--task=One", f"--agent-command={work}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as session:
        try:
            wait_until((team.folder / "began").exists)
            assert bob.accord("session", 1).data["is_running"]
            assert ada.accord("store").data["machine"] in bob.accord("run", "--resume", "--session=1").error["message"]
            assert bob.accord("cancel").error["code"] == "NOT_FOUND"
            assert bob.accord("task", "next", "--agent=bob").error["code"] == "NOT_FOUND"
        finally:
            (team.folder / "go").touch()
    assert (session.returncode, ada.accord("session").data["state"]) in ((0, "READY"), (0, "COMPLETE"))


def test_a_reviewer_elsewhere_sees_the_whole_diff(ada, bob):
    ada.set_check("true")
    take_task(ada, "ada", "--require-review").write({"long.txt": "line\n" * 6000})
    ada.accord("task", "finish", "Write it", "--agent=ada")
    assert not bob.accord("view", "diff", 1).data["is_cut"]
