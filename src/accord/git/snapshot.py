"""Turn a worktree's real state into a commit, touching none of the user's indexes, refs or objects."""

import hashlib
import json
import os
import re
import stat
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from accord.errors import AccordError
from accord.git.commits import INTERNAL_IDENTITY
from accord.git.process import Git, decode_path, encode_path, fields
from accord.git.scratch import Scratch
from accord.git.status import Edit, read_status
from accord.git.worktrees import CLOCK_TICK_SECONDS, Worktree

MAX_UNTRACKED_MIB = 1
MAX_TRACKED_MIB = 32
MAX_UNTRACKED_FILES = 10_000
MAX_DEPTH = 200

_INSTALLED = re.compile(rb"((?:[^/]+/)*?node_modules/)|(.+/)pyvenv\.cfg\Z")


class Snapshot(NamedTuple):
    commit: str  # HEAD itself if nothing differs from it.
    paths: list[str]  # What is uncommitted.
    left_out: dict[str, str]  # The reason, by path.
    changed_at: float


class _Reading(NamedTuple):
    """The last snapshot of a worktree, and what is known of the moment before it was taken."""

    git_state: str
    mark: str | None
    began_at: float
    snapshot: Snapshot


def take_snapshot(worktree: Worktree, scratch: Scratch, mark: str | None = None) -> Snapshot:
    """Safe to call from several threads and processes at once.

    `mark` is a word that changes whenever a file in the worktree does. Under the same one, nothing is read again.
    """
    last = _last_reading(worktree, scratch) if mark else None
    if last and last.mark == mark:
        return last.snapshot
    git_state, began_at = _git_state(worktree), time.time() - CLOCK_TICK_SECONDS
    with tempfile.TemporaryDirectory(dir=scratch.directory) as folder:
        camera = _Camera(worktree, scratch, Path(folder))
        reading = _Reading(git_state, mark, began_at, camera.shoot())
        camera.keep(camera.kept / "reading", json.dumps(reading).encode())
    return reading.snapshot


def recent_snapshot(worktree: Worktree, scratch: Scratch, seconds: float) -> Snapshot | None:
    """One at most that old, unless a glance shows it outdated. A first edit to some other file escapes a glance."""
    last = _last_reading(worktree, scratch)
    if not last or not 0 <= time.time() - last.began_at <= seconds:
        return None
    files = [worktree.path / os.fsdecode(encode_path(path)) for path in last.snapshot.paths]
    places = {worktree.path, *files, *(file.parent for file in files)}
    is_touched = any(place.lstat().st_ctime >= last.began_at for place in places if os.path.lexists(place))
    return None if is_touched else last.snapshot


def index_bytes(worktree: Worktree) -> int:
    """A measure of what a snapshot costs: about 100 for each tracked file."""
    return _users_index(worktree).stat().st_size


def _last_reading(worktree: Worktree, scratch: Scratch) -> _Reading | None:
    """None too if HEAD or the index has changed since."""
    try:
        git_state, mark, began_at, snapshot = json.loads((_kept_folder(worktree, scratch) / "reading").read_bytes())
        reading = _Reading(git_state, mark, began_at, Snapshot(*snapshot))
    except (OSError, ValueError, TypeError):
        return None
    return reading if git_state == _git_state(worktree) else None


def _git_state(worktree: Worktree) -> str:
    return f"{worktree.head} {_version(_users_index(worktree).stat())}"


def _kept_folder(worktree: Worktree, scratch: Scratch) -> Path:
    return scratch.directory / hashlib.sha256(os.fsencode(worktree.path)).hexdigest()[:16]


def _users_index(worktree: Worktree) -> Path:
    assert worktree.git_dir
    return worktree.git_dir / "index"


def _version(file: os.stat_result) -> str:
    return f"{file.st_ino}-{file.st_size}-{file.st_mtime_ns}-{file.st_ctime_ns}"


