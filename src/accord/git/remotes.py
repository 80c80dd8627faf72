"""Fetch and push one branch."""

from collections.abc import Container
from typing import Self

from accord.errors import AccordError, Code
from accord.git.history import is_ancestor
from accord.git.process import Git, Output
from accord.git.refs import Move
from accord.git.repository import FETCHED, Repository


class RemoteBranch:
    """The remote's copy of a local branch."""

    def __init__(self, repository: Repository, branch: str) -> None:
        self._repository = repository
        self._git: Git = repository.git.at(repository.main_checkout or repository.common_dir)  # URLs may be relative.
        self.branch = branch
        self._ref = f"refs/heads/{branch}"
        self._fetched = f"{FETCHED}{branch}"
        self.remote = repository.setting(f"branch.{branch}.remote") or "origin"

    @classmethod
    def for_pushing(cls, repository: Repository, branch: str) -> Self:
        """Where `git push` would send it, which may be a fork."""
        copy = cls(repository, branch)
        chosen = repository.setting(f"branch.{branch}.pushRemote") or repository.setting("remote.pushDefault")
        copy.remote = chosen or (copy.remote if copy.has_remote else "origin")  # A branch may track a local one.
        return copy

    @property
    def has_remote(self) -> bool:
        return bool(self._repository.setting(f"remote.{self.remote}.url"))

    def fetch(self) -> str:
        options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--end-of-options")
        output = self._git.shielded().attempt("fetch", *options, self.remote, f"+{self._ref}:{self._fetched}")
        if output.status:
            raise AccordError(
                Code.GIT_FAILED,
                f"{self._ref} could not be fetched from `{self.remote}`. Git says: {output.complaint}",
                'Make `git fetch` work without a prompt, or set deliver = "local" under [queue].',
            )
        return self._repository.commit(self._fetched)

    def advance(self, old: str, new: str, *, holding: int) -> Move:
        """Push `new` if the remote still stands at `old`. Since `new` descends from `old`, nothing is ever forced."""
        output = self._push(old, new, holding)
        if output.status == 0:
            return Move.DONE
        if self.fetch() != old:
            return Move.LOST_RACE
        raise self._refusal(output)

    def _refusal(self, output: Output) -> AccordError:
        return AccordError(
            Code.TARGET_BUSY,
            f"`{self.remote}` refused the push. Git says: {output.complaint}",
            "Put right what it reports, then land again. The checks will not need to run again.",
        )

    def offer(self, new: str, may_replace: Container[str] = ()) -> None:
        """Make the branch stand at `new`, creating it if need be. Of its commits, only those named are overwritten."""
        listing = self._git.text("ls-remote", "--end-of-options", self.remote, self._ref).split("\n")
        old = next((line.partition("\t")[0] for line in listing if line.endswith(f"\t{self._ref}")), "")
        if old and old not in may_replace and not is_ancestor(self._git, old, new):
            raise AccordError(
                Code.TARGET_BUSY,
                f"`{self.branch}` on `{self.remote}` has commits that yours lacks, so nothing was pushed.",
                f"Take them in, then try again: git pull {self.remote} {self.branch}",
            )
        if old != new and (output := self._push(old, new)).status:
            raise self._git.failure("push", output)

    def _push(self, old: str, new: str, *locks: int) -> Output:
        # Hooks run, since Git LFS uploads its files from `pre-push`.
        git = self._git.with_hooks().shielded(*locks)
        options = ("--quiet", "--no-follow-tags", f"--force-with-lease={self._ref}:{old}", "--end-of-options")
        return git.attempt("push", *options, self.remote, f"{new}:{self._ref}")
