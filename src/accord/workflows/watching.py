"""Keep the findings up to date as files change, and report the fleet's status each time."""

import threading
import time
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

from accord.context import Context, Kept
from accord.errors import AccordError
from accord.landing.proposals import POLITE_SECONDS, notice_merges
from accord.store.database import Store
from accord.store.events import last_seq
from accord.workflows.file_events import Listener
from accord.workflows.status import Status, take_stock
from accord.workspaces.places import visible_worktrees

_TICK_SECONDS = 0.5
_SETTLE_SECONDS = 0.12  # For a burst of saves to end, and for the agent's own hook to do the work first.
_POLL_SECONDS = 2.0
_FRESH_SECONDS = 5
_LISTEN_AGAIN_SECONDS = 30


class Sighting(NamedTuple):
    """Without a `status`, `problem` says why. With one, it says why changes are seen late."""

    status: Status | None
    problem: str | None


class _Latest(NamedTuple):
    status: Status | None
    last_event: int | None
    began_at: float


class Watcher:
    """While one runs, every other command is spared reading the worktrees in which nothing has changed."""

    def __init__(self, context: Context, stop: threading.Event | None = None) -> None:
        self._context = context
        self._stop = stop or threading.Event()
        self._stirred = threading.Event()
        self._listener: Listener | None = None
        self._listening_since = 0.0
        self._latest: _Latest | None = None
        self._kept = Kept()

    def sightings(self) -> Generator[Sighting, None, None]:
        """One at once, and one after each change to a file, a branch or the store."""
        try:
            while not self._stop.is_set():
                self._latest = None
                self._stirred.clear()
                last_event, began_at = self._last_event(), time.monotonic()
                sighting = self._look()
                self._latest = _Latest(sighting.status, last_event, began_at)
                yield sighting
                self._wait_for_change(last_event)
                self._stop.wait(_SETTLE_SECONDS)
        finally:
            if self._listener:
                self._listener.close()
            self._kept.close()

    def current_status(self, store: Store) -> Status | None:
        """The last sighting's, if no file has changed and nothing has happened since. Safe from any thread."""
        latest, listener = self._latest, self._listener
        if not (latest and listener and last_seq(store) == latest.last_event and listener.has_caught_up()):
            return None
        if time.monotonic() > latest.began_at + _FRESH_SECONDS:  # Leases run out with no event.
            self._stirred.set()
        return latest.status if not self._stirred.is_set() and self._latest is latest else None

    def _look(self) -> Sighting:
        try:
            with self._context.afresh() as context:
                failure = self._listen_to([each.path for each in visible_worktrees(context.repository) if each.git_dir])
                notice_merges(context, POLITE_SECONDS)
                seen = take_stock(context)
        except (AccordError, OSError) as error:  # Such as accord.toml, saved halfway through an edit.
            return Sighting(None, " ".join([str(error), *getattr(error, "hints", ())]))
        return Sighting(seen, failure and f"Looking every {_POLL_SECONDS:g} s, as files cannot be watched: {failure}")

    def _listen_to(self, worktrees: list[Path]) -> str | None:
        """Returns why that is not possible."""
        old = self._listener
        if old and old.worktrees == worktrees:
            is_resting = old.failure and time.monotonic() < self._listening_since + _LISTEN_AGAIN_SECONDS
            if old.is_alive() or is_resting:
                return old.failure
        if old:
            old.close()
        self._listener, self._listening_since = (
            Listener(self._context.repository, worktrees, self._stirred),
            time.monotonic(),
        )
        self._listener.start()
        return None

    def _wait_for_change(self, last_event: int | None) -> None:
        poll_at = time.monotonic() + _POLL_SECONDS
        while not (self._stirred.wait(_TICK_SECONDS) or self._stop.is_set() or self._last_event() != last_event):
            is_deaf = not (self._listener and self._listener.is_alive())
            if is_deaf and time.monotonic() > poll_at:
                return

    def _last_event(self) -> int | None:
        """The store's files change whenever it is opened, so they cannot say whether anything happened."""
        try:
            with self._context.afresh(kept=self._kept) as context:
                return last_seq(context.store)
        except AccordError:  # The look says why.
            return None
