"""Recycle finished workspaces, sparing those that coordination or the queue still needs."""

from pathlib import Path

from accord.context import Context
from accord.landing.proposals import notice_merges
from accord.operations import operation
from accord.store.database import Store
from accord.workspaces.cleanup import Cleanup, clean_up


@operation("cleanup")
def cleanup(context: Context) -> Cleanup:
    """Recycle the workspaces whose work has landed, and say why each of the others stays."""
    notice_merges(context)
    context.fetch_target()
    return clean_up(context, held_worktrees(context.store))


def held_worktrees(store: Store) -> dict[Path, str]:
    leased = store.rows(
        """SELECT agents.worktree, agents.id FROM leases JOIN agents ON agents.id = agent_id
           WHERE expires_at > ? AND worktree IS NOT NULL""",
        store.now(),
    )
    queued = store.rows("SELECT worktree, id FROM changesets WHERE queued AND worktree IS NOT NULL")
    return {
        **{Path(store.local_folder(folder)): f"`{agent}` holds a live lease." for folder, agent in leased},
        **{
            Path(store.local_folder(folder)): f"Its change {changeset} is in the queue." for folder, changeset in queued
        },
    }
