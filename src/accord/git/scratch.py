"""A private object directory, so that analysis adds nothing to the user's repository."""

import shutil
import time
import zlib
from contextlib import suppress
from pathlib import Path

from accord.git.process import Git

NOTES = ("reading", "snapshot")  # The files, in a folder for each worktree, that name objects.

_SECONDS_A_DAY = 86_400


class Scratch:
    """Each day has its own folder, which bounds the size. Yesterday's is kept for a process that began then."""

    def __init__(self, root: Path, common_dir: Path) -> None:
        today = int(time.time() // _SECONDS_A_DAY)
        self.directory = root / f"day-{today}"
        objects = self.directory / "objects"
        if not objects.is_dir():
            for folder in root.glob("day-*"):
                if folder.name not in (self.directory.name, f"day-{today - 1}"):
                    shutil.rmtree(folder, ignore_errors=True)
            objects.mkdir(parents=True, exist_ok=True)
        # Quoted, since a colon would split the path in two.
        shared = str(common_dir / "objects").replace("\\", "\\\\").replace('"', '\\"')
        self._variables = {"GIT_OBJECT_DIRECTORY": str(objects), "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{shared}"'}

    def enclose(self, git: Git) -> Git:
        """Git that reads the repository's objects and ours, and writes only here."""
        return git.using(**self._variables)._replace(after_failure=self._repair)

    def _repair(self) -> str | None:
        """Git never writes an object again, even one that a power cut left empty. And `git gc` knows of no snapshot."""
        damaged = [file for file in self.directory.glob("objects/??/[0-9a-f][0-9a-f]*") if _is_damaged(file)]
        for file in (*damaged, *(note for name in NOTES for note in self.directory.glob(f"*/{name}"))):
            with suppress(OSError):
                file.unlink()
        return "Accord's cache was damaged, and has been repaired. Try again." if damaged else None


def _is_damaged(loose_object: Path) -> bool:
    try:
        zlib.decompress(loose_object.read_bytes())
    except (OSError, zlib.error) as error:
        return isinstance(error, zlib.error)
    return False
