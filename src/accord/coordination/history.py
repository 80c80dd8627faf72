"""List and audit the store's events."""

from typing import Annotated

from msgspec import Meta

from accord.context import Context
from accord.operations import Limit, Name, operation
from accord.store.events import Audit, Event, audit_chain, read_events


@operation("events list", tool="list_events", read_only=True)
def list_events(
    context: Context,
    after: Annotated[int, Meta(ge=0, le=2**62)] | None = None,
    subject: Name | None = None,
    limit: Limit = 100,
) -> list[Event]:
    """List what happened, oldest first.

    Args:
        after: Start after this event's number. Default: show the latest.
        subject: Only the events of this intent, changeset, finding or agent.
    """
    return read_events(context.store, after, subject, limit)


@operation("events audit", tool="audit_events", read_only=True, is_yes=lambda audit: audit.valid)
def audit_events(context: Context) -> Audit:
    """Check that no event was edited, replaced or removed."""
    return audit_chain(context.store)
