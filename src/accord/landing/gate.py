"""What must hold before a change is queued or accepted, apart from its code findings and its checks."""

from collections.abc import Collection
from functools import cached_property

from accord.config import FILE_NAME
from accord.context import Context, Target
from accord.coordination.changesets import Approval, Changeset, approvals_of
from accord.coordination.findings import Finding
from accord.coordination.intents import UNFINISHED, IntentStatus, blocking_findings, load_intent
from accord.errors import Code
from accord.git.history import likenesses, patch_id
from accord.landing.entries import Rejection
from accord.landing.publishing import fetch_commits
from accord.paths import path_matcher
from accord.store.database import Store
from accord.store.events import append_event


class Gate:
    """Policy comes from the target, never from the candidate."""

    def __init__(self, context: Context, target: Target) -> None:
        self._context = context
        self._target = target
        self._policy = target.policy.gate
        self._is_protected = path_matcher(self._policy.protected)

    def predecessors(self, intent_id: str) -> list[str]:
        """The intents that must land before this one, and have not yet."""
        store = self._context.store
        needed = (load_intent(store, each) for each in load_intent(store, intent_id).depends_on)
        unmet = [intent.id for intent in needed if intent.status is not IntentStatus.COMMITTED]
        return [*unmet, *(finding.target_intent_id or "" for finding in self._blocking.get(intent_id, ()))]

    def out_of_turn(
        self, intent_id: str, ahead: Collection[str], *, accepted_will_do: bool = False
    ) -> Rejection | None:
        """`ahead` holds the intents that are going to land before it."""
        store = self._context.store
        if reason := load_intent(store, intent_id).on_hold:
            return Rejection(code=Code.FORBIDDEN, reason=reason, hints=["Claim the task again, if it is still free."])
        if blocking := [each for each in self._blocking.get(intent_id, ()) if each.target_intent_id not in ahead]:
            return _blocked_by_plan(blocking)
        for needed in (load_intent(store, each) for each in load_intent(store, intent_id).depends_on):
            will_land = needed.id in ahead or (accepted_will_do and needed.status is IntentStatus.ACCEPTED)
            if needed.status is not IntentStatus.COMMITTED and not will_land:
                is_dead = needed.status is IntentStatus.DISCARDED
                return Rejection(
                    code=Code.UNSATISFIED_DEPENDENCY,
                    reason=f"{intent_id} depends on {needed.id} of `{needed.agent_id}`, which is {needed.status}.",
                    hints=[
                        f"Discard {intent_id}, and publish a plan without it."
                        if is_dead
                        else f"Land {needed.id} first."
                    ],
                )
        return None

    def _needs_review(self, intent_id: str) -> bool:
        return self._policy.review or load_intent(self._context.store, intent_id).needs_review

    def protected(self, changed: Collection[str]) -> list[str]:
        return sorted(path for path in changed if path == FILE_NAME or self._is_protected(path))

    def unapproved(self, changeset: Changeset, changed: Collection[str]) -> Rejection | None:
        protected = self.protected(changed)
        needs_review = bool(protected) or self._needs_review(changeset.intent_id)
        carried = None if needs_review else self._unapproved_beneath(changeset)
        if not needs_review and not carried:
            return None
        if any(approval.by_operator or not protected for approval in self._approvals(changeset)):
            return None
        if carried:
            reason = f"{changeset.id} holds the commits of {carried.id}, which nobody has approved."
        elif protected:
            reason = f"{changeset.id} changes {', '.join(protected[:5])}, which needs the operator's approval."
        else:
            reason = f"{changeset.id} needs a review: nobody but its author has approved this diff."
        hint = "Ask the operator to look at it." if protected else "Ask another agent, or the operator, to review it."
        return Rejection(code=Code.APPROVAL_REQUIRED, reason=reason, hints=[hint], files=protected)

    def _approvals(self, changeset: Changeset) -> list[Approval]:
        return approvals_of(self._context.store, changeset.intent_id, name_diff(self._context, changeset))

    def _unapproved_beneath(self, changeset: Changeset) -> Changeset | None:
        """Stacking a branch on work that awaits a review, or on a rebased copy of it, is no way around it."""
        if not self._under_review:
            return None
        fetch_commits(self._context, [changeset])
        held = likenesses(self._context.repository.git, changeset.base_ref, [changeset.git_ref])
        alike = set(held.values())
        latest = {each.intent_id: each for each in self._under_review if self._likenesses.get(each.git_ref) in alike}
        latest |= {each.intent_id: each for each in self._under_review if each.git_ref in held}
        return next((each for each in latest.values() if not self._approvals(each)), None)

    @cached_property
    def _under_review(self) -> list[Changeset]:
        return under_review(self._context.store)

    @cached_property
    def _likenesses(self) -> dict[str, bytes]:
        """Of those that this clone has. We may be in a transaction, so it is a batch that fetches the rest."""
        tips = (each.git_ref for each in self._under_review)
        return likenesses(self._context.repository.git, self._target.commit, tips)

    @cached_property
    def _blocking(self) -> dict[str, list[Finding]]:
        by_intent: dict[str, list[Finding]] = {}
        for finding in blocking_findings(self._context.store):
            by_intent.setdefault(finding.source_intent_id or "", []).append(finding)
        return by_intent


def under_review(store: Store) -> list[Changeset]:
    """Every revision of the unfinished work that needs a review."""
    intents = f"SELECT id FROM intents WHERE needs_review AND {UNFINISHED}"
    return store.all(Changeset, f"SELECT * FROM changesets WHERE intent_id IN ({intents}) ORDER BY revision")


def name_diff(context: Context, changeset: Changeset) -> str:
    if not changeset.patch_id:
        fetch_commits(context, [changeset])
        changeset.patch_id = patch_id(context.repository.git, changeset.base_ref, changeset.git_ref)
    return changeset.patch_id


def approve(context: Context, changeset: Changeset, approver: str, by_operator: bool, reason: str | None) -> Approval:
    approval = Approval(changeset.intent_id, name_diff(context, changeset), approver, by_operator)
    with context.store.transaction():
        context.store.update("changesets", changeset.id, patch_id=approval.patch_id)
        context.store.insert("approvals", approval, replace_by="intent_id, patch_id, approver")
        append_event(context.store, "changeset.approved", approver, changeset.id, diff=approval.patch_id, reason=reason)
    return approval


def _blocked_by_plan(blocking: list[Finding]) -> Rejection:
    first = blocking[0]
    return Rejection(
        code=Code.BLOCKING_CONFLICT,
        reason=f"It collides with the earlier plan {first.target_intent_id} ({first.id}). {first.explanation}",
        hints=[
            f"Wait for {first.target_intent_id} to land, or settle it with the other agent. "
            f"Each of you then runs: accord conflicts resolve {first.id} --resolution WHAT --rationale WHY"
        ],
        findings=blocking,
    )
