"""In a team, a failure counts only on the word of a machine on which the check passes without the change."""

from collections.abc import Sequence

from accord.checks import jobs
from accord.checks.definitions import NamedCheck
from accord.checks.dispatch import Run
from accord.checks.evidence import Evidence, forget_failures
from accord.checks.verifier import Verifier
from accord.context import Context
from accord.coordination.agents import ACCORD
from accord.errors import AccordError, Code
from accord.landing.trial import TRIES


class Witnesses:
    """After a no, the failures are forgotten, so the queue's next step tests those changes again elsewhere."""

    def __init__(
        self, context: Context, verifier: Verifier, checks: Sequence[NamedCheck], *, has_workers: bool
    ) -> None:
        """`has_workers` is false for a branch that may not leave this machine."""
        self._context = context
        self._store = context.store
        self._has_workers = has_workers
        self._verifier = verifier
        self._checks = {check.name: check for check in checks}

    def confirm(self, below: str, failures: Sequence[Evidence]) -> bool:
        """Whether the machine that saw each of these passes `below`, which is known to pass somewhere."""
        asked = [self._run(below, name, machine) for name, machine in {(each.name, each.machine) for each in failures}]
        failed = self._verifier.failing(asked, TRIES) if self._store.machine else []
        for run in failed:
            was_worker = self._dismiss(run)
            if run.machine == self._store.machine and not was_worker and not jobs.live_workers(self._store):
                raise _left_to_others(_complaint(run))
        return not failed

    def agree(self, target: str, failure: Evidence) -> bool:
        """Whether the target itself fails on every machine that can be asked."""
        store = self._store
        if not store.machine or not self._has_workers:
            return True
        workers, may_give_way = jobs.live_workers(store), not jobs.complaints(store)
        machines = {store.machine, *map(jobs.machine_of, workers)}
        heard = {failure.machine} if self._verifier.ran_now(failure) else set()
        asked = [self._run(target, failure.name, machine) for machine in machines - heard]
        failed = self._verifier.failing(asked, TRIES)
        if len(failed) < len(asked):
            with store.transaction():
                forget_failures(store, failure.name, ACCORD)
            for run in [*failed, *(self._run(target, failure.name, machine) for machine in heard)]:
                self._dismiss(run)
            return False
        if may_give_way and jobs.worker_name(store, 1) in workers:  # Once, to a machine that waits for its change.
            problem = f"Check `{failure.name}` fails here on the target itself."
            jobs.bench(store, store.machine, problem)
            raise _left_to_others(problem)
        jobs.reinstate(store)
        return True

    def _run(self, commit: str, name: str, machine: str) -> Run:
        return Run(commit, self._context.objects.tree_of(commit), self._checks[name], machine)

    def _dismiss(self, run: Run) -> bool:
        with self._store.transaction():
            forget_failures(self._store, run.check.name, ACCORD)
            return jobs.bench(self._store, str(run.machine), _complaint(run))


def _complaint(run: Run) -> str:
    return f"Check `{run.check.name}` fails on {run.machine} at {run.commit[:10]}, where it passes on another machine."


def _left_to_others(problem: str) -> AccordError:
    hint = "Run the check here to see what this machine lacks. The changes stay queued, for another machine to land."
    return AccordError(Code.SETUP_FAILED, problem, hint)
