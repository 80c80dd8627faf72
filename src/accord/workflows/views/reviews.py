"""Submissions, and all that a person needs to judge one."""

from contextlib import suppress

from msgspec import Struct

from accord.board import submissions, tasks
from accord.board.submissions import CheckRun, Review, Submission
from accord.board.tasks import Task
from accord.board.upkeep import current_board
from accord.context import Context
from accord.coordination.changesets import load_changeset
from accord.errors import AccordError
from accord.git.history import readable_diff
from accord.landing.publishing import fetch_commits
from accord.operations import operation
from accord.shortening import one_line
from accord.store.database import Store
from accord.workflows.review import MAX_RUNS_SHOWN, SubmissionId
from accord.workflows.views.overview import TITLE_LENGTH

MAX_PENDING = 200
MAX_JUDGED = 20
MAX_REVIEWS = 20
MAX_DIFF_BYTES = 400_000
OUTPUT_CHARACTERS = 8000

_ROWS = """SELECT submissions.id, task_id, title, submitted_by, submissions.status, escalated, submissions.created_at
           FROM submissions JOIN tasks ON tasks.id = task_id"""


class Row(Struct):
    id: int
    task_id: int
    title: str
    submitted_by: str
    status: str
    escalated: bool
    created_at: str


class ReviewList(Struct):
    """Of every project."""

    pending: list[Row]  # Oldest first.
    judged: list[Row]  # Latest first.


class ReviewView(Struct):
    submission: Submission
    task: Task
    model: str | None
    check_runs: list[CheckRun]
    reviews: list[Review]  # Of every round of this task.


class Diff(Struct):
    text: str
    is_cut: bool


@operation("view reviews", read_only=True)
def view_reviews(context: Context) -> ReviewList:
    """List the submissions that wait, and those that were judged last."""
    store = current_board(context)
    return ReviewList(
        _rows(store, "WHERE submissions.status = 'pending' ORDER BY submissions.id LIMIT ?", MAX_PENDING),
        _rows(store, "WHERE submissions.status != 'pending' ORDER BY submissions.id DESC LIMIT ?", MAX_JUDGED),
    )


@operation("view review", positional=("submission_id",), read_only=True)
def view_review(context: Context, submission_id: SubmissionId) -> ReviewView:
    """Show a submission with its task, its evidence and the reviews so far."""
    store = current_board(context)
    submission = submissions.load_submission(store, submission_id)
    runs = submissions.check_runs_of(store, submission.task_id, MAX_RUNS_SHOWN)
    for run in runs:
        run.stdout, run.stderr = run.stdout[-OUTPUT_CHARACTERS:], run.stderr[-OUTPUT_CHARACTERS:]
    model = load_changeset(store, submission.changeset_id).model if submission.changeset_id else None
    reviews = submissions.reviews_of(store, submission.task_id)[-MAX_REVIEWS:]
    return ReviewView(submission, tasks.load_task(store, submission.task_id), model, runs, reviews)


@operation("view diff", positional=("submission_id",), read_only=True)
def view_diff(context: Context, submission_id: SubmissionId) -> Diff:
    """Show a submission's diff, up to 400 kB. It never changes, so one call is enough."""
    submission = submissions.load_submission(context.store, submission_id)
    if not (code := submission.code):
        return Diff("", is_cut=False)
    if code.diff_is_cut and submission.changeset_id:
        with suppress(AccordError):  # The start of it is at hand even so.
            fetch_commits(context, [load_changeset(context.store, submission.changeset_id)])
    if code.diff_is_cut and context.has_repository and all(map(context.objects.exists, (code.base, code.commit))):
        return Diff(*readable_diff(context.repository.git, code.base, code.commit, MAX_DIFF_BYTES))
    return Diff(code.diff, code.diff_is_cut)


def _rows(store: Store, clauses: str, limit: int) -> list[Row]:
    rows = store.all(Row, f"{_ROWS} {clauses}", limit)
    for row in rows:
        row.title = one_line(row.title, TITLE_LENGTH)
    return rows
