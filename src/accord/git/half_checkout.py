"""Take back what Git wrote in someone's checkout before the disk filled up, since it would block every later try."""

import os

from accord.git.checkouts import locate
from accord.git.objects import Entry, parse_raw_diff
from accord.git.process import encode_path
from accord.git.worktrees import Worktree


def undo_half_checkout(worktree: Worktree, commit: str, began_at: float) -> None:
    git = worktree.git.shielded()
    differences = git.run("diff-index", "--cached", "-R", "-z", "--no-abbrev", "--no-renames", commit, "--")
    missing = []
    for change in parse_raw_diff(differences):
        file = locate(worktree.path, change.path)
        if change.new:
            _delete_if_gits(worktree, change.path, change.new, began_at)
        # A folder's time moves when Git takes a file out of it.
        was_taken_out = not os.path.lexists(file) and (
            not file.parent.is_dir() or file.parent.stat().st_ctime >= began_at
        )
        if change.old and was_taken_out:
            missing.append((change.path, change.old))
    for path, entry in missing:
        # There may be no room for it either. A file that is missing is in nobody's way, and a cut one would be.
        if git.attempt("checkout-index", "-z", "--stdin", stdin=encode_path(path)).status:
            _delete_if_gits(worktree, path, entry, began_at)


def _delete_if_gits(worktree: Worktree, path: str, entry: Entry, began_at: float) -> None:
    """Only if it was written since then, and holds that version or the start of it."""
    file = locate(worktree.path, path)
    if entry.is_file and file.is_file() and not file.is_symlink() and file.stat().st_ctime >= began_at:
        whole = worktree.git.run("cat-file", "--filters", f"--path={os.fsdecode(encode_path(path))}", entry.oid)
        if whole.startswith(file.read_bytes()):
            file.unlink()
