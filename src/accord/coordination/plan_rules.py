"""Compare a plan with another plan, with another agent's diff, and with its own agent's diff."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from accord.analysis.results import Location, Severity, Touch
from accord.coordination.agents import agent_key
from accord.coordination.clashes import Clash, advice, by_kind, consequence, find_clash
from accord.coordination.findings import Finding, Origin, finding_id
from accord.coordination.inbox import quoted
from accord.coordination.intents import Intent
from accord.coordination.observations import Observation, scope_of
from accord.coordination.prose import likeness
from accord.coordination.scopes import Overlap, Scope, overlap, surely_overlap

MAX_LISTED = 10

_SAME_WORDS = 0.95
_ALIKE = 0.7
_ALIKE_ON_ONE_SCOPE = 0.6
_CODE_KINDS = ("symbol", "file")
_CONTRACT_KINDS = ("schema", "api", "contract", "env", "config")
_DONE = {"add": "added", "extend": "a new use of", "modify": "changed", "remove": "removed", "rename": "renamed"}


def compare_plans(later: Intent, earlier: Intent) -> list[Finding]:
    pairs = (find_clash(mine, theirs) for mine in later.scopes for theirs in earlier.scopes)
    # One agent cannot be kept waiting for itself.
    ceiling = Severity.MEDIUM if later.agent_id == earlier.agent_id else Severity.HIGH
    clashes = [clash.at_most(ceiling) for clash in pairs if clash]
    found = {group[0].kind: _between_plans(later, earlier, group) for group in by_kind(clashes)}
    may_repeat = "duplicate_work" not in found and later.agent_id != earlier.agent_id
    if may_repeat and (severity := _duplicate_severity(later, earlier, clashes)):
        found["duplicate_work"] = _duplicate(later, earlier, severity)
    return list(found.values())


def _between_plans(later: Intent, earlier: Intent, clashes: list[Clash]) -> Finding:
    worst = clashes[0]
    explanation = f"{_plans(earlier, worst.theirs)}, and {_plans(later, worst.mine)}. {consequence(worst)}"
    finding = _plan_finding(later, earlier, worst.kind, worst.severity, worst.subject, explanation, advice(worst))
    finding.evidence["clashes"] = [str(clash) for clash in clashes[:MAX_LISTED]]
    return finding


def _duplicate_severity(one: Intent, other: Intent, clashes: Sequence[Clash]) -> Severity | None:
    score = likeness(one.summary, other.summary)
    if score >= _SAME_WORDS or (clashes and score >= _ALIKE_ON_ONE_SCOPE):
        return Severity.MEDIUM
    if score >= _ALIKE:
        return Severity.LOW if one.scopes and other.scopes else Severity.MEDIUM
    return None


def _duplicate(later: Intent, earlier: Intent, severity: Severity) -> Finding:
    explanation = (
        f"`{earlier.agent_id}` plans {quoted(earlier.summary)}, and `{later.agent_id}` plans {quoted(later.summary)}. "
        "That reads as the same work."
    )
    scope = next(iter(later.scopes + earlier.scopes), Scope("domain", earlier.summary[:80], "modify"))
    suggestion = "Agree on who does it; the other can discard their plan, or depend on that work."
    return _plan_finding(later, earlier, "duplicate_work", severity, scope, explanation, suggestion)


def _plan_finding(
    later: Intent, earlier: Intent, kind: str, severity: Severity, scope: Scope, explanation: str, suggestion: str
) -> Finding:
    return Finding(
        id=finding_id(kind, [later.id, earlier.id]),
        kind=kind,
        severity=severity,
        origin=Origin.PLANS,
        caught_at="plan",
        scope=scope,
        explanation=explanation,
        suggestion=suggestion,
        source_intent_id=later.id or None,
        target_intent_id=earlier.id,
        agents=sorted({later.agent_id, earlier.agent_id}),
    )


def _plans(intent: Intent, scope: Scope) -> str:
    return f"`{intent.agent_id}` plans to {scope.operation} `{scope.key}` ({quoted(intent.summary)})"


def is_own_diff(intent: Intent, diff: Observation) -> bool:
    return agent_key(intent.agent_id) == agent_key(diff.agent_id) or (
        intent.worktree is not None and intent.worktree == diff.worktree
    )


def compare_plan_with_diff(intent: Intent, diff: Observation, intents: Sequence[Intent]) -> Iterator[Finding]:
    """What the diff's own agent declared is left to the comparison of plans."""
    if is_own_diff(intent, diff):
        return
    declared = [scope for each in intents if is_own_diff(each, diff) for scope in each.scopes]
    touches = {
        clash: touch
        for scope in intent.scopes
        for touch in diff.touches_near(scope)
        if (clash := _clash_with_touch(scope, touch)) and not _is_declared(clash.theirs, declared)
    }
    for group in by_kind(touches):
        worst, touch = group[0], touches[group[0]]
        done = f"{_has_done(diff, touch)}, in {touch.path}:{touch.line}"
        yield Finding(
            id=finding_id(worst.kind, [intent.id, diff.side]),
            kind=worst.kind,
            severity=worst.severity,
            origin=Origin.PLAN_AND_DIFF,
            scope=worst.subject,
            explanation=f"{_plans(intent, worst.mine)}, and {done}. {consequence(worst)}",
            suggestion=advice(worst),
            locations=_places(diff, (touches[clash] for clash in group)),
            source_intent_id=intent.id or None,
            sides=[diff.side],
            agents=sorted({intent.agent_id, diff.agent_id}),
        )


