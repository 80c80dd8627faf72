"""Findings as a list, and one finding with the code or the plans on both sides."""

from itertools import islice

from msgspec import Struct

from accord.analysis.results import Severity
from accord.context import Context
from accord.coordination.findings import Finding, FindingId, FindingStatus, find_finding, load_finding
from accord.coordination.intents import Intent, live_findings, load_intent
from accord.operations import operation
from accord.shortening import one_line
from accord.store.database import Store
from accord.store.events import Event, read_events
from accord.workflows.views.excerpts import Excerpt, Excerpts

MAX_OPEN = 300
MAX_SETTLED = 50
MAX_EXCERPTS_A_SIDE = 6
MAX_HISTORY = 20
EXPLANATION_LENGTH = 400


class Brief(Struct):
    id: str
    kind: str
    severity: Severity
    status: FindingStatus
    subject: str
    explanation: str
    parties: list[str]


class FindingList(Struct):
    total_open: int
    open: list[Brief]  # Worst first.
    settled: list[Brief]  # Latest first.


class SideOfFinding(Struct):
    name: str
    excerpts: list[Excerpt]
    more: int


class FindingView(Struct):
    finding: Finding
    sides: list[SideOfFinding]
    plans: list[Intent]  # The earlier one first.
    history: list[Event]


@operation("view findings", read_only=True)
def view_findings(context: Context) -> FindingList:
    """List the open findings in brief, and those that were settled last."""
    store = context.store
    findings = live_findings(store)
    return FindingList(len(findings), [brief(each) for each in findings[:MAX_OPEN]], _last_settled(store))


@operation("view finding", positional=("conflict_id",), read_only=True)
def view_finding(context: Context, conflict_id: FindingId) -> FindingView:
    """Show a finding, with the code around it on both sides."""
    store, excerpts = context.store, Excerpts(context)
    finding, sides = load_finding(store, conflict_id), []
    for name in dict.fromkeys(place.side for place in finding.locations):
        places = [place for place in finding.locations if place.side == name]
        shown = [excerpts.around(each, may_have_moved=not finding.is_open) for each in places[:MAX_EXCERPTS_A_SIDE]]
        sides.append(SideOfFinding(name, shown, len(places) - len(shown)))
    plans = [load_intent(store, each) for each in reversed(finding.intent_ids)]
    return FindingView(finding, sides, plans, read_events(store, None, finding.id, MAX_HISTORY))


def brief(finding: Finding) -> Brief:
    explanation = one_line(finding.explanation, EXPLANATION_LENGTH)
    parties = finding.sides if len(finding.sides) > len(finding.agents) else finding.agents
    return Brief(finding.id, finding.kind, finding.severity, finding.status, finding.scope.key, explanation, parties)


def _last_settled(store: Store) -> list[Brief]:
    """With events to spare, since a finding can be settled twice, or be open again."""
    query = """SELECT subject FROM events WHERE kind IN ('finding.resolved', 'finding.overridden', 'finding.dismissed')
               ORDER BY seq DESC LIMIT ?"""
    latest = (find_finding(store, each) for each in dict.fromkeys(store.column(query, 10 * MAX_SETTLED)))
    return list(islice((brief(finding) for finding in latest if finding and not finding.is_open), MAX_SETTLED))
