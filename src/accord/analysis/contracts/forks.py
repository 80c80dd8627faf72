"""Both sides add a migration at the same place in one order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from accord.analysis.contracts.migrations import Migration, files_in_order, heads, linked_migrations, number_of
from accord.analysis.places import place
from accord.analysis.results import Collision, Severity
from accord.analysis.view import View


def find(view: View) -> Iterator[Collision]:
    for order in sorted(view.survey.migrations.keys() & view.other.migrations.keys()):
        yield from _two_heads(view, order)
        yield from _one_number_twice(view, order)


def _two_heads(view: View, order: str) -> Iterator[Collision]:
    merged = linked_migrations(view.merged, order)
    ours, theirs = (linked_migrations(survey.project, order) for survey in (view.survey, view.other))
    if len(heads(merged)) <= max(len(heads(ours)), len(heads(theirs))):
        return
    shared = {each.name for each in ours} & {each.name for each in theirs}
    added = [[each for each in own if each.name not in shared] for own in (ours, theirs)]
    if all(added):
        parents = sorted({name for own in added for each in own for name in each.parents} & shared)
        where = f"after {' and '.join(f'`{name}`' for name in parents) or 'the same one'}, which leaves two heads"
        remedy = "make their first new migration follow the other's last"
        yield _describe(view, order, added, where, remedy, Severity.HIGH)


def _one_number_twice(view: View, order: str) -> Iterator[Collision]:
    sides = (view.survey, view.other)
    counts = [Counter(filter(None, map(number_of, files_in_order(each.project, order)))) for each in sides]
    if any(count > 1 for own in counts for count in own.values()):
        return  # This project lets migrations share a number.
    merged = Counter(filter(None, map(number_of, files_in_order(view.merged, order))))
    added = [
        [Migration(path, path) for path in survey.migrations[order] if merged[number_of(path) or ()] > 1]
        for survey in sides
    ]
    if all(added):
        path = added[0][0].path
        where = f"with the number {'.'.join(map(str, number_of(path) or ()))}"
        is_sure = re.search(r"(?i)migrat|(^|/)V\d|[._]up\.sql", path)
        remedy = "give theirs the next free number"
        yield _describe(view, order, added, where, remedy, Severity.HIGH if is_sure else Severity.MEDIUM)


def _describe(
    view: View, order: str, added: Sequence[list[Migration]], where: str, remedy: str, severity: Severity
) -> Collision:
    sides = (view.survey, view.other)
    folder = order or "."
    return Collision(
        kind="migration_fork",
        severity=severity,
        key=f"migration_fork:{folder}",
        symbol=folder,
        path=added[0][0].path,
        explanation=f"{sides[0].side.name} and {sides[1].side.name} both added a migration to {folder} {where}.",
        suggestion=f"Whoever lands second should rebase, and {remedy}.",
        locations=[
            place(survey, each.path, each.line, "added here")
            for survey, own in zip(sides, added, strict=True)
            for each in own
        ],
        scope_kind="migration",
    )
