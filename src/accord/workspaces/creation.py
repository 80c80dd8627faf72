"""Make a workspace: a folder from the pool, supplied and on a branch of its own."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from accord import locks
from accord.commands import environment_without_credentials
from accord.context import Context, Target
from accord.errors import AccordError, Code
from accord.git.checkouts import is_branch_name, open_checkout, set_branch
from accord.git.status import read_status
from accord.workspaces import pool, ports
from accord.workspaces.files import some
from accord.workspaces.places import branch_in_the_way, holder_of, lock_file
from accord.workspaces.records import Slot, Tenancy, task_awaiting
from accord.workspaces.setup_command import Launch
from accord.workspaces.supplies import Supplies

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


class Ready(Struct):
    name: str
    path: str
    branch: str
    target: str
    base: str
    first_port: int
    last_port: int
    env_file: str
    ran_setup: bool = False
    warnings: list[str] = []


def create_workspace(context: Context, name: str, target: Target, agent: str | None) -> Ready:
    """An agent that asks again for its own workspace, as after a lost reply, gets the same one."""
    with naming(context, name) as name:
        if existing := pool.free_name(context, name):
            return _already_made(context, existing, target, agent)
        if task := task_awaiting(context.store, name):
            hint = f"Choose another name, or bring that one back: accord workspace restore {name}"
            raise AccordError(Code.INVALID_INPUT, f"`{name}` names the workspace of task {task}.", hint)
        tenancy = Tenancy(name, context.settings.workspace.branch_prefix + name, target.branch, target.commit, agent)
        old_tip = _spare_tip(context, tenancy)
        with pool.hand_out(context, tenancy, target.commit) as (slot, supplies):
            ready = describe(context, slot)
            supply(context, supplies, ready)
            ports.write_env_file(supplies.checkout.git_dir, slot.first_port)
            set_branch(context.repository.git, tenancy.branch, target.commit, old_tip)
            supplies.checkout.attach(tenancy.branch)
    return ready


@contextmanager
def naming(context: Context, name: str) -> Iterator[str]:
    """Hold a name's lock, and give the name in lower case, since some file systems would confuse two branches."""
    name = name.strip().lower()
    if not _NAME.fullmatch(name):
        raise AccordError(
            Code.INVALID_INPUT,
            f"`{name}` cannot name a workspace.",
            "Use up to 64 letters, digits, dashes and underscores, such as `fix-login`.",
        )
    with locks.hold(lock_file(context.repository, name)):
        yield name


def describe(context: Context, slot: Slot) -> Ready:
    tenancy, checkout = slot.tenancy, open_checkout(context.repository, slot.folder)
    assert tenancy
    assert checkout
    return Ready(
        name=tenancy.name,
        path=slot.path,
        branch=tenancy.branch,
        target=tenancy.target,
        base=tenancy.base,
        first_port=slot.first_port,
        last_port=ports.last_port(slot.first_port),
        env_file=str(checkout.git_dir / ports.ENV_FILE),
    )


def supply(context: Context, supplies: Supplies, ready: Ready) -> None:
    """Copy files and run set-up, noting the outcome in `ready`."""
    # This runs the operator's command on code that has landed, so it may have the token for a private registry.
    environment = environment_without_credentials(pass_env=os.environ) | ports.variables(ready.first_port)
    launch = Launch(environment, lambda: context.progress(f"Setting up {ready.name}"))
    ready.ran_setup, not_ignored = supplies.deliver(context.repository.main_checkout, launch)
    if not_ignored:
        ready.warnings.append(f"Not copied, since the committed .gitignore does not cover: {some(not_ignored)}.")
    if ready.ran_setup and (edits := read_status(supplies.checkout.git)):
        paths = [edit.path.decode(errors="replace") for edit in edits]
        ready.warnings.append(f"Set-up left changes that Git does not ignore: {some(paths)}.")


def name_taken(slot: Slot, *hints: str) -> AccordError:
    return AccordError(Code.INVALID_INPUT, f"There is already a workspace `{slot.name}`, at {slot.path}.", *hints)


def _already_made(context: Context, slot: Slot, target: Target, agent: str | None) -> Ready:
    is_same_request = agent and slot.tenancy and (slot.tenancy.agent, slot.tenancy.target) == (agent, target.branch)
    if is_same_request and open_checkout(context.repository, slot.folder):
        return describe(context, slot)
    raise name_taken(slot, "Work there if it is yours, or choose another name.")


def _spare_tip(context: Context, tenancy: Tenancy) -> str | None:
    """Where the branch stands, if it exists. It is taken over only if nobody is on it and the target has it all."""
    repository, branch = context.repository, tenancy.branch
    if not is_branch_name(repository.git, branch):
        hint = 'Correct it in accord.toml: [workspace] branch_prefix = "agent/"'
        raise AccordError(Code.INVALID_INPUT, f"Git does not allow the branch name `{branch}`.", hint)
    if other := branch_in_the_way(repository, branch):
        hint = "Rename that branch, or set another `branch_prefix` under [workspace] in accord.toml."
        raise AccordError(Code.INVALID_INPUT, f"Git cannot make `{branch}` while there is a branch `{other}`.", hint)
    tip = repository.find_commit(f"refs/heads/{branch}")
    if not tip:
        return None
    from accord.git.history import is_ancestor

    if holder := holder_of(repository, branch):
        hint = "Choose another name." if holder.git_dir else "If that folder is gone for good: `git worktree prune`."
        raise AccordError(Code.INVALID_INPUT, f"The branch `{branch}` is checked out at {holder.path}.", hint)
    if not is_ancestor(repository.git, tip, tenancy.base):
        raise AccordError(
            Code.INVALID_INPUT,
            f"The branch `{branch}` exists, with commits that `{tenancy.target}` lacks.",
            f"Choose another name, or go back to that work with `accord workspace restore {tenancy.name}`.",
        )
    return tip
