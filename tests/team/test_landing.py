"""One queue, worked from many machines."""

import contextlib
import json
import os
import shutil
import signal
import subprocess

import psutil
import pytest

from accord import locks
from accord.context import Context
from accord.landing.lease import _file
from accord.store.membership import update_membership

from support import ACCORD, Repo, branches, count_runs, wait_until


@contextlib.contextmanager
def running(repo, *command, stderr=subprocess.DEVNULL, **variables):
    with subprocess.Popen(
        [*ACCORD, "-C", repo.path, *command],
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=os.environ | variables,
    ) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGCONT)
            process.terminate()


def queue_paused(repo, *names):
    repo.accord("queue", "pause")
    for name in names:
        repo.branch(name, {f"{name}.txt": name})
    assert not repo.accord("queue", "add", *names).data["rejected"]
    repo.sql("DELETE FROM paused_queues")


def test_one_machine_lands_what_another_queued_by_that_machines_checks(team, ada, bob):
    ada.set_check("test ! -e bad.txt")
    queue_paused(ada, "good", "bad")
    outcome = bob.accord("queue", "run").data
    assert (branches(outcome["landed"]), branches(outcome["rejected"])) == (["good"], ["bad"])
    assert {"good.txt"} == {"good.txt", "bad.txt"} & team.remote.files_on("main")
    assert [each["kind"] for each in ada.inbox("bad")] == ["returned"]


def test_a_task_starts_from_what_its_dependency_landed_on_another_machine(ada, bob):
    ada.set_check("true")
    ada.accord("project", "create", "Ship")
    ada.accord("task", "add", "First"), ada.accord("task", "add", "Second", "--depends-on=1")
    first = ada.accord("task", "next", "--agent=ada").data["workspace"]["path"]
    Repo(ada.path / first).write({"first.txt": "1"})
    assert bob.accord("task", "list").data[0]["workspace"] == f"{ada.accord('store').data['machine']}:{first}"
    ada.accord("task", "finish", "First", "--agent=ada")
    ada.accord("queue", "run")
    second = bob.accord("task", "next", "--agent=bob").data["workspace"]["path"]
    assert (bob.path / second / "first.txt").exists()


def test_a_machine_with_no_remote_cannot_land_for_the_team(team, ada, bob):
    ada.set_check("true")
    queue_paused(ada, "work")
    bob.git("remote", "remove", "origin")
    assert "alone" in bob.accord("queue", "run").error["message"]
    wait_until(lambda: ada.accord("queue", "run").status == 0 and "work.txt" in team.remote.files_on("main"))


def test_a_worker_that_lost_its_lease_during_the_checks_cannot_land(team, ada, bob):
    runs = ada.set_check(f"until test -e {team.folder}/go; do sleep 0.05; done")
    queue_paused(ada, "work")
    with running(ada, "queue", "run", "--unattended") as stale:
        wait_until(lambda: count_runs(runs))
        bob.sql("UPDATE queue_leases SET holder = 'another', machine = 'elsewhere', expires_at = '2999'")
        (team.folder / "go").touch()
        stale.wait(30)
    assert "work.txt" not in team.remote.files_on("main")


def test_a_push_that_was_on_its_way_when_the_lease_was_lost_cannot_land(team, ada, bob):
    ada.set_check("true")
    queue_paused(ada, "work")
    hook = ada.path / ".git/hooks/pre-push"
    hook.write_text(f"#!/bin/sh\ntouch {team.folder}/pushing\nuntil test -e {team.folder}/go; do sleep 0.05; done\n")
    hook.chmod(0o755)
    with running(ada, "queue", "run", "--unattended") as stale:
        wait_until((team.folder / "pushing").exists)
        pushes = psutil.Process(stale.pid).children(recursive=True)
        stale.send_signal(signal.SIGSTOP)
        bob.sql("UPDATE queue_leases SET expires_at = '2001'")
        bob.accord("queue", "remove", "work")
        bob.accord("queue", "run")
        (team.folder / "go").touch()
        stale.send_signal(signal.SIGCONT)
        stale.wait(30)
        assert pushes
    assert "work.txt" not in team.remote.files_on("main")
    assert bob.accord("events", "audit").data["valid"]


def test_workers_on_other_machines_run_the_checks_and_only_the_bad_are_sent_back(team, ada):
    seen = team.folder / "seen"
    ada.set_check(f"pwd >> {seen}; sleep 0.3; ! ls | grep -q bad")
    names = [f"{'bad' if number in (2, 6) else 'good'}{number}" for number in range(8)]
    with running(team.machine("w1"), "worker"), running(team.machine("w2"), "worker", "--slots=2"):
        wait_until(lambda: len(ada.sql("SELECT * FROM workers")) == 3)
        for name in names:
            ada.branch(name, {f"{name}.txt": name})
        outcome = ada.accord("land", *names).data
        wait_until(lambda: not team.refs("trials"))
    assert branches(outcome["rejected"]) == ["bad2", "bad6"]
    assert branches(outcome["landed"]) == [name for name in names if "good" in name]
    assert len({line.split("/checks/")[0] for line in seen.read_text().split()}) == 2
    assert ada.sql("SELECT * FROM workers") == []


