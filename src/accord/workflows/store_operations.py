"""Show which store is in use, copy one to another, and leave a team."""

from contextlib import closing, suppress

from msgspec import Struct

from accord.checks.definitions import carry_checks
from accord.context import Context
from accord.coordination.changesets import CURRENT, Changeset
from accord.errors import AccordError, Code
from accord.landing.publishing import fetch_commits
from accord.operations import Text, operation
from accord.store import addresses
from accord.store.copying import copy_store
from accord.store.database import Store
from accord.store.events import last_seq
from accord.store.membership import update_membership
from accord.store.names import other_machines, team_name


class StoreStatus(Struct):
    place: str | None  # None before the first write.
    events: int
    machine: str | None  # This clone's name in its team.
    other_machines: list[str]


class Copy(Struct):
    source: str | None
    destination: str | None
    events: int
    head: str
    valid: bool


@operation("store", read_only=True)
def show_store(context: Context) -> StoreStatus:
    """Show which store is in use, and which machines share it."""
    store = context.store
    return StoreStatus(store.place, last_seq(store), store.machine or None, other_machines(store))


@operation("store copy", local=True, positional=("stores",), is_yes=lambda copy: copy.valid)
def copy(context: Context, stores: list[Text]) -> Copy:
    """Copy a whole store, with its history, from SQLite to PostgreSQL or back. Stop the agents first.

    The source is left as it is. Once it is copied to a database, or to its own file, this clone uses the copy.

    Args:
        stores: [SOURCE] DESTINATION: a file, a postgresql:// URL, or `local` for this clone's own file.
            The source is by default the store in use or, if that is the destination, `local`.
    """
    context.require_operator("copy the store")
    if len(stores) not in (1, 2):
        hint = "Into a database: accord store copy local postgresql://… Back: accord store copy local"
        raise AccordError(Code.INVALID_INPUT, "A copy needs a destination, after the source if that is another.", hint)
    *origin, goal = (_address(context, each) for each in stores)
    is_in_use = addresses.without_password(goal) == addresses.without_password(context.address or "")
    with (
        _at(context, origin[0] if origin else None if is_in_use else context.address) as old,
        _at(context, goal) as new,
    ):
        if not old.is_team and not old.store_file.exists():
            raise AccordError(Code.NOT_FOUND, f"There is no store at {old.store_file}.", "Check the source's path.")
        with closing(old.open_store()) as source, closing(new.open_store()) as destination:
            _require_two(source, destination)
            context.progress("Copying the store")
            audit = copy_store(source, destination)
            if context.has_repository:
                carry_checks(context.repository, source, destination)
                if source.machine and goal == _address(context, "local"):
                    with destination.transaction():  # They are in a file now, where one may be removed.
                        destination.execute("DELETE FROM shared_checks")
                _carry_changes(old, destination)
                if new.is_team or goal == _address(context, "local"):
                    update_membership(
                        context.repository, address=addresses.without_password(goal) if new.is_team else None
                    )
            return Copy(source.place, destination.place, audit.events, audit.head, audit.valid)


@operation("store leave", local=True)
def leave(context: Context) -> StoreStatus:
    """Have this clone go back to its own store, unless ACCORD_DB or ACCORD_SERVER names another. Nothing is copied."""
    update_membership(context.repository, address=None)
    with Context(context.directory, read_only=True) as own:
        return show_store(own)


def _carry_changes(old: Context, destination: Store) -> None:
    """Those that may yet land need their commits, and their branches' names, which another machine could take."""
    changes = destination.all(Changeset, f"SELECT * FROM changesets WHERE {CURRENT}")
    for branch in {each.branch for each in changes}.difference(destination.column("SELECT name FROM sides")):
        team_name(destination, branch)
    with suppress(AccordError):  # The queue will say which it lacks.
        fetch_commits(old, changes)


def _address(context: Context, given: str) -> str:
    return str(context.repository.state_dir / "accord.db") if given == "local" else addresses.checked(given)


def _at(context: Context, address: str | None) -> Context:
    return Context(context.directory, address or _address(context, "local"))


def _require_two(source: Store, destination: Store) -> None:
    if source.place == destination.place:
        hint = "Name both, as in: accord store copy local postgresql://…"
        raise AccordError(Code.INVALID_INPUT, f"The source and the destination are both {source.place}.", hint)
