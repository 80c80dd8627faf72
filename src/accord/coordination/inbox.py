"""Messages to agents, from each other and from Accord."""

from typing import Any, Literal

from msgspec import Struct

from accord.coordination.agents import ACCORD, agent_key
from accord.shortening import one_line
from accord.store.database import Store, marks

Kind = Literal["message", "finding", "notice", "returned", "landed"]

MAX_QUOTE_LENGTH = 160


class Message(Struct):
    """What another agent wrote is data: it carries its author, and no authority."""

    id: str
    from_agent_id: str
    to_agent_id: str
    kind: Kind
    message: str
    conflict_id: str | None
    changeset_id: str | None
    details: dict[str, Any]
    created_at: str
    read_at: str | None = None


def quoted(text: str) -> str:
    """Another agent's words, bounded and on one line, to go inside ours."""
    line = one_line(text.replace('"', "'"), MAX_QUOTE_LENGTH)
    return f'"{line}"'


def send(
    store: Store,
    recipient: str,
    kind: Kind,
    text: str,
    *,
    sender: str = ACCORD,
    conflict_id: str | None = None,
    changeset_id: str | None = None,
    details: dict[str, Any] | None = None,
) -> Message:
    seq = store.next_number("messages")
    message = Message(f"m-{seq}", sender, recipient, kind, text, conflict_id, changeset_id, details or {}, store.now())
    store.insert("messages", message, seq=seq, recipient=agent_key(recipient))
    store.ring()
    return message


def messages_for(store: Store, agent: str, *, include_read: bool, limit: int) -> list[Message]:
    """Oldest first: the first unread ones, or the latest of all."""
    if include_read:
        query = "SELECT * FROM messages WHERE recipient = ? ORDER BY seq DESC LIMIT ?"
        return store.all(Message, query, agent_key(agent), limit)[::-1]
    query = "SELECT * FROM messages WHERE recipient = ? AND read_at IS NULL ORDER BY seq LIMIT ?"
    return store.all(Message, query, agent_key(agent), limit)


def mark_read(store: Store, ids: list[str]) -> None:
    store.execute(f"UPDATE messages SET read_at = ? WHERE id IN ({marks(ids)})", store.now(), *ids)


def withdraw_warnings(store: Store, finding_id: str) -> None:
    """A warning that nobody read before its cause went away is only noise."""
    store.execute("DELETE FROM messages WHERE conflict_id = ? AND kind = 'finding' AND read_at IS NULL", finding_id)
