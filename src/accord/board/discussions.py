"""Discussions, which end in a decision and can settle a finding."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from accord.board.decisions import Decision, add_decision
from accord.board.projects import MAX_ID, Author, ProjectId, author, load_project, speaker
from accord.context import Context
from accord.coordination import findings, inbox
from accord.coordination.agents import AgentId, act_as, is_operator_in_person
from accord.coordination.findings import Finding, FindingStatus, Resolution
from accord.coordination.settling import agree
from accord.errors import AccordError, Code
from accord.operations import Limit, Line, Name, Offset, Prose, Text, choose, operation
from accord.store.database import Store
from accord.store.events import append_event

MAX_POSTS_SHOWN = 50

DiscussionId = Annotated[int, Meta(ge=0, le=MAX_ID, description="The discussion's id.")]


class DiscussionStatus(StrEnum):
    OPEN = "open"
    RESOLVED = "resolved"


class Post(Struct):
    id: int
    discussion_id: int
    agent_id: str
    position: str
    created_at: str


class Discussion(Struct, kw_only=True):
    id: int
    project_id: int
    topic: str
    status: DiscussionStatus = DiscussionStatus.OPEN
    opened_by: str
    conflict_id: str | None
    resolution: str = ""
    decision_id: int | None = None
    created_at: str
    resolved_at: str | None = None


class Thread(Discussion, kw_only=True):
    posts: list[Post]


class Conclusion(Struct):
    discussion: Discussion
    recorded_decision: Decision
    finding: Finding | None


@operation("discussion open", tool="open_discussion", positional=("topic",))
def open_discussion(
    context: Context, topic: Line, project_id: ProjectId = None, agent_id: Author = "", conflict_id: Name | None = None
) -> Discussion:
    """Raise a question for agents to settle together.

    Args:
        topic: The question.
        conflict_id: A finding that resolving it will settle. Its parties are invited.
    """
    store, name = context.store, author(context, agent_id)
    with store.transaction():
        opener = act_as(context, name).id if name else ""
        finding = findings.load_finding(store, conflict_id) if conflict_id else None
        project = load_project(store, project_id).id
        same = {"project_id": project, "topic": topic, "opened_by": opener, "conflict_id": finding and finding.id}
        if again := store.just_written(Discussion, "discussions", **same, resolved_at=None):
            return again
        discussion = Discussion(
            id=store.next_number("discussions"),
            project_id=project,
            topic=topic,
            opened_by=opener,
            conflict_id=finding.id if finding else None,
            created_at=store.now(),
        )
        store.insert("discussions", discussion)
        append_event(store, "discussion.opened", opener, f"discussion-{discussion.id}", topic=topic)
        if finding:
            findings.mark_coordinating(store, finding.id)
            _tell(store, set(finding.agents) - {opener}, discussion, "is open, and needs your position")
    return discussion


@operation("discussion post", tool="post_to_discussion", positional=("discussion_id", "position"))
def post_to_discussion(context: Context, discussion_id: DiscussionId, position: Text, agent_id: AgentId = None) -> Post:
    """State your position in a discussion.

    Args:
        position: What you think, and why.
    """
    store, name = context.store, speaker(context, agent_id)
    with store.transaction():
        agent, discussion = act_as(context, name).id, _load_open(store, discussion_id)
        again = store.just_written(Post, "posts", discussion_id=discussion.id, agent_id=agent, position=position)
        if again and _positions(store, discussion)[agent] == position:
            return again
        others = {*_positions(store, discussion), discussion.opened_by} - {agent, ""}
        post = Post(store.next_number("posts"), discussion.id, agent, position, store.now())
        store.insert("posts", post)
        append_event(store, "discussion.posted", agent, f"discussion-{discussion.id}", post=post.id)
        _tell(store, others, discussion, f"has a post from `{agent}`: {inbox.quoted(position)}")
    return post


@operation("discussion resolve", tool="resolve_discussion", positional=("discussion_id", "resolution"))
def resolve_discussion(
    context: Context, discussion_id: DiscussionId, resolution: Text, rationale: Prose = "", agent_id: AgentId = None
) -> Conclusion:
    """End a discussion that you and at least one other took part in, recording the decision and every last position.

    Args:
        resolution: What was decided.
        rationale: Why.
    """
    store, name, by_operator = context.store, speaker(context, agent_id), is_operator_in_person(context, agent_id)
    with store.transaction():
        agent, discussion = act_as(context, name).id, _load_open(store, discussion_id)
        positions = _positions(store, discussion)
        finding = findings.load_finding(store, discussion.conflict_id) if discussion.conflict_id else None
        _require_quorum(discussion, positions, finding, None if by_operator else agent)
        digest = [
            rationale,
            "Last positions, dissent included:",
            *(f"{who}: {said[:500]}" for who, said in positions.items()),
        ]
        decision = add_decision(store, discussion.project_id, resolution, "\n".join(filter(None, digest)), agent)
        ending = {"resolution": resolution, "decision_id": decision.id, "resolved_at": store.now()}
        store.update("discussions", discussion.id, status=DiscussionStatus.RESOLVED, **ending)
        append_event(store, "discussion.resolved", agent, f"discussion-{discussion.id}", decision=decision.id)
        _tell(store, positions.keys() - {agent}, discussion, f"was resolved by `{agent}`: {inbox.quoted(resolution)}")
        if finding and finding.is_open:
            finding = _settle(store, finding, Resolution(agent, resolution, f"Discussion {discussion.id}"))
        return Conclusion(_load(store, discussion.id), decision, finding)


@operation("discussion list", tool="list_discussions", read_only=True)
def list_discussions(
    context: Context,
    project_id: ProjectId = None,
    status: str = "",
    include_posts: bool = True,
    limit: Limit = 20,
    offset: Offset = 0,
) -> list[Discussion]:
    """List a project's discussions, oldest first.

    Args:
        status: open or resolved.
        include_posts: With the latest 50 posts of each.
    """
    store, pattern = context.store, choose(DiscussionStatus, status) if status else "%"
    query = "SELECT * FROM discussions WHERE project_id = ? AND status LIKE ? ORDER BY id LIMIT ? OFFSET ?"
    discussions = store.all(Discussion, query, load_project(store, project_id).id, pattern, limit, offset)
    if not include_posts:
        return discussions
    return [Thread(**asdict(each), posts=_posts(store, each)[-MAX_POSTS_SHOWN:]) for each in discussions]


def _require_quorum(
    discussion: Discussion, positions: dict[str, str], finding: Finding | None, agent: str | None
) -> None:
    if len(positions) < 2:
        message = f"Discussion {discussion.id} needs posts from 2 distinct agents, and has {len(positions)}."
        raise AccordError(Code.INVALID_TRANSITION, message, "Ask another agent for its position.")
    if agent and agent not in positions:
        raise AccordError(Code.FORBIDDEN, f"`{agent}` has not taken part in discussion {discussion.id}.", "Post first.")
    if finding and finding.is_open and (silent := [party for party in finding.agents if party not in positions]):
        message = f"`{silent[0]}` is a party to {finding.id}, and has not spoken."
        raise AccordError(Code.INVALID_TRANSITION, message, "Wait for its position.")


def _settle(store: Store, finding: Finding, resolution: Resolution) -> Finding:
    """Both parties have spoken. A HIGH in code still stands until the code is fixed."""
    finding.agreed_by = [*finding.agents]
    return (
        findings.settle(store, finding, FindingStatus.RESOLVED, resolution)
        if agree(store, finding, resolution)
        else finding
    )


def _load(store: Store, identifier: int) -> Discussion:
    if discussion := store.first(Discussion, "SELECT * FROM discussions WHERE id = ?", identifier):
        return discussion
    raise AccordError(Code.NOT_FOUND, f"There is no discussion {identifier}.", "`accord discussion list` shows them.")


def _load_open(store: Store, identifier: int) -> Discussion:
    discussion = _load(store, identifier)
    if discussion.status is not DiscussionStatus.OPEN:
        raise AccordError(Code.INVALID_TRANSITION, f"Discussion {identifier} is already resolved.", "Open a new one.")
    return discussion


def _posts(store: Store, discussion: Discussion) -> list[Post]:
    return store.all(Post, "SELECT * FROM posts WHERE discussion_id = ? ORDER BY id", discussion.id)


def _positions(store: Store, discussion: Discussion) -> dict[str, str]:
    return {post.agent_id: post.position for post in _posts(store, discussion)}


def _tell(store: Store, agents: set[str], discussion: Discussion, news: str) -> None:
    for agent in sorted(agents):
        text = f"Discussion {discussion.id}, {inbox.quoted(discussion.topic)}, {news}"
        inbox.send(store, agent, "notice", text, conflict_id=discussion.conflict_id)
