"""Which branch a session works on."""

import pytest
from sessions.scripts import agent, tasks


@pytest.fixture
def fetched(shop, tmp_path):
    """A colleague's `feature/goal`, which is on the remote alone."""
    shop.branch("theirs", {"theirs.txt": "Theirs\n"})
    shop.git("init", "--quiet", "--bare", tmp_path / "remote.git")
    shop.git("remote", "add", "origin", tmp_path / "remote.git")
    shop.git("push", "--quiet", "origin", "main", "theirs:feature/goal")
    return shop


def test_a_new_branch_does_not_take_a_name_that_the_remote_has(fetched):
    assert fetched.accord("run", "Goal", *tasks("One"), *agent()).data["branch"] == "feature/goal-2"


def test_a_named_branch_that_only_the_remote_has_is_not_begun_again_from_the_target(fetched):
    words = ("run", "Goal", "--branch=feature/goal", *tasks("One"), *agent())
    hint = fetched.accord(*words).error["hints"][0]
    fetched.git(*hint.partition(": git ")[2].split())
    assert fetched.accord(*words).data["state"] == "COMPLETE"
    assert {"theirs.txt", "file-1.txt"} <= fetched.files_on("feature/goal")


def test_no_branch_is_named_head(shop):
    assert "does not allow" in shop.accord("run", "Goal", "--branch=HEAD", *tasks("One"), *agent()).error["message"]
