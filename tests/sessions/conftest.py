import os
import shutil
import socket
import tempfile
from pathlib import Path

import pytest
from sessions.fake_github import AUTHOR, GH, HOST, FakeGitHub

from support import Repo

SHOP = {
    "billing.py": "def charge(amount):\n    return amount\n",
    "greeting.txt": "Hello\n",
    ".gitignore": "__pycache__/\n",
}
_TOOLS = "cat git grep ls mkdir rm sed sh sleep touch"


@pytest.fixture(autouse=True)
def only_plain_tools(tmp_path_factory, monkeypatch, hermetic):
    """No test may find this machine's own agent clients, or its `gh`."""
    folder = tmp_path_factory.mktemp("bin")
    for tool in [*_TOOLS.split(), "node"]:
        if found := shutil.which(tool):
            (folder / tool).symlink_to(Path(found).resolve())
    monkeypatch.setenv("PATH", str(folder))
    for name in [name for name in os.environ if name.startswith(("GH_", "GITHUB_"))]:
        monkeypatch.delenv(name)
    return folder


@pytest.fixture
def shop(repo):
    """A small project, whose check fails if any file says BAD."""
    repo.commit(SHOP)
    repo.set_check("! git grep -q BAD")
    return repo


@pytest.fixture
def github(shop, tmp_path, only_plain_tools):
    """`origin` is a bare repository, which the real `gh` takes for one on GitHub."""
    if not GH:
        pytest.skip("the real `gh` is not installed: tests/clients/run does that")
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "`gh` may start only where there is no network"
    url, remote = f"http://{HOST}/acme/shop.git", tmp_path / "remote.git"
    shop.git("clone", "--quiet", "--bare", ".", remote)
    shop.git("remote", "add", "origin", url)
    shop.git("config", f"url.{remote}.insteadOf", url)
    (only_plain_tools / "gh").symlink_to(GH)
    settings = Path.home() / ".config/gh"
    settings.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        (settings / "config.yml").write_text(f'version: "1"\nhttp_unix_socket: {folder}/api\n')
        (settings / "hosts.yml").write_text(f"{HOST}:\n  user: {AUTHOR}\n  oauth_token: no-real-token\n")
        with FakeGitHub(Repo(remote)).serving(f"{folder}/api") as fake:
            yield fake
