"""Each command here runs under a cap on memory and on processor time, far below what its input would take."""

import cProfile
import json
import os
import pstats
import resource
import subprocess
import sys

import pytest
from resilience import scenes
from resilience.world import assert_names_its_cause

from support import ACCORD, Reply

MEMORY_BYTES = 384 * 2**20
PROCESSOR_SECONDS = 20
HUGE = 2**30

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))


def capped(repo, *arguments, stdin=subprocess.DEVNULL):
    # By default glibc reserves 64 MiB of addresses for each thread, which the cap would count.
    environment = os.environ | {"MALLOC_ARENA_MAX": "1"}
    command = [*ACCORD, *(() if arguments[0] == "hook" else ["--json"]), *map(str, arguments)]
    done = subprocess.run(command, cwd=repo.path, env=environment, stdin=stdin, capture_output=True, preexec_fn=cap)
    return Reply(done.returncode, done.stdout.decode(), done.stderr.decode())


def make_huge(file, size=HUGE):
    """Sparse, so it takes no room."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()
    os.truncate(file, size)
    return file


@pytest.mark.parametrize(
    ("name", "command", "limit"),
    [
        ("accord.toml", "check", "256 kib"),
        (".worktreeinclude", "workspace new mine", "64 kib"),
        ("plan.md", "project plan plan.md", "1 mib"),
    ],
)
def test_a_huge_file_is_refused(world, name, command, limit):
    world.accord("project", "create", "Goal")
    make_huge(world.path / name)
    assert_names_its_cause(capped(world, *command.split()).error, limit)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plan.json", "[" * 200_000),
        ("plan.toml", "a = " + "[" * 200_000),
        ("plan.toml", "a" + ".a" * 100_000 + " = 1"),
        ("plan.md", "- a\n" * 10_001),
        ("plan.md", "- a\n" + "  b\n" * 250_000),
    ],
    ids=["deep json", "deep toml", "long key", "many tasks", "long task"],
)
def test_a_plan_past_a_limit_is_refused(world, name, content):
    world.accord("project", "create", "Goal")
    (world.root / name).write_text(content)
    assert_names_its_cause(capped(world, "project", "plan", world.root / name).error, name)


def test_a_request_past_a_limit_is_refused(world):
    publish = ["intent", "publish", "--agent=ada", "--summary=Work"]
    for options, cause in [
        (["--metadata=" + '{"a":' * 40 + "1" + "}" * 40], "32 deep"),
        ([f"--scope=file:{'x' * 100_000}"] * 11, "1 mib"),
        ([f"--scope=file:{number}" for number in range(201)], "200"),
        ([f"--scope=file:{'x' * 501}"], "500"),
    ]:
        assert_names_its_cause(capped(world, *publish, *options).error, cause)


def test_a_request_at_the_limits_is_served(world):
    keys = [f"{number}{'x' * 490}" for number in range(200)]
    summary = f"Remove {keys[0]} and {keys[1]}"
    options = [f"--scope=symbol:{key}" for key in keys]
    assert capped(world, "intent", "publish", "--agent=ada", f"--summary={summary}", *options).status == 0
    ambiguous = ["--summary=Remove " + "the class, " * 150 + "x y", "--scope=file:class", "--scope=file:the class"]
    assert capped(world, "intent", "publish", "--agent=bob", *ambiguous).status == 0


def test_what_is_too_large_to_compare_is_listed_and_hides_no_collision(world):
    scenes.check(world)
    one = world.root / "one"
    make_huge(one / "new.py")
    make_huge(one / "docs/notes.txt")
    (one / "deep").mkdir()
    subprocess.run(["sh", "-c", f"mkdir -p {'a/' * 300} && touch {'a/' * 300}b"], cwd=one / "deep", check=True)
    report = capped(world, "check").data
    assert [each["kind"] for each in report["findings"]] == ["broken_reference"]
    assert {each["path"] for each in report["skipped"]} == {"new.py", "docs/notes.txt", "deep/"}


def test_a_huge_file_is_not_read_to_be_committed_or_landed(world):
    make_huge(world.path / "data.py", 70 * 2**20)
    world.commit()
    mine = world.workspace("mine")
    make_huge(mine.path / "new.bin")
    assert_names_its_cause(capped(mine, "task", "finish", "Done", "--agent=ada").error, "50 mib")
    mine.write({"new.bin": None})
    make_huge(mine.path / "data.py", 71 * 2**20)
    assert capped(mine, "task", "finish", "Done", "--agent=ada").data["next"] == "queue"
    world.settle()
    assert world.subjects()[0] == "Done"


def test_endless_output_of_a_check_or_a_commit_hook_is_not_kept(world):
    flood = f"head -c {MEMORY_BYTES} /dev/zero; echo The end; exit 1"
    world.set_check(f"test ! -e mine || {{ {flood}; }}", name="flood")
    mine = world.branch("mine", {"mine": "1"})
    assert "The end" in capped(mine, "land").data["rejected"][0]["check"]["stdout"]
    world.write({".git/hooks/pre-commit": f"#!/bin/sh\n{flood}\n"})
    (world.path / ".git/hooks/pre-commit").chmod(0o755)
    mine.write({"more": "1"})
    assert_names_its_cause(capped(mine, "task", "finish", "Done", "--agent=ada").error, "the end")


def test_a_huge_payload_does_not_fail_a_hook_and_leaves_its_cause(world):
    with make_huge(world.root / "payload").open("rb") as payload:
        assert capped(world, "hook", "claude", stdin=payload) == (0, "", "")
    assert "32 MiB" in world.read(".git/accord/troubles/claude")


def plan_of(world, size):
    tasks = [{"title": f"Part {n}", "depends_on": [n - 1][:n], "scopes": ["symbol:a=replace"]} for n in range(size)]
    (world.root / "plan.json").write_text(json.dumps(tasks))
    project = world.accord("project", "create", f"Goal {size}").data["id"]
    return ["project", "plan", world.root / "plan.json", f"--project={project}"]


def intent_of(world, size):
    scopes = [f"--scope=symbol:part{size}_{n}" for n in range(size)]
    return ["conflicts", "check", f"--intent=Remove part{size}_0", *scopes]


def change_of(world, size):
    world.branch(f"side-{size}", {f"{size}/{n}/a.py": f"def part{size}_{n}():\n    pass\n" for n in range(size)})
    return ["land", f"side-{size}"]


def removal_of(world, size):
    world.workspace(f"of-{size}").write({f"file-{n}": "1" for n in range(size)})
    return ["workspace", "remove", f"of-{size}"]


@pytest.mark.parametrize("job", [plan_of, intent_of, change_of, removal_of])
def test_the_work_grows_no_faster_than_the_job(world, job):
    """Calls are counted, since a time would depend on the machine."""

    def calls(size):
        profile = cProfile.Profile()
        assert profile.runcall(world.accord, *job(world, size)).status == 0
        return pstats.Stats(profile).total_calls

    calls(2)  # Imports.
    assert calls(200) < 5 * calls(50)
