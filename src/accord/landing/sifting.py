"""Have several workers judge a batch: stack each group that the sieve asks for, and test those trees side by side."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from accord.checks.definitions import NamedCheck, applicable
from accord.checks.dispatch import Run
from accord.checks.evidence import Evidence
from accord.checks.verifier import Verifier
from accord.landing.blame import pointed_at
from accord.landing.entries import Entry
from accord.landing.sieve import Group, Sieve, Sighting
from accord.landing.stack import Layer, Stack


class Sifted(NamedTuple):
    good: Stack
    culprits: list[tuple[Layer, Evidence]]  # Each as it failed on top of `good`.
    doubtful: list[Evidence]  # Those failures whose machines have not been seen to pass without the change.


def sift(
    whole: Stack,
    stack: Callable[[Sequence[Entry]], Stack],
    verifier: Verifier,
    checks: Sequence[NamedCheck],
    slots: int,
) -> Sifted | None:
    """None if only a trial of the whole can tell, as when two changes fail together."""
    layers, sieve = whole.layers, Sieve(len(whole.layers))

    @cache
    def stacked(group: Group) -> Stack:
        return whole if group == tuple(range(len(layers))) else stack([layers[place].entry for place in group])

    def runs_of(group: Group) -> list[Run]:
        built = stacked(group)
        changed = [path for layer in built.layers for path in layer.paths]
        due = (applicable(checks, changed) if changed else []) if group else checks
        return [Run(built.tip, built.tree, check) for check in due]

    def failure_of(group: Group) -> Evidence | None:
        results = (verifier.known(run.tree, run.check) for run in runs_of(group))
        return next((evidence for evidence in results if evidence and not evidence.passed), None)

    def is_proven(suspect: int, shown: Evidence) -> bool:
        """Whether some machine failed a group with it, and passed the same check on all the others of that group.

        The failure that its owner is `shown` may be another machine's, which must have passed that check on something.
        """
        results = [(set(group), verifier.known(run.tree, run.check)) for group in sieve.seen for run in runs_of(group)]
        ran = [(group, each) for group, each in results if each and verifier.ran_now(each)]
        is_sound = any(each.passed and (each.name, each.machine) == (shown.name, shown.machine) for _, each in ran)
        return is_sound and any(
            (one.name, one.machine) == (other.name, other.machine) and bad - good == {suspect}
            for bad, one in ran
            if not one.passed
            for good, other in ran
            if other.passed
        )

    while groups := sieve.next_groups(slots):
        runs = {(run.tree, run.check.name): run for group in groups for run in runs_of(group)}
        verifier.run_all(run for run in runs.values() if not verifier.known(run.tree, run.check))
        for group in groups:
            failure = failure_of(group)
            named = pointed_at(failure.output, [layers[place].paths for place in group]) if failure else []
            # Output that names every change, as a list of all tests does, tells nothing.
            sieve.seen[group] = Sighting(
                not failure, tuple(group[each - 1] for each in named if len(named) < len(group))
            )
    if not sieve.has_answer:
        return None
    good, culprits, doubtful = stacked(sieve.rest), [], []
    for suspect in sieve.suspects:
        tried, failure = stacked((*sieve.rest, suspect)).layers, failure_of((*sieve.rest, suspect))
        if failure and [each.entry for each in tried] == [each.entry for each in (*good.layers, layers[suspect])]:
            culprits.append((tried[-1], failure))
            doubtful += [] if is_proven(suspect, failure) else [failure]
    return Sifted(good, culprits, doubtful) if good.layers else None
