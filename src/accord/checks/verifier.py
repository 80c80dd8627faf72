"""Get evidence of named checks on commits: from the store, from the workers, or by running them side by side."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from accord.checks import jobs
from accord.checks.definitions import NamedCheck
from accord.checks.dispatch import Dispatcher, Run
from accord.checks.evidence import Evidence, evidence_id, keep, recall
from accord.checks.runner import Runner
from accord.commands import Outcome
from accord.config import Settings
from accord.context import Context
from accord.errors import AccordError
from accord.git.overlay import Overlay
from accord.git.sharing import shares_edits
from accord.store.drawer import WITHHELD

_REPORT_SECONDS = 0.25
_SHOW_SECONDS = 0.5

_Note = Callable[[Run, str, Outcome], None]  # Is told which machine ran it, and how that went.


class Verifier:
    """Runs nothing whose result is known. With a `dispatcher`, any workers that there are do the running."""

    def __init__(self, context: Context, policy: Settings, dispatcher: Dispatcher | None = None) -> None:
        self._context = context
        self._policy = policy
        self._dispatcher = dispatcher
        self._runner = Runner(context, policy)
        self._recent: dict[str, Evidence] = {}  # Also holds what the store may not: timeouts and the like.

    def verify(
        self, commit: str, checks: Sequence[NamedCheck], *, tries: int = 1, overlay: Overlay | None = None
    ) -> list[Evidence]:
        """A check that has failed fewer than `tries` times on this tree runs again. `overlay` changes the tree."""
        tree = self._context.objects.tree_of(commit)
        overlay = overlay if overlay and overlay.tree != tree else None
        # Git sees another HEAD under an overlay, so that run must never stand in for the gate's.
        tree = f"{overlay.tree} over {commit}" if overlay else tree
        while due := [Run(commit, tree, check) for check in checks if self._is_due(tree, check, tries)]:
            self.run_all(due, overlay)
        return [evidence for check in checks if (evidence := self.known(tree, check))]

    def run_all(self, runs: Iterable[Run], overlay: Overlay | None = None) -> None:
        is_private = bool(overlay) and keeps_edits(self._context)
        self._run(runs, partial(self._keep, is_private=is_private), overlay, is_shown=not is_private)

    def failing(self, runs: Iterable[Run], tries: int) -> list[Run]:
        """Those that their own machines do not pass. That is not held against the tree."""

        def note(run: Run, machine: str, outcome: Outcome) -> None:
            if outcome.exit_code == 0:
                left.remove(run)
                self._keep(run, machine, outcome)

        known = ((run, self.known(run.tree, run.check)) for run in runs)
        left = [run for run, last in known if not (last and last.passed and last.machine == run.machine)]
        for _ in range(tries):
            self._run(left, note)
        return left

    def known(self, tree: str, check: NamedCheck) -> Evidence | None:
        recent = self._recent.get(evidence_id(tree, check, self._policy))
        return recent or recall(self._context.store, tree, check, self._policy)

    def ran_now(self, evidence: Evidence) -> bool:
        return evidence.id in self._recent

    def _is_due(self, tree: str, check: NamedCheck, tries: int) -> bool:
        known = self.known(tree, check)
        return not known or (not known.passed and known.runs < tries)

    def _run(self, runs: Iterable[Run], note: _Note, overlay: Overlay | None = None, *, is_shown: bool = True) -> None:
        left = list(runs)
        for run, machine, outcome in self._dispatcher.outcomes(list(left), self._policy) if self._dispatcher else ():
            if outcome.exit_code not in (126, 127):  # That worker may lack a program that this machine has.
                left.remove(run)
                note(run, machine, outcome)
        if ours := [run for run in left if run.machine in (None, self._context.store.machine)]:
            self._run_here(ours, note, overlay, _Shown(self._context, self._runner.output if is_shown else {}))

    def _run_here(self, runs: Sequence[Run], note: _Note, overlay: Overlay | None, shown: "_Shown") -> None:
        started = time.monotonic()
        with ThreadPoolExecutor(self._policy.queue.slots) as pool:
            running = {pool.submit(self._runner.check, run.commit, run.check, id(run), overlay): run for run in runs}
            try:
                while running:
                    names, tree = ", ".join(run.check.name for run in running.values()), runs[0].tree
                    self._context.progress(f"Running {names} on tree {tree[:8]} ({time.monotonic() - started:.0f} s)")
                    for finished in wait(running, _REPORT_SECONDS).done:
                        note(running.pop(finished), self._context.store.machine, finished.result())
                    shown.update([run for future, run in running.items() if future.running()])
            except BaseException:
                self._runner.cancel()
                pool.shutdown(cancel_futures=True)
                raise
            finally:
                shown.update([])

    def _keep(self, run: Run, machine: str, outcome: Outcome, *, is_private: bool = False) -> None:
        earlier = self.known(run.tree, run.check)
        identifier = evidence_id(run.tree, run.check, self._policy)
        runs = earlier.runs + 1 if earlier else 1
        evidence = Evidence(identifier, run.check.name, run.tree, outcome.exit_code == 0, *outcome, runs, machine)
        self._recent[identifier], store = evidence, self._context.store
        with store.transaction():
            keep(store, replace(evidence, stdout="", stderr=WITHHELD) if is_private else evidence)
            if is_private:
                output = {"stdout": evidence.stdout, "stderr": evidence.stderr}
                store.update("evidence", identifier, private=store.drawer.put(output, identifier))


def keeps_edits(context: Context) -> bool:
    """Whether what a check says of uncommitted edits must stay out of the store."""
    return bool(context.store.machine) and context.has_repository and not shares_edits(context.repository)


class _Shown:
    """Keeps the checks that run here in the store, for the dashboard. A quick one costs no write."""

    def __init__(self, context: Context, output: dict[object, str]) -> None:
        self._store = context.store
        self._output = output
        self._jobs: dict[int, str] = {}
        self._due = 0.0

    def update(self, running: Sequence[Run]) -> None:
        store, keys = self._store, {id(run) for run in running}
        with suppress(AccordError):  # The checks matter more than the view of them.
            if ended := [self._jobs.pop(key) for key in self._jobs.keys() - keys]:
                jobs.withdraw(store, ended)
            for run in running if time.monotonic() > self._due else ():
                self._due = time.monotonic() + _SHOW_SECONDS
                job = self._jobs[id(run)] = self._jobs.get(id(run)) or jobs.post(store, run.check.name, run.commit)
                jobs.report(store, job, store.machine or "here", self._output.get(id(run), ""))
