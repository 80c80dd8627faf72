"""Walk a graph of commits, intents or tasks."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def reachable(starts: Iterable[T], successors: Callable[[T], Iterable[T]]) -> set[T]:
    """The starts, and all that they lead to."""
    found: set[T] = set()
    pending = list(starts)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += successors(node)
    return found
