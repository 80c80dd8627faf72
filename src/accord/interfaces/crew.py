"""Run a server's calls in threads: quick ones in turn, and slow ones side by side.

Threads that take turns at the interpreter and the store's lock are slower than one alone. So one works through the
line, and another steps in only when a call has kept it waiting.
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
_PATIENCE_SECONDS = 0.01
_IDLE_SECONDS = 10
_KEPT_THREADS = 2


class Stopped(BaseException):
    """Raised from a context's `progress`. It is no error of the work, so nothing may catch it and blame a change."""


class Crew:
    def __init__(self) -> None:
        self._line: deque[tuple[Callable[[Kept], Any], asyncio.Future[Any]]] = deque()
        self._turn = threading.Condition()
        self._threads: set[threading.Thread] = set()
        self._idle = 0
        self._leader: threading.Thread | None = None
        self._leading_since = 0.0
        self._has_deputy = False
        self.stopping = threading.Event()

    def run(self, work: Callable[[Kept], T]) -> "asyncio.Future[T]":
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        with self._turn:
            self._line.append((work, future))
            if len(self._line) == 1:
                self._call_for_help()
        return future

    def keep_going(self, _activity: str = "") -> None:
        if self.stopping.is_set():
            raise Stopped

    def stop(self, seconds: float) -> None:
        """Calls end at their next report of progress."""
        self.stopping.set()
        deadline = time.monotonic() + seconds
        with self._turn:
            self._turn.notify_all()
            threads = list(self._threads)
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _call_for_help(self) -> None:
        if self._has_deputy and self._leader:
            return
        if self._idle:
            self._turn.notify()
        elif len(self._threads) < MAX_CALLS_AT_ONCE:
            self._threads.add(thread := threading.Thread(target=self._serve, daemon=True))
            self._idle += 1
            thread.start()

    def _serve(self) -> None:
        with closing(Kept()) as kept:
            is_new = True
            while call := self._next_call(is_new):
                (work, future), is_new = call, False
                result = None
                error: Exception | None = None
                try:
                    result = work(kept)
                except Stopped:
                    error = AccordError(Code.SERVER_UNAVAILABLE, "The server is stopping.", "Try again shortly.")
                except Exception as failure:  # noqa: BLE001 - it goes to whoever asked
                    error = failure
                with suppress(RuntimeError):  # The loop has closed.
                    future.get_loop().call_soon_threadsafe(_settle, future, result, error)

    def _next_call(self, is_new: bool) -> tuple[Callable[[Kept], Any], "asyncio.Future[Any]"] | None:
        me, idle_since = threading.current_thread(), time.monotonic()
        with self._turn:
            self._idle += not is_new
            if self._leader is me:
                self._leader = None
            while not self._line or (self._leader and time.monotonic() < self._leading_since + _PATIENCE_SECONDS):
                is_spare = len(self._threads) > _KEPT_THREADS and time.monotonic() > idle_since + _IDLE_SECONDS
                if not self._line and (is_spare or self.stopping.is_set()):
                    self._idle -= 1
                    self._threads.remove(me)
                    return None
                self._wait()
            self._idle -= 1
            self._leader, self._leading_since = me, time.monotonic()
            call = self._line.popleft()
            if self._line:
                self._call_for_help()
            return call

    def _wait(self) -> None:
        """One thread stands by to step in. The others sleep."""
        is_deputy = bool(self._line) and not self._has_deputy
        self._has_deputy |= is_deputy
        self._turn.wait(_PATIENCE_SECONDS if is_deputy else _IDLE_SECONDS)
        self._has_deputy &= not is_deputy


def _settle(future: "asyncio.Future[Any]", result: object, error: Exception | None) -> None:
    if future.cancelled():
        return
    if error:
        future.set_exception(error)
    else:
        future.set_result(result)
