"""Each agent, what it is doing, and whom it collides with."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from accord.analysis.results import Severity
from accord.board.tasks import TaskStatus
from accord.board.upkeep import current_board
from accord.context import Context
from accord.coordination.agents import ACCORD, OPERATOR, agent_key, all_agents
from accord.coordination.findings import Finding
from accord.coordination.intents import QUIET_AFTER_SECONDS, live_findings, live_intents
from accord.coordination.observations import Observation, last_observations
from accord.errors import AccordError, Code
from accord.operations import Name, operation
from accord.shortening import one_line
from accord.store.database import Store, later, timestamp
from accord.workflows.views.findings import Brief, brief
from accord.workflows.views.overview import TITLE_LENGTH, target_of

MAX_AGENTS = 500
MAX_COLLISIONS = 1000
MAX_FINDINGS = 100
FILES_IN_A_ROW = 3
FILES_ON_A_PAGE = 500
_FILES_TIMED = 20


class HeldTask(Struct):
    id: int
    title: str
    status: TaskStatus
    claimed_by: str


class Member(Struct):
    """A worktree that nobody registered goes by its branch."""

    id: str
    model: str | None = None
    role: str | None = None
    last_active_at: str | None = None
    tasks: list[HeldTask] = []
    plan: str | None = None
    sides: list[str] = []
    files: list[str] = []
    changed: int = 0
    findings: int = 0
    severity: Severity | None = None  # Of its worst finding.


class Collision(Struct):
    """All the findings between two agents. With no `other`, they are between one agent and the target."""

    one: str
    other: str | None
    severity: Severity
    worst: str
    findings: int = 0


class FleetView(Struct):
    target: str | None
    agents: list[Member]
    left_out: int  # Agents that have long been silent and hold nothing, and any past the limit.
    collisions: list[Collision]
    findings: list[Brief]


class AgentView(Struct):
    agent: Member
    findings: list[Brief]


@operation("view fleet", read_only=True)
def view_fleet(context: Context) -> FleetView:
    """Show each agent with its task, files and last activity, and who collides with whom."""
    store = current_board(context)
    findings, quiet_before = live_findings(store), later(store.now(), -QUIET_AFTER_SECONDS)
    everyone = _members(store, findings, FILES_IN_A_ROW)
    present = [
        each
        for _, each in sorted(everyone.items())
        if each.tasks or each.plan or each.changed or each.findings or (each.last_active_at or "") > quiet_before
    ][:MAX_AGENTS]
    collisions = _collisions(findings, {agent_key(each.id): each.id for each in present})
    briefs = [brief(each) for each in findings[:MAX_FINDINGS]]
    return FleetView(target_of(context), present, len(everyone) - len(present), collisions[:MAX_COLLISIONS], briefs)


@operation("view agent", positional=("name",), read_only=True)
def view_agent(context: Context, name: Name) -> AgentView:
    """Show one agent with its files and findings.

    Args:
        name: An agent's id, or the branch of a worktree that nobody registered.
    """
    store = current_board(context)
    findings = [each for each in live_findings(store) if each.has_party(name)]
    if member := _members(store, findings, FILES_ON_A_PAGE).get(agent_key(name)):
        return AgentView(member, [brief(each) for each in findings[:MAX_FINDINGS]])
    raise AccordError(Code.NOT_FOUND, f"There is no agent `{name}`.", "`accord status` shows who is at work.")


def _members(store: Store, findings: Sequence[Finding], max_files: int) -> dict[str, Member]:
    members = {
        agent_key(each.id): Member(each.id, each.model, each.role, each.last_seen_at) for each in all_agents(store)
    }

    def member(name: str) -> Member:
        return members.setdefault(agent_key(name), Member(name))

    held = """SELECT id, title, status, claimed_by FROM tasks WHERE claimed_by IS NOT NULL
              AND status IN ('claimed', 'in_progress', 'in_review', 'landing') ORDER BY id"""
    for task in store.all(HeldTask, held):
        task.title = one_line(task.title, TITLE_LENGTH)
        member(task.claimed_by).tasks.append(task)
    for intent in live_intents(store):
        member(intent.agent_id).plan = one_line(intent.summary, TITLE_LENGTH)
    for diff in last_observations(store):
        _add_diff(member(diff.agent_id), diff, max_files)
    for finding in findings:  # They come worst first.
        for party in map(member, finding.agents):
            party.findings, party.severity = party.findings + 1, party.severity or finding.severity
    return {key: each for key, each in members.items() if key not in (ACCORD, OPERATOR)}


def _add_diff(member: Member, diff: Observation, max_files: int) -> None:
    paths = sorted({touch.path for touch in diff.touches})
    member.sides.append(diff.side)
    member.files, member.changed = [*member.files, *paths][:max_files], member.changed + len(paths)
    if not member.last_active_at and diff.worktree:  # The store keeps no time for an agent that has never called.
        member.last_active_at = max(_edit_times(Path(diff.worktree), paths[:_FILES_TIMED]), default=None)


def _edit_times(worktree: Path, paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        with suppress(OSError, ValueError, OverflowError):
            yield timestamp(datetime.fromtimestamp((worktree / path).lstat().st_mtime, UTC))


def _collisions(findings: Sequence[Finding], names: dict[str, str]) -> list[Collision]:
    by_pair: dict[tuple[str, str | None], Collision] = {}
    for finding in findings:
        parties = sorted({names[key] for key in map(agent_key, finding.agents) if key in names})
        is_with_target = len(finding.agents) == 1 and len(finding.sides) > 1
        if len(parties) > 1 or (parties and is_with_target):
            pair = parties[0], None if is_with_target else parties[1]
            by_pair.setdefault(pair, Collision(*pair, finding.severity, finding.id)).findings += 1
    return list(by_pair.values())
