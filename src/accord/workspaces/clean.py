"""Lend a checkout that holds exactly one commit, for a check to run in."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from accord import locks
from accord.commands import environment_without_credentials
from accord.config import Settings
from accord.git.checkouts import locate
from accord.git.repository import Repository
from accord.workspaces import artifacts
from accord.workspaces.places import checks_folder, lock_file, mark_internal
from accord.workspaces.scrubbing import open_or_make, scrub
from accord.workspaces.setup_command import Launch
from accord.workspaces.supplies import Supplies


@contextmanager
def clean_checkout(
    repository: Repository, commit: str, policy: Settings, keep_going: Callable[[], None]
) -> Iterator[Path]:
    """The caller has it alone. Safe from several threads and processes. `keep_going` raises to cancel set-up."""
    environment = environment_without_credentials(policy.gate.pass_env)
    with _free_slot(repository) as (path, lock):
        mark_internal(repository, path)
        supplies = Supplies(open_or_make(repository, path, commit).holding(lock), policy.workspace)
        _prepare(supplies, commit, repository.main_checkout, Launch(environment, keep_going, policy.gate.wrapper))
        yield path


@contextmanager
def _free_slot(repository: Repository) -> Iterator[tuple[Path, int]]:
    folder = checks_folder(repository)
    for number in itertools.count(1):
        path = folder / str(number)
        with locks.try_hold(lock_file(repository, path)) as lock:
            if lock is not None:
                yield path, lock
                return


def _prepare(supplies: Supplies, commit: str, main: Path | None, launch: Launch) -> None:
    scrub(supplies, commit, lambda path: _outlasts_commit(supplies, path))
    # Set-up may have compiled the last candidate into a cache, which only running it again brings up to date.
    rebuild = any(map(supplies.is_cache, supplies.built))
    if supplies.deliver(main, launch, rebuild=rebuild).ran_setup:
        supplies.checkout.reset(commit)  # It may have rewritten a tracked file, such as a lock file.


def _outlasts_commit(supplies: Supplies, path: str) -> bool:
    if supplies.is_cache(path):
        return True
    place = locate(supplies.checkout.path, path)
    # Installing over old dependencies would leave one that the candidate has dropped but still needs.
    if path in supplies.built and not (artifacts.is_dependencies(place) and supplies.has_same_inputs()):
        return False
    return supplies.is_reusable(path) and not artifacts.holds_copy_of_project(place)
