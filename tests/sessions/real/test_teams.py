"""Pull requests for changes that one machine queues and another tests."""

import pytest

from support import branches


@pytest.fixture
def other(shop, github, database, monkeypatch):
    """A second machine. `shop` is the first."""
    shop.commit({"accord.toml": '[checks]\ntest = "! git grep -q B.D -- *.txt"\n[queue]\ndeliver = "pull_request"\n'})
    shop.git("push", "--quiet", "origin", "main")
    shop.accord("checks", "remove", "test")
    monkeypatch.setenv("ACCORD_DB", database)
    other, url = github.clone(), shop.git("config", "remote.origin.url")
    other.git("remote", "set-url", "origin", url)
    other.git("config", f"url.{github.remote.path}.insteadOf", url)
    return other


def queue(repo, branch):
    repo.accord("queue", "pause")
    assert repo.accord("queue", "add", branch).data["queued"]
    repo.sql("DELETE FROM paused_queues")


@pytest.mark.parametrize("method", ["merge", "squash"])
def test_one_machine_proposes_what_another_queued_and_either_sees_it_merged(shop, other, github, method):
    work = shop.branch("work", {"a.txt": "A\n"})
    queue(shop, "work")
    assert branches(other.accord("queue", "run").data["proposed"]) == ["work"]
    work.git("commit", "--quiet", "--amend", "--message=Amended")
    assert work.accord("land").data["proposed"][0]["number"] == 1
    assert [pull["head"] for pull in github.pulls] == ["work"]
    assert github.remote.git("rev-parse", "work") == work.git("rev-parse", "HEAD")

    github.merge(github.pulls[0], method)
    other.accord("status")
    assert shop.inbox("work")[-1]["kind"] == "landed"
    assert shop.accord("check").data["findings"] == []
    assert github.remote.git("for-each-ref", "refs/accord/team", "refs/accord/changesets") == ""


def test_a_machine_that_lacks_the_mended_commit_sees_its_pull_request_closed(shop, other, github):
    billing = shop.read("billing.py")
    shop.branch("work", {"billing.py": f"{billing}\n\ndef refund():\n    pass\n"})
    other.commit({"billing.py": f"{billing}\n\ndef void():\n    pass\n"}), other.git("push", "--quiet")
    queue(shop, "work")
    assert other.accord("queue", "run").data["proposed"]
    github.pulls[0]["state"] = "closed"
    assert shop.accord("queue").data["recent"][0]["state"] == "returned"


@pytest.mark.parametrize("lack", ["gh", "login"])
def test_a_machine_that_cannot_open_pull_requests_leaves_anothers_change_queued(
    shop, other, github, only_plain_tools, tmp_path, lack
):
    shop.branch("work", {"a.txt": "A\n"})
    queue(shop, "work")
    (tmp_path / "bin").mkdir()
    for tool in only_plain_tools.iterdir():
        if tool.name != lack:
            (tmp_path / "bin" / tool.name).symlink_to(tool)
    variables = {"PATH": str(tmp_path / "bin"), "GH_CONFIG_DIR": str(tmp_path / "nobody")}
    assert "gh auth login" in repr(other.accord("queue", "run", "--unattended", **variables).error)
    assert branches(shop.accord("queue", "run").data["proposed"]) == ["work"]
