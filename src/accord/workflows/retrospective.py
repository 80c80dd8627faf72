"""How a project stands, and how it went."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median

from msgspec import Struct

from accord.board.projects import Project, ProjectId, load_project
from accord.board.upkeep import current_board
from accord.context import Context
from accord.coordination.agents import all_agents
from accord.coordination.findings import Finding, FindingStatus, findings_with_status
from accord.landing.entries import State
from accord.operations import operation
from accord.store.database import Store, seconds_between

MAX_HOTSPOTS = 10
MAX_AGENTS = 100

_OF_PROJECT = "JOIN tasks ON tasks.id = task_id WHERE tasks.project_id = ?"


class ProjectStatus(Struct):
    project: Project
    task_counts: dict[str, int]
    total_tasks: int
    done: bool
    pending_reviews: int


class Totals(Struct):
    tasks: int
    done: int
    total_iterations: int
    reviews: int
    review_bounce_rate: float
    check_runs: int
    check_pass_rate: float
    decisions_recorded: int


class Results(Struct, kw_only=True):
    tasks_completed: int = 0
    submissions: int = 0
    changes_requested_received: int = 0
    reviews_given: int = 0
    changes_landed: int = 0
    changes_returned: int = 0


class AgentResults(Results, kw_only=True):
    agent_id: str


class ModelResults(Results, kw_only=True):
    model: str


class Hotspot(Struct):
    id: int
    title: str
    iterations: int


class Collisions(Struct):
    total: int
    by_kind: dict[str, int]
    caught_at: dict[str, int]  # plan, worktree or landing.


class QueueTimes(Struct):
    landed: int
    returned: int
    median_seconds: float
    longest_seconds: float


class Retrospective(Struct):
    project: Project
    totals: Totals
    agents: list[AgentResults]
    hotspots: list[Hotspot]
    collisions: Collisions
    queue: QueueTimes
    models: list[ModelResults]


@operation("project status", for_agents=True, read_only=True)
def project_status(context: Context, project_id: ProjectId = None) -> ProjectStatus:
    """Count a project's tasks by their state."""
    store = current_board(context)
    project = load_project(store, project_id)
    counts = dict(store.rows("SELECT status, count(*) FROM tasks WHERE project_id = ? GROUP BY status", project.id))
    return ProjectStatus(project, counts, sum(counts.values()), project.status == "done", counts.get("in_review", 0))


@operation("project retrospective", tool="get_retrospective", read_only=True)
def get_retrospective(context: Context, project_id: ProjectId = None) -> Retrospective:
    """Sum up a project: reviews, checks, collisions, time in the queue, and results by agent and by model."""
    store = current_board(context)
    project = load_project(store, project_id)
    by_agent = _by_agent(store, project.id)
    hotspots = """SELECT id, title, iteration AS iterations FROM tasks WHERE project_id = ? AND iteration > 0
                  ORDER BY iteration DESC, id LIMIT ?"""
    return Retrospective(
        project,
        _totals(store, project.id),
        [AgentResults(agent_id=agent, **counts) for agent, counts in sorted(by_agent.items())][:MAX_AGENTS],
        store.all(Hotspot, hotspots, project.id, MAX_HOTSPOTS),
        _collisions(store, project.id),
        _queue_times(store, project.id),
        _by_model(store, by_agent),
    )


def _totals(store: Store, project_id: int) -> Totals:
    counts = "count(*), count(*) FILTER (WHERE status = 'done'), coalesce(sum(iteration), 0)"
    ((tasks, done, iterations),) = store.rows(f"SELECT {counts} FROM tasks WHERE project_id = ?", project_id)
    bounces = [
        each == "request_changes" for each in store.column(f"SELECT verdict FROM reviews {_OF_PROJECT}", project_id)
    ]
    passes = store.column(f"SELECT passed FROM check_runs {_OF_PROJECT}", project_id)
    decisions = store.value("SELECT count(*) FROM decisions WHERE project_id = ?", project_id)
    return Totals(tasks, done, int(iterations), len(bounces), _rate(bounces), len(passes), _rate(passes), decisions)


def _rate(outcomes: Sequence[bool]) -> float:
    return round(sum(outcomes) / len(outcomes), 3) if outcomes else 0.0


def _by_agent(store: Store, project_id: int) -> dict[str, Counter[str]]:
    queued = """SELECT agent_id FROM queue_entries JOIN changesets ON changesets.id = changeset_id
                JOIN tasks ON tasks.intent_id = queue_entries.intent_id WHERE project_id = ?"""
    submitted = "SELECT submitted_by FROM submissions WHERE project_id = ?"
    queries = {
        "tasks_completed": "SELECT claimed_by FROM tasks WHERE project_id = ? AND status = 'done'",
        "submissions": submitted,
        "changes_requested_received": f"{submitted} AND status = 'changes_requested'",
        "reviews_given": f"SELECT reviewer FROM reviews {_OF_PROJECT}",
        "changes_landed": f"{queued} AND state = 'landed'",
        "changes_returned": f"{queued} AND state IN ('returned', 'failed')",
    }
    results: dict[str, Counter[str]] = {}
    for measure, query in queries.items():
        for agent, count in Counter(store.column(query, project_id)).items():
            results.setdefault(agent, Counter())[measure] = count
    return results


def _by_model(store: Store, by_agent: dict[str, Counter[str]]) -> list[ModelResults]:
    results: dict[str, Counter[str]] = {}
    for agent in all_agents(store):
        if agent.id in by_agent:
            results.setdefault(agent.model or "unknown", Counter()).update(by_agent[agent.id])
    return [ModelResults(model=model, **counts) for model, counts in sorted(results.items())]


def _collisions(store: Store, project_id: int) -> Collisions:
    """Those that involve its tasks' plans or branches, or that it discussed."""
    ids = set(store.column("SELECT intent_id FROM tasks WHERE project_id = ?", project_id))
    ids |= set(store.column("SELECT conflict_id FROM discussions WHERE project_id = ?", project_id))
    branches = set(
        store.column("SELECT branch FROM changesets JOIN tasks USING (intent_id) WHERE project_id = ?", project_id)
    )
    working = set(
        store.column("SELECT claimed_by FROM tasks WHERE project_id = ? AND lease_id IS NOT NULL", project_id)
    )
    found: Iterable[Finding] = findings_with_status(store, *FindingStatus)
    found = [
        each
        for each in found
        if ids & {each.id, *each.intent_ids} or branches & {*each.sides} or working & {*each.agents}
    ]
    return Collisions(
        len(found), dict(Counter(each.kind for each in found)), dict(Counter(each.caught_at for each in found))
    )


def _queue_times(store: Store, project_id: int) -> QueueTimes:
    query = "SELECT state, queued_at, finished_at FROM queue_entries JOIN tasks USING (intent_id) WHERE project_id = ?"
    entries = store.rows(query, project_id)
    waits = [seconds_between(queued_at, finished_at) for _, queued_at, finished_at in entries if finished_at]
    states = Counter(state for state, _, _ in entries)
    returned = states[State.RETURNED] + states[State.FAILED]
    return QueueTimes(states[State.LANDED], returned, round(median(waits or [0.0]), 3), max(waits, default=0.0))
