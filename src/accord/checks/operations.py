"""Set, list and remove the operator's named checks."""

from typing import Annotated

from msgspec import Meta

from accord.checks.definitions import NamedCheck, editing_operators_checks, named_checks
from accord.checks.proposals import obstacles_to
from accord.config import Check, Seconds
from accord.context import Context
from accord.errors import AccordError, Code, did_you_mean
from accord.operations import Name, operation
from accord.store.events import append_event

CheckName = Annotated[
    str, Meta(pattern=r"^\w[\w.:-]{0,63}\Z", description="A short name of letters, digits and dashes, such as test.")
]


class NewCheck(NamedCheck):
    warnings: list[str]  # Why it may fail in a clean checkout.


@operation("checks set", positional=("name", "argv"))
def set_check(
    context: Context, name: CheckName, argv: list[str], timeout: Seconds = 1800, paths: list[Name] = []
) -> NewCheck:
    """Name a command that must pass before anything lands.

    For example: accord checks set test -- pytest -q

    It is kept in the Git common directory, or in a team's store, and wins over a check of the same name in accord.toml.

    Args:
        argv: The command, after `--`. A single word with spaces in it goes to the shell.
        timeout: Seconds until it is stopped.
        paths: Run it only when a path that matches has changed.
    """
    context.require_operator("change the checks")
    if not argv or not argv[0].strip():
        raise AccordError(
            Code.INVALID_INPUT, "The check has no command.", f"Write: accord checks set {name} -- COMMAND"
        )
    check = Check(argv[0] if len(argv) == 1 and " " in argv[0] else argv, timeout, paths)
    with editing_operators_checks(context.repository, context.store) as checks:
        checks[name] = check
        append_event(context.store, "check.set", "operator", name, check=check)
    has_target = context.target_branch in context.repository.branches()
    warnings = obstacles_to(context, context.target(), check.run) if has_target else []
    return NewCheck(name, check.run, check.timeout, check.paths, "operator", warnings)


@operation("checks list", tool="list_checks", read_only=True)
def list_checks(context: Context) -> list[NamedCheck]:
    """List the checks that a tree must pass to land."""
    policy = context.policy()
    return named_checks(context, policy)


@operation("checks remove", positional=("name",))
def remove_check(context: Context, name: CheckName) -> list[NamedCheck]:
    """Remove a check that `accord checks set` named, and list those that remain."""
    context.require_operator("change the checks")
    with editing_operators_checks(context.repository, context.store) as checks:
        if name not in checks:
            hint = did_you_mean(name, checks) if checks else "A check in accord.toml is removed by editing that file."
            raise AccordError(Code.NOT_FOUND, f"The operator has set no check `{name}`.", hint)
        del checks[name]
        append_event(context.store, "check.removed", "operator", name)
    return list_checks(context)
