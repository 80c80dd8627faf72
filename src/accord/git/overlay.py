"""Put a private tree's files in a checkout, with no trace of them in its index or in the repository."""

import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from accord.git.process import Git
from accord.git.scratch import Scratch


class Overlay(NamedTuple):
    tree: str
    scratch: Scratch

    def apply(self, checkout: Git, git_dir: Path) -> None:
        with tempfile.TemporaryDirectory(dir=self.scratch.directory) as folder:
            index = shutil.copy2(git_dir / "index", folder)
            git = self.scratch.enclose(checkout).using(GIT_INDEX_FILE=str(index))
            git.run("-c", "core.sparseCheckout=false", "read-tree", "--reset", "-u", self.tree)
