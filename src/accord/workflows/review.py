"""The review loop. A review of code is of one commit, and approving it queues that commit."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from accord.board import submissions, tasks
from accord.board.projects import MAX_ID, ProjectId, load_project, speaker
from accord.board.submissions import CheckRun, Review, Submission, Verdict
from accord.board.tasks import Task, TaskId, TaskStatus
from accord.board.upkeep import acting, current_board
from accord.context import Context, Target
from accord.coordination import changesets, inbox
from accord.coordination.agents import AgentId, agent_key, is_operator_in_person
from accord.coordination.changesets import Changeset
from accord.coordination.intents import IntentStatus, finish_intents, load_intent
from accord.coordination.sides import Place, Places
from accord.coordination.work import discard
from accord.errors import AccordError, Code
from accord.landing import worker
from accord.landing.admission import Refusal, Terms, enqueue
from accord.landing.changeset_operations import publish_changeset
from accord.landing.delivery import Destination
from accord.landing.entries import Rejection
from accord.landing.gate import Gate, approve, name_diff
from accord.landing.publishing import refuse_secrets
from accord.operations import Limit, Name, Offset, Prose, Text, operation
from accord.store.database import Store
from accord.workflows import task_code
from accord.workflows.dossier import describe_code

MAX_RUNS_SHOWN = 3
RUN_OUTPUT_CHARACTERS = 600

SubmissionId = Annotated[int, Meta(ge=0, le=MAX_ID, description="The submission's id.")]


class Pending(Submission, kw_only=True):
    task_title: str
    check_runs: list[CheckRun]


@operation("review submit", tool="submit_for_review", positional=("task_id", "content"))
def submit_for_review(
    context: Context,
    task_id: TaskId,
    content: Text,
    agent_id: AgentId = None,
    self_assessment: Prose = "",
    changeset_id: Name | None = None,
) -> Submission:
    """Hand your task to a reviewer. If it has commits, the reviewer also gets their diff and Accord's check results.

    Args:
        content: What you did.
        self_assessment: What you are unsure of.
        changeset_id: Its code. Default: the commits in the task's workspace.
    """
    name, store = speaker(context, agent_id), current_board(context)
    earlier = submissions.pending_submission(store, task_id)
    if earlier and (agent_key(earlier.submitted_by), earlier.content) == (agent_key(name), content):
        _refuse_other_code(context, earlier, changeset_id)
        return earlier  # The same request again.
    task = tasks.load_held(store, task_id, name)
    changeset = _code_to_submit(context, task, name, content, changeset_id)
    code = describe_code(context, changeset, task.scopes) if changeset else None
    is_protected = changeset and Gate(context, context.target(changeset.target)).protected(changeset.files)
    is_endless = task.iteration and task.iteration >= context.policy().board.max_review_rounds
    with acting(context, name) as agent:
        task = tasks.load_held(store, task_id, agent)
        task = attach(store, task, changeset) if changeset else task
        if task.intent_id:  # From now on, landing the branch directly is no way around the review.
            store.update("intents", task.intent_id, needs_review=True)
        submission = Submission(project_id=task.project_id, task_id=task.id, submitted_by=agent, content=content)
        submission.self_assessment, submission.code = self_assessment, code
        submission.changeset_id = changeset.id if changeset else None
        submission.escalated = bool(is_protected or is_endless)
        return submissions.submit(store, task, submission, content[:2000])


def _refuse_other_code(context: Context, earlier: Submission, changeset_id: str | None) -> None:
    task = tasks.load_task(context.store, earlier.task_id)
    if changeset_id:
        is_same = changeset_id == earlier.changeset_id
    else:
        place = task_code.place_of(context, task, earlier.submitted_by) if task.workspace else None
        is_same = not (place and earlier.code) or place.head == earlier.code.commit
    if not is_same:
        problem = f"Task {task.id} is in review with other code, as submission {earlier.id}."
        raise AccordError(Code.INVALID_TRANSITION, problem, "Call finish_work, which submits the new revision.")


def _code_to_submit(
    context: Context, task: Task, name: str, content: str, changeset_id: str | None
) -> Changeset | None:
    if changeset_id:
        changeset = changesets.load_current(context.store, changeset_id)
        if agent_key(changeset.agent_id) != agent_key(name):
            raise AccordError(Code.FORBIDDEN, f"{changeset.id} is `{changeset.agent_id}`'s.", "Submit your own work.")
        return changeset
    place = task_code.place_of(context, task, name)
    if place and task_code.has_edits(place):
        hint = "Call finish_work, which commits them and submits the task."
        raise AccordError(
            Code.INVALID_INPUT,
            f"{place.worktree.path if place.worktree else place.name} has edits that are not committed.",
            hint,
        )
    return publish_commits(context, task, place, name, content) if place else task_code.published_code(context, task)


def publish_commits(context: Context, task: Task | None, place: Place, name: str, summary: str) -> Changeset | None:
    if not task_code.has_unlanded_commits(context, task, place):
        return None
    refuse_secrets(context, place.name, place.head, Places(context).target_of(place))
    subject, intent_id = summary.strip().splitlines()[0][:2000], task.intent_id if task else None
    where = str(place.worktree.path) if place.worktree else place.name
    return publish_changeset(context, subject, name, intent_id, worktree=where, requeue=False)


def attach(store: Store, task: Task, changeset: Changeset) -> Task:
    """Make the changeset the task's code, so that the task is done when it lands, and not before."""
    if task.intent_id != changeset.intent_id:
        if other := store.value("SELECT id FROM tasks WHERE intent_id = ?", changeset.intent_id):
            raise AccordError(
                Code.INVALID_INPUT, f"{changeset.id} is the code of task {other}.", "Use a branch for each task."
            )
        if task.intent_id:
            discard(
                store, load_intent(store, task.intent_id), changeset.agent_id, f"{changeset.intent_id} took its place."
            )
        store.update("tasks", task.id, intent_id=changeset.intent_id)
        task.intent_id = changeset.intent_id
    if load_project(store, task.project_id).require_review or submissions.review_has_begun(store, task.id):
        store.update("intents", changeset.intent_id, needs_review=True)
    return task


