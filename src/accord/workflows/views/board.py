"""A project's tasks as cards, one task in full, and what its agents have decided."""

from msgspec import Struct

from accord.board import submissions, tasks
from accord.board.decisions import Decision, list_decisions
from accord.board.discussions import Thread, list_discussions
from accord.board.projects import Project, ProjectId, load_project
from accord.board.submissions import Review
from accord.board.tasks import READY, Task, TaskId, TaskStatus
from accord.board.upkeep import current_board
from accord.context import Context
from accord.operations import operation
from accord.shortening import one_line
from accord.store.database import Store
from accord.store.events import Event, read_events
from accord.workflows.views.overview import TITLE_LENGTH

MAX_UNFINISHED = 300
MAX_FINISHED = 100
MAX_RELATED = 100
MAX_HISTORY = 30
MAX_DECISIONS = 100
MAX_DISCUSSIONS = 20

_CARDS = "SELECT id, title, status, priority, role, claimed_by, depends_on, unmet, iteration FROM tasks"
# A query for each, so that an index gives the order and a long backlog is never sorted.
_MOST_TELLING_FIRST = (
    *(f"status = '{each}'" for each in ("in_review", "landing", "in_progress", "claimed")),
    READY,
    "status = 'open' AND unmet > 0",
)


class Card(Struct):
    id: int
    title: str
    status: TaskStatus
    priority: int
    role: str
    claimed_by: str | None
    depends_on: list[int]
    unmet: int
    iteration: int


class BoardView(Struct):
    """The counts are whole. Tasks in hand come first, so a long backlog never crowds them out."""

    project: Project
    counts: dict[str, int]
    cards: list[Card]


class TaskView(Struct):
    task: Task
    needs: list[Card]
    needed_by: list[Card]
    pending_submission: int | None
    reviews: list[Review]
    history: list[Event]


class DecisionsView(Struct):
    """The latest of each, newest first."""

    decisions: list[Decision]
    earlier_decisions: int
    discussions: list[Thread]
    earlier_discussions: int


@operation("view board", read_only=True)
def view_board(context: Context, project_id: ProjectId = None) -> BoardView:
    """Show a project's tasks as cards."""
    store = current_board(context)
    project = load_project(store, project_id)
    counts = dict(store.rows("SELECT status, count(*) FROM tasks WHERE project_id = ? GROUP BY status", project.id))
    cards: list[Card] = []
    for group in _MOST_TELLING_FIRST:
        unfinished = f"WHERE project_id = ? AND {group} ORDER BY priority, id LIMIT ?"
        cards += _cards(store, unfinished, project.id, MAX_UNFINISHED - len(cards))
    finished = "WHERE project_id = ? AND status IN ('done', 'cancelled') ORDER BY updated_at DESC, id DESC LIMIT ?"
    cards += _cards(store, finished, project.id, MAX_FINISHED)
    return BoardView(project, counts, cards)


@operation("view task", positional=("task_id",), read_only=True)
def view_task(context: Context, task_id: TaskId) -> TaskView:
    """Show a task with its neighbours, reviews and history."""
    store = current_board(context)
    task, pending = tasks.load_task(store, task_id), submissions.pending_submission(store, task_id)
    related = "WHERE id IN (SELECT {} FROM task_dependencies WHERE {} = ?) ORDER BY id LIMIT ?"
    return TaskView(
        task,
        _cards(store, related.format("needed_id", "task_id"), task.id, MAX_RELATED),
        _cards(store, related.format("task_id", "needed_id"), task.id, MAX_RELATED),
        pending.id if pending else None,
        submissions.reviews_of(store, task.id)[-MAX_HISTORY:],
        read_events(store, None, task.tag, MAX_HISTORY),
    )


@operation("view decisions", read_only=True)
def view_decisions(context: Context, project_id: ProjectId = None) -> DecisionsView:
    """Show a project's latest decisions and discussions."""
    store = context.store
    project = load_project(store, project_id).id
    past_decisions, past_discussions = (
        max(store.value(f"SELECT count(*) FROM {table} WHERE project_id = ?", project) - shown, 0)
        for table, shown in (("decisions", MAX_DECISIONS), ("discussions", MAX_DISCUSSIONS))
    )
    threads = list_discussions(context, project, limit=MAX_DISCUSSIONS, offset=past_discussions)
    return DecisionsView(
        list_decisions(context, project, MAX_DECISIONS, past_decisions)[::-1],
        past_decisions,
        [each for each in reversed(threads) if isinstance(each, Thread)],
        past_discussions,
    )


def _cards(store: Store, clauses: str, *parameters: object) -> list[Card]:
    cards = store.all(Card, f"{_CARDS} {clauses}", *parameters)
    for card in cards:
        card.title = one_line(card.title, TITLE_LENGTH)
    return cards
