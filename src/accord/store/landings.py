"""Commits whose work a target has under another id, which ancestry cannot show."""

from collections.abc import Iterable

from accord.store.database import Store


def note_landed(store: Store, originals: Iterable[str], landed_as: str) -> None:
    upsert = "INSERT INTO landed_commits VALUES (?, ?) ON CONFLICT (original) DO UPDATE SET landed_as = ?"
    for original in originals:
        store.execute(upsert, original, landed_as, landed_as)


def landed_as(store: Store, original: str) -> str | None:
    """It counts only while the target still has that commit: someone may have reset the branch."""
    commit: str | None = store.value("SELECT landed_as FROM landed_commits WHERE original = ?", original)
    return commit
