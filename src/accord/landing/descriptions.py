"""The parts of a pull request's description."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from accord.checks.evidence import Evidence
from accord.context import Context
from accord.coordination.findings import Finding, FindingStatus, findings_with_status, worst_first
from accord.coordination.intents import load_intent
from accord.git.commits import read_commit
from accord.github.markdown import block, document, literal, table
from accord.landing.stack import Layer
from accord.store.database import Store

OUTPUT_CHARACTERS = 1500


def of_change(context: Context, layer: Layer, evidence: Sequence[Evidence] | None) -> str:
    store, changeset = context.store, layer.changeset
    author = [literal(changeset.agent_id), literal(changeset.model or ""), literal(", ".join(layer.paths))]
    tested = f"`{changeset.target}` at {layer.below[:10]} with this change"
    unverified = f"**UNVERIFIED.** No check was run. {literal(layer.entry.unverified_reason or '')}"
    return document(
        {
            "Goal": block(load_intent(store, changeset.intent_id).summary),
            "Commits": of_commits(context, layer.fork.commits),
            "Agents": table(["Agent", "Model", "Files"], [author]),
            "Findings": of_findings(store, [changeset.branch], [changeset.intent_id]),
            "Mended": "\n".join(f"- {literal(note)}" for note in layer.mended),
            "Evidence": unverified if evidence is None else of_evidence(tested, evidence),
        }
    )


def of_commits(context: Context, commits: Iterable[str]) -> str:
    """Less those that say only that something was merged."""
    read = ((oid, read_commit(context.objects, oid)) for oid in commits)
    own = ((oid, each) for oid, each in read if len(each.parents) < 2 or not each.subject.startswith("Merge "))
    rows = ([oid[:10], literal(each.subject)] for oid, each in own)
    return table(["Commit", "Subject"], rows)


def of_findings(store: Store, sides: Collection[str], intent_ids: Collection[str]) -> str:
    rows = (
        [f"{each.severity} {each.kind}", literal(each.explanation), _settlement(each)]
        for each in worst_first(findings_with_status(store, *FindingStatus))
        if not each.is_private
        if any(side in sides for side in each.sides) or any(intent in intent_ids for intent in each.intent_ids)
    )
    return table(["Finding", "What collided", "How it was settled"], rows)


def _settlement(finding: Finding) -> str:
    settled = finding.resolution
    return f"{finding.status} by {literal(settled.by)}: {literal(settled.rationale)}" if settled else "Still open"


def of_evidence(tested: str, evidence: Sequence[Evidence]) -> str:
    return "\n\n".join(_evidence(tested, evidence)) if evidence else "No check applies to these files."


def _evidence(tested: str, evidence: Sequence[Evidence]) -> Iterator[str]:
    yield f"Accord ran these in a clean checkout of {tested}: tree `{evidence[0].fingerprint[:10]}`."
    rows = (
        [literal(each.name), "passed" if each.passed else "**failed**", f"{each.duration_ms / 1000:.1f} s"]
        for each in evidence
    )
    yield table(["Check", "Result", "Time"], rows)
    yield from (block(each.output[-OUTPUT_CHARACTERS:]) for each in evidence if each.output and not each.passed)
