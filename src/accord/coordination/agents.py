"""Who is acting. On one machine every agent is the same user, so identity is cooperative."""

import unicodedata
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from accord.context import Context
from accord.errors import AccordError, Code
from accord.store.database import Store, later
from accord.store.events import append_event
from accord.store.folders import agent_in
from accord.store.names import team_name

ACCORD = "accord"
OPERATOR = "operator"
MAX_NAME_LENGTH = 255  # A worktree that nobody registered goes by its branch, which may be long.

AgentId = Annotated[str | None, Meta(description="Your name, if not this worktree's.")]
LeaseSeconds = Annotated[int, Meta(ge=1, le=7 * 86_400, description="Counted from your last activity.")]


class Agent(Struct):
    id: str
    name: str
    role: str | None
    model: str | None
    capabilities: list[str]
    worktree: str | None
    registered_at: str
    last_seen_at: str


class _Lease(Struct):
    id: str
    agent_id: str
    lease_seconds: int
    expires_at: str


def agent_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def checked_name(name: str) -> str:
    name = name.strip()
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise AccordError(
            Code.INVALID_INPUT, f"{name[:40]!r} cannot be an agent's name.", "Use a short name, such as `billing`."
        )
    return name


def find_agent(store: Store, name: str) -> Agent | None:
    return store.first(Agent, "SELECT * FROM agents WHERE key = ?", agent_key(name))


def all_agents(store: Store) -> list[Agent]:
    return store.all(Agent, "SELECT * FROM agents ORDER BY last_seen_at DESC, id")


def callers_checkout(context: Context) -> Path | None:
    return context.repository.checkout if context.has_repository and not context.caller.is_guest else None


def caller_name(context: Context, given: str | None) -> str:
    """Call before the transaction, since it may ask git."""
    if given is not None or context.caller.agent:
        name = checked_name(context.caller.agent or "" if given is None else given)
        if agent_key(name) == ACCORD or (agent_key(name) == OPERATOR and not context.is_operator()):
            raise AccordError(Code.FORBIDDEN, f"The name `{name}` is reserved.", "Use another.")
        return name
    checkout = callers_checkout(context)
    if not checkout:
        raise AccordError(Code.INVALID_INPUT, "Outside a worktree there is no default agent.", "Give your agent id.")
    return agent_in(context.store, checkout) or team_name(context.store, context.current_branch or checkout.name)


def ensure_agent(store: Store, name: str) -> Agent:
    """An agent exists from its first use."""
    if agent := find_agent(store, name):
        return agent
    now = store.now()
    store.execute(
        "INSERT INTO agents (id, key, name, capabilities, registered_at, last_seen_at) VALUES (?, ?, ?, '[]', ?, ?)",
        *(name, agent_key(name), name, now, now),
    )
    append_event(store, "agent.appeared", name, name)
    return Agent(name, name, None, None, [], None, now, now)


def act_as(context: Context, name: str) -> Agent:
    """Note that an agent is active, and where. Call in the transaction."""
    store = context.store
    agent = ensure_agent(store, name)
    note_activity(store, agent.id, store.now())
    checkout = callers_checkout(context)
    if checkout and context.repository.in_linked_worktree:
        has_no_worktree = agent.worktree in (None, str(context.repository.common_dir.parent))
        # One that only goes by its branch needs no tie, and a person at work there is not taken for an agent.
        if (
            has_no_worktree
            and not agent_in(store, checkout)
            and name.removesuffix(f"@{store.machine}") != context.current_branch
        ):
            agent.worktree = str(checkout)
            store.update("agents", agent.id, worktree=agent.worktree)
    return agent


def note_activity(store: Store, agent_id: str, at: str) -> None:
    """Renew the leases that were live at that time, each by the length first asked for."""
    if store.execute("UPDATE agents SET last_seen_at = ? WHERE id = ? AND last_seen_at < ?", at, agent_id, at):
        live = store.rows("SELECT id, lease_seconds FROM leases WHERE agent_id = ? AND expires_at > ?", agent_id, at)
        for lease_id, lease_seconds in live:
            store.update("leases", lease_id, expires_at=later(at, lease_seconds))


def grant_lease(store: Store, identifier: str, agent_id: str, seconds: int) -> str:
    """Returns when it runs out, unless the agent is active before then."""
    lease = _Lease(identifier, agent_id, seconds, later(store.now(), seconds))
    store.insert("leases", lease, replace_by="id")
    return lease.expires_at


def is_operator_in_person(context: Context, given: str | None) -> bool:
    """Where a call could be anyone's, only the main checkout speaks for the operator: a worktree has its branch."""
    return context.is_operator(given) and not (context.has_repository and context.repository.in_linked_worktree)