class _Camera:
    """Works on a copy of the worktree's index. The copy is kept, warm, until the user's own changes."""

    def __init__(self, worktree: Worktree, scratch: Scratch, folder: Path) -> None:
        assert worktree.head
        self.root = os.fsencode(worktree.path) + b"/"
        self.head = worktree.head
        self.users_index = _users_index(worktree)
        self.folder = folder
        self.index = folder / "index"
        self.git: Git = scratch.enclose(worktree.git).using(GIT_INDEX_FILE=str(self.index))
        self.kept = _kept_folder(worktree, scratch)
        self.kept.mkdir(exist_ok=True)
        self.left_out: dict[str, str] = {}
        self.changed_at = 0.0

    def shoot(self) -> Snapshot:
        edits = [edit for edit in self._without_crowds(self._without_installed(self._status())) if self._fits(edit)]
        commit = self._commit(edits) if edits else self.head
        return Snapshot(commit, [decode_path(edit.path) for edit in edits], self.left_out, self.changed_at)

    def _status(self) -> list[Edit]:
        original = self.users_index.stat()
        self.changed_at = original.st_mtime
        version = _version(original)
        warm_index, hidden_list = self.kept / f"{version}.index", self.kept / f"{version}.hidden"
        try:
            hidden = fields(hidden_list.read_bytes())
            edits = self._status_from(warm_index, warm_index)
        except (OSError, AccordError):  # Not kept yet, or damaged.
            for outdated in self.kept.iterdir():
                outdated.unlink(missing_ok=True)
            edits = self._status_from(self.users_index, warm_index)
            hidden = self._hidden_paths()
            self.keep(hidden_list, b"".join(path + b"\0" for path in hidden))
        for path in hidden:
            self.left_out[decode_path(path)] = "marked assume-unchanged or skip-worktree, so edits to it are unseen"
        return edits

    def _status_from(self, source: Path, warm_index: Path) -> list[Edit]:
        self.index.unlink(missing_ok=True)
        if source == warm_index:
            self.index.hardlink_to(source)  # As good as a copy: Git replaces an index, and never writes into one.
        else:
            _copy_index(source, self.index)
        written_at = self.index.stat().st_mtime_ns
        edits = read_status(self.git.using(GIT_OPTIONAL_LOCKS="1"))
        if source != warm_index or self.index.stat().st_mtime_ns != written_at:
            _copy_index(self.index, self.folder / "refreshed")
            (self.folder / "refreshed").replace(warm_index)
        return edits

    def _hidden_paths(self) -> list[bytes]:
        flagged = (line[2:] for line in fields(self.git.run("ls-files", "-v", "-z")) if line[:1] not in b"HM")
        return [path for path in flagged if os.path.lexists(self.root + path)]  # The rest lie outside a sparse cone.

    def _without_installed(self, edits: list[Edit]) -> list[Edit]:
        """Leave out each `node_modules` and virtualenv that nobody ignored."""
        marks = (_INSTALLED.match(edit.path) for edit in edits if edit.is_untracked)
        folders = tuple({mark[1] or mark[2] for mark in marks if mark})
        self.left_out |= dict.fromkeys(map(decode_path, folders), "installed packages, which Git should ignore")
        return [edit for edit in edits if not (edit.is_untracked and edit.path.startswith(folders))]

    def _without_crowds(self, edits: list[Edit]) -> list[Edit]:
        untracked = Counter(_top_folder(edit.path) for edit in edits if edit.is_untracked)
        crowded, excess = set(), untracked.total() - MAX_UNTRACKED_FILES
        for folder, count in untracked.most_common():
            if excess > 0:
                crowded.add(folder)
                excess -= count
                self.left_out[decode_path(folder)] = f"holds {count:,} untracked files; ignore or commit them"
        return [edit for edit in edits if not (edit.is_untracked and _top_folder(edit.path) in crowded)]

    def _fits(self, edit: Edit) -> bool:
        if edit.path.endswith(b"/"):  # A repository or worktree inside this one is not part of it.
            return False
        if edit.path.count(b"/") > MAX_DEPTH:
            self.left_out[decode_path(_top_folder(edit.path))] = f"holds files over {MAX_DEPTH} folders deep"
            return False
        try:
            facts = os.lstat(self.root + edit.path)
        except OSError:
            return True
        self.changed_at = max(self.changed_at, facts.st_mtime)
        limit = MAX_UNTRACKED_MIB if edit.is_untracked else MAX_TRACKED_MIB
        if edit.is_only_staged or not stat.S_ISREG(facts.st_mode):
            return True
        if facts.st_size > limit * 2**20:
            self.left_out[decode_path(edit.path)] = f"uncommitted and over {limit} MiB"
        elif not os.access(self.root + edit.path, os.R_OK):
            self.left_out[decode_path(edit.path)] = "cannot be read"
        return decode_path(edit.path) not in self.left_out

    def _commit(self, edits: list[Edit]) -> str:
        digest = self._digest(edits)
        note = self.kept / "snapshot"
        known_digest, _, commit = self._recall(note).partition(" ")
        if known_digest == digest and (self.kept.parent / "objects" / commit[:2] / commit[2:]).exists():
            return commit
        unstaged = b"".join(edit.path + b"\0" for edit in edits if not edit.is_only_staged)
        self.git.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=unstaged)
        tree = self.git.text("write-tree")
        commit = self.git.using(**INTERNAL_IDENTITY).text("commit-tree", "-p", self.head, "-m", "Snapshot", tree)
        if self._digest(edits) == digest:  # Otherwise a file changed under us, and the commit may hold either version.
            self.keep(note, f"{digest} {commit}".encode())
        return commit

    def _digest(self, edits: list[Edit]) -> str:
        digest = hashlib.sha256(self.head.encode())
        for edit in edits:
            content = b"" if edit.is_only_staged else _content(Path(os.fsdecode(self.root + edit.path)))
            digest.update(b"%s\0%d\0%s" % (edit.record, len(content), content))
        return digest.hexdigest()

    def _recall(self, file: Path) -> str:
        try:
            return file.read_text(errors="replace")
        except OSError:
            return ""

    def keep(self, file: Path, content: bytes) -> None:
        draft = self.folder / "draft"
        draft.write_bytes(content)
        draft.replace(file)


def _copy_index(source: Path, copy: Path) -> None:
    """Git trusts entries older than the index, so the copy needs the time of the very file that was read."""
    with source.open("rb") as reader:
        written_at = os.fstat(reader.fileno()).st_mtime_ns
        copy.write_bytes(reader.read())
    os.utime(copy, ns=(written_at, written_at))


def _top_folder(path: bytes) -> bytes:
    return path.partition(b"/")[0] + b"/" if b"/" in path else b"./"


def _content(file: Path) -> bytes:
    try:
        mode = file.lstat().st_mode
        if stat.S_ISLNK(mode):
            return b"link " + os.fsencode(file.readlink())
        return b"%o " % mode + (file.read_bytes() if stat.S_ISREG(mode) else b"")
    except OSError:
        return b"gone"
