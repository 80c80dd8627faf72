"""Changes that wait in pull requests, with `deliver = "pull_request"`."""

from contextlib import suppress

from msgspec import Struct

from accord.context import Context
from accord.errors import AccordError
from accord.store.database import Store, later

POLITE_SECONDS = 30  # Between two questions to GitHub from a caller that polls.


class Proposal(Struct):
    intent_id: str
    entry_id: int
    target: str
    head: str
    pushed: str
    number: int
    url: str
    originals: list[str]
    asked_at: str


def proposal_of(store: Store, intent_id: str) -> Proposal | None:
    return store.first(Proposal, "SELECT * FROM proposals WHERE intent_id = ?", intent_id)


def notice_merges(context: Context, unless_asked_within: float = 0) -> None:
    """Ask GitHub about each open pull request. One that cannot be asked about now is left for the next time."""
    with suppress(AccordError):  # The store may be read-only.
        store = context.store
        query = "SELECT * FROM proposals WHERE asked_at <= ? ORDER BY entry_id"
        for proposal in store.all(Proposal, query, later(store.now(), -unless_asked_within)):
            with store.transaction():
                store.execute("UPDATE proposals SET asked_at = ? WHERE intent_id = ?", store.now(), proposal.intent_id)
            _follow_up(context, proposal)


def _follow_up(context: Context, proposal: Proposal) -> None:
    from accord.landing.proposing import conclude_if_closed

    context.progress(f"Asking about {proposal.url}")
    with suppress(AccordError):
        conclude_if_closed(context, proposal)
