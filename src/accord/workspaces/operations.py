"""The `workspace` commands. Each imports its own module, so that `new` pays for none of the others."""

from typing import TYPE_CHECKING

from accord.context import Context
from accord.errors import AccordError, Code
from accord.operations import Name, operation
from accord.workspaces.creation import Ready, create_workspace

if TYPE_CHECKING:
    from accord.workspaces.listing import Listing
    from accord.workspaces.removal import Removed


@operation("workspace new", tool="create_workspace", positional=("name",))
def new(context: Context, name: Name, target: Name | None = None) -> Ready:
    """Make a ready worktree on its own branch.

    Ignored files are copied, the set-up command has run, and the ports from `first_port` to `last_port` are its own.
    Do all your work under `path`.

    Args:
        name: A short name, such as `fix-login`. The branch is named after it.
        target: The branch to start from, and to land on. Default: the repository's target.
    """
    if context.caller.is_guest:
        hint = "Make one in your own clone: git worktree add ../NAME"
        raise AccordError(Code.INVALID_INPUT, "A workspace would be on the server, out of your reach.", hint)
    if context.caller.is_proven and target not in (None, context.target_branch):  # Its accord.toml names commands.
        raise AccordError(Code.FORBIDDEN, "An agent's token cannot choose the target.", "Leave out `target`.")
    context.fetch_target()
    return create_workspace(context, name, context.target(target), context.caller.agent)


@operation("workspace list", tool="list_workspaces", read_only=True)
def list_all(context: Context) -> "Listing":
    """List the worktrees, their ports, and what each holds that has not landed."""
    from accord.workspaces.listing import list_workspaces

    return list_workspaces(context)


# Not a tool: an agent could take the folder from under another, whose next edit would fall in the pool.
@operation("workspace remove", positional=("name",))
def remove(context: Context, name: Name) -> "Removed":
    """Remove a workspace, after saving all that it holds.

    Its branch is deleted only if it has landed. `accord workspace restore` undoes the removal.

    Args:
        name: The workspace's name.
    """
    from accord.workspaces.removal import remove_workspace

    return remove_workspace(context, name)


@operation("workspace restore", positional=("name",))
def restore(context: Context, name: Name, rename: Name | None = None) -> Ready:
    """Bring back a removed workspace, as it was.

    Args:
        name: Its name, for the latest removal, or an id from `accord workspace list`.
        rename: Another name for it, if its own has been used again.
    """
    from accord.workspaces.removal import restore_workspace

    return restore_workspace(context, name, rename)
