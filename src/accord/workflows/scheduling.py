"""Choose the ready task that collides least with live work."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from accord.analysis.results import Severity
from accord.board import tasks
from accord.board.tasks import ANY_ROLE, READY, Task
from accord.coordination.clashes import Clash, find_clash
from accord.coordination.intents import live_intents
from accord.coordination.observations import last_observations, scope_of
from accord.coordination.scopes import Scope
from accord.store.database import Store

MAX_CANDIDATES = 200

_COST = {Severity.HIGH: 100, Severity.MEDIUM: 1, Severity.LOW: 0}


class Neighbour(Struct):
    agent_id: str
    doing: str
    severity: Severity
    scopes: list[str]


class LiveWork:
    """Other agents' plans, claimed tasks and diffs."""

    def __init__(self, store: Store, agent: str | None) -> None:
        planless = tasks.select_tasks(
            store, "WHERE CAST(scopes AS TEXT) != '[]' AND lease_id IS NOT NULL AND intent_id IS NULL"
        )
        plans = [(each.agent_id, each.summary, each.scopes) for each in live_intents(store)]
        plans += [(str(each.claimed_by), each.title, each.scopes) for each in planless]
        self._plans = [plan for plan in plans if plan[0] != agent]
        self._diffs = [diff for diff in last_observations(store) if diff.agent_id != agent]

    def near(self, task: Task) -> list[Neighbour]:
        """Worst first. What the task's own earlier holder left is no neighbour."""
        earlier = task.leftovers and task.leftovers.agent_id
        found = [
            _neighbour(agent, summary, (find_clash(mine, theirs) for mine in task.scopes for theirs in scopes))
            for agent, summary, scopes in self._plans
            if not (agent == earlier and summary == task.title)
        ]
        abandoned = task.workspace or (task.leftovers and task.leftovers.workspace)
        for diff in (each for each in self._diffs if not abandoned or each.worktree != abandoned):
            clashes = (
                _clash_with_edit(mine, scope_of(touch)) for mine in task.scopes for touch in diff.touches_near(mine)
            )
            found.append(_neighbour(diff.agent_id, f"editing in {diff.side}", clashes))
        return sorted(filter(None, found), key=lambda each: each.severity.rank)


def _clash_with_edit(planned: Scope, done: Scope) -> Clash | None:
    """A diff's `extend` is only a new use, which matters only to a plan that destroys the thing."""
    return find_clash(planned, done) if planned.destroys or done.operation != "extend" else None


def _neighbour(agent: str, doing: str, clashes: Iterable[Clash | None]) -> Neighbour | None:
    found = sorted(filter(None, clashes), key=lambda each: each.severity.rank)
    scopes = list(dict.fromkeys(f"{each.theirs}={each.theirs.operation}" for each in found))
    return Neighbour(agent, doing[:200], found[0].severity, scopes[:5]) if found else None


def choose_task(store: Store, project_id: int, agent: str, role: str) -> Task | None:
    """By priority, then by how long a chain of tasks waits for it. One that would collide is put off for any other."""
    candidates = _ready(store, project_id, role, 1)
    if not candidates or not candidates[0].scopes:
        return next(iter(candidates), None)
    live, costs = LiveWork(store, agent), []
    for task in (candidates := _ready(store, project_id, role, MAX_CANDIDATES)):
        costs.append(sum(_COST[neighbour.severity] for neighbour in live.near(task)))
        if not costs[-1]:
            break
    return candidates[costs.index(min(costs))]


def _ready(store: Store, project_id: int, role: str, limit: int) -> Sequence[Task]:
    fits = f"(? = '{ANY_ROLE}' OR role IN ('{ANY_ROLE}', ?))"
    clauses = f"WHERE project_id = ? AND {READY} AND {fits} ORDER BY priority, depth DESC, tasks.id LIMIT ?"
    return tasks.select_tasks(store, clauses, project_id, role, role, limit)
