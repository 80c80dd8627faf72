"""Give equal reads that wait at the same time one answer."""

import asyncio
from collections.abc import Callable, Hashable
from typing import Any

from accord.context import Kept
from accord.interfaces.crew import Crew

# From the tokens of those who ask, each one's answer or error.
Read = Callable[[Kept, set[str]], dict[str, Any]]


class SharedReads:
    """An answer is begun only after the last of them has asked, so none is ever stale."""

    def __init__(self, crew: Crew) -> None:
        self._crew = crew
        self._waiting: dict[Hashable, list[tuple[str, asyncio.Future[Any]]]] = {}

    def get(self, key: Hashable, token: str, read: Read) -> "asyncio.Future[Any]":
        loop = asyncio.get_running_loop()
        if key not in self._waiting:
            self._waiting[key] = []
            loop.call_soon(self._begin, key, read)
        self._waiting[key].append((token, future := loop.create_future()))
        return future

    def _begin(self, key: Hashable, read: Read) -> None:
        askers = self._waiting[key]
        if not askers:
            del self._waiting[key]
            return
        self._waiting[key] = []

        def share(done: "asyncio.Future[dict[str, Any]]") -> None:
            for token, asker in (each for each in askers if not each[1].cancelled()):
                answer = done.exception() or done.result()[token]
                asker.set_exception(answer) if isinstance(answer, BaseException) else asker.set_result(answer)
            self._begin(key, read)

        self._crew.run(lambda kept: read(kept, {token for token, _ in askers})).add_done_callback(share)
