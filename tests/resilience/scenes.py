"""Commands to interrupt. Each scene sets a world up, and gives its command and what a user would do after a fault."""

import json
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from resilience.world import CALLER, RENAMED

from support import Repo

SETTINGS = '[workspace]\ncopy = [".env"]\nsetup = "mkdir -p build && cat billing.py > build/made"\n'


class Scene(NamedTuple):
    command: list[str]
    recover: Callable[[], None]


def land(world):
    for name in ("one", "bad", "two"):
        world.branch(name, {name: "1"})
    world.commit({"docs/notes.txt": "1\n"}, "Move on")
    command = ["land", "one", "bad", "two"]

    def recover():
        assert sorted(each["branch"] for each in world.accord(*command).data["landed"]) == ["one", "two"]
        assert sorted(world.subjects()) == ["Change", "Move on", "Start", "Work of one", "Work of two"]
        assert "bad" in world.files_on("bad")

    return Scene(command, recover)


def check(world):
    one, two = world.worktree("one"), world.worktree("two")
    one.write({"billing.py": RENAMED})
    two.write({"checkout.py": CALLER})

    def recover():
        assert world.collisions() == [("broken_reference", ["one", "two"])]
        assert (one.git("status", "-s"), two.git("status", "-s")) == ("M billing.py", "?? checkout.py")
        assert len(world.inbox("two")) == 1

    return Scene(["check"], recover)


def _supplied(world):
    world.commit({"accord.toml": SETTINGS})
    world.write({".env": "A=1\n"})


def _assert_ready(world, workspace, branch):
    assert workspace.git("status", "--porcelain", "--branch") == f"## {branch}"
    assert workspace.git("rev-parse", "HEAD") == world.git("rev-parse", "main")
    assert (workspace.read(".env"), workspace.read("build/made")) == ("A=1\n", world.read("billing.py"))


def new_workspace(world):
    _supplied(world)
    command = ["workspace", "new", "mine", "--agent=ada"]

    def recover():
        _assert_ready(world, world.workspace(*command[2:]), "agent/mine")
        assert list(world.workspaces()) == ["mine"]

    return Scene(command, recover)


def recycled_workspace(world):
    scene = new_workspace(world)
    world.workspace("earlier").write({"left": "1"})
    world.accord("workspace", "remove", "earlier")
    world.commit({"billing.py": RENAMED, "docs/more.txt": "1"})
    return scene


def _with_work(world):
    _supplied(world)
    mine = world.workspace("mine")
    mine.commit({"committed": "1"})
    mine.write({"staged": "1"})
    mine.git("add", "staged")
    mine.write({"staged": "2", "untracked": "3", ".env": "A=mine\n", "docs/notes.txt": None})
    status = mine.git("status", "--porcelain", "--branch")

    def recover():
        if "mine" not in world.workspaces():
            assert world.accord("workspace", "restore", "mine").data
        (again,) = world.workspaces().values()
        assert again.git("status", "--porcelain", "--branch") == status
        assert [again.read(name) for name in ("committed", "staged", "untracked", ".env")] == [*"123", "A=mine\n"]
        assert again.git("show", ":staged") == "1"
        _assert_ready(world, world.workspace("next"), "agent/next")

    return recover


def remove_workspace(world):
    return Scene(["workspace", "remove", "mine"], _with_work(world))


def restore_workspace(world):
    recover = _with_work(world)
    world.accord("workspace", "remove", "mine")
    return Scene(["workspace", "restore", "mine"], recover)


def cleanup(world):
    done, busy = world.workspace("done"), world.workspace("busy")
    done.commit({"done": "1"})
    busy.write({"busy": "1"})
    assert world.accord("land", "agent/done").status == 0

    def recover():
        assert [each["name"] for each in world.accord("cleanup").data["kept"]] == ["busy"]
        assert (list(world.workspaces()), busy.read("busy")) == (["busy"], "1")
        assert world.git("branch", "--format=%(refname:short)").split() == ["agent/busy", "main"]

    return Scene(["cleanup"], recover)


def _with_tasks(world):
    world.accord("project", "create", "Goal")
    for title in ("First", "Second"):
        assert world.accord("task", "add", title).status == 0
    return ["task", "next", "--agent=ada"]


def _statuses(world):
    return [each["status"] for each in world.accord("task", "list").data]


def next_task(world):
    command = _with_tasks(world)

    def recover():
        given = world.accord(*command).data
        assert (given["task"]["title"], _statuses(world)[1:]) == ("First", ["open"])
        assert [str(each.path) for each in world.workspaces().values()] == [given["workspace"]["path"]]
        assert Repo(Path(given["workspace"]["path"])).git("status", "-sb") == "## agent/task-1"

    return Scene(command, recover)


def finish_task(world):
    Repo(Path(world.accord(*_with_tasks(world)).data["workspace"]["path"])).write({"mine": "1", "billing.py": RENAMED})
    command = ["task", "finish", "Do it", "--agent=ada"]

    def recover():
        assert world.accord(*command).data["next"] in ("queue", "done")
        world.settle()
        assert (world.subjects(), _statuses(world)) == (["Do it", "Change", "Start"], ["done", "open"])
        assert (world.read("mine"), world.read("billing.py")) == ("1", RENAMED)

    return Scene(command, recover)


def set_up_a_client(world):
    settings = Path.home() / ".gemini/settings.json"
    settings.parent.mkdir()
    settings.write_text(mine := '{\n  "theme": "dark"\n}\n')

    def recover():
        assert json.loads(settings.read_text())["theme"] == "dark"
        assert world.accord("setup", "gemini").status == 0
        assert "accord" in json.loads(settings.read_text())["mcpServers"]
        assert world.accord("setup", "gemini", "--remove").status == 0
        assert settings.read_text() == mine

    return Scene(["setup", "gemini"], recover)


def run_a_session(world):
    command = ["run", "Goal", "--task=One", "--agent-command", "echo 1 > mine"]

    def recover():
        session = world.accord("session")
        if session.status == 2 or session.data["state"] != "COMPLETE":
            session = world.accord(*command) if session.status == 2 else world.accord("run", "--resume")
        assert session.data["state"] == "COMPLETE", session.data
        assert (world.subjects("feature/goal"), world.subjects()) == (["One", "Change", "Start"], ["Change", "Start"])
        assert world.workspaces() == {}
        assert world.git("branch", "--format=%(refname:short)").split() == ["feature/goal", "main"]

    return Scene(command, recover)


SCENES = [
    *(land, check, new_workspace, recycled_workspace, remove_workspace, restore_workspace, cleanup),
    *(next_task, finish_task, set_up_a_client, run_a_session),
]


def try_each(world, scene, faults, inflict, copy):
    """From the same start each time. Every fault is tried, so that one run shows all that fail."""
    failures = []
    for fault in faults:
        world.go_back_to(copy)
        try:
            note = "before it began"
            note = inflict(fault)
            scene.recover()
            world.assert_sound()
        except (AssertionError, OSError, ValueError) as error:
            line = [each.line for each in traceback.extract_tb(error.__traceback__) if "support" not in each.filename]
            failures.append(f"{fault} ({note}): {line[-1]}: {error!r}")
    assert not failures, "\n".join(failures)
