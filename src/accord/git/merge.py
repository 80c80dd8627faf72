"""Merge commits to a tree, with no checkout."""

import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from accord.git.objects import Entry, Objects
from accord.git.process import Git, decode_path, encode_path, fields

# A custom merge driver's output comes before the tree's id.
_TREE_ID = re.compile(rb"(?:[0-9a-f]{64}|[0-9a-f]{40})\Z")
_ATTRIBUTE_FILE = re.compile(rb"100\d+ blob (\w+)\t((?:[^/]+/)*\.gitattributes)")


class Conflict(NamedTuple):
    """A path that Git could not merge. `kind` is Git's stable name for the cause, such as `contents`."""

    path: str
    kind: str
    base: Entry | None
    ours: Entry | None
    theirs: Entry | None
    related_paths: tuple[str, ...]


class Merge(NamedTuple):
    """In `tree`, a file whose contents conflict holds two-way conflict markers."""

    tree: str
    clean: bool
    conflicts: list[Conflict]


class Merger:
    """Merges under the attributes of one commit.

    Git reads `.gitattributes` from the directory that it runs in, where an untracked `merge=union` line could hide a
    conflict. So it runs in a directory that holds that commit's attribute files and nothing else.
    """

    def __init__(self, objects: Objects, attributes_from: str) -> None:
        self.objects = objects
        self.attributes_from = attributes_from
        self._directory: tempfile.TemporaryDirectory[str] | None = None

    def close(self) -> None:
        if self._directory:
            self._directory.cleanup()
            self._directory = None

    def merge(self, ours: str, theirs: str) -> Merge:
        """Merge two commits, given by id."""
        git = self._git()
        output = git.attempt("merge-tree", "--write-tree", "-z", ours, theirs)
        head, _, rest = output.stdout.partition(b"\0")
        tree = _TREE_ID.search(head)
        if output.status > 1 or not tree:  # A bad revision also exits with 1.
            raise git.failure("merge-tree", output)
        clean = output.status == 0
        return Merge(tree[0].decode(), clean, [] if clean else _parse_conflicts(rest))

    def with_own_driver(self, paths: Iterable[str]) -> list[str]:
        """Those of the paths for which the repository says how to merge, other than by Accord's own driver."""
        request = b"".join(encode_path(path) + b"\0" for path in paths)
        answers = fields(self._git().run("check-attr", "-z", "--stdin", "merge", stdin=request))
        return [
            decode_path(path)
            for path, driver in zip(answers[::3], answers[2::3], strict=True)
            if driver not in (b"unspecified", b"set", b"text", b"accord")
        ]

    def _git(self) -> Git:
        # With no index, the attribute files of the main checkout's branch cannot come in by that way.
        directory = self._attribute_directory()
        return self.objects.git.at(directory).using(GIT_WORK_TREE=".", GIT_INDEX_FILE=str(directory / ".no-index"))

    def _attribute_directory(self) -> Path:
        if not self._directory:
            self._directory = tempfile.TemporaryDirectory(prefix="accord-merge-")
            # Listing the whole tree takes an eighth of the time that Git needs to match a pattern in it.
            listing = self.objects.git.run("ls-tree", "-r", "-z", "--full-tree", self.attributes_from)
            for record in (each for each in fields(listing) if each.endswith(b".gitattributes")):
                if (found := _ATTRIBUTE_FILE.fullmatch(record)) and b".." not in found[2].split(b"/"):
                    file = Path(self._directory.name, os.fsdecode(found[2]))
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(self.objects.read(found[1].decode()))
        return Path(self._directory.name)


def merge_lines(base: Path, ours: Path, theirs: Path, marker_size: int) -> bool:
    """Git's own merge into `ours`. False if that then has conflict markers, or was left alone as binary or huge."""
    labels = ("-L", "ours", "-L", "base", "-L", "theirs")
    files = map(str, (ours, base, theirs))
    return Git(ours.parent).attempt("merge-file", f"--marker-size={marker_size}", *labels, *files).status == 0


def _parse_conflicts(output: bytes) -> list[Conflict]:
    records = iter(output.split(b"\0"))
    stages: dict[str, dict[int, Entry]] = {}
    for record in iter(records.__next__, b""):
        details, _, raw_path = record.partition(b"\t")
        mode, oid, stage = details.decode().split()
        stages.setdefault(decode_path(raw_path), {})[int(stage)] = Entry(mode, oid)

    causes: dict[str, tuple[str, tuple[str, ...]]] = {}
    for count in iter(records.__next__, b""):
        paths = tuple(decode_path(next(records)) for _ in range(int(count)))
        label, _message = next(records).decode(), next(records)
        if label.startswith("CONFLICT"):
            # Some conflicts, such as a folder split in two, leave no entry in the list of files.
            for path in [path for path in paths if path in stages] or paths[:1]:
                causes.setdefault(path, (label.removeprefix("CONFLICT").strip(" ()"), paths))

    conflicts = []
    for path in sorted(stages.keys() | causes.keys()):
        kind, related = causes.get(path, ("contents", (path,)))
        base, ours, theirs = map(stages.get(path, {}).get, (1, 2, 3))
        conflicts.append(Conflict(path, kind, base, ours, theirs, related))
    return conflicts
