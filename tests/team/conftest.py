import subprocess

import pytest

from support import Repo

SHOP = "def charge(amount):\n    return amount\n"


class Team:
    """Clones of one remote, which share one store."""

    def __init__(self, origin):
        self.folder = origin.path.parent
        origin.commit({"billing.py": SHOP, ".gitignore": "*.local\n"})
        origin.git("clone", "--quiet", "--bare", origin.path, self.folder / "remote.git")
        self.remote = Repo(self.folder / "remote.git")

    def machine(self, name, *options):
        (self.folder / name).mkdir()
        self.remote.git("clone", "--quiet", *options, f"file://{self.remote.path}", self.folder / name / "main")
        return Repo(self.folder / name / "main")

    def refs(self, folder=""):
        return self.remote.git("for-each-ref", "--format=%(refname)", f"refs/accord/{folder}").split()

    def remote_holds(self, text):
        command = ["git", "cat-file", "--batch-all-objects", "--batch"]
        return text.encode() in subprocess.check_output(command, cwd=self.remote.path)


@pytest.fixture
def dump(cluster, database):
    """Gives the whole database as text."""
    return lambda: subprocess.check_output([cluster.programs / "pg_dump", database], text=True)


@pytest.fixture
def team(repo, database, monkeypatch):
    monkeypatch.setenv("ACCORD_DB", database)
    return Team(repo)


@pytest.fixture
def ada(team):
    return team.machine("ada")


@pytest.fixture
def bob(team):
    return team.machine("bob")
