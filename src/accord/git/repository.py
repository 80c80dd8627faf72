"""Find a repository, and resolve names in it."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from accord.errors import AccordError, Code
from accord.git.process import Git
from accord.git.worktrees import Worktree, list_worktrees, require_text_path, unusable_path

REACH_SECONDS = 5  # For a remote to answer, where the work can go on without it.
SHARE_SETTING = "accord.shareUncommitted"
FETCHED = "refs/accord/remote/"  # Where the remote's copy of a branch is kept.

_USUAL_DEFAULT_BRANCHES = ("main", "master", "trunk", "develop")
_REMOTE_HEAD = "refs/remotes/origin/HEAD"


class Repository:
    """`git` acts on what all worktrees share. `checkout` is the worktree that the caller is in, if any."""

    def __init__(self, directory: Path) -> None:
        if not directory.is_dir():
            raise AccordError(Code.INVALID_INPUT, f"{directory} is not a folder.", "Give `-C` a repository's folder.")
        self.here = Git(directory)
        questions = ("--git-common-dir", "--git-dir", "--show-toplevel")
        output = self.here.attempt("rev-parse", "--path-format=absolute", *questions)
        # In a bare repository git answers the first two, and then fails.
        answers = [Path(os.fsdecode(line)) for line in output.stdout.splitlines()]
        if len(answers) < 2:
            raise AccordError(
                Code.NOT_A_REPOSITORY,
                f"{directory} is not in a Git repository that can be opened. Git says: {output.complaint}",
                "Run Accord inside a repository, or name one with `-C DIR`.",
            )
        if len(answers) > len(questions):  # A line break in the path.
            raise unusable_path(directory)
        self.common_dir, git_dir = answers[:2]
        require_text_path(self.common_dir)
        self.checkout = answers[2] if len(answers) > 2 else None
        self.in_linked_worktree = git_dir != self.common_dir
        self.git = Git(self.common_dir, {"GIT_DIR": str(self.common_dir)})

    @property
    def state_dir(self) -> Path:
        return self.common_dir / "accord"

    @cached_property
    def main_checkout(self) -> Path | None:
        """None for a bare repository."""
        if self.checkout and not self.in_linked_worktree:
            return self.checkout
        if elsewhere := self.setting("core.worktree"):  # As in a submodule.
            return (self.common_dir / elsewhere).resolve()
        is_bare = self.common_dir.name != ".git" or self.setting("core.bare", "bool") == "true"
        return None if is_bare else self.common_dir.parent

    def worktrees(self) -> list[Worktree]:
        return list_worktrees(self.git, self.common_dir, self.main_checkout)

    def setting(self, name: str, kind: str | None = None) -> str | None:
        options = [f"--type={kind}"] if kind else []
        return self.git.text("config", *options, "--get", name, accept=(0, 1)) or None

    def branches(self) -> dict[str, str]:
        """Each local branch's commit, by its short name."""
        listing = self.git.text("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
        return dict(line.split(" ") for line in listing.split("\n") if line)

    @staticmethod
    def branch_of(checkout: Git) -> str | None:
        return checkout.text("symbolic-ref", "-q", "HEAD", accept=(0, 1)).removeprefix("refs/heads/") or None

    def default_branch(self, *, may_be_remote: bool = False) -> str:
        candidates = [f"refs/heads/{name}" for name in _USUAL_DEFAULT_BRANCHES]
        remote_head = self.git.text("symbolic-ref", "-q", _REMOTE_HEAD, accept=(0, 1, 128))
        if remote_head and may_be_remote:
            return remote_head.removeprefix("refs/remotes/origin/")
        if remote_head:
            candidates.insert(0, remote_head.replace("refs/remotes/origin/", "refs/heads/"))
        existing = self.git.text("for-each-ref", "--format=%(refname)", *candidates).split()
        name = next((name for name in candidates if name in existing), None)
        name = name or (may_be_remote and self._remotes_default()) or self._first_branch_seen()
        if not name:
            raise AccordError(
                Code.INVALID_INPUT,
                "No branch is plainly the target: there is no `main`, and the main checkout's HEAD is detached.",
                'Name it in accord.toml: target = "BRANCH"',
            )
        return name.removeprefix("refs/heads/")

    def _remotes_default(self) -> str | None:
        """For a clone of one other branch, as cloud machines make, which has no record of it."""
        note = self.state_dir / "remote-default-branch"
        if note.is_file():
            return note.read_text(encoding="utf-8") or None
        listing = self.git.shielded().within(REACH_SECONDS).attempt("ls-remote", "--symref", "origin", "HEAD").stdout
        if not listing.startswith(b"ref: refs/heads/"):
            return None
        branch = listing.split()[1].decode(errors="replace").removeprefix("refs/heads/")
        with suppress(OSError):
            note.write_text(branch, encoding="utf-8")
        return branch

    def _first_branch_seen(self) -> str | None:
        """The main checkout's, remembered so that the target does not follow it from branch to branch."""
        note = self.state_dir / "default-branch"
        if note.is_file() and self.find_commit(f"refs/heads/{(known := note.read_text(encoding='utf-8'))}"):
            return known
        if branch := self.branch_of(self.git):
            with suppress(OSError):  # Before the first write, or if read-only.
                note.write_text(branch, encoding="utf-8")
        return branch

    def committer(self) -> bytes:
        """Who commits here, and the time now, as a commit's header has them."""
        output = self.git.attempt("var", "GIT_COMMITTER_IDENT")
        if output.status:
            raise AccordError(
                Code.INVALID_INPUT,
                "Git does not know who you are, so it cannot make the commits that land.",
                'Set both: git config user.name "NAME" && git config user.email "ADDRESS"',
            )
        return output.stdout.strip()

    def branches_containing(self, commit: str) -> list[str]:
        """Full names, local and remote."""
        options = ("--format=%(refname)", f"--contains={commit}")
        return self.git.text("for-each-ref", *options, "refs/heads", "refs/remotes").split()

    def find_commit(self, revision: str) -> str | None:
        """Resolve a revision as the caller's worktree sees it, so that `HEAD` is theirs."""
        arguments = ("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        return self.here.text(*arguments, accept=(0, 1, 128)) or None

    def commit(self, revision: str) -> str:
        if found := self.find_commit(f"refs/heads/{revision}") or self.find_commit(revision):
            return found
        raise AccordError(
            Code.NOT_FOUND, f"`{revision}` is not a branch or commit here.", "`git branch --all` lists the branches."
        )
