"""Have the workers run checks, and wait for what they say."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from accord.checks import jobs
from accord.checks.definitions import NamedCheck
from accord.commands import Outcome
from accord.config import Settings
from accord.context import Context
from accord.errors import AccordError
from accord.git.team_refs import TESTED, TeamRemote

_TICK_SECONDS = 0.25


class Run(NamedTuple):
    commit: str
    tree: str
    check: NamedCheck
    machine: str | None = None  # If only that one will do.


class Dispatcher:
    """For the holder of a target's lease. Close it, to take its commits off the remote."""

    def __init__(self, context: Context, target: str) -> None:
        self._context = context
        self._target = target
        self._pushed: set[str] = set()

    def capacity(self) -> int:
        return len(jobs.live_workers(self._context.store))

    def outcomes(self, runs: Sequence[Run], policy: Settings) -> Iterator[tuple[Run, str, Outcome]]:
        """As they come, with the machine that ran each. One that no worker is left for is the caller's to run."""
        if not (runs := self._feasible(runs)):
            return
        store, refs = self._context.store, self._share({run.commit for run in runs})
        with store.transaction(alone=False):
            posted = {
                jobs.post(
                    store,
                    run.check.name,
                    run.commit,
                    jobs.Orders(run.check, policy, self._target, refs[run.commit]),
                    run.machine,
                ): run
                for run in runs
            }
        pending, started = set(posted), time.monotonic()
        tend_at = started + jobs.BEAT_SECONDS
        try:
            while pending:
                self._context.progress(
                    f"Waiting for workers to run {len(pending)} checks ({time.monotonic() - started:.0f} s)"
                )
                standing = jobs.outcomes(store, pending)
                yield from ((posted[job], jobs.machine_of(end[0]), end[1]) for job, end in standing.items() if end)
                pending = {job for job, end in standing.items() if not end}
                if pending and time.monotonic() > tend_at:
                    tend_at = time.monotonic() + jobs.BEAT_SECONDS
                    jobs.tend(store, pending)
                    feasible = self._feasible(runs)
                    pending = {job for job in pending if posted[job] in feasible}
                if pending:
                    store.connection.await_news(_TICK_SECONDS)
        finally:
            with suppress(AccordError):  # They lapse by themselves.
                jobs.withdraw(store, posted)

    def close(self) -> None:
        if self._pushed:
            with suppress(AccordError):  # The next batch uses the same names.
                TeamRemote(self._context.repository, self._target).put({}, drop=self._pushed)

    def _feasible(self, runs: Sequence[Run]) -> list[Run]:
        machines = set(map(jobs.machine_of, jobs.live_workers(self._context.store)))
        return [run for run in runs if machines and run.machine in (None, *machines)]

    def _share(self, commits: set[str]) -> dict[str, str]:
        """Even for workers that go by this machine's name, since they may be on snapshots of it."""
        refs = {commit: f"{TESTED}{self._target}/{number}" for number, commit in enumerate(sorted(commits))}
        if self._context.has_team_remote:
            self._pushed.update(refs.values())
            TeamRemote(self._context.repository, self._target).put({ref: commit for commit, ref in refs.items()})
        return refs
