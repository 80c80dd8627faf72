"""Make a side fit to leave this machine: with no ignored file and no likely secret, in its tree or its history."""

import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

from accord.git.commits import INTERNAL_IDENTITY
from accord.git.history import merge_bases
from accord.git.objects import Objects
from accord.git.process import Git, decode_path, encode_path, fields
from accord.git.repository import SHARE_SETTING, Repository
from accord.secrets import likely_secret

MAX_SHARED_MIB = 32
_MESSAGES = "a commit message"


def shares_edits(repository: Repository) -> bool:
    """It is among Git's own settings, since that is the choice of one machine's user and never a repository's."""
    return repository.setting(SHARE_SETTING, "bool") == "true"


class Censor:
    """`objects` sees the snapshots, and is where new commits go. The remote has all of `target` already."""

    def __init__(self, objects: Objects, target: str, worktree: Git | None = None) -> None:
        self._objects = objects
        self._git = objects.git
        self._target = target
        self._worktree = worktree
        self.withheld: dict[str, str] = {}  # What it is, by path.

    def secrets_in_history(self, head: str) -> dict[str, str]:
        """Of every commit that the target lacks, since a secret that a later commit deletes would be pushed too."""
        found = self._secrets(self._new_files(head))
        if kind := likely_secret("", self._git.run("log", "--format=%B", head, f"^{self._target}"), b""):
            found[_MESSAGES] = kind
        return found

    def fit(self, head: str, snapshot: str, edited: Collection[str]) -> tuple[str, str]:
        """What may stand for each. If its history may not leave, `head` becomes one commit with the work that may."""
        self.withheld = self.secrets_in_history(head) | self._unfit(self._new_files(head), ())
        bases = merge_bases(self._git, head, self._target) if self.withheld else []
        committed = self._filtered(head, next(iter(bases), self._target), ()) if self.withheld else head
        return committed, committed if snapshot == head else self._filtered(snapshot, committed, edited)

    def _new_files(self, head: str) -> list[tuple[str, str]]:
        listing = self._git.run("rev-list", "--objects", "--filter=object:type=blob", head, f"^{self._target}")
        entries = (line.partition(b" ") for line in listing.split(b"\n"))
        return [(decode_path(path), oid.decode()) for oid, _, path in entries if path]

    def _secrets(self, files: Iterable[tuple[str, str]]) -> dict[str, str]:
        objects = self._objects
        small = (each for each in files if objects.size(each[1]) <= MAX_SHARED_MIB * 2**20)
        kinds = (
            (path, likely_secret(path, objects.read(oid), objects.read_file(self._target, path))) for path, oid in small
        )
        return {path: kind for path, kind in kinds if kind}

    def _unfit(self, files: Collection[tuple[str, str]], edited: Collection[str]) -> dict[str, str]:
        """A file that the target tracks in spite of an ignore rule is shared like any other, once it is committed."""
        unfit = {path: "too large" for path, oid in files if self._objects.size(oid) > MAX_SHARED_MIB * 2**20}
        doubtful = [path for path, _ in files if path in edited or not self._objects.find(self._target, path)]
        if doubtful and self._worktree:
            root = self._worktree.directory
            linked = {path for path in doubtful if any((root / each).is_symlink() for each in Path(path).parents[:-1])}
            unfit |= dict.fromkeys(linked, "behind a symbolic link, where Git cannot say whether it is ignored")
            request = b"".join(b"./" + encode_path(path) + b"\0" for path in doubtful if path not in linked)
            git = self._worktree.using(GIT_LITERAL_PATHSPECS="0")
            ignored = git.run("check-ignore", "--no-index", "-z", "--stdin", stdin=request, accept=(0, 1))
            unfit |= {decode_path(path[2:]): "an ignored file" for path in fields(ignored)}
        return unfit

    def _filtered(self, commit: str, parent: str, edited: Collection[str]) -> str:
        """Its tree on that parent, with each file that may not leave as the parent has it."""
        changes = self._objects.diff(parent, commit)
        files = [(each.path, each.new.oid) for each in changes if each.new and each.new.mode != "160000"]
        withheld = self._secrets(files) | self._unfit(files, edited)
        self.withheld |= withheld
        entries = b"".join(
            f"{each.new.mode} {each.new.oid}\t".encode() + encode_path(each.path) + b"\0"
            if each.new
            else f"0 {'0' * len(commit)}\t".encode() + encode_path(each.path) + b"\0"
            for each in changes
            if each.path not in withheld
        )
        tree = self._objects.tree_of(commit)
        if withheld:
            with tempfile.TemporaryDirectory(prefix="accord-") as folder:
                git = self._git.using(GIT_INDEX_FILE=str(Path(folder, "index")))
                git.run("read-tree", parent)
                git.run("update-index", "--add", "--replace", "-z", "--index-info", stdin=entries)
                tree = git.text("write-tree")
        return self._git.using(**INTERNAL_IDENTITY).text("commit-tree", "-p", parent, "-m", "Work in progress", tree)
