"""Claim, start, adopt and discard the work of an intent."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from accord.analysis.results import Severity
from accord.context import Context
from accord.coordination import changesets, findings, inbox
from accord.coordination.agents import (
    OPERATOR,
    AgentId,
    LeaseSeconds,
    act_as,
    caller_name,
    callers_checkout,
    grant_lease,
    is_operator_in_person,
)
from accord.coordination.findings import Finding, Origin, finding_id
from accord.coordination.intents import (
    CLAIMS,
    Claim,
    Intent,
    IntentId,
    IntentStatus,
    blocking_findings,
    finish_intents,
    live_claims,
    live_intents,
    load_intent,
    load_unfinished,
    release_claims,
    set_status,
)
from accord.coordination.planning import read_scopes, record_collisions
from accord.coordination.prose import complete_scopes
from accord.coordination.scopes import Overlap, Scope, Scopes, WrittenScope, overlap, surely_overlap
from accord.errors import AccordError, Code
from accord.operations import Line, operation
from accord.store.database import Store
from accord.store.events import append_event


class Claimed(Struct):
    claims: list[Claim]
    warnings: list[Finding]


@operation("work claim", tool="claim_work", positional=("intent_id",))
def claim_work(
    context: Context,
    intent_id: IntentId,
    scopes: Scopes,
    agent_id: AgentId = None,
    reason: Line | None = None,
    lease_seconds: LeaseSeconds = 3600,
) -> Claimed:
    """Tell others that you are working on these scopes now.

    A claim is leased and advisory: it is always granted, with warnings. Claiming again renews it.

    Args:
        reason: Why you need them.
    """
    store, name, written = context.store, caller_name(context, agent_id), read_scopes(context, scopes)
    if not written:
        raise AccordError(Code.INVALID_INPUT, "No scope was given.", "Name at least one, such as symbol:Billing.")
    with store.transaction():
        agent = act_as(context, name)
        intent = load_unfinished(store, intent_id, owner=agent.id)
        wanted = list(dict.fromkeys(_with_operation(intent, scope) for scope in written))
        claims = [_grant(store, intent, scope, reason, lease_seconds) for scope in wanted]
        append_event(store, "work.claimed", agent.id, intent.id, scopes=wanted, lease_seconds=lease_seconds)
        if intent.status is IntentStatus.INTENT:
            set_status(store, intent, IntentStatus.CLAIMED, agent.id)
        warnings = findings.record(store, list(_overlapping(claims, live_claims(store))), already_told=agent.id)
        if undeclared := [scope for scope in wanted if scope not in intent.scopes]:
            intent.scopes = [*intent.scopes, *undeclared]
            store.update("intents", intent.id, scopes=intent.scopes)
            warnings += record_collisions(store, intent, live_intents(store))
    return Claimed(claims, findings.worst_first(warnings))


def _with_operation(intent: Intent, scope: WrittenScope) -> Scope:
    planned = [each for each in intent.scopes if overlap(each, scope) is Overlap.SAME]
    if planned and not scope.operation:
        return planned[-1]
    return complete_scopes(intent.summary, [scope])[0]


def _grant(store: Store, intent: Intent, scope: Scope, reason: str | None, lease_seconds: int) -> Claim:
    held = store.all(Claim, f"SELECT * FROM {CLAIMS} WHERE intent_id = ?", intent.id)
    earlier = next((claim for claim in held if overlap(claim.scope, scope) is Overlap.SAME), None)
    identifier = earlier.id if earlier else f"c-{store.next_number('claims')}"
    reason = reason or (earlier.reason if earlier else None)
    expires_at = grant_lease(store, identifier, intent.agent_id, lease_seconds)
    store.execute("DELETE FROM claims WHERE id = ?", identifier)
    store.execute("INSERT INTO claims VALUES (?, ?, ?, ?)", identifier, intent.id, scope, reason)
    return Claim(identifier, intent.id, intent.agent_id, scope, reason, lease_seconds, expires_at)


def _overlapping(mine: Sequence[Claim], live: Sequence[Claim]) -> Iterator[Finding]:
    for claim in mine:
        for other in live:
            if other.agent_id != claim.agent_id and surely_overlap(claim.scope, other.scope):
                yield Finding(
                    id=finding_id("overlapping_claim", [claim.id, other.id]),
                    kind="overlapping_claim",
                    severity=Severity.MEDIUM,
                    origin=Origin.CLAIMS,
                    caught_at="plan",
                    scope=claim.scope,
                    explanation=f"`{claim.agent_id}` claims {claim.scope} and `{other.agent_id}` holds {other.scope}.",
                    suggestion="Tell each other which parts you will edit, or take turns.",
                    source_intent_id=claim.intent_id,
                    target_intent_id=other.intent_id,
                    agents=sorted([claim.agent_id, other.agent_id]),
                )


@operation("work start", tool="start_work", positional=("intent_id",))
def start_work(context: Context, intent_id: IntentId, agent_id: AgentId = None) -> Intent:
    """Mark your intent as in progress."""
    store, name = context.store, caller_name(context, agent_id)
    with store.transaction():
        agent = act_as(context, name)
        intent = load_unfinished(store, intent_id, owner=agent.id)
        if IntentStatus.IN_PROGRESS.precedes(intent.status):
            hint = "Go on editing, and publish a new revision of its changeset."
            raise AccordError(Code.INVALID_TRANSITION, f"{intent.id} is already {intent.status}.", hint)
        set_status(store, intent, IntentStatus.IN_PROGRESS, agent.id)
    return intent


@operation("work discard", tool="discard_work", positional=("intent_id",))
def discard_work(context: Context, intent_id: IntentId, reason: Line, agent_id: AgentId = None) -> Intent:
    """Give up an intent, releasing its claims and closing its findings. No code is touched.

    Args:
        reason: Why it is given up.
    """
    store = context.store
    name = None if is_operator_in_person(context, agent_id) else caller_name(context, agent_id)
    with store.transaction():
        actor = act_as(context, name).id if name else None
        intent = load_intent(store, intent_id)
        if intent.status is IntentStatus.DISCARDED and actor in (None, intent.agent_id):
            return intent
        intent = load_unfinished(store, intent_id, owner=actor)
        discard(store, intent, actor or OPERATOR, reason)
    return intent


@operation("work adopt", tool="adopt_work", positional=("intent_id",))
def adopt_work(context: Context, intent_id: IntentId, reason: Line, agent_id: AgentId = None) -> Intent:
    """Take over the unfinished intent of an agent that has stopped. Refused while that agent holds a live claim.

    Args:
        reason: Why you are taking it over.
    """
    store, name, checkout = context.store, caller_name(context, agent_id), callers_checkout(context)
    with store.transaction():
        agent = act_as(context, name)
        intent = load_unfinished(store, intent_id)
        if intent.agent_id == agent.id:
            return intent
        _refuse_if_active(store, intent, agent.id)
        hand_over(store, intent, agent.id, str(checkout) if checkout else None, reason)
    return intent


def _refuse_if_active(store: Store, intent: Intent, heir: str) -> None:
    owner, ask = intent.agent_id, f"Ask `{intent.agent_id}` with a message."
    held = "SELECT max(expires_at) FROM leases WHERE id = ? OR id IN (SELECT id FROM claims WHERE intent_id = ?)"
    if (until := store.value(held, intent.task, intent.id) or "") > store.now():
        raise AccordError(Code.FORBIDDEN, f"`{owner}` holds a live claim on {intent.id}, until {until}.", ask)
    if any(each.target_intent_id == intent.id and each.has_party(heir) for each in blocking_findings(store)):
        raise AccordError(
            Code.FORBIDDEN, f"`{owner}` has not stopped, and {intent.id} is ahead of a plan of yours.", ask
        )


def hand_over(store: Store, intent: Intent, heir: str, worktree: str | None, reason: str) -> None:
    previous, intent.agent_id, intent.worktree = intent.agent_id, heir, worktree
    store.update("intents", intent.id, agent_id=heir, worktree=worktree)
    release_claims(store, intent.id)
    _hand_over_findings(store, intent, previous)
    append_event(store, "intent.adopted", heir, intent.id, previous=previous, reason=reason)
    inbox.send(store, previous, "notice", f"`{heir}` adopted your {intent.id}: {inbox.quoted(reason)}")


def discard(store: Store, intent: Intent, actor: str, reason: str) -> None:
    changesets.retire_latest(store, intent.id, changesets.ChangesetStatus.DISCARDED)
    finish_intents(store, [intent], IntentStatus.DISCARDED, actor, reason=reason)


def _hand_over_findings(store: Store, intent: Intent, previous: str) -> None:
    for finding in findings.open_findings(store):
        if intent.id in finding.intent_ids:
            owners = {load_intent(store, each).agent_id for each in finding.intent_ids}
            agents = sorted({*finding.agents} - {previous} | owners)
            store.update("findings", finding.id, agents=agents, agreed_by=[])
