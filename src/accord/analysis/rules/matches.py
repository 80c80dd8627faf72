"""A match that covered every variant of an enum or every member of a union, and no longer does."""

from collections.abc import Iterator

from accord.analysis.expressions import Match, Member
from accord.analysis.facts import Kind
from accord.analysis.resolution.values import Symbol, Type
from accord.analysis.rules.expectations import find_field
from accord.analysis.rules.model import Break, Use, mismatch

_Uncovered = dict[str, Symbol | None]  # By name. A member of a union has no definition of its own.


def check(own: Use[Match], merged: Use[Match]) -> Iterator[Break]:
    if _uncovered(own) == {}:
        for name, variant in (_uncovered(merged) or {}).items():
            complaint = f"has a match that does not cover `{name}`"
            yield mismatch(merged.type_severity, variant.label if variant else name, complaint, variant)


def _uncovered(use: Use[Match]) -> _Uncovered | None:
    variants = _uncovered_variants(use)
    return _uncovered_strings(use) if variants is None else variants


def _uncovered_variants(use: Use[Match]) -> _Uncovered | None:
    """None unless every arm is a variant of one enum."""
    arms = [symbol for arm in use.site.arms for symbol in use.symbols(arm)[:1]]
    if not arms or len(arms) < len(use.site.arms):
        return None
    enum = arms[0]
    if any(arm.definition.kind is not Kind.VARIANT or arm.scope is not enum.scope for arm in arms):
        return None
    covered = {arm.definition.name for arm in arms}
    variants = [each for each in enum.scope.members() if each.kind is Kind.VARIANT]
    return {each.name: Symbol(enum.file, each) for each in variants if each.name not in covered}


def _uncovered_strings(use: Use[Match]) -> _Uncovered | None:
    """None unless the subject is a union of string literals, or the tag of a union of objects."""
    subject = use.site.subject
    types = [use.type_of(subject)]
    if isinstance(subject, Member) and not types[0]:
        tags = [each and find_field(use, each, subject.name) for each in _members(use.type_of(subject.of))]
        types = [use.resolver.inference.declared_type(tag) if tag else None for tag in tags]
    possible = [_string(member) for each in types for member in _members(each)]
    covered = {_string(use.type_of(arm)) for arm in use.site.arms}
    return {text: None for text in possible if text and text not in covered} if all(possible) else None


def _members(union: Type | None) -> list[Type | None]:
    return [each for part in union.arguments for each in _members(part)] if union and union.name == "|" else [union]


def _string(literal: Type | None) -> str | None:
    text = literal.arguments[0] if literal and literal.name == "literal string" and literal.arguments else None
    return text.name if text else None
