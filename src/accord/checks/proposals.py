"""Suggest a check, and the set-up that it needs, from what a repository holds."""

import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from accord.context import Context, Target
from accord.errors import AccordError, Code
from accord.git.process import Git, decode_path, fields

HOW_TO_SUPPLY_A_PROGRAM = (
    "It runs in a clean checkout: give its full path, or install it with `setup` under [workspace]."
)

_COMMAND_BY_FILE = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "mvnw": "./mvnw -q test",
    "pom.xml": "mvn -q test",
    "gradlew": "./gradlew test",
}
_NODE_TOOL_BY_LOCK_FILE = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}
_PYTHON_FILES = {"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "conftest.py"}
_CODE_SUFFIXES = (".py", ".ts", ".tsx", ".go", ".rs", ".java", ".so")
_HAS_PACKAGES = re.compile(rb'"(devD|d)ependencies"\s*:\s*\{\s*"')
_MAX_SUSPECTS = 10  # Each costs a search of the tree.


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
    """Checks run in a clean checkout, which lacks what was installed or generated in the user's."""
    checkout = context.repository.main_checkout
    if not checkout or target.policy.workspace.setup:
        return []
    return [*_missing_packages(context, target, checkout), *_missing_code(context, target, checkout)]


def missing_program(context: Context, target: Target, run: str | list[str]) -> str | None:
    """The program that a check starts, if a clean checkout will not find it."""
    program, supplied = program_of(run), target.policy.workspace
    if "/" in program and "=" not in program and not Path(program).is_absolute():
        is_tracked = context.objects.find(target.commit, program.removeprefix("./")) is not None
        is_found = is_tracked or bool(supplied.setup or supplied.copy)
    else:  # The shell has words of its own, such as `cd`.
        is_found = isinstance(run, str) or bool(shutil.which(program))
    return None if is_found else program


def program_of(run: str | list[str]) -> str:
    return run.split()[0] if isinstance(run, str) else run[0]


def obstacles_to(context: Context, target: Target, run: str | list[str]) -> list[str]:
    """Why a check that passes in the user's checkout may fail in a clean one."""
    program = missing_program(context, target, run)
    not_found = [f"`{program}` will not be found. {HOW_TO_SUPPLY_A_PROGRAM}"] if program else []
    return [*not_found, *missing_dependencies(context, target)]


def _missing_packages(context: Context, target: Target, checkout: Path) -> Iterator[str]:
    names = context.objects.entries(target.commit)
    is_supplied = "node_modules" in names or any("node_modules" in each for each in target.policy.workspace.copy)
    manifest = context.objects.read_file(target.commit, "package.json") or b""
    is_needed = (checkout / "node_modules").is_dir() or (b'"test"' in manifest and _HAS_PACKAGES.search(manifest))
    if is_needed and not is_supplied:
        setup = "npm ci" if "package-lock.json" in names else f"{_node_tool(set(names))} install"
        yield (
            "Checks run in a clean checkout, with no node_modules. "
            f'Commit `setup = "{setup}"` under [workspace] in accord.toml.'
        )


def _missing_code(context: Context, target: Target, checkout: Path) -> Iterator[str]:
    """Ignored source files that tracked code uses, such as the `_version.py` that an install writes."""
    from accord.workspaces.copies import INCLUDE_FILE, find_originals

    listed = Git(checkout).run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    code = {path for path in map(decode_path, fields(listed)) if path.endswith(_CODE_SUFFIXES)}
    lacking = sorted(code - find_originals(checkout, target.policy.workspace.copy).keys()) if code else []
    if used := [path for path in lacking[:_MAX_SUSPECTS] if _is_used(context, target.commit, path)]:
        yield (
            f"Checks run in a clean checkout, with no {', '.join(used[:3])}, which Git ignores. "
            f"To have it copied: printf '/%s\\n' {shlex.join(used)} >> {shlex.quote(str(checkout / INCLUDE_FILE))}"
        )


def _is_used(context: Context, commit: str, path: str) -> bool:
    module = PurePosixPath(path).name.partition(".")[0]
    if path.endswith(".go"):  # A package takes in each file of its folder, without naming it.
        return True
    return bool(module and context.objects.grep(commit, [module], [f"**/*{suffix}" for suffix in _CODE_SUFFIXES]))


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
