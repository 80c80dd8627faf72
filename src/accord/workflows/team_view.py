"""What one machine's look may say of a fleet that it sees only in part."""

from collections.abc import Sequence

from msgspec.structs import replace

from accord.context import Context
from accord.coordination.findings import PRIVATE_TO, Finding
from accord.coordination.intents import live_intents
from accord.coordination.offers import SharedSide
from accord.workflows.fleet import UNCOMMITTED, Member


class TeamView:
    """A machine answers for the findings that involve one of its own sides, or the guest that it is looking for."""

    def __init__(
        self, context: Context, members: Sequence[Member], sides: Sequence[SharedSide], shares_edits: bool
    ) -> None:
        self._store = context.store
        self._target = context.target_branch
        theirs = {side.name for side in sides if side.machine != self._store.machine} - {context.caller.side}
        self._foreign = theirs | {name + UNCOMMITTED for name in theirs}
        self._own = [member for member in members if member.side.name not in self._foreign]
        self._away = {member.agent for member in members} - {member.agent for member in self._own}
        self._unshared = {each.side.name: set(each.uncommitted) for each in self._own if not shares_edits}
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
        return not is_across or PRIVATE_TO in finding.evidence or self._ahead.isdisjoint(finding.sides)

    def fit_to_store(self, finding: Finding) -> Finding:
        """One that rests on edits that stay on this machine does too: no other lists it, and its lines are not kept."""
        stays_here = not self._store.machine and self._foreign.isdisjoint(finding.sides)
        if stays_here or not any(place.path in self._unshared.get(place.side, ()) for place in finding.locations):
            return finding
        planners = {each.agent_id for each in live_intents(self._store) if not (each.worktree or "/").startswith("/")}
        away = self._away | planners - {member.agent for member in self._own}
        return replace(
            finding,
            locations=[replace(place, text="") for place in finding.locations],
            evidence={**finding.evidence, PRIVATE_TO: self._store.machine},
            agents=[agent for agent in finding.agents if agent not in away],
        )
