"""A private object directory, so that analysis adds nothing to the user's repository."""

import shutil
import time
from pathlib import Path

from accord.git.process import Git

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
        return git.using(**self._variables)
