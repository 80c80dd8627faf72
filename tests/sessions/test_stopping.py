import json
import signal
from pathlib import Path

import psutil
import pytest
from sessions.scripts import activities, agent, row_of, running, tasks, wait_for

from support import wait_until

BRANCH = "feature/goal"


def is_gone(pid_file):
    try:
        return psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def hanging(pid_file):
    """Does half of its work and waits in a child. Run again, it does the rest."""
    first = f"echo half > half.txt; sleep 600 & echo $! > {pid_file}; wait"
    return f"if [ -e half.txt ]; then grep -q 'cut short' && echo rest > rest.txt; else {first}; fi"


def wait_for_pid(pid_file):
    wait_until(lambda: pid_file.exists() and pid_file.read_text().strip())


def test_an_agent_that_crashes_once_goes_on_in_its_worktree(shop):
    script = agent("if [ -e half.txt ]; then touch rest.txt; else touch half.txt; exit 3; fi")
    assert shop.accord("run", "Goal", *tasks("One"), *script).data["state"] == "COMPLETE"
    assert {"half.txt", "rest.txt"} <= shop.files_on(BRANCH)


def test_one_that_keeps_crashing_keeps_its_worktree_and_the_others_go_on(shop, tmp_path):
    crash = f"[ -e {tmp_path}/mended ] || {{ echo half > half.txt; echo Out of credit >&2; exit 3; }}"
    reply = shop.accord("run", "Goal", *tasks("Crash", "Fine"), *agent(work_1=crash))
    crashed = row_of(reply.data, "agent-1")
    assert (reply.status, reply.data["state"]) == (1, "FAILED")
    assert activities(reply.data) == {"agent-1": "crashed", "agent-2": "landed"}
    assert 'status 3, saying "Out of credit"' in crashed["detail"]
    assert shop.accord("cleanup").data["removed"] == []
    assert Path(crashed["workspace"], "half.txt").read_text() == "half\n"

    (tmp_path / "mended").touch()
    assert shop.accord("retry").data["state"] == "COMPLETE"
    assert "half.txt" in shop.files_on(BRANCH)


def test_a_task_that_the_operator_drops_no_longer_holds_the_session_up(shop):
    shop.accord("run", "Goal", *tasks("Crash", "Fine"), *agent(work_1="exit 3"))
    shop.accord("task", "cancel", "1")
    assert shop.accord("run", "--resume").data["state"] == "COMPLETE"


def test_an_agent_is_ended_at_its_timeout(shop):
    session = shop.accord("run", "Goal", *tasks("Slow"), "--timeout=0.3", *agent("sleep 600")).data
    assert (session["state"], activities(session)) == ("FAILED", {"agent-1": "timed out"})


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=lambda how: how.name)
def test_killing_it_ends_its_agents_and_resuming_loses_nothing(shop, tmp_path, how):
    with running(shop, "Goal", *tasks("Long", "Short"), *agent(work_1=hanging(tmp_path / "pid"))) as process:
        wait_for_pid(tmp_path / "pid")
        assert "running in another process" in shop.accord("run", "--resume").error["message"]
        process.send_signal(how)
        process.wait()
    wait_until(lambda: is_gone(tmp_path / "pid"))
    session = shop.accord("session").data
    assert (session["is_running"], activities(session)["agent-1"]) == (False, "interrupted")
    assert "has not finished" in shop.accord("run", "Goal", *agent()).error["message"]

    assert shop.accord("run", "--resume").data["state"] == "COMPLETE"
    assert shop.files_on(BRANCH) - shop.files_on("main") == {"half.txt", "rest.txt", "file-2.txt"}


