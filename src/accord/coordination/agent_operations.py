"""Register agents, and pass messages between them."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from accord.context import Context
from accord.coordination import findings, inbox
from accord.coordination.agents import (
    Agent,
    AgentId,
    act_as,
    agent_key,
    all_agents,
    caller_name,
    callers_checkout,
    checked_name,
    find_agent,
)
from accord.coordination.changesets import load_changeset
from accord.coordination.inbox import Message
from accord.coordination.sides import worktree_at
from accord.errors import AccordError, Code
from accord.operations import Limit, Name, operation
from accord.store.events import append_event
from accord.store.folders import agent_in

MAX_AGENTS_LISTED = 50

MessageText = Annotated[str, Meta(pattern=r"\S", max_length=4000)]


class Registration(Agent, kw_only=True):
    registered: Agent
    other_agents: list[Agent]


class Sent(Message, kw_only=True):
    recipient_is_known: bool


@operation("agent register", tool="register_agent", positional=("agent_id",))
def register_agent(
    context: Context,
    agent_id: AgentId = None,
    name: Name | None = None,
    role: Name | None = None,
    model: Name | None = None,
    capabilities: list[Name] | Name | None = None,
    worktree: Name | None = None,
) -> Registration:
    """Say who you are and where you work. Optional; what you leave out keeps its value.

    Args:
        name: A name to show. It is also your id if you give none.
        role: What you do, such as implementer or reviewer.
        model: The model that you run on, recorded with your changes.
        capabilities: What you are good at: a list, or text with commas.
        worktree: The worktree that you edit. Default: this one.
    """
    store, identifier = context.store, caller_name(context, name if agent_id is None else agent_id)
    folder = worktree_at(context, worktree).path if worktree and context.has_repository else worktree
    listed = [capabilities] if isinstance(capabilities, str) else capabilities
    skills = listed and [part.strip() for text in listed for part in text.split(",") if part.strip()]
    with store.transaction():
        agent = act_as(context, identifier)
        folder = folder or agent.worktree or callers_checkout(context)
        if folder and context.caller.is_proven:
            if Path(folder, ".git").is_dir():  # Every token's calls start in the main checkout, so it is nobody's.
                folder = None
            elif worktree and (resident := agent_in(store, Path(folder))) not in (None, agent.id):
                raise AccordError(Code.FORBIDDEN, f"{folder} is `{resident}`'s worktree.", "Name one of your own.")
        given = {"name": name, "role": role, "model": model, "capabilities": skills, "worktree": folder and str(folder)}
        changes = {field: value for field, value in given.items() if value is not None}
        store.update("agents", agent.id, registered_at=store.now(), **changes)
        append_event(store, "agent.registered", agent.id, agent.id, **changes)
        agent = find_agent(store, agent.id) or agent
    others = [other for other in all_agents(store) if other.id != agent.id]
    return Registration(**asdict(agent), registered=agent, other_agents=others[:MAX_AGENTS_LISTED])


@operation("agent list", tool="list_agents", read_only=True)
def list_agents(context: Context, limit: Limit = MAX_AGENTS_LISTED) -> list[Agent]:
    """List the agents, most recently active first."""
    return all_agents(context.store)[:limit]


@operation("coordinate send", tool="coordinate_with_agent", positional=("to_agent_id", "message"))
def coordinate_with_agent(
    context: Context,
    to_agent_id: Name,
    message: MessageText,
    from_agent_id: AgentId = None,
    conflict_id: Name | None = None,
    changeset_id: Name | None = None,
) -> Sent:
    """Leave a message in another agent's inbox.

    Args:
        to_agent_id: Who it is for.
        message: What to say, in at most 4,000 characters.
        conflict_id: The finding that it is about.
        changeset_id: The changeset that it is about.
    """
    store, name = context.store, caller_name(context, from_agent_id)
    with store.transaction():
        sender, recipient = act_as(context, name), find_agent(store, to_agent_id)
        same = {
            "from_agent_id": sender.id,
            "message": message,
            "conflict_id": conflict_id,
            "changeset_id": changeset_id,
        }
        if again := store.just_written(Message, "messages", recipient=agent_key(to_agent_id), read_at=None, **same):
            return Sent(**asdict(again), recipient_is_known=recipient is not None)
        sent = inbox.send(
            store,
            recipient.id if recipient else checked_name(to_agent_id),
            "message",
            message,
            sender=sender.id,
            conflict_id=conflict_id and findings.load_finding(store, conflict_id).id,
            changeset_id=changeset_id and load_changeset(store, changeset_id).id,
        )
        if sent.conflict_id:
            findings.mark_coordinating(store, sent.conflict_id)
        append_event(store, "message.sent", sender.id, sent.id, to=sent.to_agent_id, conflict=sent.conflict_id)
    return Sent(**asdict(sent), recipient_is_known=recipient is not None)


@operation("coordinate inbox", tool="read_inbox", positional=("agent_id",))
def read_inbox(context: Context, agent_id: AgentId = None, all: bool = False, limit: Limit = 50) -> list[Message]:
    """Read your new messages, warnings and returned changes, and mark them read.

    Args:
        all: Include those that you have read.
    """
    store, name = context.store, caller_name(context, agent_id)
    with store.transaction():
        agent = act_as(context, name)
        messages = inbox.messages_for(store, agent.id, include_read=all, limit=limit)
        if unread := [message.id for message in messages if not message.read_at]:
            inbox.mark_read(store, unread)
            append_event(store, "inbox.read", agent.id, agent.id, messages=unread)
    return messages
