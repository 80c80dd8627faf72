"""The same day's work, in every shape of repository."""

import os
import subprocess

import pytest
from resilience.world import BILLING, CALLER, PROJECT, RENAMED, World, assert_names_its_cause

from accord.git.process import MINIMUM_VERSION, installed_version

from support import Repo

ODD_NAMES = [
    *("a b.py", "-rf", "new\nline.py", "tab\t.py", "quo\"te'.py", "back\\slash\\x41.py", "[id].ts", "*", ":(top)x"),
    *("naïve/日本語.py", "e\u0301.py", os.fsdecode(b"caf\xe9.py"), "HEAD", "main", " ", "x" * 250 + ".py", "a\r"),
]


def origin(root):
    repo = Repo.create(root / "origin")
    repo.commit(PROJECT)
    repo.commit({"far/away.py": "x = 1\n", "accord.toml": "[team]\nname = 'shop'\n"})  # A shallow clone needs one.
    repo.git("config", "receive.denyCurrentBranch", "updateInstead")  # A team lands here.
    repo.git("config", "uploadpack.allowFilter", "true")
    return repo


def cloned(*options, then=()):
    def make(root):
        origin(root).git("clone", "--quiet", *options, (root / "origin").as_uri(), root / "main")
        for command in then:
            Repo(root / "main").git(*command.split())
        return World(root / "main", root).guarded()

    return make


def with_submodule(root):
    world = World.begin(root)
    world.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", origin(root).path, "vendor")
    world.commit()
    return world


def inside_submodule(root):
    outer = Repo.create(root / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", origin(root).path, "inner")
    return World(outer.path / "inner", root).guarded()


def in_an_odd_folder(name):
    def make(root):
        origin(root).git("clone", "--quiet", ".", root / name)
        return World(root / name, root).guarded()

    return make


def with_separate_git_folder(root):
    world = World.begin(root, f"--separate-git-dir={root}/git")
    early = world.branch("early", {"early": "1"})
    assert "git config core.worktree" in early.accord("land").stdout
    world.git("config", "core.worktree", world.path)
    return world


def with_reftable(root):
    if installed_version() < (2, 45):
        pytest.skip("reftable came with Git 2.45")
    return World.begin(root, "--ref-format=reftable")


def with_relative_paths(root):
    if installed_version() < (2, 48):
        pytest.skip("relative paths for worktrees came with Git 2.48")
    return cloned("--config=worktree.useRelativePaths=true")(root)


def with_attributes(root):
    world = World.begin(root)
    world.commit({".gitattributes": "* text eol=crlf\n*.u16 working-tree-encoding=UTF-16LE\n"})
    world.commit({"a.u16": "é\r\n".encode("utf-16-le")})
    return world


UNUSUAL_SETTINGS = """core.autocrlf=true core.quotePath=true core.abbrev=4 color.ui=always diff.noprefix=true
    diff.external=false merge.ff=false merge.autoStash=true status.showUntrackedFiles=no status.branch=true
    status.showStash=true core.splitIndex=true index.version=4 core.logAllRefUpdates=false safe.bareRepository=explicit
    i18n.logOutputEncoding=ISO-8859-1 grep.patternType=perl grep.lineNumber=true"""

SHAPES = {
    "bare": cloned("--bare"),
    "shallow and partial": cloned("--depth=1", "--filter=blob:none"),
    "sparse": cloned("--filter=tree:0", "--sparse", then=["sparse-checkout set --sparse-index docs"]),
    "sha256": lambda root: World.begin(root, "--object-format=sha256"),
    "reftable": with_reftable,
    "relative paths": with_relative_paths,
    "separate git folder": with_separate_git_folder,
    "with a submodule": with_submodule,
    "inside a submodule": inside_submodule,
    "odd folder": in_an_odd_folder("-a b:'c\"é%?#[*]$x"),
    "line endings": with_attributes,
    "unusual settings": cloned(*(f"--config={each}" for each in UNUSUAL_SETTINGS.split())),
}


def work_a_day(world, saved=str.encode, extras=()):
    renamed, caller, fixed = map(saved, (RENAMED, CALLER, CALLER.replace("charge", "charge_card")))
    one, two = world.workspace("one"), world.workspace("two")
    extras = dict.fromkeys(extras, b"x = 1\n")
    one.write({"billing.py": renamed, **extras})
    two.write({"checkout.py": caller})
    assert world.collisions() == [("broken_reference", ["agent/one", "agent/two"])]
    assert world.accord("workspace", "remove", "one").status == 0
    assert world.accord("workspace", "restore", "one").data["path"] == str(one.path)
    assert one.accord("task", "finish", "Rename", "--agent=ada").data["next"] == "queue"
    world.settle()
    assert world.subjects()[0] == "Rename"
    two.commit({"bad": "1", "checkout.py": fixed})
    (refusal,) = two.accord("land").data["rejected"]
    assert refusal["code"] == "CHECK_FAILED", refusal["reason"]
    two.commit({"bad": None})
    assert (reply := two.accord("land")).status == 0, reply.stdout
    assert sorted(each["name"] for each in world.accord("cleanup").data["removed"]) == ["one", "two"]
    three = world.workspace("three")
    assert b"billing.charge_card(1)" in (three.path / "checkout.py").read_bytes()
    assert all((three.path / name).read_bytes() == content for name, content in extras.items())
    world.assert_sound()
    return three


@pytest.mark.parametrize("shape", SHAPES)
def test_a_days_work(root, shape):
    work_a_day(SHAPES[shape](root))


def test_odd_file_names(world):
    work_a_day(world, extras=ODD_NAMES)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: f"# -*- coding: latin-1 -*-\n{text}NAME = 'café'\n".encode("latin-1"),
    ],
    ids=["crlf and a byte order mark", "latin-1"],
)
def test_other_encodings_keep_their_bytes(world, saved):
    world.commit({"billing.py": saved(BILLING)})
    three = work_a_day(world, saved)
    assert (three.path / "checkout.py").read_bytes() == saved(CALLER.replace("charge", "charge_card"))


