"""The agents that only read and answer: the planner, and reviewers. Each gets a checkout that is wiped afterwards."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from accord.board.drafts import Drafts, TaskDraft
from accord.board.planning import submit_plan
from accord.board.submissions import Verdict, pending_submission
from accord.board.tasks import load_task
from accord.context import Context
from accord.errors import AccordError, Code
from accord.sessions import prompts
from accord.sessions.authoring import why_stopped
from accord.sessions.launching import Launch, run_agent
from accord.sessions.programs import Program
from accord.sessions.records import Session, add_notes, tasks_of
from accord.sessions.transcripts import last_object_with
from accord.sessions.turns import Ending, Turn, end_turn
from accord.shortening import one_line
from accord.workflows.review import post_review
from accord.workspaces.clean import clean_checkout

MAX_TITLE_LENGTH = 200


class _Judgement(Struct):
    verdict: Verdict
    comments: str = ""


def plan(context: Context, session: Session, turn: Turn) -> None:
    agents = session.options.max_agents or context.settings.session.max_agents
    answer = _consult(context, session, turn, None, prompts.for_planner(session, agents), session.goal)
    if tasks_of(context.store, session):
        return  # It has called `submit_plan` itself.
    try:
        drafts = msgspec.convert((last_object_with("tasks", answer) or {}).get("tasks", []), Drafts, strict=False)
        submit_plan(context, session.project_id, drafts, agent_id=turn.agent_id)
    except (msgspec.ValidationError, AccordError) as error:
        add_notes(context.store, session, f"The goal is one task, since the planner's answer was of no use: {error}")
        submit_plan(context, session.project_id, [as_task(session.goal)])


def as_task(text: str) -> TaskDraft:
    title = one_line(text, MAX_TITLE_LENGTH)
    return TaskDraft(title, "" if title == text else text)


def choose_reviewer(programs: Sequence[Program], author: Turn) -> Program:
    """Of another model if there is one, and else of another client."""

    def likeness(program: Program) -> tuple[bool, bool, bool]:
        is_same_model = program == author.program or (program.model is not None and program.model == author.model)
        return is_same_model, program.client == author.program.client, program == author.program

    return min(programs, key=likeness)


def review(context: Context, session: Session, turn: Turn) -> None:
    """With no clear verdict, nothing is approved."""
    store = context.store
    task = load_task(store, turn.task_id or 0)
    if not (submission := pending_submission(store, task.id)):
        return
    commit = submission.code.commit if submission.code else None
    answer = _consult(context, session, turn, commit, prompts.for_reviewer(session, task, submission), task.title)
    if pending_submission(store, task.id) != submission:
        return  # It has called `post_review` itself, or the operator has.
    try:
        judgement = msgspec.convert(last_object_with("verdict", answer), _Judgement)
    except msgspec.ValidationError:
        hint = f"To judge it yourself: accord review approve {submission.id}"
        raise AccordError(Code.APPROVAL_REQUIRED, f"`{turn.agent_id}` gave no verdict.", hint) from None
    post_review(context, submission.id, judgement.verdict, turn.agent_id, judgement.comments)


def _consult(context: Context, session: Session, turn: Turn, commit: str | None, prompt: str, title: str) -> str:
    """Gives the agent's answer. With no commit, it sees the feature branch."""
    target = context.target(session.branch)
    with clean_checkout(
        context.repository, commit or target.commit, target.policy, lambda: context.progress("Setting up")
    ) as folder:
        ending, transcript = run_agent(context, session, turn, Launch(folder, prompt, title))
    end_turn(context.store, turn, ending, transcript)
    if ending is not Ending.FINISHED:
        raise AccordError(Code.AGENT_FAILED, why_stopped(context, turn))
    return transcript.said
