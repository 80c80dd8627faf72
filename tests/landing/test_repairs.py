import sys

import pytest

from support import branches, cli

BASE = "import os\n\n\ndef greet(name):\n    return name\n"
SHOUT = BASE + "\n\ndef shout(name):\n    return name.upper()\n"
WHISPER = BASE + "\n\ndef whisper(name):\n    return name.lower()\n"


@pytest.fixture
def neighbours(repo):
    def make(settings="", more={}):
        repo.commit({"words.py": BASE, "accord.toml": settings} | more)
        repo.branch("shout", {"words.py": SHOUT})
        repo.branch("whisper", {"words.py": WHISPER})

    return make


def severities(repo):
    return [(each["kind"], each["severity"]) for each in repo.accord("check").data["findings"]]


def test_additions_at_one_place_are_mended_tested_and_told(repo, neighbours):
    neighbours()
    assert severities(repo) == [("merge_conflict", "HIGH")]
    repo.accord("checks", "set", "test", "--", sys.executable, "words.py")
    assert severities(repo) == [("merge_conflict", "LOW")]
    assert repo.accord("land", "shout", "whisper").status == 0
    assert repo.read("words.py") == SHOUT + WHISPER.removeprefix(BASE)
    assert "Accord-Mended: words.py" in repo.git("log", "-1")
    assert "Mended words.py" in repo.inbox("whisper")[-1]["message"]


@pytest.mark.parametrize(
    ("settings", "more"),
    [
        ('[checks]\ntest = "true"\n[queue]\nmend = false\n', {}),
        ("[gate]\nallow_unverified = true\n", {}),
        ('[checks]\ntest = "true"\n', {".gitattributes": "words.py merge=theirs-own\n"}),
    ],
)
def test_nothing_is_mended_when_it_is_off_unproven_or_another_drivers(repo, neighbours, settings, more):
    neighbours(settings, more)
    assert severities(repo) == [("merge_conflict", "HIGH")]
    assert branches(repo.accord("land", "shout", "whisper").data["rejected"]) == ["whisper"]


def test_a_repair_that_fails_its_check_goes_back_as_the_original_conflict(repo, neighbours):
    neighbours()
    repo.set_check("test $(grep -c def words.py) -lt 3")
    (rejected,) = repo.accord("land", "shout", "whisper").data["rejected"]
    assert (rejected["code"], rejected["files"]) == ("BLOCKING_CONFLICT", ["words.py"])
    assert "def whisper" in rejected["hunks"][0]
    assert repo.read("words.py") == SHOUT


def test_two_new_parameters_may_not_change_what_an_argument_means(repo):
    repo.commit({"words.py": BASE})
    repo.set_check("true")
    for name in ("loud", "slow"):
        caller = f"import words\n\nwords.greet('you', True)  # {name}\n"
        repo.branch(name, {"words.py": BASE.replace("(name)", f"(name, {name}=False)"), f"use_{name}.py": caller})
    assert ("merge_conflict", "HIGH") in severities(repo)
    assert branches(repo.accord("land", "loud", "slow").data["rejected"]) == ["slow"]


def test_arguments_that_move_along_with_their_parameters_are_mended(repo):
    base = "def greet(\n    name,\n):\n    pass\n\n\ndef main(loud, slow):\n    greet(\n        'you',\n    )\n"
    repo.commit({"words.py": base})
    repo.set_check("true")
    for name in ("loud", "slow"):
        text = base.replace("name,\n", f"name,\n    {name}=False,\n").replace("'you',\n", f"'you',\n        {name},\n")
        repo.branch(name, {"words.py": text})
    assert repo.accord("land", "loud", "slow").status == 0


def test_each_commit_of_a_mended_branch_is_kept(repo, neighbours):
    neighbours()
    repo.set_check("true")
    repo.branch("longer", {"notes.txt": "1"}, start="whisper", message="Second thoughts")
    assert repo.accord("land", "shout", "longer").status == 0
    assert repo.git("log", "-3", "--format=%s").splitlines() == ["Second thoughts", "Work of whisper", "Work of shout"]


@pytest.mark.parametrize(("command", "lands"), [("ls wanted | xargs > deps.lock", True), ("false", False)])
def test_a_lock_file_is_regenerated_by_its_command(repo, command, lands):
    repo.commit({"app/deps.lock": "\n", "accord.toml": f'[queue.regenerate]\n"deps.lock" = "{command}"\n'})
    repo.set_check("true")
    for name in ("left", "right"):
        repo.branch(name, {f"app/wanted/{name}": "", "app/deps.lock": f"{name}\n"})
    assert (repo.accord("land", "left", "right").status == 0) is lands
    assert repo.read("app/deps.lock") == ("left right\n" if lands else "left\n")


def test_merge_file_serves_as_gits_merge_driver(repo, neighbours):
    neighbours(more={".gitattributes": "*.py merge=accord\n"})
    repo.git("config", "merge.accord.driver", f"{sys.executable} -m accord merge-file --marker-size %L %O %A %B %P")
    repo.git("merge", "shout")
    repo.git("merge", "--no-edit", "whisper")
    assert repo.read("words.py") == SHOUT + WHISPER.removeprefix(BASE)


@pytest.mark.parametrize(
    ("versions", "status", "result"),
    [
        ([b"a\nb\nc\n", b"A\nb\nc\n", b"a\nb\nC\n"], 0, b"A\nb\nC\n"),
        ([b"x = 0\n", b"x = 1\n", b"x = 2\n"], 1, b"<<<<<<< ours\nx = 1\n=======\nx = 2\n>>>>>>> theirs\n"),
        ([b"\0a", b"\0b", b"\0c"], 1, b"\0b"),
    ],
)
def test_merge_file_needs_no_repository_and_loses_nothing(tmp_path, versions, status, result):
    for name, content in zip("OAB", versions, strict=True):
        (tmp_path / name).write_bytes(content)
    reply = cli("-C", tmp_path, "merge-file", "O", "A", "B", "file.py")
    assert (reply.status, reply.stdout, (tmp_path / "A").read_bytes()) == (status, "", result)


def test_a_rebase_keeps_a_commit_that_was_made_empty(repo):
    repo.set_check("true")
    side = repo.worktree("side")
    side.commit(message="Record a decision")
    side.commit({"a": "1"}, message="Act on it")
    assert repo.accord("land", "side").status == 0
    assert repo.git("log", "-2", "--format=%s").splitlines() == ["Act on it", "Record a decision"]