def test_the_job_of_a_killed_worker_is_run_again(team, ada):
    runs = ada.set_check(f"until test -e {team.folder}/go; do sleep 0.05; done")
    ada.branch("work", {"work.txt": "x"})
    with running(team.machine("w1"), "worker") as doomed:
        wait_until(lambda: ada.sql("SELECT * FROM workers"))
        with running(ada, "land", "work") as landing:
            wait_until(lambda: count_runs(runs))
            doomed.kill()
            doomed.wait()
            (team.folder / "go").touch()
            for table in ("workers", "queue_leases"):
                ada.sql(f"UPDATE {table} SET expires_at = '2001'")
            assert landing.wait(60) == 0
    assert count_runs(runs) == 2
    assert "work.txt" in team.remote.files_on("main")


def test_of_two_that_fail_only_together_the_later_comes_back_however_many_workers_there_are(team, ada):
    ada.set_check("! { test -e first.txt && test -e later.txt && echo failed: first.txt; }")
    names = ["first", "other", "later", "last"]
    with running(team.machine("w1"), "worker", "--slots=3"):
        wait_until(lambda: len(ada.sql("SELECT * FROM workers")) == 3)
        for name in names:
            ada.branch(name, {f"{name}.txt": name})
        assert branches(ada.accord("land", *names).data["rejected"]) == ["later"]


def test_a_worker_whose_set_up_fails_blames_no_change(team, ada):
    ada.commit({"accord.toml": "[workspace]\nsetup = 'test -z \"$LACKS_TOOLS\"'\n"})
    ada.git("push", "--quiet")
    ada.set_check("true")
    ada.branch("work", {"work.txt": "x"})
    with running(team.machine("w1"), "worker", LACKS_TOOLS="1"):
        wait_until(lambda: ada.sql("SELECT * FROM workers"))
        assert branches(ada.accord("land", "work").data["landed"]) == ["work"]


NEEDS_A_LIBRARY = 'test -z "$LACKS_LIBRARY" || { echo No module named lib >&2; exit 1; }'


@pytest.mark.parametrize("sound_slots", [0, 1, 2])
@pytest.mark.parametrize("has_passed", [False, True], ids=["new target", "tested target"])
def test_a_worker_that_lacks_a_dependency_is_told_and_blames_no_change(team, ada, sound_slots, has_passed):
    ada.set_check(f"{NEEDS_A_LIBRARY}; sleep 0.2; ! ls | grep -q bad")
    if has_passed:
        ada.branch("first", {"first.txt": "x"}), ada.accord("land", "first")
    names, log = ["one", "bad", "two", "three"], team.folder / "broken.log"
    for name in names:
        ada.branch(name, {f"{name}.txt": name})
    with contextlib.ExitStack() as stack:
        broken = running(team.machine("w1"), "worker", stderr=stack.enter_context(log.open("w")), LACKS_LIBRARY="1")
        stack.enter_context(broken)
        if sound_slots:
            stack.enter_context(running(team.machine("w2"), "worker", f"--slots={sound_slots}"))
        wait_until(lambda: len(ada.sql("SELECT * FROM workers")) == 1 + sound_slots)
        outcome = ada.accord("land", *names).data
        assert branches(outcome["landed"]) == ["one", "two", "three"]
        assert [(each["branch"], each["code"]) for each in outcome["rejected"]] == [("bad", "CHECK_FAILED")]
        assert "No module" not in repr(outcome)
        if not sound_slots:  # With others there, it may never have mattered.
            wait_until(lambda: "gets no job" in log.read_text())


@pytest.mark.parametrize("has_passed", [False, True], ids=["new target", "tested target"])
def test_a_broken_worker_that_has_the_lease_leaves_the_queue_to_others(team, ada, has_passed):
    ada.set_check(NEEDS_A_LIBRARY)
    if has_passed:
        ada.branch("first", {"first.txt": "x"}), ada.accord("land", "first")
    queue_paused(ada, "work")
    log = team.folder / "broken.log"
    with log.open("w") as output, running(team.machine("w1"), "worker", stderr=output, LACKS_LIBRARY="1") as worker:
        wait_until(lambda: "stay queued" in log.read_text())
        worker.send_signal(signal.SIGSTOP)  # So that the test does not race its next try.
        assert branches(ada.accord("queue", "run").data["landed"]) == ["work"]


def test_a_target_that_fails_on_every_machine_is_reported_and_benches_none(team, ada):
    ada.set_check("test -e fix.txt")
    ada.branch("work", {"work.txt": "x"}), ada.branch("fix", {"fix.txt": "x"})
    with running(team.machine("w1"), "worker"), running(team.machine("w2"), "worker"):
        wait_until(lambda: len(ada.sql("SELECT * FROM workers")) == 2)
        assert [each["code"] for each in ada.accord("land", "work").data["rejected"]] == ["TARGET_FAILING"]
        assert ada.sql("SELECT benched_until FROM workers") == [("",), ("",)]
        assert ada.accord("land", "fix").status == 0


