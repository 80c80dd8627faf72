"""A match that covered every variant, and no longer does."""

from collections.abc import Iterator

from accord.analysis.expressions import Match, Reference
from accord.analysis.facts import Kind
from accord.analysis.resolution.values import Found, Symbol
from accord.analysis.rules.model import Break, Use, mismatch


def check(own: Use[Match], merged: Use[Match]) -> Iterator[Break]:
    if _uncovered(own) == []:
        for variant in _uncovered(merged) or ():
            complaint = f"has a match that does not cover `{variant.definition.name}`"
            yield mismatch(merged.type_severity, variant.label, complaint, variant)


def _uncovered(use: Use[Match]) -> list[Symbol] | None:
    """None unless every arm is a variant of one enum."""
    outcomes = [use.resolver.resolve(use.file, arm) if isinstance(arm, Reference) else None for arm in use.site.arms]
    arms = [outcome.symbols[0] for outcome in outcomes if isinstance(outcome, Found) and outcome.symbols]
    if not arms or len(arms) < len(outcomes):
        return None
    enum = arms[0]
    if any(arm.definition.kind is not Kind.VARIANT or arm.scope is not enum.scope for arm in arms):
        return None
    covered = {arm.definition.name for arm in arms}
    variants = [each for each in enum.scope.members() if each.kind is Kind.VARIANT]
    return [Symbol(enum.file, each) for each in variants if each.name not in covered]
