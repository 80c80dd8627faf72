"""Warn of tasks that will collide or repeat each other, if nothing orders them."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice
from operator import or_

from msgspec import Struct

from accord.analysis.results import Severity
from accord.board.tasks import Task, load_task
from accord.coordination.findings import Finding
from accord.coordination.intents import Intent
from accord.coordination.plan_rules import compare_plans
from accord.coordination.prose import roots_of
from accord.coordination.scopes import search_terms
from accord.store.database import Store

MAX_WARNINGS = 30
MAX_COMPARED = 12  # For each task, so that a large plan costs no more than its size.


class PlanWarning(Struct):
    kind: str
    severity: Severity
    task_ids: list[int]
    explanation: str
    suggestion: str
    suggested_dependency: dict[str, int]


def find_overlaps(store: Store, earlier: Sequence[Task], new: Sequence[Task]) -> list[PlanWarning]:
    warnings = islice(_overlaps(store, earlier, new), 4 * MAX_WARNINGS)
    return sorted(warnings, key=lambda each: each.severity.rank)[:MAX_WARNINGS]


def _overlaps(store: Store, earlier: Sequence[Task], new: Sequence[Task]) -> Iterator[PlanWarning]:
    by_term: dict[str, list[Task]] = {}
    order = _Order(store)
    for position, task in enumerate([*earlier, *new]):
        terms = {*roots_of(task.title), *(f":{term}" for scope in task.scopes for term in search_terms(scope))}
        if position >= len(earlier):
            rarest_first = sorted((by_term[term] for term in sorted(terms) if term in by_term), key=len)
            candidates = {other.id: other for tasks in rarest_first for other in tasks[-MAX_COMPARED:]}
            for other in islice(candidates.values(), MAX_COMPARED):
                yield from _compare(order, other, task)
        for term in terms:
            by_term.setdefault(term, []).append(task)


class _Order:
    """What waits for what. Each task's prerequisites are found once, as bits, since a plan may be one long chain."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._bits: dict[int, int] = {}  # Of the task, which has the highest, and of all that it waits for.

    def is_between(self, one: int, other: int) -> bool:
        bits = self._of(one), self._of(other)
        return (bits[0] | bits[1]) in bits

    def _of(self, identifier: int) -> int:
        pending = [identifier]
        while identifier not in self._bits:
            needed = load_task(self._store, pending[-1]).depends_on
            if unknown := [each for each in needed if each not in self._bits]:
                pending += unknown
            else:
                own = 1 << len(self._bits)
                self._bits.setdefault(pending.pop(), reduce(or_, map(self._bits.__getitem__, needed), own))
        return self._bits[identifier]


def _compare(order: _Order, first: Task, second: Task) -> Iterator[PlanWarning]:
    found = [each for each in compare_plans(_as_plan(second), _as_plan(first)) if each.severity is not Severity.LOW]
    if found and order.is_between(first.id, second.id):
        return
    for finding in found:
        before, after = (second, first) if _goes_first(second, finding) else (first, second)
        advice = f"Make task {after.id} depend on task {before.id}"
        advice = f"Cancel one of them. Or: {advice.lower()}" if finding.kind == "duplicate_work" else advice
        dependency = {"task_id": after.id, "depends_on": before.id}
        yield PlanWarning(
            finding.kind, finding.severity, [first.id, second.id], finding.explanation, f"{advice}.", dependency
        )


def _goes_first(task: Task, finding: Finding) -> bool:
    """What destroys a scope lands before what builds on it."""
    return finding.kind == "replace_vs_extend" and finding.scope in task.scopes


def _as_plan(task: Task) -> Intent:
    return Intent(id=task.tag, agent_id=f"task {task.id}", summary=task.title, scopes=task.scopes)
