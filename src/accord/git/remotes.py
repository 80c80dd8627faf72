"""Fetch and push one branch."""

from accord.errors import AccordError, Code
from accord.git.process import Git
from accord.git.refs import Move
from accord.git.repository import Repository


class RemoteBranch:
    """The remote's copy of a local branch."""

    def __init__(self, repository: Repository, branch: str) -> None:
        self._repository = repository
        self._git: Git = repository.git.at(repository.main_checkout or repository.common_dir)  # URLs may be relative.
        self._ref = f"refs/heads/{branch}"
        self._fetched = f"refs/accord/remote/{branch}"
        self.remote = repository.setting(f"branch.{branch}.remote") or "origin"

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
        # Hooks run, since Git LFS uploads its files from `pre-push`.
        git = self._git.with_hooks().shielded(holding)
        options = ("--quiet", "--no-follow-tags", f"--force-with-lease={self._ref}:{old}", "--end-of-options")
        output = git.attempt("push", *options, self.remote, f"{new}:{self._ref}")
        if output.status == 0:
            return Move.DONE
        if self.fetch() != old:
            return Move.LOST_RACE
        raise AccordError(
            Code.TARGET_BUSY,
            f"`{self.remote}` refused the push. Git says: {output.complaint}",
            "Put right what it reports, then land again. The checks will not need to run again.",
        )
