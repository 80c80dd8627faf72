import os
import shutil
from pathlib import Path

import pytest
from resilience.world import World, home_under

_TOOLS = "basename cat git grep head mkdir mount sed seq sh sleep touch tr umount uname unshare yes"


@pytest.fixture(autouse=True)
def only_plain_tools(tmp_path_factory, monkeypatch, hermetic):
    """No test may find this machine's own agent clients, or its `gh`."""
    folder = tmp_path_factory.mktemp("bin")
    for tool in filter(None, map(shutil.which, _TOOLS.split())):
        (folder / Path(tool).name).symlink_to(os.path.realpath(tool))
    monkeypatch.setenv("PATH", str(folder))


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", home_under(tmp_path / "world")["HOME"])
    return tmp_path / "world"


@pytest.fixture
def world(root):
    return World.begin(root)
