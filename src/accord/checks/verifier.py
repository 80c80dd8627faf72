"""Run named checks on a commit, side by side, each in a clean checkout."""

import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from functools import cached_property
from pathlib import Path

from accord.checks.definitions import NamedCheck
from accord.checks.evidence import Evidence, evidence_id, keep, recall
from accord.commands import Outcome, environment_without_credentials, run_command, wrapped
from accord.config import Command, Settings
from accord.context import Context
from accord.errors import AccordError, Code
from accord.git.overlay import Overlay
from accord.workspaces.clean import clean_checkout
from accord.workspaces.places import visible_worktrees

_REDIRECT_FOLDER = Path(__file__).with_name("redirect")
_REPORT_SECONDS = 0.25


class Verifier:
    """Runs nothing whose result is known."""

    def __init__(self, context: Context, policy: Settings) -> None:
        self._context = context
        self._policy = policy
        self._cancelled = threading.Event()
        self._callers_thread = threading.get_ident()
        self._recent: dict[str, Evidence] = {}  # Also holds what the store may not: timeouts and the like.

    def verify(
        self, commit: str, checks: Sequence[NamedCheck], *, tries: int = 1, overlay: Overlay | None = None
    ) -> list[Evidence]:
        """A check that has failed fewer than `tries` times on this tree runs again. `overlay` changes the tree."""
        tree = self._context.objects.tree_of(commit)
        overlay = overlay if overlay and overlay.tree != tree else None
        # Git sees another HEAD under an overlay, so that run must never stand in for the gate's.
        tree = f"{overlay.tree} over {commit}" if overlay else tree
        while due := [check for check in checks if self._is_due(tree, check, tries)]:
            self._run_all(commit, tree, due, overlay)
        return [evidence for check in checks if (evidence := self._known(tree, check))]

    def run(self, command: Command, checkout: Path, timeout: float, folder: Path | None = None) -> Outcome:
        """Run a command of the candidate's as a check is run: wrapped, and with no credentials."""
        environment = environment_without_credentials(self._policy.gate.pass_env)
        environment |= {
            "PYTHONPATH": os.pathsep.join(filter(None, (str(_REDIRECT_FOLDER), environment.get("PYTHONPATH")))),
            "PYTHON_REDIRECT_FROM": self._other_checkouts,
            "PYTHON_REDIRECT_TO": str(checkout),
        }
        argv = wrapped(command, self._policy.gate.wrapper)
        outcome = run_command(argv, folder or checkout, environment, timeout, self._keep_going)
        if outcome.exit_code is None:
            return outcome._replace(stderr=f"{outcome.stderr}\nTimed out after {timeout:g} seconds.".lstrip())
        return outcome

    def ran_now(self, evidence: Evidence) -> bool:
        return evidence.id in self._recent

    def _known(self, tree: str, check: NamedCheck) -> Evidence | None:
        recent = self._recent.get(evidence_id(tree, check, self._policy))
        return recent or recall(self._context.store, tree, check, self._policy)

    def _is_due(self, tree: str, check: NamedCheck, tries: int) -> bool:
        known = self._known(tree, check)
        return not known or (not known.passed and known.runs < tries)

    def _run_all(self, commit: str, tree: str, checks: Sequence[NamedCheck], overlay: Overlay | None) -> None:
        started = time.monotonic()
        with ThreadPoolExecutor(self._policy.queue.slots) as pool:
            running = {pool.submit(self._run_one, commit, check, overlay): check for check in checks}
            try:
                while running:
                    names = ", ".join(check.name for check in running.values())
                    self._context.progress(f"Running {names} on tree {tree[:8]} ({time.monotonic() - started:.0f} s)")
                    for finished in wait(running, _REPORT_SECONDS).done:
                        self._keep(tree, running.pop(finished), finished.result())
            except BaseException:
                self._cancelled.set()
                pool.shutdown(cancel_futures=True)
                raise

    def _run_one(self, commit: str, check: NamedCheck, overlay: Overlay | None) -> Outcome:
        try:
            with clean_checkout(self._context.repository, commit, self._policy, self._keep_going, overlay) as checkout:
                return self.run(check.run, checkout, check.timeout)
        except AccordError as error:
            if error.code is not Code.SETUP_FAILED:
                raise
            return Outcome(None, "", error.message, 0)  # The candidate may be what broke it.

    def _keep(self, tree: str, check: NamedCheck, outcome: Outcome) -> None:
        earlier = self._known(tree, check)
        identifier = evidence_id(tree, check, self._policy)
        runs = earlier.runs + 1 if earlier else 1
        self._recent[identifier] = Evidence(identifier, check.name, tree, outcome.exit_code == 0, *outcome, runs)
        keep(self._context.store, self._recent[identifier])

    def _keep_going(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        if threading.get_ident() == self._callers_thread:
            self._context.progress("Running a command")

    @cached_property
    def _other_checkouts(self) -> str:
        worktrees = visible_worktrees(self._context.repository) if self._context.has_repository else []
        return "\n".join(str(each.path.resolve()) for each in worktrees)
