"""Find all the bad changes of a batch at once, by testing groups of them side by side.

Bisection finds one at a time, and three workers only double its pace. Groups that share no change each tell something.
A change is blamed only on two failures: one that no later change had a part in, and one on top of all that passes.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

Group = tuple[int, ...]  # Places in the queue, in the order in which they are stacked.


class Sighting(NamedTuple):
    passed: bool
    named: Group = ()  # Those whose files the failure's output points at.


class Sieve:
    """Ask for `next_groups`, put how each did in `seen`, and repeat until there are none."""

    def __init__(self, count: int) -> None:
        self._all = tuple(range(count))
        self.seen: dict[Group, Sighting] = {}
        self.suspects: Group = ()
        self.has_answer = False  # Otherwise changes fail only together, a check is flaky, or the target fails.

    @property
    def rest(self) -> Group:
        return tuple(each for each in self._all if each not in self.suspects)

    def next_groups(self, slots: int) -> list[Group]:
        cleared = {each for group, sighting in self.seen.items() if sighting.passed for each in group}
        failures = {group: _without(group, cleared) for group, sighting in self.seen.items() if not sighting.passed}
        if not all(failures.values()):
            return []
        self.suspects = self._suspects(failures)
        narrowed = _disjoint(group for group in failures.values() if not set(group).intersection(self.suspects))
        unknown = _without(self.rest, cleared.union(*narrowed))
        wanted = list(self._search(narrowed, unknown, slots) if narrowed else self._proof(unknown, slots))
        if len(failures) > slots and not cleared:
            wanted.insert(0, ())  # The target itself.
        groups = [group for group in dict.fromkeys(wanted) if group not in self.seen]
        self.has_answer = not groups and not narrowed and all(map(self._has_failed_without_later_ones, self.suspects))
        return groups[:slots]

    def _suspects(self, failures: dict[Group, Group]) -> Group:
        found = {left[0] for left in failures.values() if len(left) == 1}
        found.update(each for group, left in failures.items() for each in self.seen[group].named if each in left)
        return tuple(sorted(found))

    def _search(self, narrowed: list[Group], unknown: Group, slots: int) -> Iterator[Group]:
        """The last part of a group that has failed needs no test if the others pass."""
        shares = dict.fromkeys([*narrowed, *([unknown] if unknown else [])], 1)
        for _ in range(slots - len(shares)):
            shares[max(shares, key=lambda group: (len(group) - (group != unknown)) / (shares[group] + 1))] += 1
        for group, share in shares.items():
            yield from _parts(group, share) if group == unknown else _parts(group, share + 1)[:-1]
        yield from self._alone()

    def _proof(self, unknown: Group, slots: int) -> Iterator[Group]:
        rest = self.rest
        yield rest
        if rest not in self.seen and not any(sighting.named for sighting in self.seen.values()):
            yield from _parts(unknown, slots)[:-1]
        yield from self._alone()
        yield from ((*rest, suspect) for suspect in self.suspects)

    def _alone(self) -> Iterator[Group]:
        return ((each,) for each in self.suspects if not self._has_failed_without_later_ones(each))

    def _has_failed_without_later_ones(self, suspect: int) -> bool:
        """Of two changes that fail together, it is the later that must adapt."""
        return any(
            not sighting.passed and max(group) == suspect and len(set(group).intersection(self.suspects)) == 1
            for group, sighting in self.seen.items()
            if group and group != (*self.rest, suspect)
        )


def _without(group: Group, unwanted: set[int]) -> Group:
    return tuple(each for each in group if each not in unwanted)


def _disjoint(groups: Iterable[Group]) -> list[Group]:
    chosen: list[Group] = []
    for group in sorted(groups, key=len):
        if all(set(group).isdisjoint(other) for other in chosen):
            chosen.append(group)
    return chosen


def _parts(group: Group, count: int) -> list[Group]:
    cuts = [len(group) * part // count for part in range(count + 1)]
    return [group[start:end] for start, end in pairwise(cuts) if end > start]
