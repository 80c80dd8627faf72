"""Intents and claims in the store: their life, their dependencies, and when they go quiet."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Annotated, Any

from msgspec import Meta, Struct

from accord.coordination import findings, inbox
from accord.coordination.agents import agent_key
from accord.coordination.findings import Finding, Origin
from accord.coordination.scopes import Scope
from accord.errors import AccordError, Code
from accord.graphs import reachable
from accord.store.database import Store, later
from accord.store.events import append_event

QUIET_AFTER_SECONDS = 8 * 3600
UNFINISHED = "status NOT IN ('COMMITTED', 'DISCARDED')"
CLAIMS = "claims JOIN leases USING (id)"
_LIVE = f"""intents JOIN agents ON agents.id = agent_id WHERE {UNFINISHED} AND (
    status = 'ACCEPTED' OR last_seen_at > ?
    OR EXISTS (SELECT 1 FROM {CLAIMS} WHERE intent_id = intents.id AND expires_at > ?))"""

IntentId = Annotated[str, Meta(description="An intent's id, such as i-1.")]


class IntentStatus(StrEnum):
    INTENT = "INTENT"
    CLAIMED = "CLAIMED"
    IN_PROGRESS = "IN_PROGRESS"
    PROVISIONAL = "PROVISIONAL"
    VALIDATED = "VALIDATED"
    ACCEPTED = "ACCEPTED"
    COMMITTED = "COMMITTED"
    DISCARDED = "DISCARDED"

    @property
    def is_finished(self) -> bool:
        return self in (IntentStatus.COMMITTED, IntentStatus.DISCARDED)

    def precedes(self, other: "IntentStatus") -> bool:
        order = list(IntentStatus)
        return order.index(self) < order.index(other)


class Intent(Struct, kw_only=True):
    id: str = ""
    agent_id: str
    summary: str
    status: IntentStatus = IntentStatus.INTENT
    scopes: list[Scope] = []
    depends_on: list[str] = []
    task: str | None = None
    rationale: str | None = None
    metadata: dict[str, Any] = {}
    needs_review: bool = False  # Whatever the target's policy says.
    on_hold: str | None = None  # Why it may not land for now.
    worktree: str | None = None
    created_at: str = ""


class Claim(Struct):
    id: str
    intent_id: str
    agent_id: str
    scope: Scope
    reason: str | None
    lease_seconds: int
    expires_at: str


def create_intent(store: Store, intent: Intent) -> Intent:
    seq = store.next_number("intents")
    intent.id, intent.created_at = f"i-{seq}", store.now()
    store.insert("intents", intent, seq=seq)
    append_event(store, "intent.published", intent.agent_id, intent.id, summary=intent.summary, scopes=intent.scopes)
    return intent


def load_intent(store: Store, identifier: str) -> Intent:
    if intent := store.first(Intent, "SELECT * FROM intents WHERE id = ?", identifier.strip().lower()):
        return intent
    raise AccordError(Code.NOT_FOUND, f"There is no intent `{identifier}`.", "`accord work query` lists them.")


def load_unfinished(store: Store, identifier: str, owner: str | None = None) -> Intent:
    intent = load_intent(store, identifier)
    if owner and agent_key(intent.agent_id) != agent_key(owner):
        raise AccordError(
            Code.FORBIDDEN,
            f"{intent.id} belongs to `{intent.agent_id}`, not to `{owner}`.",
            f"If `{intent.agent_id}` has stopped: accord work adopt {intent.id} --reason WHY",
        )
    if intent.status.is_finished:
        raise AccordError(Code.INVALID_TRANSITION, f"{intent.id} is {intent.status}.", "Publish a new intent.")
    return intent


def unfinished_intents(store: Store, agent_id: str | None = None) -> list[Intent]:
    if agent_id:
        return store.all(Intent, f"SELECT * FROM intents WHERE agent_id = ? AND {UNFINISHED} ORDER BY seq", agent_id)
    return store.all(Intent, f"SELECT * FROM intents WHERE {UNFINISHED} ORDER BY seq")


def newest_intents(store: Store, status: IntentStatus | None) -> Iterator[Intent]:
    """Read a page at a time, since most callers want only the first few."""
    condition, before = f"AND status = '{status}'" if status else "", 2**62
    query = f"SELECT * FROM intents WHERE seq < ? {condition} ORDER BY seq DESC LIMIT 200"
    while page := store.all(Intent, query, before):
        yield from page
        before = store.value("SELECT seq FROM intents WHERE id = ?", page[-1].id)


def live_intents(store: Store) -> list[Intent]:
    """Unfinished work that has not gone quiet: its agent was active lately, or it is claimed or accepted."""
    return store.all(Intent, f"SELECT intents.* FROM {_LIVE} ORDER BY seq", *_live_times(store))


def _live_ids(store: Store) -> set[str]:
    return set(store.column(f"SELECT intents.id FROM {_LIVE}", *_live_times(store)))


def _live_times(store: Store) -> tuple[str, str]:
    now = store.now()
    return later(now, -QUIET_AFTER_SECONDS), now


def live_claims(store: Store) -> list[Claim]:
    return store.all(Claim, f"SELECT * FROM {CLAIMS} WHERE expires_at > ? ORDER BY id", store.now())


def release_claims(store: Store, intent_id: str) -> None:
    store.execute("DELETE FROM leases WHERE id IN (SELECT id FROM claims WHERE intent_id = ?)", intent_id)


def live_findings(store: Store) -> list[Finding]:
    """The open findings, less those about work that has gone quiet or claims that have run out."""
    if not (standing := findings.open_findings(store)):
        return []
    live, claiming = _live_ids(store), {claim.intent_id for claim in live_claims(store)}
    return findings.worst_first(
        finding
        for finding in standing
        if (claiming if finding.origin is Origin.CLAIMS else live).issuperset(finding.intent_ids)
    )


def blocking_findings(store: Store) -> list[Finding]:
    """Each HIGH between plans blocks its source, unless the target's agent let its lease run out and fell silent."""
    lapsed = store.column(
        f"""SELECT intent_id FROM {CLAIMS}
           JOIN agents ON agents.id = leases.agent_id JOIN intents ON intents.id = intent_id
           WHERE status != 'ACCEPTED' GROUP BY intent_id
           HAVING max(expires_at) <= ? AND max(expires_at) > max(last_seen_at)""",
        store.now(),
    )
    between_plans = (each for each in findings.open_findings(store) if each.origin is Origin.PLANS and each.is_alarm)
    going_ahead = _live_ids(store) - set(lapsed)
    return [finding for finding in between_plans if finding.target_intent_id in going_ahead]


