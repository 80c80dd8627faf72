"""Compare, duplicate and delete files and folders. Nothing here follows a symbolic link."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

_MAX_BYTES_READ = 2**20
_PATHS_SHOWN = 3
# Merely using a dependency writes these into it.
_WRITTEN_BY_USE = frozenset({"__pycache__", ".cache", ".vite", ".vite-temp", ".vitest", ".tmp"})


def fingerprint(path: Path) -> str:
    """Changes when the file does, or anything in the folder."""
    facts = path.lstat()
    if stat.S_ISDIR(facts.st_mode):
        content = os.fsencode("\0".join(sorted(_signatures(str(path)))))
    elif stat.S_ISREG(facts.st_mode) and facts.st_size <= _MAX_BYTES_READ:
        content = b"%o %s" % (facts.st_mode, path.read_bytes())
    else:
        content = signature(facts).encode()
    return hashlib.sha256(content).hexdigest()


def signature(facts: os.stat_result) -> str:
    # Not the change time, which moves whenever a package manager links the same file elsewhere.
    return f"{facts.st_mode} {facts.st_ino} {facts.st_size} {facts.st_mtime_ns}"


def _signatures(folder: str) -> Iterator[str]:
    for entry in list(os.scandir(folder)):
        if not entry.is_dir(follow_symlinks=False):
            yield f"{entry.path} {signature(entry.stat(follow_symlinks=False))}"
        elif entry.name not in _WRITTEN_BY_USE:
            yield from _signatures(entry.path)


def is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def is_behind_link(path: Path) -> bool:
    """Whether a folder on the way to it is a link. The root that it was joined to must be resolved."""
    return os.path.realpath(path.parent) != str(path.parent)


def ancestors(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def outermost(paths: Iterable[str]) -> list[str]:
    """Without those that lie inside another."""
    unique = set(paths)
    return sorted(path for path in unique if unique.isdisjoint(ancestors(path)))


def delete(path: Path) -> None:
    if not is_folder(path):
        path.unlink(missing_ok=True)
        return
    if path.is_mount():
        raise PermissionError(f"{path} is a mount point, and what is on it may be shared")
    if not os.access(path, os.R_OK | os.W_OK | os.X_OK):  # Go, for one, makes its folders read-only.
        path.chmod(0o700)
    for child in list(path.iterdir()):
        delete(child)
    path.rmdir()


def duplicate(source: Path, destination: Path, *, share: bool = False) -> None:
    """With `share`, files are hard links where they can be, which suits a source that is about to be deleted."""
    import shutil  # Slow to import, and a recycled workspace seldom needs it.

    destination.parent.mkdir(parents=True, exist_ok=True)
    if is_folder(source):
        destination.mkdir()
        for child in source.iterdir():
            duplicate(child, destination / child.name, share=share)
        shutil.copystat(source, destination)
    elif not (share and _link(source, destination)) and (source.is_symlink() or source.is_file()):
        shutil.copy2(source, destination, follow_symlinks=False)


def _link(source: Path, destination: Path) -> bool:
    try:
        os.link(source, destination, follow_symlinks=False)
    except OSError:  # Another file system, or one without hard links.
        return False
    return True


def some(paths: Sequence[str]) -> str:
    """The first few, for a message."""
    rest = len(paths) - _PATHS_SHOWN
    return ", ".join(paths[:_PATHS_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")
