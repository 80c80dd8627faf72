"""What one machine's look may say of a fleet that it sees only in part."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from accord.analysis.results import Side
from accord.context import Context
from accord.coordination import findings
from accord.coordination.findings import Finding, Origin
from accord.coordination.intents import live_intents
from accord.coordination.observations import Observation
from accord.coordination.offers import SharedSide
from accord.workflows.fleet import UNCOMMITTED, Member


class TeamView:
    """A machine answers for the findings that involve one of its own sides, or the guest that it is looking for.

    A finding in code is the team's if the commits alone give it, and then the store has it as they give it.
    """

    def __init__(
        self, context: Context, members: Sequence[Member], sides: Sequence[SharedSide], shares_edits: bool
    ) -> None:
        self._store = context.store
        self._target = context.target_branch
        self._members = members
        theirs = {side.name for side in sides if side.machine != self._store.machine} - {context.caller.side}
        self._foreign = theirs | {name + UNCOMMITTED for name in theirs}
        self._own = [member for member in members if member.side.name not in self._foreign]
        self._away = {member.agent for member in members} - {member.agent for member in self._own}
        self._unshared = {each.side.name: each.uncommitted for each in members if each.uncommitted and not shares_edits}
        self._committed: dict[str, Finding] = {}
        shared = {side.offer.side: side.offer.source for side in sides if side.offer}
        self._ahead = {
            each.side.name for each in self._own if shared.get(each.side.name, each.side.commit) != each.side.commit
        }

    def is_others_affair(self, finding: Finding) -> bool:
        sides = set(finding.sides) - {self._target}
        return bool(sides) and sides <= self._foreign

    def may_close(self, finding: Finding) -> bool:
        """Not while the fix is unshared: the other machine still sees the cause, and would open it again."""
        is_across = not self._foreign.isdisjoint(set(finding.sides) - {self._target})
        return not is_across or finding.is_private or self._ahead.isdisjoint(finding.sides)

    def compare_commits(self, seen: Sequence[Finding], compare: Callable[[list[Member]], Sequence[Finding]]) -> None:
        """Learn what is left of these findings without the edits. It is slow, so it comes before `record`."""
        names = {name for each in seen if not self._unshared.keys().isdisjoint(each.sides) for name in each.sides}
        members = [
            each._replace(side=Side(each.side.name, each.place.head)) if each.side.name in self._unshared else each
            for each in self._members
            if each.side.name in names
        ]
        self._committed = {each.id: each for each in compare(members)} if members else {}

    def marked(self, diff: Observation) -> Observation:
        unshared = self._unshared.get(diff.side)
        return replace(diff, version=f"{diff.version} unshared", unshared=unshared) if unshared else diff

    def record(self, seen: Sequence[Finding]) -> list[Finding]:
        """Returns each as it stands, and as it was seen here."""
        ours = [each for each in seen if each.origin is Origin.CODE or not self.is_others_affair(each)]
        recorded = findings.record(self._store, [self._fit_to_store(each) for each in ours])
        return [
            replace(stored, severity=each.severity, **findings.details_of(each))
            for each, stored in zip(ours, recorded, strict=True)
        ]

    def _fit_to_store(self, finding: Finding) -> Finding:
        if not self._may_rest_on_edits(finding):
            return finding
        if finding.id in self._committed:
            return self._committed[finding.id]
        planners = {each.agent_id for each in live_intents(self._store) if not (each.worktree or "/").startswith("/")}
        away = self._away | planners - {member.agent for member in self._own}
        finding = replace(finding, agents=[agent for agent in finding.agents if agent not in away])
        return findings.as_private(self._store, finding)

    def _may_rest_on_edits(self, finding: Finding) -> bool:
        if finding.origin is Origin.PLAN_AND_DIFF:
            return any(place.path in self._unshared.get(place.side, ()) for place in finding.locations)
        if finding.origin is Origin.CHECKS:  # Other sides may have been in the tree that failed.
            return bool(self._unshared)
        return not self._unshared.keys().isdisjoint(finding.sides)
