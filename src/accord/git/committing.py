"""Commit a worktree's edits as its user would, with the repository's hooks."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import PurePosixPath

from accord.errors import AccordError, Code
from accord.git.checkouts import locate, untracked_roots
from accord.git.process import Git, decode_path, fields
from accord.git.status import Edit, read_status
from accord.redaction import Redactor

_HOOK_OUTPUT_BYTES = 3000


def commit_edits(git: Git, edits: Sequence[Edit], message: str, environment: Mapping[str, str]) -> None:
    """The hooks get only `environment`. If one refuses, the edits stay staged."""
    git = git.with_hooks().shielded()._replace(inherits=environment)
    paths = b"".join(edit.path + b"\0" for edit in edits if not edit.is_only_staged)
    git.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=paths)
    author = {name: os.environ[name] for name in ("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL") if name in os.environ}
    output = git.using(**author).attempt(
        "commit", "--quiet", "--cleanup=whitespace", "--file=-", stdin=message.encode()
    )
    if output.status:
        said = (
            Redactor.around(git.directory, environment).tail(output.stdout + output.stderr, _HOOK_OUTPUT_BYTES).strip()
        )
        raise AccordError(Code.CHECK_FAILED, f"The commit was refused:\n{said}", "Put that right, then finish again.")


def merge_in(git: Git, commit: str, message: str) -> list[str]:
    """Merge a commit into a clean worktree. Returns the paths that are left with conflicts, to be edited."""
    if at_risk := list(islice(_untracked_in_the_way(git, commit), 5)):
        problem = f"Merging the target in would overwrite {', '.join(at_risk)}, which Git does not track here."
        raise AccordError(Code.INVALID_TRANSITION, problem, "Move that aside, then finish again.")
    options = ("--quiet", "--commit", "--no-squash", "--ff", "--no-edit", "--no-autostash")
    output = git.shielded().attempt("merge", *options, "--message", message, commit)
    conflicted = [decode_path(edit.path) for edit in read_status(git) if edit.is_unmerged]
    if output.status and not conflicted:
        raise git.failure("merge", output)
    return conflicted


def _untracked_in_the_way(git: Git, commit: str) -> Iterator[str]:
    """`git merge --no-overwrite-ignore` spares ignored files only in a fast-forward."""
    roots = set(map(PurePosixPath, untracked_roots(git)))
    holders = {folder for root in roots for folder in root.parents}
    incoming = git.run("diff", "-z", "--name-only", "--no-renames", "--diff-filter=d", f"HEAD...{commit}", "--")
    for path in (PurePosixPath(decode_path(each)) for each in fields(incoming)):
        if path in holders or not roots.isdisjoint((path, *path.parents)):
            file, *folders = (locate(git.directory, str(each)) for each in (path, *path.parents))
            if os.path.lexists(file) or any(folder.is_symlink() or folder.is_file() for folder in folders):
                yield str(path)
