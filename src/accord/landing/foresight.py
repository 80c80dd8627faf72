"""Keep several workers busy on one queue, by testing now the trees that the trial is likeliest to ask about later.

This only fills the store of evidence. Every verdict is still the trial's, on the exact tree.
"""

from collections.abc import Callable
from typing import Protocol, TypeVar


class Line(Protocol):
    """A stack of changes, whose prefixes go by their length."""

    def __len__(self) -> int: ...

    def bounds(self, presumed_good: int = 0) -> tuple[int, int | None]:
        """The longest prefix that is known to pass, and the shortest beyond it that is known to fail."""

    def suspect(self, good: int, bad: int) -> int | None:
        """The change between them that the failure's output points at."""

    def is_sure(self, bad: int) -> bool:
        """Whether that prefix's failure needs no retry."""


L = TypeVar("L", bound=Line)


def plan_round(line: L, without: Callable[[L, int], L], slots: int, failure_rate: float) -> list[tuple[L, int]]:
    """The prefixes to test at once. None are needed if the first line's verdict is known.

    `without` gives the line that would be left if one of its changes were sent back.
    """
    probes: list[tuple[L, int]] = []
    presumed_good = 0
    while len(probes) < slots:
        good, bad = line.bounds(presumed_good)
        if good >= len(line):
            break
        culprit = bad and (bad if bad == good + 1 else line.suspect(good, bad))
        if culprit:
            lengths = [culprit] * (culprit != bad or not line.is_sure(bad)) + [culprit - 1] * (culprit - 1 > good)
        else:
            lengths, culprit = _spread(good, bad, len(line), slots - len(probes), failure_rate), bad
        probes += [(line, length) for length in lengths]
        if not probes or not culprit or len(probes) >= slots:
            break
        line, presumed_good = without(line, culprit), culprit - 1
    return probes[:slots]


def _spread(good: int, bad: int | None, total: int, count: int, failure_rate: float) -> list[int]:
    """Lengths that cut the chances of where the first bad change lies into equal parts."""
    lengths = range(good + 1, bad or total + 1)
    if len(lengths) <= count:
        return list(lengths)
    reach = [1 - (1 - failure_rate) ** (length - good) for length in lengths]
    whole = 1 - (1 - failure_rate) ** (bad - good) if bad else 1
    chosen: list[int] = []
    for part in range(1, count + 1):
        free = (place for place in range(len(lengths)) if lengths[place] not in chosen)
        chosen.append(lengths[min(free, key=lambda place: abs(reach[place] - whole * part / (count + 1)))])
    return chosen
