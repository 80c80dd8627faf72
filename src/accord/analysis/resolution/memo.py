"""Remember answers to questions that may lead back to themselves."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_MAX_DEPTH = 48  # Each step costs some ten frames of Python's stack.


class Memo:
    def __init__(self) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._subjects: list[object] = []
        self._open: set[Hashable] = set()

    def get(
        self, key: Hashable, compute: Callable[[], T], subject: object = None, in_cycle: T | None = None
    ) -> T | None:
        """None if the question is nested too deeply. `subject` is kept alive, so that a key may hold its `id`."""
        if key in self._answers:
            answer: T = self._answers[key]
            return answer
        if key in self._open:
            return in_cycle
        if len(self._open) >= _MAX_DEPTH:
            return None
        self._open.add(key)
        try:
            self._answers[key] = answer = compute()
        finally:
            self._open.remove(key)
        self._subjects.append(subject)
        return answer