@operation("review queue", tool="get_review_queue", read_only=True)
def get_review_queue(
    context: Context, project_id: ProjectId = None, limit: Limit = 20, offset: Offset = 0
) -> list[Pending]:
    """List the submissions that wait for review, oldest first, with their diffs and check results."""
    store, pending = current_board(context), []
    for each in submissions.pending_submissions(store, load_project(store, project_id).id, limit, offset):
        runs = submissions.check_runs_of(store, each.task_id, MAX_RUNS_SHOWN)
        for run in runs:
            run.stdout, run.stderr = run.stdout[-RUN_OUTPUT_CHARACTERS:], run.stderr[-RUN_OUTPUT_CHARACTERS:]
        pending.append(Pending(**asdict(each), task_title=tasks.load_task(store, each.task_id).title, check_runs=runs))
    return pending


@operation("review post", tool="post_review", positional=("submission_id", "verdict"))
def post_review(
    context: Context, submission_id: SubmissionId, verdict: Verdict, agent_id: AgentId = None, comments: Prose = ""
) -> Review:
    """Judge another agent's submission. Approved code is queued, and its task is done once that has landed.

    Args:
        verdict: approve or request_changes.
        comments: What to change. Required with request_changes.
    """
    name, by_operator = speaker(context, agent_id), is_operator_in_person(context, agent_id)
    store = current_board(context)
    submission = submissions.load_submission(store, submission_id)
    for earlier in submissions.reviews_of(store, submission.task_id):
        said = (earlier.submission_id, earlier.reviewer, earlier.verdict, earlier.comments)
        if said == (submission.id, name, verdict, comments):
            return earlier  # The same request again.
    for reviewer in {name, context.caller.agent or name}:
        submissions.require_reviewable(submission, reviewer, by_operator)
    if verdict == "request_changes" and not comments.strip():
        raise AccordError(Code.INVALID_INPUT, "A request for changes needs comments.", "Say what to change.")
    code = _approvable(context, submission, name) if verdict == "approve" else None
    with acting(context, name) as agent:
        review = submissions.record_review(store, submission, agent, verdict, comments)
        task = tasks.load_task(store, submission.task_id)
        if verdict == "request_changes":
            tasks.move(store, task, TaskStatus.IN_PROGRESS, agent, iteration=task.iteration + 1)
        elif code:
            approve(context, code[1], agent, by_operator, comments)
            queue_code(context, code[0], task, code[1], task.summary)
        else:
            close_without_code(store, task, agent)
    if code:
        worker.ensure_worker(context)
    return review


@operation("review approve", for_agents=True, positional=("submission_id",))
def approve_submission(
    context: Context, submission_id: SubmissionId, agent_id: AgentId = None, comments: Prose = ""
) -> Review:
    """Approve a submission.

    Args:
        comments: Anything for its author.
    """
    return post_review(context, submission_id, "approve", agent_id, comments)


def _approvable(context: Context, submission: Submission, reviewer: str) -> tuple[Target, Changeset] | None:
    """Whatever needs git is done here, before the transaction."""
    if not submission.changeset_id:
        return None
    changeset = changesets.load_current(context.store, submission.changeset_id)
    if changesets.is_author(context.store, changeset, reviewer):
        raise AccordError(
            Code.FORBIDDEN, f"`{reviewer}` wrote part of {changeset.id}.", "Ask another agent to review it."
        )
    name_diff(context, changeset)
    return Destination(context, changeset.target).read(), changeset


def queue_code(
    context: Context, target: Target, task: Task | None, changeset: Changeset, summary: str
) -> Rejection | None:
    """Call in a transaction, so that a task is never `landing` with nothing in the queue."""
    store = context.store
    changesets.load_current(store, changeset.id)
    (answer,) = enqueue(context, target, [changeset], Terms())
    rejection = answer.rejection if isinstance(answer, Refusal) else None
    if task and rejection and task.status is TaskStatus.IN_REVIEW:
        text = " ".join([f"Task {task.id} was approved, but not queued. {rejection.reason}", *rejection.hints])
        inbox.send(store, changeset.agent_id, "returned", text, changeset_id=changeset.id)
    if task:
        status = TaskStatus.IN_PROGRESS if rejection else TaskStatus.LANDING
        tasks.move(store, task, status, changeset.agent_id, summary=summary, artifacts=changeset.files[:50])
    return rejection


def close_without_code(store: Store, task: Task, actor: str, **values: object) -> Task:
    if task.intent_id:
        if changeset := changesets.latest_changeset(store, task.intent_id):
            hint = "Ask for changes, so that its author submits it again with that code."
            raise AccordError(
                Code.STALE_CHANGESET, f"Task {task.id} has gained code, {changeset.id}, that has not landed.", hint
            )
        finish_intents(store, [load_intent(store, task.intent_id)], IntentStatus.COMMITTED, actor, code=None)
    return tasks.move(store, task, TaskStatus.DONE, actor, None, **values)
