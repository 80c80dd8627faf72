"""Run a candidate's command on this machine, as the gate's policy says."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import cached_property, partial
from pathlib import Path

from accord.checks.definitions import NamedCheck
from accord.commands import Outcome, environment_without_credentials, run_command, wrapped
from accord.config import Command, Settings
from accord.context import Context
from accord.errors import AccordError, Code
from accord.git.overlay import Overlay
from accord.workspaces.clean import clean_checkout
from accord.workspaces.places import visible_worktrees

_REDIRECT_FOLDER = Path(__file__).with_name("redirect")


class Runner:
    """Safe from several threads, since it never uses the store."""

    def __init__(self, context: Context, policy: Settings) -> None:
        self._context = context
        self._policy = policy
        self._cancelled = threading.Event()
        self._callers_thread = threading.get_ident()
        self.output: dict[object, str] = {}  # What each check has printed so far, by its key.

    def check(self, commit: str, check: NamedCheck, key: object, overlay: Overlay | None = None) -> Outcome:
        try:
            return self.set_up_and_check(commit, check, key, overlay)
        except AccordError as error:
            if error.code is not Code.SETUP_FAILED:
                raise
            return Outcome(None, "", error.message, 0)  # The candidate may be what broke it.

    def set_up_and_check(self, commit: str, check: NamedCheck, key: object, overlay: Overlay | None = None) -> Outcome:
        """Raises if the set-up fails."""
        with clean_checkout(self._context.repository, commit, self._policy, self._keep_going, overlay) as checkout:
            return self.run(check.run, checkout, check.timeout, on_output=partial(self.output.__setitem__, key))

    def run(
        self,
        command: Command,
        checkout: Path,
        timeout: float,
        folder: Path | None = None,
        on_output: Callable[[str], None] | None = None,
    ) -> Outcome:
        """Wrapped, and with no credentials."""
        environment = environment_without_credentials(self._policy.gate.pass_env)
        environment |= {
            "PYTHONPATH": os.pathsep.join(filter(None, (str(_REDIRECT_FOLDER), environment.get("PYTHONPATH")))),
            "PYTHON_REDIRECT_FROM": self._other_checkouts,
            "PYTHON_REDIRECT_TO": str(checkout),
        }
        argv = wrapped(command, self._policy.gate.wrapper)
        outcome = run_command(argv, folder or checkout, environment, timeout, self._keep_going, on_output)
        if outcome.exit_code is None:
            return outcome._replace(stderr=f"{outcome.stderr}\nTimed out after {timeout:g} seconds.".lstrip())
        return outcome

    def cancel(self) -> None:
        self._cancelled.set()

    def _keep_going(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        if threading.get_ident() == self._callers_thread:
            self._context.progress("Running a command")

    @cached_property
    def _other_checkouts(self) -> str:
        worktrees = visible_worktrees(self._context.repository) if self._context.has_repository else []
        return "\n".join(str(each.path.resolve()) for each in worktrees)
