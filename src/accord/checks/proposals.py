"""Suggest a check, and the set-up that it needs, from what a repository holds."""

import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from accord.context import Context, Target
from accord.errors import AccordError, Code

_COMMAND_BY_FILE = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "mvnw": "./mvnw -q test",
    "pom.xml": "mvn -q test",
    "gradlew": "./gradlew test",
}
_NODE_TOOL_BY_LOCK_FILE = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}
_PYTHON_FILES = {"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "conftest.py"}


def no_checks_error(context: Context, target: Target) -> AccordError:
    message = f"No check is configured, so nothing could be verified for `{target.branch}`."
    return AccordError(Code.NO_CHECKS, message, *ways_to_add_a_check(context, target))


def ways_to_add_a_check(context: Context, target: Target) -> list[str]:
    if context.settings.checks:
        return [f"accord.toml names checks, but they count only once it is committed on `{target.branch}`."]
    command = next(_fitting_commands(context, target.commit), None)
    hints = [f"This fits the repository: accord checks set test -- {command}"] if command else []
    hints = hints or ["Name the command that tests it: accord checks set test -- COMMAND"]
    if not context.is_operator():
        return [f"Tell the operator, who alone can add one.{f' `{command}` would fit.' if command else ''}"]
    if not command:
        hints.append("If it has no tests, commit `allow_unverified = true` under [gate] in accord.toml.")
    return hints + missing_dependencies(context, target)


def missing_dependencies(context: Context, target: Target) -> list[str]:
    """Checks run in a clean checkout, which lacks what was installed into the user's."""
    checkout, supplied = context.repository.main_checkout, target.policy.workspace
    if not checkout or supplied.setup or not (checkout / "node_modules").is_dir():
        return []
    names = context.objects.entries(target.commit)
    if any("node_modules" in pattern for pattern in supplied.copy) or "node_modules" in names:
        return []
    tool = _node_tool(set(names))
    setup = "npm ci" if "package-lock.json" in names else f"{tool} install"
    return [
        "Checks run in a clean checkout, with no node_modules. "
        f'Commit `setup = "{setup}"` under [workspace] in accord.toml.'
    ]


def _fitting_commands(context: Context, commit: str) -> Iterator[str]:
    objects = context.objects
    names = set(objects.entries(commit))
    if re.search(rb'"test"\s*:\s*"(?!echo)', objects.read_file(commit, "package.json") or b""):
        yield f"{_node_tool(names)} run test"
    yield from (command for name, command in _COMMAND_BY_FILE.items() if name in names)
    if "manage.py" in names:
        yield f"{_python(context.repository.main_checkout)} manage.py test"
    if names & _PYTHON_FILES or any(
        re.search(r"(^|/)(test_\w+|\w+_test)\.py$", path) for path in objects.paths(commit)
    ):
        uses_uv = "uv.lock" in names and shutil.which("uv")
        yield "uv run pytest -q" if uses_uv else f"{_python(context.repository.main_checkout)} -m pytest -q"
    if re.search(rb"(?m)^test\s*:", objects.read_file(commit, "Makefile") or b""):
        yield "make test"


def _node_tool(names: set[str]) -> str:
    return next((tool for lock_file, tool in _NODE_TOOL_BY_LOCK_FILE.items() if lock_file in names), "npm")


def _python(checkout: Path | None) -> str:
    """By its full path, since the clean checkout has no virtual environment of its own."""
    interpreters = [checkout / folder / "bin" / "python" for folder in (".venv", "venv")] if checkout else []
    return next((shlex.quote(str(python)) for python in interpreters if python.exists()), "python3")
