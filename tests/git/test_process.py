from contextlib import closing

import psutil
import pytest

from accord.errors import AccordError
from accord.git.objects import Objects
from accord.git.process import Git
from accord.git.remotes import RemoteBranch
from accord.git.repository import Repository

from support import wait_until


def test_a_git_that_hangs_is_ended_with_its_children(repo):
    hang = "alias.hang=!trap '' TERM; sleep 600 & echo $! > pid; wait"
    with pytest.raises(AccordError, match="`git hang` took over 1 seconds"):
        Git(repo.path).shielded().within(1).run("-c", hang, "hang")
    child = int(repo.read("pid"))
    wait_until(
        lambda: all(each.info["status"] == "zombie" for each in psutil.process_iter(["status"]) if each.pid == child)
    )


def test_a_partial_clone_is_read_though_each_fetch_prints_a_banner(repo, tmp_path):
    repo.commit({f"file{n}": f"text {n}" for n in range(4)})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "clone"
    repo.git("clone", "--bare", "--filter=blob:none", f"file://{repo.path}", str(clone))
    Git(clone).run("config", "remote.origin.uploadpack", "seq 10000 >&2; git-upload-pack")
    with closing(Objects(Git(clone))) as objects:
        assert [objects.read_file("HEAD", f"file{n}") for n in range(4)] == [b"text %d" % n for n in range(4)]


def test_a_branch_with_a_wide_space_in_its_name_is_offered_again(repo, tmp_path):
    repo.git("init", "--bare", str(tmp_path / "remote"))
    repo.git("remote", "add", "origin", str(tmp_path / "remote"))
    for text in "12":
        repo.commit({"a": text})
        RemoteBranch(Repository(repo.path), "fix\u3000login").offer(head := repo.git("rev-parse", "HEAD"))
    assert repo.git("ls-remote", "origin").startswith(head)
