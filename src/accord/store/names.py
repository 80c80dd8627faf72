"""Give the branches and worktrees of many machines names that all of them agree on."""

from accord.store.database import Store


def team_names(store: Store) -> dict[str, str]:
    """This machine's, by the name that it has for each."""
    return dict(store.rows("SELECT own_name, name FROM sides WHERE machine = ?", store.machine))


def team_name(store: Store, own_name: str) -> str:
    """The first machine to use a name has it as it is. On any other it is NAME@MACHINE."""
    if not store.machine:
        return own_name
    query = "SELECT name FROM sides WHERE machine = ? AND own_name = ?"
    name: str | None = store.value(query, store.machine, own_name)
    if name:
        return name
    with store.transaction():
        for wanted in (own_name, f"{own_name}@{store.machine}"):
            claim = "INSERT INTO sides VALUES (?, ?, ?, NULL, ?) ON CONFLICT DO NOTHING"
            store.execute(claim, wanted, store.machine, own_name, store.now())
        return str(store.value(query, store.machine, own_name))


def kept_elsewhere(store: Store) -> dict[str, str]:
    """The branches of other machines' sessions, each with its machine."""
    return dict(store.rows("SELECT target, machine FROM local_targets WHERE machine != ?", store.machine))


def other_machines(store: Store) -> list[str]:
    return store.column("SELECT DISTINCT machine FROM sides WHERE machine != ? ORDER BY machine", store.machine)
