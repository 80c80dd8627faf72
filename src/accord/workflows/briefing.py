"""All that an agent needs to start a task cold, within a budget."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from accord.board import knowledge, tasks
from accord.board.decisions import Decision, standing_decisions
from accord.board.knowledge import ContextEntry
from accord.board.projects import Project, load_project
from accord.board.submissions import Review, reviews_of
from accord.board.tasks import Task
from accord.coordination.changesets import latest_changeset
from accord.coordination.findings import Finding
from accord.coordination.intents import live_findings
from accord.coordination.observations import last_observations
from accord.coordination.prose import roots_of
from accord.landing.entries import last_entry
from accord.store.database import Store
from accord.workflows.scheduling import LiveWork, Neighbour

S = TypeVar("S", bound=Struct)

DEFAULT_CHARACTERS = 7000
MAX_CONSIDERED = 40


class Dependency(Struct):
    id: int
    title: str
    status: str
    summary: str
    artifacts: list[str]
    changed_signatures: list[str]


class PreviousHolder(Struct):
    agent_id: str
    workspace: str | None
    branch: str | None
    files: list[str]
    notes: list[str]


class OpenFinding(Struct):
    id: str
    kind: str
    severity: str
    explanation: str
    suggestion: str


class Briefing(Struct):
    """`left_out` counts, by section, what did not fit. Text that was cut ends in `…`."""

    project: Project
    task: Task
    returned: str | None = None
    prior_review_feedback: list[Review] = []
    previous_holder: PreviousHolder | None = None
    open_findings: list[OpenFinding] = []
    dependency_summaries: list[Dependency] = []
    decisions: list[Decision] = []
    nearby: list[Neighbour] = []
    related_context: list[ContextEntry] = []
    left_out: dict[str, int] = {}


def brief(store: Store, task: Task, characters: int = DEFAULT_CHARACTERS) -> Briefing:
    """The sections are filled in the order of their use. No one item may take more than a share."""
    budget = _Budget(characters)
    briefing = Briefing(budget.cut(load_project(store, task.project_id), 1 / 6), budget.cut(task, 1 / 3))
    briefing.returned = _why_returned(store, task, characters // 6)
    budget.spend(briefing)
    briefing.prior_review_feedback = budget.take("prior_review_feedback", reviews_of(store, task.id)[::-1])[::-1]
    briefing.previous_holder = next(iter(budget.take("previous_holder", list(_previous_holder(store, task)))), None)
    briefing.open_findings = budget.take("open_findings", _findings(store, task))
    briefing.dependency_summaries = budget.take(
        "dependency_summaries", list(_dependencies(store, task)), len(task.depends_on)
    )
    briefing.decisions = budget.take("decisions", *_decisions(store, task))[::-1]
    briefing.nearby = budget.take("nearby", LiveWork(store, task.claimed_by).near(task) if task.scopes else [])
    briefing.related_context = budget.take("related_context", _related_context(store, task))
    briefing.left_out = budget.left_out
    return briefing


class _Budget:
    def __init__(self, characters: int) -> None:
        self._total = characters
        self._remaining = characters - 200  # For `left_out` itself.
        self.left_out: dict[str, int] = {}

    def spend(self, item: object) -> None:
        self._remaining -= _size(item)

    def take(self, section: str, items: Sequence[S], total: int | None = None) -> list[S]:
        """A section leaves half of what remains to those after it, but always gets its first item if that fits."""
        if not items:
            return []
        taken: list[S] = []
        reserve = 0 if section == "related_context" else self._remaining // 2
        for item in (self.cut(each, 1 / 5) for each in items):
            if self._remaining - _size(item) < (reserve if taken else 0):
                break
            self.spend(item)
            taken.append(item)
        if omitted := max(total or 0, len(items)) - len(taken):
            self.left_out[section] = omitted
        return taken

    def cut(self, item: S, share: float) -> S:
        """Halve its longest text or list until it fits its share."""
        while _size(item) > self._total * share:
            fields: dict[str, Any] = msgspec.structs.asdict(item)
            long = [name for name, value in fields.items() if isinstance(value, str | list) and _size(value) > 100]
            if not long:
                break
            name = max(long, key=lambda each: _size(fields[each]))
            half = fields[name][: len(fields[name]) // 2]
            item = replace(item, **{name: f"{half}…" if isinstance(half, str) else half})
            self.left_out.setdefault("cut_short", 1)
        return item


def _size(item: object) -> int:
    return len(msgspec.json.encode(item)) + 1


def _why_returned(store: Store, task: Task, characters: int) -> str | None:
    entry = last_entry(store, task.intent_id) if task.intent_id else None
    if not entry or not entry.rejection:
        return None
    reason, check = entry.rejection.reason[: characters // 2], entry.rejection.check
    return f"{reason}\n{check.output[-characters // 2 :]}" if check else reason


def _previous_holder(store: Store, task: Task) -> Iterator[PreviousHolder]:
    left = task.leftovers
    if not left:
        return
    notes = knowledge.load_entries(store, knowledge.tagged(store, task.project_id, task.tag)[:MAX_CONSIDERED])
    diff = next((each for each in last_observations(store) if left.workspace and each.worktree == left.workspace), None)
    files = [touch.key for touch in diff.touches if touch.kind == "file"] if diff else []
    said = [entry.content for entry in notes if entry.author == left.agent_id]
    yield PreviousHolder(left.agent_id, left.workspace, diff.side if diff else None, files, said)


def _findings(store: Store, task: Task) -> list[OpenFinding]:
    holder = task.claimed_by
    mine: list[Finding] = [each for each in live_findings(store) if each.has_party(holder)] if holder else []
    return [OpenFinding(each.id, each.kind, each.severity, each.explanation, each.suggestion) for each in mine]


def _decisions(store: Store, task: Task) -> tuple[list[Decision], int | None]:
    """The newest, and how many stand if there may be more."""
    newest = standing_decisions(store, task.project_id, MAX_CONSIDERED)
    count = "SELECT count(*) FROM decisions WHERE project_id = ? AND superseded_by IS NULL"
    return newest, store.value(count, task.project_id) if len(newest) == MAX_CONSIDERED else None


def _dependencies(store: Store, task: Task) -> Iterator[Dependency]:
    for needed in (tasks.load_task(store, identifier) for identifier in task.depends_on[:MAX_CONSIDERED]):
        changeset = latest_changeset(store, needed.intent_id) if needed.intent_id else None
        signatures = changeset.contracts if changeset else []
        yield Dependency(needed.id, needed.title, needed.status, needed.summary, needed.artifacts, signatures)


def _related_context(store: Store, task: Task) -> list[ContextEntry]:
    """What is tagged for the task or its dependencies, then what shares its words and is not another task's."""
    tags = [task.tag, *map(tasks.task_tag, task.depends_on[:MAX_CONSIDERED])]
    for_it = [entry for tag in tags for entry in knowledge.tagged(store, task.project_id, tag)]
    words = roots_of(" ".join([task.title, *(scope.key for scope in task.scopes), task.description[:300]]))
    scores = knowledge.ranked(store, task.project_id, (word for word in words if word != "task" and not word.isdigit()))
    ids = dict.fromkeys([*for_it, *(entry for entry, _ in scores.most_common(MAX_CONSIDERED // 4))])
    return [
        entry
        for entry in knowledge.load_entries(store, list(ids)[:MAX_CONSIDERED])
        if entry.id in for_it or not any(tag.startswith("task-") for tag in entry.tags)
    ]
