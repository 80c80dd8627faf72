"""Remember answers to questions that may lead back to themselves."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_MAX_DEPTH = 64  # Each step costs up to ten frames of Python's stack.


class Memo:
    def __init__(self) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._subjects: list[object] = []
        self._open: set[Hashable] = set()

    def knows(self, key: Hashable) -> bool:
        """Whether this question has been asked."""
        return key in self._answers or key in self._open

    def get(self, key: Hashable, compute: Callable[[], T], subject: object = None) -> T | None:
        """None if it leads back to itself or nests too deeply. `subject` is kept alive, so a key may hold its `id`."""
        if key in self._answers:
            answer: T = self._answers[key]
            return answer
        if key in self._open or len(self._open) >= _MAX_DEPTH:
            return None
        self._open.add(key)
        try:
            self._answers[key] = answer = compute()
        finally:
            self._open.remove(key)
        self._subjects.append(subject)
        return answer
