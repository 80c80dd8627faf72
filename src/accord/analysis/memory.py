"""Keep what the analysis has worked out, for as long as its inputs and its rules stay the same."""

import hashlib
from collections.abc import Callable
from typing import TypeVar

from accord import __version__
from accord.analysis.footprint import VERSION
from accord.cache import Cache
from accord.git.objects import Objects

T = TypeVar("T")


class Memory:
    def __init__(self, objects: Objects, cache: Cache) -> None:
        self.objects = objects
        self._cache = cache

    def remember(self, what: str, identity: object, shape: type[T], compute: Callable[[], T]) -> T:
        """Not what was worked out while a blob was missing, which a fetch may yet bring."""
        key = f"{what}:{hashlib.sha256(repr((__version__, VERSION, identity)).encode()).hexdigest()}"
        value = self._cache.get(key, shape)
        if value is None:
            value = compute()
            if not self.objects.has_lacked_a_blob:
                self._cache.put(key, value)
        return value
