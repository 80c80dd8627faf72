"""Who a client's session is, as far as Accord can tell, and where it works."""

from pathlib import Path
from typing import NamedTuple

from accord.board.tasks import tasks_held_by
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
        named = find_agent(store, introduced_as) if introduced_as and not context.caller.is_proven else None
        agents = [named, resident] if named and named.id != resident.id else [resident]
        note_activity(store, agents[0].id, store.now())
    worktree = Path() if context.caller.is_guest else _worktree_of(context, agents)
    if is_new or (model and model != agents[0].model):
        from accord.coordination.agent_operations import register_agent

        register_agent(context, agents[0].id, model=model, worktree=None if context.caller.is_guest else str(worktree))
    return Presence([agent.id for agent in agents], worktree)


def _worktree_of(context: Context, agents: list[Agent]) -> Path:
    """Its task's workspace, or else where it stands. In the main checkout, a worktree registered to it counts too."""
    repository = context.repository
    folders = [task.workspace for agent in agents for task in tasks_held_by(context.store, agent.id)]
    if not repository.in_linked_worktree:
        folders += [agent.worktree for agent in agents]
    present = [Path(folder) for folder in folders if folder and Path(folder, ".git").exists()]
    return present[0] if present else repository.checkout or context.directory
