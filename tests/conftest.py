import os

import pytest
from hypothesis import HealthCheck, settings

from support import Repo

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def hermetic(tmp_path_factory, monkeypatch):
    """No test sees the real home, the machine's Git settings, or a repository above its own folder."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text("[user]\n\tname = Tester\n\temail = tester@example.com\n")
    for name in list(os.environ):
        if name.startswith(("GIT_", "ACCORD_", "XDG_", "CLAUDE", "CODEX_", "GEMINI_", "CURSOR_", "OPENCODE")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))


@pytest.fixture
def repo(tmp_path):
    """A repository on `main`, with one commit."""
    return Repo.create(tmp_path / "main")
