"""Listen to the file system on behalf of some worktrees, and keep their change marks."""

import ctypes
import os
import re
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from watchfiles import Change
from watchfiles._rust_notify import RustNotify  # Its documented back end.

from accord.git.repository import Repository
from accord.workflows.change_marks import WHOLE_FLEET, MarkDesk

_STEP_MS = 8
_QUICK_STEP_MS = 1
_QUICK_SECONDS = 0.5
_TICK_MS = 1000
# The system drops events, and the library does not say so, only in a flood or while this process is held up.
_FLOOD_PATHS_A_MS = 125
_STALL_SECONDS = 3

_UNEVENTFUL = ("objects", "logs", "lfs", "accord")  # In the Git folder.
_SHAPING_EVERY_WORKTREE = ("config", "info")


class Listener(threading.Thread):
    """Sets `stirred` at each change. It ends as soon as it cannot be sure of hearing everything."""

    def __init__(self, repository: Repository, worktrees: Iterable[Path], stirred: threading.Event) -> None:
        super().__init__(daemon=True)
        self.failure: str | None = None
        self._common_dir = repository.common_dir
        self._state_dir = repository.state_dir
        self._desk = MarkDesk(repository.state_dir)
        self._stirred = stirred
        self._closing = threading.Event()
        self.stamp = os.urandom(8).hex()  # New at each change.
        self.listed_at: str | None = None  # The stamp when the worktrees were last listed. A new one is not heard.
        self._asked_at = 0.0
        self._step_ms = _STEP_MS
        self._marks: dict[str, str] = {}
        self._renew(map(str, worktrees))

    @property
    def worktrees(self) -> set[Path]:
        return set(map(Path, list(self._marks)))

    def close(self) -> None:
        self._closing.set()
        self.join()

    def run(self) -> None:
        try:
            self._desk.questions.mkdir(parents=True, exist_ok=True)
            # Placing the watches can take seconds, in which nobody should wait at the desk.
            with self._watches() as notify, self._desk.staff() as held:
                _stop_hearing(self._state_dir)
                self._listen(notify, answers=held is not None)
        except (OSError, RuntimeError) as error:
            self.failure = str(error)
        self._stir()

    def _watches(self) -> RustNotify:
        folders = {*self.worktrees, self._common_dir}
        roots = [str(folder) for folder in folders if folders.isdisjoint(folder.parents)]
        # Polling would not keep a question behind the edits before it.
        return RustNotify(
            roots, False, force_polling=False, poll_delay_ms=0, recursive=True, ignore_permission_denied=False
        )

    def _listen(self, notify: RustNotify, *, answers: bool) -> None:
        heard_at = None
        for batch in self._batches(notify):
            paths = {Path(path) for _, path in batch}
            # A folder that is made again under the same name is not watched.
            for deleted in (path for change, path in batch if change == Change.deleted):
                if deleted in (str(self._common_dir), str(self._desk.questions)):
                    return
                self._marks.pop(deleted, None)
            is_flood = len(paths) > _FLOOD_PATHS_A_MS * self._step_ms
            # The first batch counts as a gap too: files may have changed while the watches were being placed.
            if heard_at is None or time.monotonic() - heard_at > _STALL_SECONDS or is_flood:
                self._renew(list(self._marks))
                self._stir()
            else:
                self._note_changes(paths)
            heard_at = time.monotonic()
            if answers:
                self._answer(paths)

    def _answer(self, paths: Iterable[Path]) -> None:
        questions = [path for path in paths if path.parent == self._desk.questions and path.exists()]
        if questions:
            self._asked_at = time.monotonic()
            whole = {WHOLE_FLEET: self.stamp} if self.stamp == self.listed_at else {}
            self._desk.answer(questions, self._marks | whole)

    def _batches(self, notify: RustNotify) -> Iterator[set[tuple[int, str]]]:
        """An empty one at each tick. The steps are short while questions keep coming, since each waits for two."""
        while not self._closing.is_set():
            self._step_ms = _QUICK_STEP_MS if time.monotonic() < self._asked_at + _QUICK_SECONDS else _STEP_MS
            batch = notify.watch(self._step_ms, self._step_ms, _TICK_MS, self._closing)
            yield batch if isinstance(batch, set) else set()

    def _note_changes(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if not path.is_relative_to(self._common_dir):
                # An event may be reported by way of a link from another worktree.
                self._renew(filter(None, (self._owner(path.parent), self._owner(path.parent.resolve()))))
                self._stir()
                continue
            top = next(iter(path.relative_to(self._common_dir).parts), "")
            if top in _SHAPING_EVERY_WORKTREE:
                self._renew(list(self._marks))
            if top not in _UNEVENTFUL:
                self._stir()

    def _stir(self) -> None:
        self.stamp = os.urandom(8).hex()
        self._stirred.set()

    def _owner(self, folder: Path) -> str | None:
        return next((each for each in map(str, (folder, *folder.parents)) if each in self._marks), None)

    def _renew(self, worktrees: Iterable[str]) -> None:
        self._marks.update(dict.fromkeys(worktrees, os.urandom(8).hex()))


def _stop_hearing(folder: Path) -> None:
    """Linux reports each page that the store writes, which slows each commit. The library skips no folder."""
    facts = folder.stat()
    watch = rf"inotify wd:(\w+) ino:{facts.st_ino:x} sdev:{os.major(facts.st_dev) << 20 | os.minor(facts.st_dev):x} "
    for descriptor in Path("/proc/self/fdinfo").glob("*"):
        with suppress(OSError):
            for number in re.findall(watch, descriptor.read_text()):
                ctypes.CDLL(None).inotify_rm_watch(int(descriptor.name), int(number, 16))
