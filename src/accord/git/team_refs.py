"""Accord's own refs on the team's remote, which is how commits get from one machine to another."""

import os
import re
from collections.abc import Iterable, Mapping

from accord import locks
from accord.errors import AccordError, Code
from accord.git.process import Git, Output
from accord.git.refs import Move
from accord.git.remotes import RemoteBranch
from accord.git.repository import Repository

SIDES = "refs/accord/team/"
CHANGESETS = "refs/accord/changesets/"
TESTED = "refs/accord/trials/"
_FENCES = "refs/accord/fence/"
_REACH_SECONDS = 10
STALL_SECONDS = 30
_PROGRESS_LINE = re.compile(rb"(?m)^.*(\r|, done\.|Delta compression|Total \d).*\n?")


class TeamRemote(RemoteBranch):
    """The remote of a team's target branch.

    A landing moves the branch and a fence ref in one atomic push, and only if both stand where they were last seen.
    So whoever takes over the queue can move the fence, and a push that its last worker had begun can no longer land.
    """

    def __init__(self, repository: Repository, branch: str) -> None:
        super().__init__(repository, branch)
        self._fence_ref = f"{_FENCES}{branch}"
        self._fence = ""

    def listing(self, *patterns: str, seconds: float = _REACH_SECONDS) -> dict[str, str]:
        """Each matching ref's commit. Unlike a transfer this is always quick, so it tells a remote that is away."""
        output = self._git.shielded().within(seconds).attempt("ls-remote", "--end-of-options", self.remote, *patterns)
        self._require(output, "read")
        return {ref: oid for oid, ref in re.findall(r"(\w+)\t(.+)", output.stdout.decode(errors="replace"))}

    def fetch(self) -> str:
        listed = self.listing(self._ref, self._fence_ref)
        self._fence = listed.get(self._fence_ref, "")
        return self.follow(listed)

    def follow(self, listed: Mapping[str, str]) -> str:
        """Fetch the branch, unless we have it as it was listed."""
        known = self._repository.find_commit(self._fetched)
        if not known or known != listed.get(self._ref):
            self.get(f"+{self._ref}:{self._fetched}")
            return self._repository.commit(self._fetched)
        return known

    def get(self, *refspecs: str, prune: bool = False) -> None:
        options = ["--no-tags", "--no-write-fetch-head", "--refmap=", "--prune" if prune else "--no-prune"]
        with locks.hold(self._repository.state_dir / "locks" / "fetch") as lock:  # Two would race for each ref.
            output = _transfer(self._git.shielded(lock), "fetch", *options, "--end-of-options", self.remote, *refspecs)
        self._require(output, "fetched from")

    def put(self, commits: Mapping[str, str], drop: Iterable[str] = (), git: Git | None = None) -> None:
        """Point refs at commits, and delete others. No hook runs unless `git` runs them."""
        refspecs = [*(f"+{commit}:{ref}" for ref, commit in commits.items()), *(f":{ref}" for ref in drop)]
        assert all(":refs/accord/" in refspec for refspec in refspecs)
        if refspecs:
            git = (git or self._git).at(self._git.directory).shielded()
            options = ("--no-follow-tags", "--recurse-submodules=no", "--no-signed", "--end-of-options")
            self._require(_transfer(git, "push", *options, self.remote, *refspecs), "pushed to")

    def advance(self, old: str, new: str, *, holding: int) -> Move:
        fence = self._fence
        expected = (f"--force-with-lease={self._ref}:{old}", f"--force-with-lease={self._fence_ref}:{fence}")
        options = ("--atomic", "--no-follow-tags", *expected, "--end-of-options")
        git = self._git.with_hooks().shielded(holding)
        output = _transfer(git, "push", *options, self.remote, f"{new}:{self._ref}", f"{new}:{self._fence_ref}")
        if output.status == 0:
            self._fence = new
            return Move.DONE
        if (self.fetch(), self._fence) != (old, fence):
            return Move.LOST_RACE
        raise self._refusal(output)

    def move_fence(self) -> None:
        from accord.git.commits import INTERNAL_IDENTITY

        git = self._repository.git.using(**INTERNAL_IDENTITY)
        self.put({self._fence_ref: git.text("commit-tree", "-m", os.urandom(16).hex(), git.text("mktree"))})

    def _require(self, output: Output, deed: str) -> None:
        if output.status:
            raise AccordError(
                Code.GIT_FAILED,
                f"The team's remote `{self.remote}` cannot be {deed}. Git says: {' '.join(output.complaint.split())}",
                f"Make `git fetch` and `git push` work without a prompt. It must have `{self.branch}`, "
                "and take refs under refs/accord/. The same request is safe to send again.",
            )


def _transfer(git: Git, command: str, *arguments: str) -> Output:
    """A connection that is cut never ends by itself. Only a `pre-push` hook may be silent for long."""
    if not (git.runs_hooks and (git.directory / git.text("rev-parse", "--git-path", "hooks/pre-push")).exists()):
        git = git._replace(runs_hooks=False).within(STALL_SECONDS)
    output = git.attempt(command, "--progress", *arguments)
    return output._replace(stderr=_PROGRESS_LINE.sub(b"", output.stderr))
