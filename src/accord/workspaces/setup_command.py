"""Run the project's set-up command, and tell when it must run again."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from accord.commands import run_command, wrapped
from accord.config import Command, Workspace
from accord.errors import AccordError, Code
from accord.git.checkouts import Checkout

_TAIL_LINES = 30
_USUAL_INPUTS = """
    *.lock *.lockb *.lockfile *-lock.json *-lock.yaml npm-shrinkwrap.json package.json pnpm-workspace.yaml .npmrc
    .yarnrc.yml .nvmrc patches/ pyproject.toml setup.py setup.cfg *requirements*.txt *requirements*.in requirements/
    constraints*.txt Pipfile environment.yml .python-version Cargo.toml rust-toolchain* go.mod go.sum go.work Gemfile
    composer.json pom.xml *.gradle *.gradle.kts mix.exs *.csproj Makefile justfile .tool-versions mise.toml .gitmodules
"""
_SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX")


class Launch(NamedTuple):
    """How set-up is started, which differs between a workspace and a check."""

    environment: Mapping[str, str]
    keep_going: Callable[[], None]
    wrapper: Command | None = None


def digest_inputs(checkout: Checkout, settings: Workspace) -> str:
    """Covers the command, the files that it names, and `setup_inputs` or else the usual manifests and lock files."""
    if not settings.setup:
        return ""
    command = settings.setup if isinstance(settings.setup, str) else " ".join(settings.setup)
    named = [f"/{word.removeprefix('./')}" for word in re.findall(r"[\w./-]+", command)]
    inputs = checkout.tracked_matching([*(settings.setup_inputs or _USUAL_INPUTS.split()), *named])
    return hashlib.sha256(command.encode() + b"\0" + inputs).hexdigest()


def run_setup(directory: Path, main: Path | None, settings: Workspace, launch: Launch) -> None:
    assert settings.setup
    environment = _apart_from(main, launch.environment) if main else launch.environment
    outcome = run_command(
        wrapped(settings.setup, launch.wrapper), directory, environment, settings.setup_timeout, launch.keep_going
    )
    if outcome.exit_code == 0:
        return
    timed_out = outcome.exit_code is None
    ending = f"took over {settings.setup_timeout:g} seconds" if timed_out else f"exited with {outcome.exit_code}"
    tail = [line for stream in (outcome.stdout, outcome.stderr) for line in stream.splitlines()[-_TAIL_LINES:]]
    raise AccordError(
        Code.SETUP_FAILED,
        "\n".join([f"The set-up command {ending} in {directory}.", *tail]),
        f"Correct what it reports, or `{'setup_timeout' if timed_out else 'setup'}` under [workspace] in accord.toml.",
    )


def _apart_from(main: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """With the main checkout's virtualenv active, `pip install -e .` would point it at this worktree."""
    apart = dict(environment)
    for name in apart.keys() & _SEARCH_PATHS:
        if entries := [each for each in apart.pop(name).split(os.pathsep) if not Path(each).is_relative_to(main)]:
            apart[name] = os.pathsep.join(entries)
    return apart
