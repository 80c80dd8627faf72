"""Turn what the analysis reports into findings."""

from collections.abc import Sequence

from accord.analysis.results import Collision
from accord.coordination.findings import Finding, Origin, finding_id
from accord.coordination.scopes import Scope

_OPERATIONS = {"broken_reference": "remove", "duplicate_definition": "add"}


def as_finding(collision: Collision, sides: Sequence[str], agents: Sequence[str]) -> Finding:
    operation = _OPERATIONS.get(collision.kind, "modify")
    return Finding(
        id=finding_id(collision.key, sides),
        kind=collision.kind,
        severity=collision.severity,
        origin=Origin.CODE,
        scope=Scope("symbol" if collision.symbol else "file", collision.symbol or collision.path, operation),
        explanation=collision.explanation,
        suggestion=collision.suggestion,
        locations=collision.locations,
        evidence={**collision.evidence, "cause": collision.key},
        sides=sorted(sides),
        agents=sorted(set(agents)),
    )
