"""The worker dies at chosen points here. `benchmarks/kills.py` kills racing workers at random."""

import signal
import subprocess
import sys

import pytest

from support import ACCORD, wait_until

DIE = """
import os, sys
import accord.landing.{module} as module
from accord.__main__ import main

owner = module{owner}
real = getattr(owner, "{function}")

def die(*arguments, **options):
    {first}
    os._exit(9)

setattr(owner, "{function}", die)
main()
"""


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize(
    "point",
    [
        "admission.pin_commits",
        "admission.enqueue",
        "trial.Trial.judge",
        "delivery.Destination._advance",
        "delivery.record_landing",
        "returns.hand_back",
    ],
)
def test_each_change_lands_once_wherever_the_worker_dies(repo, point, when):
    repo.set_check("test ! -e bad")
    names = ["one", "bad", "two"]
    for name in names:
        repo.branch(name, {name: "1"})
    module, *owner, function = point.split(".")
    first = "real(*arguments, **options)" if when == "after" else "pass"
    program = DIE.format(module=module, owner="".join(f".{each}" for each in owner), function=function, first=first)
    assert subprocess.run([sys.executable, "-c", program, "land", *names], cwd=repo.path, check=False).returncode == 9
    outcome = repo.accord("land", *names).data
    assert sorted(each["branch"] for each in outcome["landed"]) == ["one", "two"]
    assert repo.git("log", "--format=%s").splitlines() == ["Work of two", "Work of one", "Start"]
    assert (repo.git("status", "--porcelain"), repo.accord("events", "audit").status) == ("", 0)
    assert repo.sql("SELECT count(*) FROM events WHERE kind = 'changeset.committed'") == [(2,)]


@pytest.mark.parametrize(("ending", "lands"), [(signal.SIGINT, {"theirs"}), (signal.SIGTERM, {"mine", "theirs"})])
def test_an_interrupted_lander_strands_nobody_and_ctrl_c_withdraws_its_own(repo, tmp_path, ending, lands):
    runs = repo.set_check(f"until test -e {tmp_path}/go; do sleep 0.05; done")
    mine, theirs = (repo.branch(name, {name: "1"}) for name in ("mine", "theirs"))
    # A test runner may have been started with SIGINT ignored, which its children inherit.
    listen = "import signal; signal.signal(2, signal.default_int_handler); from accord.__main__ import main; main()"
    with subprocess.Popen([sys.executable, "-c", listen, "land"], cwd=mine.path) as lander:
        wait_until(runs.read_text)
        theirs.accord("queue", "add")
        lander.send_signal(ending)
    (tmp_path / "go").touch()
    wait_until(lambda: repo.accord("queue").data["waiting"] == 0)
    assert repo.files_on("main") == lands


def test_racing_landers_each_land_once(repo):
    repo.set_check("true")
    sides = [repo.branch(f"side-{number}", {f"file-{number}": "1"}) for number in range(6)]
    racers = [subprocess.Popen([*ACCORD, "land"], cwd=side.path, stdout=subprocess.DEVNULL) for side in sides]
    assert [racer.wait() for racer in racers] == [0] * 6
    assert (repo.git("rev-list", "--count", "main"), len(repo.files_on("main"))) == ("7", 6)
