"""Begin new work in a workspace that holds none, without making its user move."""

from msgspec.structs import replace

from accord.context import Context, Target
from accord.git.checkouts import open_checkout
from accord.git.refs import replace_checked_out_branch
from accord.store.folders import agent_in
from accord.workspaces import records, standing
from accord.workspaces.creation import Ready, describe, naming
from accord.workspaces.places import holder_of
from accord.workspaces.supplies import Supplies


def renew_workspace(context: Context, name: str, target: Target, agent: str) -> Ready | None:
    """Bring it to the target, as the agent's. None, and no change, if it is another's or holds any work."""
    with naming(context, name):
        slot = records.slot_named(context, name)
        if not (slot and slot.tenancy and slot.tenancy.target == target.branch):
            return None
        tenancy, checkout = slot.tenancy, open_checkout(context.repository, slot.folder)
        worktree = holder_of(context.repository, tenancy.branch)
        is_anothers = agent_in(context.store, slot.folder) not in (None, agent)
        if is_anothers or not (checkout and worktree and worktree.path == slot.folder):
            return None
        supplies = Supplies(checkout, context.settings.workspace)
        if standing.work_in(context, worktree, tenancy, target, supplies):
            return None
        if not replace_checked_out_branch(worktree, str(worktree.head), target.commit):
            return None
        ready = describe(context, records.renew(context, slot, replace(tenancy, base=target.commit, agent=agent)))
    if not supplies.has_same_inputs():  # Supplying it again could overwrite ignored files that its user has made.
        ready.warnings.append("What set-up depends on has changed since it ran here. Run it again.")
    return ready