@pytest.mark.parametrize("name", ["new\nline", os.fsdecode(b"caf\xe9")], ids=ascii)
def test_a_folder_whose_name_cannot_be_kept_is_refused_by_name(root, name):
    origin(root).git("clone", "--quiet", ".", root / name)
    for command in (["check"], ["workspace", "new", "mine"], ["status"]):
        assert_names_its_cause(Repo(root / name).accord(*command).error, "utf-8")
    assert sorted(each.name for each in root.iterdir()) == sorted(["home", "origin", name])


def test_a_worktree_whose_name_is_not_utf8_is_named_and_such_a_branch_is_compared(world):
    name = os.fsdecode(b"caf\xe9")
    subprocess.run(["git", "worktree", "add", "-q", "-b", name, world.root / name], cwd=world.path, check=True)
    Repo(world.root / name).write({"billing.py": RENAMED})
    world.worktree("two").write({"checkout.py": CALLER})
    assert_names_its_cause(world.accord("check").error, "xe9")
    world.git("worktree", "move", world.root / name, world.root / "one")
    assert [kind for kind, _ in world.collisions()] == ["broken_reference"]
    assert [world.accord(*each).status for each in (["workspace", "list"], ["cleanup"])] == [0, 0]


def test_a_shallow_clone_that_lacks_the_common_ancestor_says_so(root):
    source = origin(root)
    source.branch("side", {"side": "1"}, start="main~")
    source.git("clone", "--quiet", "--depth=1", "--no-single-branch", source.path.as_uri(), root / "main")
    world = World(root / "main", root).guarded()
    assert "git fetch --unshallow" in world.accord("land", "origin/side").stdout
    world.assert_sound()


@pytest.mark.sqlite_only
def test_a_partial_clone_whose_remote_is_away_names_the_cause(root):
    world = cloned("--filter=blob:none", "--sparse")(root)
    world.branch("one", {"one": "1"})
    (root / "origin").rename(root / "away")
    assert "promisor remote" in world.accord("land", "one").stdout
    (root / "away").rename(root / "origin")
    assert world.accord("land", "one").status == 0
    world.assert_sound()


def test_a_git_that_is_too_old_is_named(world, tmp_path, monkeypatch):
    """The stand-in fails where Git 2.37 first does."""
    real = os.path.realpath(f"{os.environ['PATH']}/git")
    cases = f'*" version") echo git version 2.37.3;; *merge-tree*) exit 129;; *) exec {real} "$@";;'
    (tmp_path / "git").write_text(f'#!/bin/sh\ncase "$*" in {cases} esac')
    (tmp_path / "git").chmod(0o755)
    for name in ("one", "two"):
        world.branch(name, {"docs/notes.txt": name})
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    said = world.accord("check").stdout
    assert "Git 2.37.3 is too old" in said
    assert ".".join(map(str, MINIMUM_VERSION)) in said