def set_status(store: Store, intent: Intent, status: IntentStatus, actor: str, **details: object) -> None:
    if intent.status is not status:
        store.update("intents", intent.id, status=status)
        append_event(store, f"intent.{status.lower()}", actor, intent.id, **details)
        intent.status = status


def finish_intents(
    store: Store, finished: Iterable[Intent], status: IntentStatus, actor: str, **details: object
) -> None:
    """Release their claims, close their findings, and tell whoever was waiting."""
    by_id = {intent.id: intent for intent in finished}
    for intent in by_id.values():
        set_status(store, intent, status, actor, **details)
        release_claims(store, intent.id)
    outcome = "has landed" if status is IntentStatus.COMMITTED else "was discarded"
    ended = [each for each in findings.open_findings(store) if not by_id.keys().isdisjoint(each.intent_ids)]
    findings.close(store, ended, f"One of the plans {outcome}.")
    adapting = {(each.source_intent_id, each.target_intent_id) for each in ended if each.is_alarm}
    for other in unfinished_intents(store):
        for intent in by_id.values():
            if intent.id in other.depends_on or (other.id, intent.id) in adapting:
                text = f"{intent.id} {inbox.quoted(intent.summary)}, which your {other.id} waited for, {outcome}."
                inbox.send(store, other.agent_id, "notice", text)


def prerequisites(store: Store, intent: Intent) -> set[str]:
    """All that an intent depends on, directly or not."""
    return reachable(intent.depends_on, lambda identifier: load_intent(store, identifier).depends_on)


def add_dependencies(store: Store, intent: Intent, identifiers: Iterable[str]) -> None:
    """A dependency says who goes first, which settles the findings between the two plans."""
    for dependency in (load_intent(store, identifier) for identifier in identifiers):
        if dependency.id in intent.depends_on:
            continue
        if intent.id in {dependency.id, *prerequisites(store, dependency)}:
            raise AccordError(
                Code.INVALID_INPUT,
                f"{intent.id} cannot depend on {dependency.id}: that would be a cycle.",
                "Decide which goes first, and give only the other a dependency.",
            )
        intent.depends_on = [*intent.depends_on, dependency.id]
        store.update("intents", intent.id, depends_on=intent.depends_on)
        append_event(store, "intent.depends", intent.agent_id, intent.id, on=dependency.id)
        settle_by_order(store, intent, findings.open_findings(store))


def settle_by_order(store: Store, intent: Intent, candidates: Iterable[Finding]) -> list[Finding]:
    ahead = prerequisites(store, intent)
    standing = []
    for finding in candidates:
        first = next((each for each in finding.intent_ids if each in ahead), None)
        if first and finding.is_open and intent.id in finding.intent_ids:
            resolution = findings.Resolution(intent.agent_id, "dependency", f"{intent.id} lands after {first}.")
            finding = findings.settle(store, finding, findings.FindingStatus.RESOLVED, resolution)
        standing.append(finding)
    return standing
