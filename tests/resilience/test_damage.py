"""Files of Accord's and of Git's, damaged or taken away between two commands."""

import random
import shutil
from contextlib import closing
from functools import partial

import pytest
from resilience import scenes
from resilience.world import BILLING, CALLER, IS_THOROUGH, RENAMED, assert_names_its_cause

from accord.cache import Cache
from accord.workspaces import standing

from support import Repo

COLLISION = [("broken_reference", ["one", "two"])]


def flip(content, chance):
    damaged = bytearray(content)
    for _ in range(1 + len(content) // 2000 if content else 0):
        damaged[chance.randrange(len(content))] ^= 1 << chance.randrange(8)
    return bytes(damaged)


HARMS = {
    "emptied": lambda content, chance: b"",
    "cut": lambda content, chance: content[: len(content) // 2],
    "flipped": flip,
    "overwritten": lambda content, chance: chance.randbytes(len(content) or 9),
    "deleted": lambda content, chance: None,
}


def harm(file, how, seed=0):
    damaged = HARMS[how](file.read_bytes(), random.Random(seed))
    file.unlink()
    if damaged is not None:
        file.write_bytes(damaged)


def files_in(folder):
    return sorted(filter(lambda each: each.is_file(), folder.rglob("*")))


@pytest.mark.parametrize("how", HARMS)
def test_a_damaged_cache_changes_no_answer(world, tmp_path, how):
    scene = scenes.check(world)
    assert world.collisions() == COLLISION
    cache = world.path / ".git/accord/cache"
    shutil.copytree(cache, tmp_path / "cache")
    files = files_in(cache)
    objects = [each for each in files if "objects" in each.parts]
    for victims in [files, objects, *([each] for each in files if IS_THOROUGH)]:
        shutil.rmtree(cache)
        shutil.copytree(tmp_path / "cache", cache)
        for file in victims:
            harm(file, how)
        assert world.collisions() == COLLISION, victims
    scene.recover()


def test_a_cached_value_with_a_changed_byte_is_not_believed(tmp_path):
    with closing(Cache(file := tmp_path / "cache.db")) as cache:
        cache.put("key", "charge")
    file.write_bytes(file.read_bytes().replace(b"charge", b"change"))
    with closing(Cache(file)) as cache:
        assert cache.remember("key", str, lambda: "afresh") == "afresh"


@pytest.mark.parametrize("seed", range(40 if IS_THOROUGH else 1))
@pytest.mark.parametrize("how", ["cut", "flipped", "overwritten"])
@pytest.mark.sqlite_only
def test_a_damaged_store_is_named_and_moving_it_aside_loses_no_work(world, how, seed):
    check, land = scenes.check(world), ["land", world.branch("good", {"good": "1"}).path, "bad"]
    world.branch("bad", {"bad": "1"})
    mine = world.workspace("mine")
    mine.write({"mine": "1"})
    world.accord("project", "create", "Goal")
    world.accord("task", "add", "First")
    world.accord("land", "bad")
    harm(store := world.path / ".git/accord/accord.db", how, seed)
    assert world.collisions() == COLLISION
    for command in (["status"], ["task", "list"], land, ["cleanup"], ["workspace", "new", "next"], ["events", "audit"]):
        if (reply := world.accord(*command)).status == 2:
            assert_names_its_cause(reply.error)
    world.settle()
    store.rename(world.root / "aside")
    world.accord(*land)
    world.accord("cleanup")
    assert (world.files_on("main") & {"good", "bad"}, mine.read("mine")) == ({"good"}, "1")
    check.recover()
    world.assert_sound()


@pytest.mark.sqlite_only
def test_a_damaged_list_of_checks_lands_nothing(world):
    world.branch("bad", {"bad": "1"})
    for how in ("flipped", "cut", "emptied", "overwritten"):
        harm(world.path / ".git/accord/checks.json", how)
        assert world.accord("land", "bad").status != 0
    assert_names_its_cause(world.accord("land", "bad").error, "checks.json")
    assert "bad" not in world.files_on("main")


def test_one_damaged_archive_does_not_hide_the_others(world):
    for name in ("first", "second"):
        world.workspace(name).write({name: "1"})
        world.accord("workspace", "remove", name)
    harm(manifest := next(world.path.glob(".git/accord/removed/first@*/manifest.json")), "cut")
    assert [world.accord(*command).status for command in (["cleanup"], ["workspace", "list"])] == [0, 0]
    assert world.accord("workspace", "restore", "second").status == 0
    assert_names_its_cause(world.accord("workspace", "restore", "first").error, str(manifest.parent).lower())
    assert (manifest.parent / "files/first").read_text() == "1"


@pytest.mark.parametrize("fate", ["deleted", "moved", "moved by git", "replaced", "unlinked", "index", "no index"])
def test_a_worktree_that_goes_missing_hides_no_collision_and_its_commits_land(world, fate):
    scenes.check(world)
    mine, elsewhere = world.workspace("mine"), world.root / "elsewhere"
    mine.commit({"mine": "1"})
    mine.write({"unsaved": "1"})
    index = world.path / mine.git("rev-parse", "--git-path", "index")
    if fate == "moved by git":
        world.git("worktree", "move", mine.path, elsewhere)
    elif fate in ("moved", "replaced"):
        mine.path.rename(elsewhere)
    elif fate == "deleted":
        shutil.rmtree(mine.path)
    else:
        harm(mine.path / ".git" if fate == "unlinked" else index, "cut" if fate == "index" else "deleted")
    if fate == "replaced":
        Repo.create(mine.path).write({"theirs": "1"})
    before = [each for folder in (mine.path, elsewhere) for each in files_in(folder)]
    assert world.collisions() == COLLISION
    assert [world.accord(*each).status for each in (["workspace", "list"], ["land", "agent/mine"])] == [0, 0]
    assert (world.accord("status").data is not None, world.accord("cleanup").data["removed"]) == (True, [])
    assert world.workspace("next").git("status", "--porcelain") == ""
    assert all(each.exists() for each in before)
    assert "mine" in world.files_on("main")


def test_a_workspace_that_is_removed_while_it_is_listed_is_left_out(world, monkeypatch):
    mine, real = world.workspace("mine"), standing.uncommitted_work

    def too_late(*arguments):
        world.git("worktree", "remove", mine.path)
        return real(*arguments)

    monkeypatch.setattr(standing, "uncommitted_work", too_late)
    assert world.workspaces() == {}


def test_a_task_whose_workspace_was_deleted_says_so_and_gets_another(world):
    world.accord("project", "create", "Goal")
    world.accord("task", "add", "First")
    shutil.rmtree(world.accord("task", "next", "--agent=ada").data["workspace"]["path"])
    assert_names_its_cause(world.accord("task", "finish", "Done", "--agent=ada").error, "workspace")
    assert world.accord("task", "next", "--agent=ada").data["workspace"]["name"] == "task-1-2"


def test_the_whole_repository_can_be_moved(world):
    mine = world.workspace("mine")
    mine.commit({"mine": "1"})
    assert world.accord("land", world.branch("first", {"first": "1"}).path).status == 0
    world.path = world.path.rename(world.root / "renamed")
    assert [world.accord(*each).status for each in (["check"], ["land", "agent/mine"], ["cleanup"])] == [0, 0, 0]
    world.git("worktree", "repair")
    assert world.workspace("next").path != mine.path
    assert mine.read("mine") == "1"
    world.assert_sound()


def prune(world):
    world.git("reflog", "expire", "--expire-unreachable=now", "--all")
    world.git("gc", "--quiet", "--prune=now")


def test_pruning_takes_nothing_that_a_snapshot_needs(world):
    scenes.check(world)
    one = Repo(world.root / "one")
    one.git("add", "billing.py")  # Git has the edit now, so the snapshot needs no copy of its own.
    one.git("reset", "--quiet")
    assert world.collisions() == COLLISION
    prune(world)
    (world.path / ".git/accord/cache/cache.db").unlink()
    assert world.collisions() == COLLISION


def test_pruning_takes_nothing_queued_or_removed(world):
    restore = scenes.restore_workspace(world)
    gone = world.branch("gone", {"gone": "1"})
    world.accord("queue", "pause")
    assert gone.accord("queue", "add").status == 0
    world.git("worktree", "remove", gone.path)
    world.git("branch", "-D", "gone", "agent/mine")
    prune(world)
    world.accord("queue", "resume")
    world.settle()
    assert "gone" in world.files_on("main")
    restore.recover()
    world.assert_sound()


def test_pruning_while_the_checks_run_takes_nothing_from_the_landing(world):
    land = scenes.land(world)
    world.set_check(f"git -C {world.path} gc --quiet --prune=now || true", name="gc")
    land.recover()
    world.assert_sound()


@pytest.mark.parametrize("when", ["before", "while queued", "during the checks"])
def test_a_rewritten_target_is_tested_anew_and_not_moved_back(world, when):
    world.commit({"old": "1"}, "Old")
    mine = world.workspace("mine")
    mine.commit({"mine": "1"}, "Mine")
    rewrite = ["commit", "--quiet", "--amend", "--message=New"]
    if when == "during the checks":
        once = f"mkdir {world.root}/once && git -C {world.path} {' '.join(rewrite)}; true"
        world.set_check(once, name="rewrite")
    elif when == "while queued":
        world.accord("queue", "pause")
        mine.accord("queue", "add")
    if when != "during the checks":
        world.git(*rewrite)
        prune(world)
    world.accord("queue", "resume")
    assert mine.accord("land").status == 0
    assert world.subjects() == ["Mine", "New", "Change", "Start"]
    assert [each["name"] for each in world.accord("cleanup").data["removed"]] == ["mine"]
    world.assert_sound()


def test_a_commit_that_was_dropped_from_the_target_does_not_come_back(world):
    world.commit({"leaked": "1"}, "Leak")
    mine = world.workspace("mine")
    mine.commit({"mine": "1"}, "Mine")
    world.git("reset", "--quiet", "--hard", "HEAD~")
    world.vouch()
    (refusal,) = mine.accord("land").data["rejected"]
    mine.git(*refusal["hints"][0].partition(": git ")[2].split())
    assert mine.accord("land").status == 0
    assert world.subjects() == ["Mine", "Change", "Start"]


def test_a_target_with_a_new_history_refuses_the_old_work_and_keeps_it(world):
    mine = world.workspace("mine")
    mine.commit({"mine": "1"})
    world.workspace("pooled")
    world.accord("workspace", "remove", "pooled")
    world.git("reset", "--quiet", "--hard", world.git("commit-tree", "-m", "Afresh", "HEAD^{tree}"))
    prune(world)
    assert "no common ancestor" in mine.accord("land").stdout
    assert "no common ancestor" in world.accord("check").stdout
    assert world.accord("cleanup").data["removed"] == []
    assert world.workspace("next").read("billing.py") == BILLING


@pytest.mark.parametrize("lock", ["index.lock", "refs/heads/main.lock"])
def test_a_lock_that_a_killed_git_left_is_named_and_left_alone(world, lock, monkeypatch):
    if not (world.path / ".git/refs/heads").is_dir():
        pytest.skip("a reftable has no lock for each ref")
    monkeypatch.setattr("accord.git.refs._PAUSES_FOR_INDEX_LOCK", ())
    monkeypatch.setattr("accord.git.refs._WAIT_FOR_LOCKS", ())
    world.branch("one", {"one": "1"})
    (world.path / ".git" / lock).touch()
    reply = world.accord("land", "one")
    assert (reply.status, lock in reply.stdout) == (1, True)
    (world.path / ".git" / lock).unlink()
    assert world.accord("land", "one").status == 0
    world.assert_sound()


def take_blob(world, name):
    """Gives a function that brings it back."""
    oid = world.git("rev-parse", name)
    file = world.path / ".git/objects" / oid[:2] / oid[2:]
    return partial(file.rename(world.root / oid).rename, file)


def test_files_that_the_clone_lacks_are_skipped_and_hide_nothing_else(world):
    world.commit({"huge.py": "charge = 'generated'\n"})
    world.branch("one", {"billing.py": RENAMED, "tool.jar": "\0large"})
    world.branch("two", {"caller.py": CALLER})
    take_blob(world, "one:tool.jar"), take_blob(world, "main:huge.py")
    report = world.accord("check", *world.git("rev-parse", "one", "two").split()).data
    assert [each["kind"] for each in report["findings"]] == ["broken_reference"]
    assert [(each["path"], each["reason"]) for each in report["skipped"]] == [
        ("tool.jar", "its contents are not in this clone")
    ]


def test_a_finding_stands_while_its_file_cannot_be_read(world):
    world.branch("one", {"billing.py": RENAMED})
    world.branch("two", {"caller.py": CALLER})
    assert world.collisions() == COLLISION
    bring_back = take_blob(world, "two:caller.py")
    (world.path / ".git/accord/cache/cache.db").unlink()
    assert world.collisions() == COLLISION
    bring_back()
    assert (world.collisions(), world.accord("check").data["skipped"]) == (COLLISION, [])