def test_a_change_whose_commit_the_remote_lacks_holds_up_no_other(team, ada, bob):
    ada.set_check("true")
    queue_paused(ada, "lost", "work")
    team.remote.git("update-ref", "-d", f"refs/accord/changesets/{ada.git('rev-parse', 'lost')}")
    outcome = bob.accord("queue", "run").data
    assert (branches(outcome["landed"]), branches(outcome["rejected"])) == (["work"], ["lost"])
    assert branches(ada.accord("land", "lost").data["landed"]) == ["lost"]


def test_a_machine_that_has_yet_to_hear_of_pull_requests_pushes_nothing_to_the_target(team, ada, bob):
    ada.set_check("true")
    bob.accord("check")
    ada.commit({"accord.toml": "[queue]\ndeliver = 'pull_request'\n"})
    ada.git("push", "--quiet")
    queue_paused(ada, "work")
    (gh := team.folder / "gh").write_text("#!/bin/sh\nexit 4\n")
    gh.chmod(0o755)
    assert "GitHub" in bob.accord("queue", "run", PATH=f"{team.folder}:{os.environ['PATH']}").error["message"]
    assert "work.txt" not in team.remote.files_on("main")


def test_a_machine_lands_on_a_branch_that_is_newer_than_its_clone(team, ada, bob):
    ada.set_check("true")
    ada.git("branch", "next"), ada.git("push", "origin", "next")
    work = Repo(ada.path / ada.accord("workspace", "new", "work", "--target=next").data["path"])
    work.commit({"work.txt": "x"})
    ada.sql("INSERT INTO paused_queues VALUES ('next')"), work.accord("queue", "add")
    ada.sql("DELETE FROM paused_queues")
    assert bob.accord("queue", "run").status == 0
    assert "work.txt" in team.remote.files_on("next")


def snapshot_of(machine):
    """As a second container of one image has it: the same name, and no sign of being a copy."""
    folder = machine.path.parent.with_name("snapshot")
    shutil.copytree(machine.path.parent, folder)
    member = json.loads(machine.read(".git/accord/team.json")) | {"made_in": None}
    (folder / "main/.git/accord/team.json").write_text(json.dumps(member))
    return Repo(folder / "main")


def test_a_snapshot_of_a_machine_does_not_take_the_lease_that_its_twin_holds(team, ada, bob):
    runs = bob.set_check(f"until test -e {team.folder}/go; do sleep 0.05; done")
    twin = snapshot_of(bob)
    queue_paused(ada, "work")
    with running(bob, "queue", "run") as first:
        try:
            wait_until(lambda: count_runs(runs))
            with running(twin, "queue", "run", "--unattended") as second:
                wait_until(lambda: second.poll() is not None or count_runs(runs) > 1)
        finally:
            (team.folder / "go").touch()
        assert (first.wait(30), count_runs(runs)) == (0, 1)


def test_a_worker_on_a_snapshot_of_the_leases_holder_runs_its_checks(team, ada):
    ada.set_check("true")
    twin = snapshot_of(ada)
    ada.branch("work", {"work.txt": "x"})
    with (
        running(twin, "worker", stderr=subprocess.PIPE) as worker,
        Context(twin.path) as context,
        locks.hold(_file(context, "main")),
    ):
        wait_until(lambda: ada.sql("SELECT * FROM workers"))
        assert ada.accord("land", "work").status == 0
        worker.terminate()
        assert "passed" in worker.stderr.read().decode()


def test_a_worker_whose_machine_was_renamed_still_answers_for_its_failures(team, ada, bob):
    ada.set_check("test ! -e bad.txt")
    ada.branch("first", {"first.txt": "x"}), ada.accord("land", "first")
    ada.branch("bad", {"bad.txt": "x"})
    with running(bob, "worker"):
        wait_until(lambda: ada.sql("SELECT * FROM workers"))
        with Context(bob.path) as context:
            update_membership(context.repository, machine="renamed")
        with running(ada, "land", "bad") as landing:
            assert landing.wait(30) == 1


def test_a_queue_whose_branch_was_deleted_holds_up_no_other(team, ada, bob):
    ada.set_check("true")
    ada.git("branch", "a"), ada.git("push", "origin", "a"), bob.accord("check")
    old = Repo(ada.path / ada.accord("workspace", "new", "old", "--target=a").data["path"])
    old.commit({"old.txt": "x"})
    ada.sql("INSERT INTO paused_queues VALUES ('a')"), old.accord("queue", "add")
    ada.git("push", "origin", ":a"), ada.sql("DELETE FROM paused_queues")
    bob.branch("work", {"work.txt": "x"})
    assert branches(bob.accord("land", "work").data["landed"]) == ["work"]
