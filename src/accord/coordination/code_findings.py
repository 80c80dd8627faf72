"""Turn what the analysis reports into findings."""

from collections.abc import Sequence

from msgspec.structs import replace

from accord.analysis.results import Collision, Location
from accord.coordination.findings import Finding, Origin, finding_id
from accord.coordination.scopes import Scope
from accord.secrets import without_secrets

_OPERATIONS = {"broken_reference": "remove", "duplicate_definition": "add", "migration_fork": "add"}


def as_finding(collision: Collision, sides: Sequence[str], agents: Sequence[str]) -> Finding:
    operation = _OPERATIONS.get(collision.kind, "modify")
    return Finding(
        id=finding_id(collision.key, sides),
        kind=collision.kind,
        severity=collision.severity,
        origin=Origin.CODE,
        scope=Scope(
            collision.scope_kind if collision.symbol else "file", collision.symbol or collision.path, operation
        ),
        explanation=collision.explanation,
        suggestion=collision.suggestion,
        locations=[_fit_to_show(each) for each in collision.locations],
        evidence={**collision.evidence, "cause": collision.key},
        sides=sorted(sides),
        agents=sorted(set(agents)),
    )


def _fit_to_show(place: Location) -> Location:
    return replace(place, text=without_secrets(place.path, place.text))
