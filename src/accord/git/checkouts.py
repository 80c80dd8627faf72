"""Make, inspect and reset the linked worktrees that Accord owns. Nothing here asks whether work would be lost."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from accord import locks
from accord.git.objects import parse_raw_diff
from accord.git.process import Git, decode_path, encode_path, fields
from accord.git.repository import Repository
from accord.git.worktrees import linked_git_dir, read_pointer

_PATHS_A_CALL = 500
# An entry of the index is listed as `TAG MODE ID STAGE<tab>PATH`.
_ANY_ENTRY = re.compile(rb"\0[^\t]+\t([^\0]+)")
_HIDDEN_ENTRY = re.compile(rb"\0[^HM] [^\t]+\t([^\0]+)")
_SUBMODULE_ENTRY = re.compile(rb"\0. 160000 [^\t]+\t([^\0]+)")
_PRIVATE_REFS = ("refs/worktree", "refs/bisect", "refs/rewritten")


class Contents(NamedTuple):
    """What a checkout holds that `git diff` does not show."""

    extras: list[str]  # The outermost files and folders that are not tracked, whether ignored or not.
    hidden: list[str]  # Tracked, but marked assume-unchanged or skip-worktree.
    submodules: list[str]  # Those that are checked out.


class Checkout(NamedTuple):
    path: Path
    git_dir: Path
    git: Git

    def holding(self, lock: int) -> "Checkout":
        """If we are killed, the lock is not free until the git that we started has finished."""
        return self._replace(git=self.git.shielded(lock))

    def contents(self) -> Contents:
        index = b"\0" + self.git.run("ls-files", "-z", "--stage", "-v")
        hidden = [decode_path(path) for path in _HIDDEN_ENTRY.findall(index)]
        gitlinks = [decode_path(path) for path in _SUBMODULE_ENTRY.findall(index)]
        submodules = [path for path in gitlinks if any(locate(self.path, path).glob("*"))]
        # Git never lists a `.git`, though `git init` in a tracked folder makes one.
        root, nested = bytes(self.path), (folder + b"/.git" for folder in _folders(_ANY_ENTRY.findall(index)))
        repositories = [decode_path(path) for path in nested if os.access(root + b"/" + path, os.F_OK)]
        return Contents([*untracked_roots(self.git), *repositories], hidden, submodules)

    def touched_since(self, commit: str) -> list[str]:
        """Tracked paths that may differ from the commit, in the index or on disk. It errs towards too many."""
        options = ("-z", "--name-only", "--no-renames", "--ignore-submodules=all")
        return _paths(self.git.run("diff-index", *options, commit, "--"))

    def refresh(self) -> None:
        self.git.run("update-index", "-q", "--refresh", accept=(0, 1))

    def reset(self, commit: str) -> None:
        self.fill_with(commit)
        self.detach(commit)

    def fill_with(self, treeish: str) -> None:
        """Overwrite every tracked file that differs from it."""
        self.git.run("-c", "core.sparseCheckout=false", "read-tree", "--reset", "-u", treeish)

    def advance(self, old: str, new: str) -> None:
        """Like `reset`, for a checkout known to match `old`. It costs as much as the diff, not the tree, is large."""
        changes = list(parse_raw_diff(self.git.run("diff-tree", "-r", "-z", "--no-abbrev", "--no-renames", old, new)))
        deleted = [change.path for change in changes if not change.new]
        written = {encode_path(change.path): change.new for change in changes if change.new}
        for path in deleted:
            _delete_tracked(locate(self.path, path))
        entries = [b"0 %s\t%s\0" % (b"0" * len(new), encode_path(path)) for path in deleted]
        entries += [f"{entry.mode} {entry.oid}\t".encode() + path + b"\0" for path, entry in written.items()]
        self.git.run("update-index", "-z", "--index-info", stdin=b"".join(entries))
        self.git.run("checkout-index", "--force", "--index", "-z", "--stdin", stdin=b"\0".join(written))
        self.detach(new)

    def detach(self, commit: str) -> None:
        self.git.run("update-ref", "--no-deref", "HEAD", commit)

    def attach(self, branch: str) -> None:
        self.git.run("symbolic-ref", "HEAD", f"refs/heads/{branch}")

    def private_refs(self) -> dict[str, str]:
        listing = self.git.text("for-each-ref", "--format=%(refname) %(objectname)", *_PRIVATE_REFS)
        return dict(line.split(" ") for line in listing.splitlines())

    def forget_history(self) -> None:
        """Drop the reflog and the refs that only this worktree has."""
        for ref in self.private_refs():
            self.git.run("update-ref", "-d", ref)
        self.git.attempt("reflog", "expire", "--expire=all", "HEAD")  # Fails if there is none.

    def tracked_matching(self, patterns: Sequence[str]) -> bytes:
        """The name, mode and id of each tracked file that `.gitignore`-style patterns match."""
        return self.git.run("ls-files", "-z", "--stage", "--cached", "--ignored", *_excludes(patterns))

    def ignored_among(self, paths: Sequence[str]) -> set[str]:
        request = b"".join(b"./" + encode_path(path) + b"\0" for path in paths)
        git = self.git.using(GIT_LITERAL_PATHSPECS="0")  # `check-ignore` takes no other kind, and refuses the flag.
        answer = git.run("check-ignore", "-z", "--stdin", stdin=request, accept=(0, 1))
        return {path.removeprefix("./") for path in _paths(answer)}


def open_checkout(repository: Repository, path: Path) -> Checkout | None:
    """None unless the folder and the repository each point at the other."""
    if linked := linked_git_dir(repository.common_dir, path):
        with suppress(OSError, ValueError):
            git_dir = linked.resolve()
            if (git_dir / read_pointer(git_dir / "gitdir")).resolve() == path / ".git":
                return Checkout(path, git_dir, Git(path, {"GIT_DIR": str(git_dir), "GIT_WORK_TREE": str(path)}))
    return None


def add_checkout(repository: Repository, path: Path, commit: str) -> Checkout:
    """Register a worktree with no files yet, in place of any that was at this path and has been deleted."""
    with locks.hold(_registry_lock(repository)) as lock:
        options = ("--quiet", "--force", "--force", "--detach", "--no-checkout")
        repository.git.shielded(lock).run("worktree", "add", *options, str(path), commit)
    checkout = open_checkout(repository, path)
    assert checkout
    return checkout


def delete_checkout(repository: Repository, path: Path) -> None:
    with locks.hold(_registry_lock(repository)) as lock:
        repository.git.shielded(lock).run("worktree", "remove", "--force", str(path))


def is_branch_name(git: Git, branch: str) -> bool:
    return not branch.startswith("-") and git.attempt("check-ref-format", f"refs/heads/{branch}").status == 0


def set_branch(git: Git, branch: str, commit: str, old: str | None) -> None:
    """Fails unless the branch stands at `old`. With None, it must not exist."""
    git.shielded().run("update-ref", "-m", "accord: workspace", f"refs/heads/{branch}", commit, old or "")


def delete_branch(git: Git, branch: str, old: str) -> bool:
    """False if it has moved from `old`."""
    arguments = ("-c", "core.packedRefsTimeout=5000", "update-ref", "-d", f"refs/heads/{branch}", old)
    return git.shielded().attempt(*arguments).status == 0


def untracked_roots(git: Git) -> list[str]:
    """The outermost files and folders that are not tracked, whether ignored or not."""
    return _paths(git.run("ls-files", "-z", "--others", "--directory"))


def untracked_matching(git: Git, patterns: Sequence[str], roots: Sequence[str]) -> Iterator[str]:
    """The untracked files, at or under these roots, that `.gitignore`-style patterns match."""
    for start in range(0, len(roots), _PATHS_A_CALL):
        batch = (os.fsdecode(encode_path(root)) for root in roots[start : start + _PATHS_A_CALL])
        yield from _paths(git.run("ls-files", "-z", "--others", "--ignored", *_excludes(patterns), "--", *batch))


def locate(root: Path, path: str) -> Path:
    """Where a path that Git listed lies on disk."""
    return root / os.fsdecode(encode_path(path))


def _delete_tracked(path: Path) -> None:
    """Along with the folders that this leaves empty. The checkout's own is not one, since it holds `.git`."""
    is_submodule = path.is_dir() and not path.is_symlink()
    if not is_submodule:
        path.unlink()
    with suppress(OSError):
        os.removedirs(path if is_submodule else path.parent)


def _folders(paths: list[bytes]) -> set[bytes]:
    found: set[bytes] = set()
    while paths := list({path.rpartition(b"/")[0] for path in paths} - found - {b""}):
        found.update(paths)
    return found


def _paths(output: bytes) -> list[str]:
    return [decode_path(path.removesuffix(b"/")) for path in fields(output)]


def _excludes(patterns: Sequence[str]) -> list[str]:
    return [f"--exclude={pattern}" for pattern in patterns]


def _registry_lock(repository: Repository) -> Path:
    return repository.state_dir / "locks" / "worktrees"
