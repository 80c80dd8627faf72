"""Locks among Accord's own processes. The system releases one when its holder dies, so none is ever stale."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def hold(file: Path) -> Iterator[int]:
    """Wait for the lock. Gives its descriptor, which a child process can inherit to keep it held."""
    with _locked(file, fcntl.LOCK_EX) as descriptor:
        assert descriptor is not None
        yield descriptor


@contextmanager
def try_hold(file: Path) -> Iterator[int | None]:
    """Like `hold`, but gives None at once if another holds the lock."""
    with _locked(file, fcntl.LOCK_EX | fcntl.LOCK_NB) as descriptor:
        yield descriptor


def is_held(file: Path) -> bool:
    """Unlike with `try_hold`, two that ask at once do not see each other."""
    with _locked(file, fcntl.LOCK_SH | fcntl.LOCK_NB) as descriptor:
        return descriptor is None


@contextmanager
def _locked(file: Path, mode: int) -> Iterator[int | None]:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as handle:
        try:
            fcntl.flock(handle, mode)
        except BlockingIOError:
            held = False
        else:
            held = True
        try:
            yield handle.fileno() if held else None
        finally:
            # Closing would not do: a daemon that a child left behind may share the descriptor.
            fcntl.flock(handle, fcntl.LOCK_UN)
