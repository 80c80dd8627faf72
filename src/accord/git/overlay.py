"""Put a private tree's files in a checkout, with none of their contents reaching its index or the repository."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from accord.git.checkouts import Checkout
from accord.git.scratch import Scratch


class Overlay(NamedTuple):
    tree: str
    scratch: Scratch

    @contextmanager
    def laid_over(self, checkout: Checkout) -> Iterator[Checkout]:
        """Gives the checkout as seen through a private index, which holds the tree."""
        with tempfile.TemporaryDirectory(dir=self.scratch.directory) as folder:
            index = shutil.copy2(checkout.git_dir / "index", folder)
            covered = checkout._replace(git=self.scratch.enclose(checkout.git).using(GIT_INDEX_FILE=str(index)))
            covered.fill_with(self.tree)
            checkout.git.run("add", "--intent-to-add", "--all")  # A check may ask Git for the files. Only names go in.
            yield covered
