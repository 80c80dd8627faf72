"""Run a check for a task, as a note for its reviewer."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from accord.board import tasks
from accord.board.submissions import CheckRun, record_check_run
from accord.board.tasks import Task, TaskId
from accord.board.upkeep import current_board
from accord.checks.definitions import named_checks
from accord.checks.runner import Runner
from accord.checks.verifier import Verifier, keeps_edits
from accord.commands import Outcome
from accord.context import Context
from accord.coordination.sides import Places
from accord.errors import AccordError, Code, did_you_mean
from accord.operations import Line, Name, operation
from accord.workflows import task_code
from accord.workspaces.places import visible_worktrees

ALLOWED = (
    *("pytest", "ruff", "mypy", "flake8", "black --check", "tox", "tsc", "eslint", "jest", "vitest", "node --test"),
    *(f"{python} -m {tool}" for python in ("python", "python3") for tool in ("pytest", "unittest", "mypy", "ruff")),
    *(f"uv run {tool}" for tool in ("pytest", "ruff", "mypy")),
    *(f"{tool} {script}" for tool in ("npm", "pnpm", "yarn") for script in ("test", "run test", "run lint")),
    *("cargo test", "cargo check", "cargo clippy", "go test", "go vet", "mvn test", "make test", "make lint"),
)


@operation("task check", tool="run_checks", positional=("task_id",), is_yes=lambda run: run.passed)
def run_checks(
    context: Context,
    task_id: TaskId,
    check: Name | None = None,
    command: Line | None = None,
    cwd: Name | None = None,
    timeout_seconds: Annotated[int, Meta(ge=1, le=600)] = 120,
) -> CheckRun:
    """Run a named check, or a test or lint command, and keep the result for the task's reviewer.

    Args:
        check: A check's name. It runs on a clean copy of your worktree.
        command: Or a command such as `pytest -q`, run with no shell. The gate never counts it.
        cwd: Where, within a worktree. Default: the task's workspace.
        timeout_seconds: At most 600.
    """
    if bool(check) == bool(command):
        raise AccordError(Code.INVALID_INPUT, "Either a check's name or a command is needed.", "Give exactly one.")
    if command and context.caller.is_proven:  # Even a test runner can be told to run anything.
        raise AccordError(Code.FORBIDDEN, "An agent's token runs no command of its own choosing.", "Name a check.")
    task = tasks.load_task(current_board(context), task_id)
    if context.caller.is_guest or task_code.is_elsewhere(context, task):
        if not check:
            problem = f"The worktree of task {task.id} is on another machine, so no command can run in it."
            raise AccordError(Code.INVALID_INPUT, problem, "Name a check.")
        outcome = _run_named(context, check, _shared_commit(context, task), timeout_seconds)
        return record_check_run(context.store, task, f"check {check}", outcome, context.caller.agent)
    folder, root = _folder(context, task, cwd)
    worktree = Places(context).worktree_at(root) if keeps_edits(context) else None
    is_private = bool(worktree and task_code.edits_in(worktree))
    if check:
        outcome = _run_named(context, check, root, timeout_seconds)
    else:
        outcome = _run_allowed(context, command or "", root, folder, timeout_seconds)
    label = command or f"check {check}"
    return record_check_run(context.store, task, label, outcome, context.caller.agent, is_private=is_private)


def _shared_commit(context: Context, task: Task) -> str:
    """What a guest has pushed of its own work, or else what the task's holder has published."""
    from accord.landing.publishing import fetch_commits

    if not task_code.is_elsewhere(context, task) and (offer := Places(context).here().offer):
        return offer.commit
    if not (changeset := task_code.published_code(context, task)):
        problem = f"The work of task {task.id} is on another machine, and has not been submitted."
        raise AccordError(Code.NOT_FOUND, problem, "Run the check there, or wait for the submission.")
    fetch_commits(context, [changeset])
    return changeset.git_ref


def _folder(context: Context, task: Task, cwd: str | None) -> tuple[Path, Path]:
    """Where to run, and the worktree that it lies in."""
    place = task_code.place_of(context, task, task.claimed_by or "")
    start = place.worktree.path if place and place.worktree else context.directory
    folder = (start / (cwd or ".")).resolve()
    roots = (
        [each.path.resolve() for each in visible_worktrees(context.repository)]
        if context.has_repository
        else [context.directory]
    )
    inside = [root for root in roots if folder.is_relative_to(root)]
    if not inside:
        raise AccordError(Code.FORBIDDEN, f"{folder} lies outside this project's worktrees.", f"Run it under {start}.")
    if not folder.is_dir():
        raise AccordError(Code.INVALID_INPUT, f"{folder} is not a folder.", f"Name one under {start}.")
    return folder, max(inside, key=lambda root: len(root.parts))


def _run_named(context: Context, name: str, code: Path | str, timeout: int) -> Outcome:
    """On a worktree as it is now, or on a commit."""
    from accord.git.overlay import Overlay
    from accord.landing.publishing import read_worktree

    policy, worktree = context.target().policy, Places(context).worktree_at(code) if isinstance(code, Path) else None
    commit = code if isinstance(code, str) else worktree.head if worktree else None
    checks = {check.name: check for check in named_checks(context, policy)}
    if name not in checks or not commit:
        hint = did_you_mean(name, checks) if checks else "No check is configured. Give a command."
        raise AccordError(Code.NOT_FOUND, f"There is no check `{name}`.", hint)
    checks[name].timeout = min(checks[name].timeout, timeout)
    overlay = Overlay(read_worktree(context, worktree)[0], context.scratch) if worktree else None
    (evidence,) = Verifier(context, policy).verify(commit, [checks[name]], overlay=overlay)
    return Outcome(evidence.exit_code, evidence.stdout, evidence.stderr, evidence.duration_ms)


def _run_allowed(context: Context, command: str, root: Path, folder: Path, timeout: int) -> Outcome:
    policy = context.policy()
    try:
        argv = shlex.split(command)
    except ValueError as error:
        raise AccordError(Code.INVALID_INPUT, f"The command cannot be read: {error}.", "Close its quotes.") from None
    words = [_program_name(argv[0]), *argv[1:]]
    if not any(words[: len(start)] == start for start in map(shlex.split, (*ALLOWED, *policy.board.allow_commands))):
        hint = "Start it with the likes of pytest, ruff, mypy, npm test, cargo test or go test, or name a check."
        raise AccordError(Code.FORBIDDEN, f"`{command[:80]}` is not an allowlisted test or lint command.", hint)
    return Runner(context, policy).run(argv, root, timeout, folder)


def _program_name(program: str) -> str:
    """A full path counts only if it is the very program that its name would find."""
    if program == sys.executable:
        return "python"
    name = Path(program).name
    return name if shutil.which(name) == program else program
