"""Write the commits that land a change: by rebase, merge or squash, keeping authors, messages and signing."""

import re
from collections.abc import Sequence
from functools import cached_property

from accord.coordination.changesets import Changeset
from accord.git.commits import Commit, read_commit
from accord.git.history import Fork
from accord.landing.bench import Bench
from accord.landing.repairs import mend_conflicts

_TRAILER_BLOCK = re.compile(rb"\n\n(?:[\w-]+: .*\n(?:[ \t].*\n)*)+\Z")


def trailers_of(changeset: Changeset, *, verified: bool) -> list[str]:
    return [
        f"Accord-Agent: {changeset.agent_id}",
        *([f"Accord-Model: {changeset.model}"] if changeset.model else []),
        f"Accord-Changeset: {changeset.id}",
        *([] if verified else ["Accord-Verification: UNVERIFIED"]),
    ]


class Committer:
    """Whatever the strategy, the last commit holds exactly the tree that it is given."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._repository = bench.context.repository

    def catches_up(self, changeset: Changeset, fork: Fork) -> bool:
        """Whether it merges a session's base into its branch. Without that history, the two would conflict again."""
        if not self._bench.context.store.value("SELECT 1 FROM local_targets WHERE target = ?", changeset.target):
            return False
        merged = (parent for oid in fork.commits for parent in read_commit(self._bench.objects, oid).parents[1:])
        return not set(fork.commits).isdisjoint(merged)

    def land(self, changeset: Changeset, fork: Fork, onto: str, tree: str, trailers: Sequence[str]) -> str:
        strategy = "merge" if self.catches_up(changeset, fork) else self._bench.settings.queue.strategy
        originals = [read_commit(self._bench.objects, oid) for oid in fork.commits]
        if strategy == "squash":
            return self._squash(changeset, originals, onto, tree, trailers)
        if strategy == "rebase" and (rebased := self.rebase(originals, onto, tree, trailers)):
            return rebased
        # Also where a rebase would have to invent a commit's contents: a merge keeps them as they are.
        message = f"Merge {changeset.branch}: {changeset.summary}\n".encode()
        return self._write(Commit(tree, [onto, changeset.git_ref], message, self._identity), trailers)

    def rebase(self, originals: Sequence[Commit], onto: str, tree: str, trailers: Sequence[str]) -> str | None:
        """None if the commits hold a merge, or one before the last does not apply."""
        if any(len(original.parents) != 1 for original in originals):
            return None
        for original in originals[:-1]:
            merge = self._bench.merge(original.parents, onto, original.tree)
            repair = None if merge.clean or not self._bench.settings.queue.mend else mend_conflicts(self._bench, merge)
            if not merge.clean and not repair:
                return None
            picked = repair.tree if repair else merge.tree
            was_empty = original.tree == self._bench.objects.tree_of(original.parents[0])
            if was_empty or picked != self._bench.objects.tree_of(onto):
                provenance = [line for line in trailers if not line.startswith("Accord-Mended")]
                onto = self._write(original._replace(tree=picked, parents=[onto]), provenance)
        return self._write(originals[-1]._replace(tree=tree, parents=[onto]), trailers)

    def merge(self, tree: str, parents: Sequence[str], message: str) -> str:
        return self._write(Commit(tree, parents, message.encode(), self._identity), ())

    def follow_up(self, onto: str, tree: str, message: str, trailers: Sequence[str]) -> str:
        """A commit of Accord's own making."""
        return self._write(Commit(tree, [onto], message.encode(), self._identity), trailers)

    def _squash(
        self, changeset: Changeset, originals: Sequence[Commit], onto: str, tree: str, trailers: Sequence[str]
    ) -> str:
        work = [original for original in originals if len(original.parents) == 1] or list(originals)
        messages = [original.message.strip() + b"\n" for original in work]
        message = messages[0] if len(work) == 1 else b"\n".join([f"{changeset.summary}\n".encode(), *messages])
        authors = list(dict.fromkeys(each.author.rsplit(b" ", 2)[0].decode(errors="replace") for each in work))
        squashed = work[0]._replace(
            tree=tree, parents=[onto], message=message, signed=any(each.signed for each in work)
        )
        return self._write(squashed, [*(f"Co-authored-by: {author}" for author in authors[1:]), *trailers])

    def _write(self, commit: Commit, trailers: Sequence[str]) -> str:
        message = commit.message.rstrip() + b"\n"
        if trailers:
            lines = "".join(f"{' '.join(line.split())}\n" for line in trailers).encode()
            message += lines if _TRAILER_BLOCK.search(message) else b"\n" + lines
        signed = self._always_signs or (commit.signed and self._has_signing_key)
        return self._bench.writer.commit(commit._replace(message=message, committer=self._identity, signed=signed))

    @cached_property
    def _identity(self) -> bytes:
        return self._repository.committer()

    @cached_property
    def _always_signs(self) -> bool:
        return self._repository.setting("commit.gpgSign", "bool") == "true"

    @cached_property
    def _has_signing_key(self) -> bool:
        return bool(self._repository.setting("user.signingKey"))