def _clash_with_touch(scope: Scope, touch: Touch) -> Clash | None:
    clash = find_clash(scope, scope_of(touch))
    if clash is None:
        return None
    is_mere_use = touch.operation == "extend"
    if clash.kind == "shared_contract":
        return None if is_mere_use or clash.overlap is Overlap.PERHAPS else clash.at_most(Severity.LOW)
    # A use is known here by its name alone.
    return clash.at_most(Severity.MEDIUM) if is_mere_use else clash


def _is_declared(done: Scope, declared: Iterable[Scope]) -> bool:
    return any(
        (scope.destroys or not done.destroys) and overlap(scope, done) in (Overlap.SAME, Overlap.CONTAINS)
        for scope in declared
    )


def find_drift(diff: Observation, intents: Sequence[Intent]) -> Finding | None:
    """A diff that destroys what none of its agent's plans said it would."""
    own = [intent for intent in intents if intent.scopes and is_own_diff(intent, diff)]
    destroying = [scope for intent in own for scope in intent.scopes if scope.destroys]
    undeclared = sorted(_undeclared(diff.touches if own else (), destroying), key=partial(_may_follow_from, destroying))
    if not undeclared:
        return None
    intent, touch = next(
        ((intent, touch) for touch in undeclared for intent in own if _names(intent, touch)), (own[-1], undeclared[0])
    )
    explained = not _names(intent, touch) and _may_follow_from(destroying, touch)
    others = f", and {len(undeclared) - 1} more" if len(undeclared) > 1 else ""
    return Finding(
        id=finding_id("scope_drift", [intent.id, diff.side]),
        kind="scope_drift",
        severity=Severity.LOW if explained else Severity.MEDIUM,
        origin=Origin.PLAN_AND_DIFF,
        scope=scope_of(touch),
        explanation=f"{_has_done(diff, touch)}{others}, which {intent.id} did not declare.",
        suggestion=f"If it is meant, claim {scope_of(touch)}={touch.operation} for {intent.id}, so that others know.",
        locations=_places(diff, [touch, *undeclared]),
        source_intent_id=intent.id,
        sides=[diff.side],
        agents=[intent.agent_id],
    )


def _undeclared(touches: Sequence[Touch], destroying: Sequence[Scope]) -> list[Touch]:
    """One line can be several scopes, as a model's field is a column and a symbol. Declaring one covers them all."""
    destructive = [touch for touch in touches if scope_of(touch).destroys]
    declared = {
        touch
        for touch in destructive
        if any(overlap(scope, scope_of(touch)) or overlap(scope, _file_of(touch)) for scope in destroying)
    }
    lines = {(touch.path, touch.line) for touch in declared if touch.kind != "file"}
    return [touch for touch in destructive if touch not in declared and (touch.path, touch.line) not in lines]


def _may_follow_from(destroying: Sequence[Scope], touch: Touch) -> bool:
    """A component or a domain has no known files, and may account for anything. A contract takes its code with it."""
    known = _CODE_KINDS if touch.kind in _CODE_KINDS else _CODE_KINDS + _CONTRACT_KINDS
    return any(scope.kind not in known for scope in destroying)


def _has_done(diff: Observation, touch: Touch) -> str:
    return f"`{diff.side}` has {_DONE[touch.operation]} `{touch.key}`"


def _names(intent: Intent, touch: Touch) -> bool:
    return any(surely_overlap(scope, scope_of(touch)) for scope in intent.scopes)


def _file_of(touch: Touch) -> Scope:
    return Scope("file", touch.path, touch.operation)


def _places(diff: Observation, touches: Iterable[Touch]) -> list[Location]:
    return [
        Location(diff.side, touch.path, touch.line, note=f"{_DONE[touch.operation]} `{touch.key}`")
        for touch in list(dict.fromkeys(touches))[:MAX_LISTED]
    ]
