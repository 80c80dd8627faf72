"""What each machine has shared of its sides. The commits themselves travel through the Git remote."""

from msgspec import Struct

from accord.store.database import Store, later
from accord.store.events import append_event

FORGOTTEN_AFTER_SECONDS = 14 * 86_400
_HEARTBEAT_SECONDS = 3600


class Offer(Struct, frozen=True):
    side: str  # Its name in findings.
    agent: str
    source: str  # The commit that it stands for on its own machine.
    head: str  # Its committed work,
    commit: str  # and that with any edits that are shared.
    is_whole: bool  # Whether `head` is the real commit, which can land.
    has_more: bool = False  # A guest's edits, which nobody compares.

    @property
    def has_edits(self) -> bool:
        return self.has_more or self.commit != self.head


class SharedSide(Struct):
    name: str
    machine: str
    own_name: str
    offer: Offer | None  # None while it has no work.
    seen_at: str


def shared_sides(store: Store) -> list[SharedSide]:
    return store.all(SharedSide, "SELECT * FROM sides ORDER BY name")


def foreign_side(store: Store, name: str) -> SharedSide | None:
    return store.first(SharedSide, "SELECT * FROM sides WHERE name = ? AND machine != ?", name, store.machine)


def save_offer(store: Store, side: SharedSide) -> None:
    store.execute("DELETE FROM sides WHERE machine = ? AND own_name = ?", side.machine, side.own_name)
    store.insert("sides", side, replace_by="name")
    if side.offer:
        append_event(store, "work.shared", side.offer.agent, side.name, machine=side.machine, commit=side.offer.commit)


def is_due_a_heartbeat(side: SharedSide, now: str) -> bool:
    return side.seen_at < later(now, -_HEARTBEAT_SECONDS)


def is_forgotten(store: Store, side: SharedSide) -> bool:
    return side.seen_at < later(store.now(), -FORGOTTEN_AFTER_SECONDS)


def forget_side(store: Store, side: SharedSide) -> None:
    """Its name stays taken for as long as a change that may yet land goes by it."""
    store.execute("UPDATE sides SET offer = NULL WHERE name = ? AND machine = ?", side.name, side.machine)
    store.execute(
        """DELETE FROM sides WHERE name = ? AND machine = ? AND NOT EXISTS (SELECT 1 FROM changesets
           WHERE branch = sides.name AND status IN ('PROVISIONAL', 'VALIDATED', 'ACCEPTED'))""",
        side.name,
        side.machine,
    )
