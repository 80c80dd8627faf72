"""Commit a worktree's edits as its user would, with the repository's hooks."""

from collections.abc import Mapping, Sequence

from accord.errors import AccordError, Code
from accord.git.process import Git, decode_path
from accord.git.status import Edit, read_status
from accord.redaction import Redactor

_HOOK_OUTPUT_BYTES = 3000


def commit_edits(git: Git, edits: Sequence[Edit], message: str, environment: Mapping[str, str]) -> None:
    """The hooks get only `environment`. If one refuses, the edits stay staged."""
    git = git.with_hooks().shielded()._replace(inherits=environment)
    paths = b"".join(edit.path + b"\0" for edit in edits if not edit.is_only_staged)
    git.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=paths)
    output = git.attempt("commit", "--quiet", "--cleanup=whitespace", "--file=-", stdin=message.encode())
    if output.status:
        said = (
            Redactor.around(git.directory, environment).tail(output.stdout + output.stderr, _HOOK_OUTPUT_BYTES).strip()
        )
        raise AccordError(Code.CHECK_FAILED, f"The commit was refused:\n{said}", "Put that right, then finish again.")


def merge_in(git: Git, commit: str, message: str) -> list[str]:
    """Merge a commit into a clean worktree. Returns the paths that are left with conflicts, to be edited."""
    options = ("--quiet", "--commit", "--no-squash", "--ff", "--no-edit", "--no-autostash", "--no-overwrite-ignore")
    output = git.shielded().attempt("merge", *options, "--message", message, commit)
    conflicted = [decode_path(edit.path) for edit in read_status(git) if edit.is_unmerged]
    if output.status and not conflicted:
        raise git.failure("merge", output)
    return conflicted
