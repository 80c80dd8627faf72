"""A repository to mistreat, and what must hold of it afterwards."""

import os
import shutil
from pathlib import Path

import psutil

from support import Repo, wait_until

# How many places each fault is tried at. RESILIENCE=all tries many more, which takes most of an hour.
IS_THOROUGH = os.environ.get("RESILIENCE") == "all"

BILLING = "def charge(amount):\n    return amount\n"
RENAMED = BILLING.replace("charge", "charge_card")
CALLER = "import billing\n\n\ndef pay():\n    return billing.charge(1)\n"
PROJECT = {"billing.py": BILLING, "docs/notes.txt": "0\n", ".gitignore": ".env\nbuild/\n"}


class World(Repo):
    """All that Accord writes lies under `root`. Its check fails if there is a file `bad`, and notes what passed."""

    def __init__(self, path, root):
        super().__init__(path)
        self.root = root
        self._passed = root / "passed"
        self._vouched_for = set()

    @classmethod
    def begin(cls, root, *options):
        root.mkdir(exist_ok=True)
        repo = Repo.create(root / "main", *options)
        repo.commit(PROJECT)
        return cls(repo.path, root).guarded()

    def guarded(self):
        self._passed.touch()
        script = f"test ! -e bad && test -e docs/notes.txt && git rev-parse 'HEAD^{{tree}}' >> '{self._passed}'"
        assert self.accord("checks", "set", "test", "--", "sh", "-c", script).status == 0
        self.vouch()
        return self

    def vouch(self):
        """Wherever `main` has stood so far, the test put it there."""
        self._vouched_for |= self._positions()

    def commit(self, files=None, message="Change"):
        commit = super().commit(files, message)
        self._vouched_for.add(self.git("rev-parse", "HEAD^{tree}"))
        return commit

    def workspace(self, name, *options):
        return Repo(Path(self.accord("workspace", "new", name, *options).data["path"]))

    def workspaces(self):
        return {each["name"]: Repo(Path(each["path"])) for each in self.accord("workspace", "list").data["workspaces"]}

    def collisions(self):
        return [(each["kind"], each["sides"]) for each in self.accord("check").data["findings"]]

    def subjects(self, branch="main"):
        return self.git("log", "--format=%s", f"refs/heads/{branch}", "--").splitlines()

    def settle(self):
        """Wait for what a command left running: a queue's worker, or a git that finishes its write."""
        wait_until(lambda: not any(map(self._is_at_work, psutil.process_iter(["cwd"]))), seconds=120)

    def assert_sound(self):
        self.settle()
        assert self._positions() <= self._vouched_for | set(self._passed.read_text().split()), "untested work landed"
        assert self.accord("events", "audit").data["valid"]
        self.git("fsck", "--connectivity-only", "--no-dangling")
        if (self.path / ".git").exists():
            assert self.git("status", "--porcelain") == ""

    def save(self, copy):
        self.settle()
        shutil.copytree(self.root, copy, symlinks=True)
        _copy_database("{}", "{}_saved")

    def go_back_to(self, copy):
        self.settle()
        for child in self.root.iterdir():
            shutil.rmtree(child) if child.is_dir() else child.unlink()
        shutil.copytree(copy, self.root, symlinks=True, dirs_exist_ok=True)
        _copy_database("{}_saved", "{}")

    def _positions(self):
        return {self.git("rev-parse", "main^{tree}"), *self.git("log", "-g", "--format=%T", "main", "--").split()}

    def _is_at_work(self, process):
        return Path(process.info["cwd"] or "/").is_relative_to(self.root)


def _copy_database(source, destination):
    """With `--store postgres`. The names are patterns for that of the test's own."""
    if url := os.environ.get("ACCORD_DB"):
        import psycopg

        server, _, name = url.rpartition("/")
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"DROP DATABASE IF EXISTS {destination.format(name)} WITH (FORCE)")
            connection.execute(f"CREATE DATABASE {destination.format(name)} TEMPLATE {source.format(name)}")


def home_under(root):
    """The variables that keep workspaces, checkouts for checks and clients' settings there."""
    home = root / "home"
    home.mkdir(parents=True, exist_ok=True)
    (home / ".gitconfig").write_text("[user]\n\tname = Tester\n\temail = tester@example.com\n")
    return {"HOME": str(home)}


def assert_names_its_cause(error, *words):
    assert error["code"] != "INTERNAL_ERROR", error
    assert error["hints"], error
    assert not words or any(word in error["message"].lower() for word in words), error
