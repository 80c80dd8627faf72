"""Submissions, reviews and check runs in the store."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from accord.board.tasks import Task, TaskStatus, move
from accord.commands import Outcome
from accord.coordination import inbox
from accord.coordination.agents import OPERATOR, agent_key
from accord.errors import AccordError, Code
from accord.store.database import Store
from accord.store.drawer import WITHHELD
from accord.store.events import append_event

Verdict = Literal["approve", "request_changes"]


class CheckResult(Struct):
    name: str
    passed: bool
    output: str


class CodeUnderReview(Struct):
    """Read from the commit by Accord, and not supplied by its author."""

    commit: str
    base: str
    branch: str
    files: list[str]
    deleted: list[str]
    outside_scopes: list[str]
    checks: list[CheckResult]
    diff: str
    diff_is_cut: bool


class Submission(Struct, kw_only=True):
    id: int = 0
    project_id: int
    task_id: int
    submitted_by: str
    content: str
    self_assessment: str = ""
    status: Literal["pending", "approved", "changes_requested", "withdrawn"] = "pending"
    escalated: bool = False  # Sent back too often, or it edits a protected path: only the operator may review it.
    changeset_id: str | None = None
    code: CodeUnderReview | None = None
    created_at: str = ""


class Review(Struct):
    id: int
    submission_id: int
    task_id: int
    reviewer: str
    verdict: Verdict
    comments: str
    created_at: str


class CheckRun(Struct):
    check_id: int
    task_id: int
    command: str
    exit_code: int | None
    passed: bool
    duration_seconds: float
    stdout: str
    stderr: str


def submit(store: Store, task: Task, submission: Submission, summary: str) -> Submission:
    submission.id, submission.created_at = store.next_number("submissions"), store.now()
    store.insert("submissions", submission)
    move(store, task, TaskStatus.IN_REVIEW, submission.submitted_by, summary=summary)
    if submission.escalated:
        text = f"Submission {submission.id} of task {task.id} waits for your review: `accord review queue` shows it."
        inbox.send(store, OPERATOR, "notice", text)
    return submission


def load_submission(store: Store, identifier: int) -> Submission:
    if submission := store.first(Submission, "SELECT * FROM submissions WHERE id = ?", identifier):
        return submission
    raise AccordError(Code.NOT_FOUND, f"There is no submission {identifier}.", "`accord review queue` shows them.")


def pending_submission(store: Store, task_id: int) -> Submission | None:
    return store.first(Submission, "SELECT * FROM submissions WHERE task_id = ? AND status = 'pending'", task_id)


def pending_submissions(store: Store, project_id: int, limit: int, offset: int) -> list[Submission]:
    query = "SELECT * FROM submissions WHERE project_id = ? AND status = 'pending' ORDER BY id LIMIT ? OFFSET ?"
    return store.all(Submission, query, project_id, limit, offset)


def review_has_begun(store: Store, task_id: int) -> bool:
    return bool(store.value("SELECT 1 FROM submissions WHERE task_id = ?", task_id))


def require_reviewable(submission: Submission, reviewer: str, by_operator: bool) -> None:
    if submission.status != "pending":
        hint = "Only a task's current submission can be reviewed. Look at the queue again."
        raise AccordError(Code.INVALID_TRANSITION, f"Submission {submission.id} is {submission.status}.", hint)
    if agent_key(reviewer) == agent_key(submission.submitted_by):
        raise AccordError(Code.FORBIDDEN, f"`{reviewer}` cannot review its own work.", "Ask another agent to.")
    if submission.escalated and not by_operator:
        hint = "Take other work."
        raise AccordError(Code.FORBIDDEN, f"Submission {submission.id} has been escalated to the operator.", hint)


def record_review(store: Store, submission: Submission, reviewer: str, verdict: Verdict, comments: str) -> Review:
    """Of two reviewers at once, one wins."""
    status = "approved" if verdict == "approve" else "changes_requested"
    if not store.execute(
        "UPDATE submissions SET status = ? WHERE id = ? AND status = 'pending'", status, submission.id
    ):
        raise AccordError(
            Code.INVALID_TRANSITION, f"Submission {submission.id} has just been reviewed.", "Take another."
        )
    review = Review(
        store.next_number("reviews"), submission.id, submission.task_id, reviewer, verdict, comments, store.now()
    )
    store.insert("reviews", review)
    append_event(store, "review.posted", reviewer, f"task-{review.task_id}", submission=submission.id, verdict=verdict)
    outcome = "approved" if verdict == "approve" else "asks for changes to"
    said = f" {inbox.quoted(comments)} Your briefing has all of it." if comments.strip() else ""
    kind: inbox.Kind = "notice" if verdict == "approve" else "returned"
    inbox.send(store, submission.submitted_by, kind, f"`{reviewer}` {outcome} task {review.task_id}.{said}")
    return review


def reviews_of(store: Store, task_id: int) -> list[Review]:
    return store.all(Review, "SELECT * FROM reviews WHERE task_id = ? ORDER BY id", task_id)


def record_check_run(
    store: Store, task: Task, command: str, outcome: Outcome, agent: str | None, *, is_private: bool = False
) -> CheckRun:
    with store.transaction():
        exit_code, stdout, stderr, duration_ms = outcome
        number = store.next_number("check_runs")
        run = CheckRun(number, task.id, command, exit_code, exit_code == 0, duration_ms / 1000, stdout, stderr)
        key = store.drawer.put({"stdout": stdout, "stderr": stderr}) if is_private else None
        store.insert("check_runs", replace(run, stdout="", stderr=WITHHELD) if key else run, private=key)
        actor = agent or task.claimed_by or ""
        append_event(store, "task.checked", actor, task.tag, command=command, exit_code=exit_code)
    return run


def check_runs_of(store: Store, task_id: int, limit: int) -> list[CheckRun]:
    """The latest, oldest first."""
    query = "SELECT * FROM check_runs WHERE task_id = ? ORDER BY check_id DESC LIMIT ?"
    return store.all(CheckRun, query, task_id, limit)[::-1]
