"""Keep a worktree's objects in a file. They outlive `git gc` with no ref, which could be pushed with a secret in it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from accord.git.checkouts import Checkout
from accord.git.process import Git

_OBJECT_ID = re.compile(rb"\b(?:[0-9a-f]{40}|[0-9a-f]{64})\b")
_NOT_NOTES = ("index", "sharedindex", "modules")


def pack_unshared(checkout: Checkout, commits: Iterable[str], shared: str, pack: Path) -> None:
    """All that the commits, the index, the reflog and any paused operation need, less what the commit `shared` has."""
    reflog = checkout.git.text("rev-list", "--walk-reflogs", "HEAD", "--", accept=(0, 128)).split()
    wanted = {*commits, *reflog, *checkout.private_refs().values(), *_noted_ids(checkout.git_dir)}
    request = "".join(f"{line}\n" for line in (*wanted, f"^{shared}", f"^{shared}^{{tree}}")).encode()
    options = ("--objects", "--no-object-names", "--ignore-missing", "--single-worktree", "--indexed-objects")
    objects = checkout.git.run("rev-list", *options, "--stdin", stdin=request)
    with pack.open("wb") as sink:
        checkout.git.streaming(sink=sink).run("pack-objects", "--quiet", "--stdout", stdin=objects)


def unpack(git: Git, pack: Path) -> None:
    with pack.open("rb") as source:
        git.streaming(source=source).run("unpack-objects", "-q")


def _noted_ids(git_dir: Path) -> Iterator[str]:
    """Git notes the steps of a rebase, its autostash, the other side of a merge and so on in small text files."""
    for entry in git_dir.iterdir():
        if entry.stem not in _NOT_NOTES:
            for file in filter(Path.is_file, (entry, *entry.rglob("*"))):
                yield from map(bytes.decode, _OBJECT_ID.findall(file.read_bytes()))
