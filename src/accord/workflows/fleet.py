"""Read the live worktrees, and say which of them cannot be compared."""

import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from typing import NamedTuple

from accord.analysis.results import Side, Skipped
from accord.context import Context
from accord.coordination.sides import Place, Places
from accord.errors import AccordError
from accord.git.scratch import Scratch
from accord.git.snapshot import Snapshot, take_snapshot
from accord.git.worktrees import Worktree
from accord.workflows.change_marks import MarkDesk
from accord.workspaces.places import is_internal

_THREADS = 4
_SECONDS_A_DAY = 86_400


class Member(NamedTuple):
    """A side as it is at this moment."""

    place: Place
    side: Side
    agent: str
    uncommitted: list[str]
    changed_at: float | None


class Fleet:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.places = Places(context)
        self.skipped: list[Skipped] = []
        self.unreadable: set[str] = set()  # Sides of which nothing is known this time, not even that they are fine.

    def read_all(self, also: Place | None = None) -> list[Member]:
        """Every worktree but those that are ignored or idle. `also` is read whatever it is."""
        wanted = [each for each in self.places.worktrees if not (also and each == also.worktree)]
        places = [self.places.of(worktree) for worktree in wanted if self._is_comparable(worktree)]
        members = self.read([*places, also] if also else places)
        return [member for member in members if member.place == also or not self._is_idle(member)]

    def read(self, places: Sequence[Place]) -> list[Member]:
        scratch, marks = self._context.scratch, MarkDesk(self._context.repository.state_dir).ask()
        with ThreadPoolExecutor(_THREADS) as pool:
            snapshots = list(pool.map(lambda place: _snapshot(place, scratch, marks), places))
        return [self._member(place, snapshot) for place, snapshot in zip(places, snapshots, strict=True)]

    def _is_comparable(self, worktree: Worktree) -> bool:
        name, patterns = self.places.name_of(worktree), self._context.settings.analysis.ignore_sides
        if is_internal(self._context.repository, worktree):
            return False
        if not worktree.git_dir:
            self._skip(name, f"its folder {worktree.path} was moved or deleted")
        elif not worktree.head:
            self._skip(name, "it has no commit yet")
        elif any(fnmatchcase(each, pattern) for each in (name, str(worktree.path)) for pattern in patterns):
            self._skip(name, "it matches `ignore_sides`")
        else:
            return True
        return False

    def _member(self, place: Place, snapshot: Snapshot | str | None) -> Member:
        name = place.name
        if place.worktree and place.branch == self._context.target_branch:
            name = f"{name} (uncommitted)"
        agent = self.places.agent_at(place)
        if isinstance(snapshot, Snapshot):
            self.skipped += [Skipped(name, path, reason) for path, reason in snapshot.left_out.items()]
            return Member(place, Side(name, snapshot.commit), agent, snapshot.paths, snapshot.changed_at)
        if snapshot:
            self.unreadable.add(name)
            self._skip(name, f"only its commits were compared: {snapshot}")
        return Member(place, Side(name, place.head), agent, [], None)

    def _is_idle(self, member: Member) -> bool:
        days = self._context.settings.analysis.idle_days
        is_idle = member.changed_at is not None and time.time() - member.changed_at > days * _SECONDS_A_DAY
        if is_idle and (member.uncommitted or member.place.branch != self._context.target_branch):
            self._skip(member.side.name, f"idle for over {days:g} days; name it to compare it")
        return is_idle

    def _skip(self, side: str, reason: str) -> None:
        self.skipped.append(Skipped(side, "", reason))


def _snapshot(place: Place, scratch: Scratch, marks: Mapping[str, str]) -> Snapshot | str | None:
    """Text says why there is none."""
    if not place.worktree:
        return None
    if place.worktree.in_progress in ("merge", "rebase", "bisect"):
        return f"it is in the middle of a {place.worktree.in_progress}"
    try:
        return take_snapshot(place.worktree, scratch, marks.get(str(place.worktree.path)))
    except (AccordError, OSError) as error:
        return str(error)
