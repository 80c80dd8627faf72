import importlib.util
import os

import pytest
from hypothesis import HealthCheck, settings

from cluster import Cluster, programs
from support import Repo

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--store", choices=("sqlite", "postgres"), default="sqlite", help="The store that Accord uses.")
    parser.addoption("--thorough", action="store_true", help="Try many more generated requests.")


@pytest.fixture(scope="session")
def cluster():
    if not (programs() and importlib.util.find_spec("psycopg")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL's server is not installed")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def database(cluster):
    """The URL of an empty one."""
    url = cluster.new_database()
    yield url
    cluster.administer(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


@pytest.fixture(autouse=True)
def store(request, hermetic, monkeypatch):
    """The value of ACCORD_DB, if there is one."""
    if request.config.getoption("store") == "sqlite":
        return None
    if request.node.get_closest_marker("sqlite_only"):
        pytest.skip("It is about a clone that is in no team")
    monkeypatch.setenv("ACCORD_DB", url := request.getfixturevalue("database"))
    return url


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
