"""Lend a checkout that holds exactly one commit, for a check to run in."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from accord import locks
from accord.commands import environment_without_credentials
from accord.config import Settings, Workspace
from accord.git.checkouts import locate
from accord.git.overlay import Overlay
from accord.git.repository import Repository
from accord.workspaces import artifacts, virtualenvs
from accord.workspaces.places import checks_folder, lock_file, mark_internal, numbered
from accord.workspaces.scrubbing import reclaim
from accord.workspaces.setup_command import Launch
from accord.workspaces.supplies import Supplies


@contextmanager
def clean_checkout(
    repository: Repository,
    commit: str,
    policy: Settings,
    keep_going: Callable[[], None],
    overlay: Overlay | None = None,
) -> Iterator[Path]:
    """The caller has it alone. Safe from several threads and processes. `keep_going` raises to cancel set-up."""
    environment = environment_without_credentials(policy.gate.pass_env)
    launch = Launch(environment, keep_going, policy.gate.wrapper)
    with _scrubbed_slot(repository, commit, policy.workspace) as supplies, ExitStack() as stack:
        if overlay:
            supplies.checkout = stack.enter_context(overlay.laid_over(supplies.checkout))
        if any(map(supplies.is_cache, supplies.built)):  # Set-up may have compiled the last candidate into it.
            supplies.require_setup()
        if supplies.deliver(repository.main_checkout, launch).ran_setup:
            # It may have rewritten a tracked file, such as a lock file.
            supplies.checkout.fill_with(overlay.tree if overlay else commit)
        yield supplies.checkout.path


@contextmanager
def _scrubbed_slot(repository: Repository, commit: str, settings: Workspace) -> Iterator[Supplies]:
    for path in numbered(checks_folder(repository)):
        with locks.try_hold(lock_file(repository, path)) as lock:
            if lock is not None:
                mark_internal(repository, path)
                if supplies := reclaim(repository, path, lock, commit, settings, _outlasts_commit):
                    yield supplies
                    return


def _outlasts_commit(supplies: Supplies, path: str) -> bool:
    if supplies.is_cache(path):
        return True
    place = locate(supplies.checkout.path, path)
    # Installing over old dependencies would leave one that the candidate has dropped but still needs.
    if path in supplies.built and not (artifacts.is_dependencies(place) and supplies.has_same_inputs()):
        return False
    return supplies.is_reusable(path) and not virtualenvs.holds_copy_of_project(place)
