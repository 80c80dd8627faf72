"""The server's log: a JSON object on each line of stderr."""

import logging
import os
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from typing import Self

import msgspec

_MAX_WAITING = 20_000
_FLUSH_SECONDS = 0.2


class Log(logging.Handler):
    """A thread does the writing. If nobody reads stderr, old lines are dropped and no call is held up."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._waiting: deque[tuple[float, str, str, dict[str, object]]] = deque(maxlen=_MAX_WAITING)
        self._closing = threading.Event()
        self._writer = threading.Thread(target=self._write, daemon=True)

    def __enter__(self) -> Self:
        logging.root.addHandler(self)
        self._writer.start()
        return self

    def __exit__(self, *_: object) -> None:
        logging.root.removeHandler(self)
        self._closing.set()
        self._writer.join(1)

    def note(self, event: str, level: str = "info", **facts: object) -> None:
        self._waiting.append((time.time(), level, event, facts))

    def emit(self, record: logging.LogRecord) -> None:
        self.note(record.name, record.levelname.lower(), message=ascii(self.format(record))[1:-1])

    def _write(self) -> None:
        is_last = False
        while not is_last:
            is_last = self._closing.wait(_FLUSH_SECONDS)
            notes = (self._waiting.popleft() for _ in range(len(self._waiting)))
            lines = [
                {"at": datetime.fromtimestamp(at, UTC), "level": level, "event": event, **facts}
                for at, level, event, facts in notes
            ]
            with suppress(OSError):
                unwritten = memoryview(msgspec.json.Encoder().encode_lines(lines))
                while unwritten:  # Not through sys.stderr, whose lock this thread might still hold at exit.
                    unwritten = unwritten[os.write(sys.stderr.fileno(), unwritten) :]
