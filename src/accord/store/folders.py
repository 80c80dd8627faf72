"""Who is tied to a worktree's folder. Several layers ask, and a pooled folder outlives each of its users."""

from pathlib import Path

from accord.store.database import Store


def agent_in(store: Store, folder: Path) -> str | None:
    """The agent that was registered there last, or else the one that the workspace was made for."""
    query = "SELECT id FROM agents WHERE worktree = ? ORDER BY registered_at DESC"
    tenancy = store.value("SELECT tenancy FROM workspaces WHERE path = ?", folder)
    name: str | None = store.value(query, folder) or (tenancy["agent"] if tenancy else None)
    return name


def forget_folder(store: Store, folder: str) -> None:
    """Otherwise its last user could commit and land the next one's work."""
    for table in ("agents", "intents"):
        store.execute(f"UPDATE {table} SET worktree = NULL WHERE worktree = ?", Path(folder))
