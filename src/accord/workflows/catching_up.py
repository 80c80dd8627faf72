"""Merge the target into work that came back for a conflict, as a sandboxed agent cannot."""

from collections.abc import Iterator

from accord.analysis.results import Severity, Side
from accord.context import Context, Target
from accord.coordination.sides import Forks, Place, Places
from accord.git.committing import merge_in
from accord.landing.bench import Bench
from accord.landing.delivery import current_target
from accord.landing.entries import last_entry_of_branch

MAX_LISTED = 20


def bring_in_target(context: Context, place: Place) -> list[str]:
    """Gives what the agent must then put right, as sentences. Does nothing unless Git found a conflict."""
    last = last_entry_of_branch(context.store, place.name)
    conflicted = last and last.rejection and any(each.kind == "merge_conflict" for each in last.rejection.findings)
    if not (conflicted and place.worktree):
        return []
    target = current_target(context, Places(context).target_of(place))
    bases = Forks(context, target.commit, [place.head]).of(place.head).bases
    if bases in ([], [target.commit]):
        return []
    unseen = list(_unseen_by_git(context, target, place, bases))[:MAX_LISTED]
    paths = merge_in(place.worktree.git, target.commit, f"Merge {target.branch} into {place.name}")
    return [f"Edit away the conflicts in {', '.join(paths[:MAX_LISTED])}.", *unseen] if paths else unseen


def _unseen_by_git(context: Context, target: Target, place: Place, bases: list[str]) -> Iterator[str]:
    """After the merge these lie inside one side, where `check` no longer finds them."""
    with Bench(context, target.commit, target.policy, private=True) as bench:
        ours = Side(target.branch, bench.graft(target.commit, bases))
        collisions = bench.analyzer.compare(bases[0], ours, Side(place.name, bench.graft(place.head, bases))).collisions
    for each in collisions:
        if each.severity is Severity.HIGH and each.kind != "merge_conflict":
            lines = ", ".join(f"{at.path}:{at.line}" for at in each.locations if at.side == place.name)
            yield f"Put this right, at {lines} as it was before the merge: {each.explanation} {each.suggestion}"
