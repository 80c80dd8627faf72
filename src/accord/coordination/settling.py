"""Assess, resolve, override and list findings."""

from itertools import islice
from typing import Literal

from msgspec import Struct

from accord.analysis.results import Severity
from accord.context import Context
from accord.coordination import findings, inbox
from accord.coordination.agents import OPERATOR, AgentId, act_as, caller_name, is_operator_in_person
from accord.coordination.findings import Finding, FindingId, FindingStatus, Origin, Resolution
from accord.coordination.intents import IntentId, add_dependencies, live_findings, load_intent, load_unfinished
from accord.errors import AccordError, Code
from accord.operations import Limit, Line, Text, choose, operation
from accord.store.database import Store
from accord.store.events import append_event

Verdict = Literal["conflicts", "compatible", "duplicate", "depends_on"]
Action = Literal["proceeding", "rescoping", "waiting", "abandoning"]

_LAST_ASSESSMENT = """SELECT * FROM assessments WHERE intent_id = ? AND related_intent_id = ?
                      ORDER BY length(id) DESC, id DESC"""


class Assessment(Struct):
    id: str
    agent_id: str
    intent_id: str
    related_intent_id: str
    verdict: Verdict
    action: Action
    rationale: str
    created_at: str


@operation("conflicts list", tool="list_conflicts", read_only=True)
def list_conflicts(
    context: Context, status: str | None = None, agent_id: str | None = None, limit: Limit = 50
) -> list[Finding]:
    """List the recorded findings, worst first. `accord check` brings those in code up to date.

    Args:
        status: OPEN, COORDINATING, RESOLVED, OVERRIDDEN, DISMISSED or ALL. Default: the unsettled ones of live work.
        agent_id: Only those that this agent is a party to.
    """
    if status is None:
        listed = iter(live_findings(context.store))
    else:
        statuses = list(FindingStatus) if status.upper() == "ALL" else [choose(FindingStatus, status)]
        listed = findings.worst_with_status(context.store, statuses)
    return list(islice((finding for finding in listed if not agent_id or finding.has_party(agent_id)), limit))


@operation("conflicts assess", tool="record_assessment")
def record_assessment(
    context: Context,
    intent_id: IntentId,
    related_intent_id: IntentId,
    verdict: Verdict,
    rationale: Text,
    action: Action,
    agent_id: AgentId = None,
) -> Assessment:
    """Record how your intent stands to another, and tell its agent.

    The verdict depends_on also makes yours land after theirs, which settles the findings between them.

    Args:
        intent_id: Your intent.
        related_intent_id: The other one.
        verdict: conflicts, compatible, duplicate or depends_on.
        rationale: Why you think so.
        action: What you will do: proceeding, rescoping, waiting or abandoning.
    """
    store, name = context.store, caller_name(context, agent_id)
    with store.transaction():
        agent = act_as(context, name)
        intent, related = load_unfinished(store, intent_id, owner=agent.id), load_intent(store, related_intent_id)
        if intent.id == related.id:
            raise AccordError(Code.INVALID_INPUT, "An intent cannot be assessed against itself.", "Name the other one.")
        last = store.first(Assessment, _LAST_ASSESSMENT, intent.id, related.id)
        said = (agent.id, verdict, action, rationale)
        if last and (last.agent_id, last.verdict, last.action, last.rationale) == said:
            return last  # The same request again.
        identifier = f"a-{store.next_number('assessments')}"
        assessment = Assessment(identifier, agent.id, intent.id, related.id, verdict, action, rationale, store.now())
        store.insert("assessments", assessment)
        append_event(store, "intent.assessed", agent.id, intent.id, assessment=assessment)
        if verdict == "depends_on":
            add_dependencies(store, intent, [related.id])
        text = (
            f"`{agent.id}` judged {intent.id} against your {related.id}: {verdict}, {action}. {inbox.quoted(rationale)}"
        )
        inbox.send(store, related.agent_id, "notice", text)
    return assessment


@operation("conflicts resolve", tool="resolve_conflict", positional=("conflict_id",))
def resolve_conflict(
    context: Context, conflict_id: FindingId, resolution: Line, rationale: Text, agent_id: AgentId = None
) -> Finding:
    """Agree that a finding is settled. A HIGH needs both parties or, in code, a fix.

    Args:
        resolution: What was agreed.
        rationale: Why that is enough.
    """
    store = context.store
    name = None if is_operator_in_person(context, agent_id) else caller_name(context, agent_id)
    with store.transaction():
        finding = findings.load_finding(store, conflict_id)
        agent = act_as(context, name).id if name else None
        if agent and not finding.has_party(agent):
            parties = " and ".join(f"`{party}`" for party in finding.agents)
            raise AccordError(
                Code.FORBIDDEN, f"`{agent}` is no party to {finding.id}.", f"It is for {parties} to settle."
            )
        if not finding.is_open:
            return finding
        agreed = Resolution(agent or OPERATOR, resolution, rationale)
        if agent and not agree(store, finding, agreed):
            return finding
        # Words do not mend code: the operator who settles a HIGH there is accepting the risk.
        is_override = finding.origin is Origin.CODE and finding.severity is Severity.HIGH
        return findings.settle(
            store, finding, FindingStatus.OVERRIDDEN if is_override else FindingStatus.RESOLVED, agreed
        )


def agree(store: Store, finding: Finding, agreed: Resolution) -> bool:
    """Note one party's agreement, and return whether that settles it."""
    is_new = agreed.by not in finding.agreed_by
    finding.status, finding.agreed_by = FindingStatus.COORDINATING, sorted({*finding.agreed_by, agreed.by})
    store.update("findings", finding.id, status=finding.status, agreed_by=finding.agreed_by)
    awaited = [party for party in finding.agents if party not in finding.agreed_by]
    if is_new:
        append_event(store, "finding.agreed", agreed.by, finding.id, resolution=agreed)
        for party in awaited:
            text = f"`{agreed.by}` would settle {finding.id} so: {inbox.quoted(agreed.resolution)}"
            inbox.send(store, party, "notice", text, conflict_id=finding.id)
    if finding.severity is not Severity.HIGH:
        return True
    return not awaited and finding.origin not in (Origin.CODE, Origin.CHECKS)


@operation("conflicts override", positional=("conflict_id",))
def override_conflict(context: Context, conflict_id: FindingId, reason: Line) -> Finding:
    """Let work land despite a finding. For the operator; it is recorded.

    Args:
        reason: Why the risk is accepted.
    """
    return _rule_on(context, conflict_id, FindingStatus.OVERRIDDEN, reason)


@operation("conflicts dismiss", positional=("conflict_id",))
def dismiss_conflict(context: Context, conflict_id: FindingId, reason: Line) -> Finding:
    """Mark a finding as wrong. For the operator; it is recorded.

    Args:
        reason: Why it is wrong.
    """
    return _rule_on(context, conflict_id, FindingStatus.DISMISSED, reason)


def _rule_on(context: Context, conflict_id: str, status: FindingStatus, reason: str) -> Finding:
    context.require_operator("set a finding aside")
    store = context.store
    with store.transaction():
        ruling = Resolution(OPERATOR, status.lower(), reason)
        return findings.settle(store, findings.load_finding(store, conflict_id), status, ruling)
