"""Merge one change onto a tip: cleanly, with repairs, or not at all, and then say why."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from accord.analysis.results import Collision, Severity, Side
from accord.coordination import findings
from accord.coordination.changesets import Changeset
from accord.coordination.code_findings import as_finding
from accord.coordination.findings import Finding
from accord.errors import Code
from accord.git.commits import read_commit
from accord.git.history import merge_bases, recent_commits
from accord.git.merge import Merge
from accord.landing.bench import Bench
from accord.landing.entries import Rejection
from accord.landing.repairs import Repair, alarms_in, carry_refactorings, mend_conflicts
from accord.secrets import without_secrets

MAX_HUNKS = 5
MAX_HUNK_LINES = 40

_HUNK = re.compile(r"(?ms)^<{7} [^\n]*\n(.*?)^>{7} ")


class Combination(NamedTuple):
    tree: str
    mended: Sequence[str] = ()
    carried: Repair | None = None  # Goes on top, as a commit of its own.

    @property
    def final_tree(self) -> str:
        return self.carried.tree if self.carried else self.tree

    @property
    def notes(self) -> list[str]:
        return [*self.mended, *(self.carried.notes if self.carried else ())]


class Combiner:
    def __init__(self, bench: Bench, changeset: Changeset, bases: Sequence[str], tip: str) -> None:
        self._bench = bench
        self._changeset = changeset
        self._bases = bases
        self._tip = tip

    def combine(self, *, suspicious: bool, may_mend: bool) -> Combination | Rejection:
        """Unless the screen found the change `suspicious`, a clean merge needs no analysis."""
        bench, changeset = self._bench, self._changeset
        merge = bench.merge(self._bases, self._tip, changeset.git_ref)
        if merge.clean and not suspicious:
            return Combination(merge.tree)
        ours = Side(changeset.target, bench.graft(self._tip, self._bases))
        theirs = Side(changeset.branch, bench.graft(changeset.git_ref, self._bases))
        blocking = self._blocking(bench.analyzer.compare(self._bases[0], ours, theirs).collisions)
        if merge.clean and not blocking:
            return Combination(merge.tree)
        repaired = self._repair(merge, ours, theirs) if may_mend else None
        return repaired or self._rejection(merge, blocking)

    def hidden_by_merges(self, commits: Sequence[str], tree: str) -> Rejection | None:
        """Merging the target in moves the base past a collision, mended or not. So `tree` answers for each merge."""
        bench, changeset = self._bench, self._changeset
        for parents in (read_commit(bench.objects, oid).parents for oid in commits):
            is_of_target = len(parents) == 2 and parents[1] not in commits
            for base in merge_bases(bench.objects.git, *parents)[:1] if is_of_target else ():
                sides = Side(changeset.target, parents[1]), Side(changeset.branch, parents[0])
                if blocking := self._blocking(bench.analyzer_of(tree).compare(base, *sides).collisions):
                    rejection = self._rejection(Merge(tree, True, []), blocking)
                    return replace(rejection, hints=["Edit it to fit, then commit and land it, or call finish_work."])
        return None

    def _repair(self, merge: Merge, ours: Side, theirs: Side) -> Combination | None:
        bench, sides = self._bench, (self._bases[0], ours, theirs)
        repair = Repair(merge.tree, [], {}) if merge.clean else mend_conflicts(bench, merge)
        if not repair:
            return None
        alarms = self._blocking(alarms_in(bench, repair.tree, *sides))
        if any(alarm.kind != "broken_reference" for alarm in alarms):
            return None
        tree: str | None = repair.tree
        if repair.stale_lock_files and not bench.is_private:
            from accord.landing.lock_files import regenerate

            tree = regenerate(bench, repair, self._tip)
        if not (tree and alarms):
            return Combination(tree, repair.notes) if tree else None
        carried = carry_refactorings(bench, tree, *sides)
        is_sound = carried and not self._blocking(alarms_in(bench, carried.tree, *sides))
        return Combination(tree, repair.notes, carried) if is_sound else None

    def _blocking(self, collisions: Sequence[Collision]) -> list[Finding]:
        """A conflict blocks at any severity, since Git has no tree to offer. The operator can set the others aside."""
        changeset = self._changeset
        serious = [each for each in collisions if each.severity is Severity.HIGH or each.kind == "merge_conflict"]
        seen = [as_finding(each, [changeset.target, changeset.branch], [changeset.agent_id]) for each in serious]
        rulings = findings.rulings_on(self._bench.context.store, changeset.branch) if seen else []
        return [
            finding
            for finding in seen
            if finding.kind == "merge_conflict" or not any(findings.is_same_matter(finding, each) for each in rulings)
        ]

    def _rejection(self, merge: Merge, blocking: list[Finding]) -> Rejection:
        changeset = self._changeset
        conflicted = [conflict.path for conflict in merge.conflicts]
        theirs = [place.path for each in blocking for place in each.locations if place.side == changeset.target]
        files = [place.path for each in blocking for place in each.locations if place.side == changeset.branch]
        if merge.clean:
            reason = f"It would break on top of `{changeset.target}`. {blocking[0].explanation}"
        else:
            reason = f"It conflicts with `{changeset.target}` in {', '.join(conflicted[:5]) or 'a moved folder'}."
        return Rejection(
            code=Code.BLOCKING_CONFLICT,
            reason=reason,
            hints=[
                f"Rebase `{changeset.branch}` onto `{changeset.target}`, put that right, commit, and land it again.",
                "If you cannot commit, edit it to fit and call finish_work."
                if merge.clean
                else "If you cannot commit, call finish_work, which merges the target in for you.",
            ],
            findings=blocking,
            files=list(dict.fromkeys([*conflicted, *files])),
            hunks=list(self._hunks(merge))[:MAX_HUNKS],
            other_changes=list(self.other_changes([*conflicted, *theirs])),
        )

    def _hunks(self, merge: Merge) -> Iterator[str]:
        for conflict in merge.conflicts[:MAX_HUNKS]:
            content = self._bench.objects.read_file(merge.tree, conflict.path) or b""
            for hunk in _HUNK.findall(content.decode(errors="replace"))[:MAX_HUNKS]:
                lines = [line[:200] for line in without_secrets(conflict.path, hunk).splitlines()[:MAX_HUNK_LINES]]
                yield "\n".join(
                    [conflict.path, f"<<<<<<< {self._changeset.target}", *lines, f">>>>>>> {self._changeset.branch}"]
                )

    def other_changes(self, paths: Sequence[str]) -> Iterator[str]:
        """The latest that came between the change's base and the tip: in these paths or, with none, anywhere."""
        objects = self._bench.objects
        for oid in recent_commits(objects.git, self._bases[0], self._tip, paths, limit=3):
            commit = read_commit(objects, oid)
            agent = re.search(rb"(?m)^Accord-Agent: (.*)$", commit.message)
            author = agent[1] if agent else commit.author.partition(b" <")[0]
            yield f"{oid[:10]} by `{author.decode(errors='replace')}`: {commit.subject[:120]}"
