"""Who a client's session is, as far as Accord can tell, and where it works."""

from pathlib import Path
from typing import NamedTuple

from accord.context import Context
from accord.coordination.agents import Agent, act_as, caller_name, find_agent, note_activity


class Presence(NamedTuple):
    """A session answers to its worktree's agent, and to any name that it gave itself, which comes first."""

    agents: list[str]
    worktree: Path


def check_in(context: Context, introduced_as: str | None, model: str | None, *, is_new: bool) -> Presence:
    """Renew the session's leases. Register it too, if it is new or its model is."""
    store, name = context.store, caller_name(context, None)
    with store.transaction():
        resident = act_as(context, name)
        named = find_agent(store, introduced_as) if introduced_as else None
        agents = [named, resident] if named and named.id != resident.id else [resident]
        note_activity(store, agents[0].id, store.now())
    if is_new or (model and model != agents[0].model):
        _register(context, agents[0], model)
    return Presence([agent.id for agent in agents], _worktree_of(context, agents))


def _register(context: Context, agent: Agent, model: str | None) -> None:
    from accord.coordination.agent_operations import register_agent

    repository = context.repository
    worktree = str(repository.checkout) if repository.in_linked_worktree else None
    register_agent(context, agent.id, model=model, worktree=worktree)


def _worktree_of(context: Context, agents: list[Agent]) -> Path:
    """A session that began in the main checkout may have been given a workspace since."""
    repository = context.repository
    given = [] if repository.in_linked_worktree else [Path(agent.worktree) for agent in agents if agent.worktree]
    return next((path for path in given if (path / ".git").exists()), repository.checkout or context.directory)
