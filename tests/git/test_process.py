import psutil
import pytest

from accord.errors import AccordError
from accord.git.process import Git

from support import wait_until


def test_a_git_that_hangs_is_ended_with_its_children(repo):
    hang = "alias.hang=!trap '' TERM; sleep 600 & echo $! > pid; wait"
    with pytest.raises(AccordError, match="`git hang` took over 1 seconds"):
        Git(repo.path).shielded().within(1).run("-c", hang, "hang")
    child = int(repo.read("pid"))
    wait_until(
        lambda: all(each.info["status"] == "zombie" for each in psutil.process_iter(["status"]) if each.pid == child)
    )
