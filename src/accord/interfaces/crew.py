"""Run a server's calls in threads: quick ones in turn, and slow ones side by side.

Threads that contend for the interpreter at each SQL statement are several times slower than one alone. So one thread
works through the line while the event loop stands aside, and others join only once a call proves slow.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, TypeVar

from accord.context import Kept
from accord.errors import AccordError, Code

T = TypeVar("T")

MAX_CALLS_AT_ONCE = 256
_PATIENCE_SECONDS = 0.004
_IDLE_SECONDS = 10


class Stopped(BaseException):
    """Raised from a context's `progress`. It is no error of the work, so nothing may catch it and blame a change."""


class Crew:
    def __init__(self) -> None:
        self._line: deque[tuple[Callable[[Kept], Any], asyncio.Future[Any]]] = deque()
        self._is_due = False
        self._finished = 0
        self._lock = threading.Lock()
        self._threads: set[threading.Thread] = set()
        self._sleepers: list[threading.Event] = []  # The last to fall asleep is woken first, so spare ones time out.
        self._drained = threading.Event()
        self.stopping = threading.Event()

    def run(self, work: Callable[[Kept], T]) -> "asyncio.Future[T]":
        loop = asyncio.get_running_loop()
        future: asyncio.Future[T] = loop.create_future()
        self._line.append((work, future))
        if not self._is_due:
            self._is_due = True
            loop.call_soon(self._stand_aside)
        return future

    def keep_going(self, _activity: str = "") -> None:
        if self.stopping.is_set():
            raise Stopped

    def about_to_wait(self) -> None:
        """For a call that knows it will be slow, so that the loop need not find that out."""
        self._drained.set()

    def stop(self, seconds: float) -> None:
        """Calls end at their next report of progress."""
        self.stopping.set()
        deadline = time.monotonic() + seconds
        with self._lock:
            threads = list(self._threads)
            while self._sleepers:
                self._sleepers.pop().set()
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _stand_aside(self) -> None:
        """Hold the loop for as long as calls keep finishing. None can join the line meanwhile, so that ends."""
        self._drained.clear()
        if self._line:
            self._wake_one()
            finished = self._finished
            while not self._drained.wait(_PATIENCE_SECONDS) and finished != self._finished:
                finished = self._finished
        self._is_due = False
        self._relieve()

    def _relieve(self) -> None:
        if self._line and not self._is_due:
            self._wake_one()
            asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, self._relieve)

    def _wake_one(self) -> None:
        with self._lock:
            if self._sleepers:
                self._sleepers.pop().set()
            elif len(self._threads) < MAX_CALLS_AT_ONCE:
                self._threads.add(thread := threading.Thread(target=self._serve, daemon=True))
                thread.start()

    def _serve(self) -> None:
        with closing(Kept()) as kept:
            while call := self._next_call():
                (work, future), result = call, None
                error: Exception | None = None
                try:
                    result = work(kept)
                except Stopped:
                    error = AccordError(Code.SERVER_UNAVAILABLE, "The server is stopping.", "Try again shortly.")
                except Exception as failure:  # noqa: BLE001 - it goes to whoever asked
                    error = failure
                with suppress(RuntimeError):  # The loop has closed.
                    future.get_loop().call_soon_threadsafe(_settle, future, result, error)
                self._finished += 1

    def _next_call(self) -> tuple[Callable[[Kept], Any], "asyncio.Future[Any]"] | None:
        while True:
            with self._lock:
                if self._line:
                    return self._line.popleft()
                self._drained.set()
                if self.stopping.is_set():
                    self._threads.remove(threading.current_thread())
                    return None
                self._sleepers.append(alarm := threading.Event())
            if not alarm.wait(_IDLE_SECONDS):
                with self._lock:
                    if alarm in self._sleepers:
                        self._sleepers.remove(alarm)
                        if self._sleepers:  # The last one stays, with its connection.
                            self._threads.remove(threading.current_thread())
                            return None


def _settle(future: "asyncio.Future[Any]", result: object, error: Exception | None) -> None:
    if future.cancelled():
        return
    if error:
        future.set_exception(error)
    else:
        future.set_result(result)