def test_cancelling_from_another_terminal_ends_the_agents_and_keeps_their_work(shop, tmp_path):
    script = agent(work_1=hanging(tmp_path / "pid"), work_2=f"echo $$ > {tmp_path}/idle; sleep 600")
    with running(shop, "Goal", *tasks("Long", "Idle", "Never"), "--max-agents=2", *script) as process:
        wait_for_pid(tmp_path / "pid")
        wait_for_pid(tmp_path / "idle")
        assert shop.accord("session").data["state"] == "WORKING"
        session = shop.accord("cancel").data
        assert (json.loads(process.communicate(timeout=60)[0])["data"]["state"], process.returncode) == ("CANCELLED", 1)
    wait_until(lambda: is_gone(tmp_path / "pid"))
    assert {row["activity"] for row in session["agents"]} == {"cancelled"}
    assert [Path(row["workspace"], "half.txt").exists() for row in session["agents"] if row["workspace"]] == [True]
    assert shop.accord("run", "--resume").error["code"] == "INVALID_TRANSITION"


def test_a_retry_from_another_terminal_reaches_the_running_session(shop, tmp_path):
    script = agent(
        work_1=f"[ -e {tmp_path}/mended ] && touch {tmp_path}/over", work_2=wait_for(f"[ -e {tmp_path}/over ]")
    )
    with running(shop, "Goal", *tasks("Crash", "Patient"), *script) as process:
        wait_until(lambda: shop.accord("session").status == 0 and shop.accord("session").data["agents"][0]["is_held"])
        (tmp_path / "mended").touch()
        assert shop.accord("retry", "agent-1").status == 0
        assert json.loads(process.communicate(timeout=60)[0])["data"]["state"] == "COMPLETE"


def test_a_stuck_merge_times_out_and_goes_to_the_operator(shop, tmp_path):
    shop.set_check(wait_for(f"[ -e {tmp_path}/free ]"))
    shop.write({"accord.toml": "[session]\nmerge_timeout = 0.5\n"})
    try:
        session = shop.accord("run", "Goal", *tasks("One"), *agent()).data
    finally:
        (tmp_path / "free").touch()
    assert (session["state"], activities(session)) == ("FAILED", {"agent-1": "stuck"})
    assert "had not landed after 0.5 seconds" in shop.inbox("operator")[0]["message"]

    shop.write({"accord.toml": None})
    assert shop.accord("retry", "task-1").data["state"] == "COMPLETE"


def test_cancelling_recycles_a_workspace_that_a_killed_run_had_not_given_to_its_task(shop):
    shop.accord("run", "Goal", *tasks("One"), *agent("exit 3"))
    shop.sql("UPDATE tasks SET workspace_name = NULL")
    shop.accord("workspace", "new", "own")
    shop.accord("cancel")
    assert shop.git("branch", "--format=%(refname:short)").split() == ["agent/own", "main"]


def test_resuming_drops_the_empty_branch_of_a_run_that_was_killed_at_its_last_step(shop):
    assert shop.accord("run", "Goal", *tasks("One"), *agent("true")).data["state"] == "COMPLETE"
    shop.git("branch", BRANCH)
    assert "COMPLETE" in shop.accord("run", "--resume").error["message"]
    assert shop.git("branch", "--list", BRANCH) == ""


def test_cancelling_again_leaves_the_branch_of_a_later_session(shop):
    shop.accord("run", "Goal", *tasks("One"), *agent("exit 3"))
    shop.accord("cancel")
    shop.accord("run", "Goal", f"--branch={BRANCH}", *tasks("One"), *agent("exit 3"))
    shop.sql("UPDATE sessions SET state = 'WORKING' WHERE id = 2")
    shop.accord("cancel", 1)
    assert shop.git("branch", "--list", BRANCH) != ""


@pytest.mark.parametrize("options", [[], [f"--branch={BRANCH}"]], ids=["left by a killed run", "the user's own"])
def test_an_empty_branch_is_dropped_unless_the_user_named_it(shop, options):
    shop.git("branch", BRANCH)
    assert shop.accord("run", "Goal", *options, *tasks("One"), *agent("true")).data["branch"] == BRANCH
    assert bool(shop.git("branch", "--list", BRANCH)) == bool(options)
