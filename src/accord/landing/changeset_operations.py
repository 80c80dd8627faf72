"""Publish, verify, approve and accept a changeset, and record one that landed elsewhere."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from accord.checks.definitions import NamedCheck, applicable, named_checks
from accord.checks.evidence import Evidence, forget_failures
from accord.checks.proposals import no_checks_error
from accord.context import Context, Target
from accord.coordination import changesets
from accord.coordination.agents import ACCORD, OPERATOR, AgentId, act_as, caller_name, checked_name, find_agent
from accord.coordination.changesets import Approval, Changeset, ChangesetId, ChangesetStatus, Notes
from accord.coordination.intents import load_intent
from accord.coordination.sides import Forks, Place, Places
from accord.errors import AccordError, Code, did_you_mean
from accord.git.history import Unmerged
from accord.landing import acceptance, entries, worker
from accord.landing.admission import Refusal, Terms, enqueue, require_own
from accord.landing.bench import Bench
from accord.landing.delivery import close_landed, current_target
from accord.landing.entries import State
from accord.landing.gate import approve
from accord.landing.publishing import author_of, draft_changeset, fetch_commits, pin_commits, publish, read_worktree
from accord.operations import Line, Name, operation
from accord.store.landings import note_landed


class VerificationResult(Struct):
    """The top-level output is that of the first check that failed, or else of the last."""

    changeset_id: str
    passed: bool
    exit_code: int | None
    stdout: str
    stderr: str
    duration_ms: int
    fingerprint: str
    checks: dict[str, str]


@operation("changeset publish", tool="publish_changeset", not_for_agents=("requeue",))
def publish_changeset(
    context: Context,
    summary: Line,
    agent_id: AgentId = None,
    intent_id: Name | None = None,
    git_ref: Name | None = None,
    base_ref: Name | None = None,
    worktree: Name | None = None,
    files: list[Name] = [],
    symbols: list[Name] = [],
    contracts: list[Name] = [],
    dependencies: list[Name] = [],
    tests: Notes = [],
    decisions: Notes = [],
    provenance: dict[str, Any] = {},
    requeue: bool = True,
) -> Changeset:
    """Offer your committed work for an intent. A new revision supersedes the last, and requeues a returned change.

    Args:
        summary: What it does.
        intent_id: The intent that it carries out. Default: yours, or a new one.
        git_ref: Its branch or commit. Default: the worktree's HEAD.
        base_ref: Where it starts. Default: its merge base with the target.
        worktree: Where the work is. Default: yours.
        files: Kept as provenance. The result lists those of the diff.
        symbols: Kept as provenance, as files are.
        contracts: Kept as provenance, as files are.
        dependencies: Ids of intents or changesets that must land first.
        tests: What you ran. Kept as provenance; only Accord's own checks are evidence.
        decisions: Choices that a reviewer should know of.
        provenance: Anything else to keep with it, as a JSON object.
        requeue: Queue it, if the last revision was queued or returned.
    """
    store, place = context.store, place_of_work(context, agent_id, git_ref, worktree)
    target = current_target(context, Places(context).target_of(place))
    author = caller_name(context, agent_id) if agent_id or context.caller.agent else None
    author = author or (load_intent(store, intent_id).agent_id if intent_id else Places(context).agent_at(place))
    if context.caller.is_proven and (owner := author_of(context, place, author)) != author:
        raise AccordError(Code.FORBIDDEN, f"`{place.name}` is `{owner}`'s work.", "Publish your own.")
    draft = _draft(context, target, place, author, base_ref)
    reported = {
        name: value for name, value in (("files", files), ("symbols", symbols), ("contracts", contracts)) if value
    }
    provenance = {**provenance, "reported": reported} if reported else provenance
    draft = replace(
        draft, summary=summary, dependencies=dependencies, tests=tests, decisions=decisions, provenance=provenance
    )
    pin_commits(context, [draft], agent_id)
    with store.transaction():
        act_as(context, author)
        changeset = publish(store, draft, intent_id, described=True)
        require_own(context, [changeset])
    if requeue:
        _requeue(context, target, changeset)
    return changeset


def place_of_work(context: Context, agent_id: str | None, git_ref: str | None, worktree: str | None) -> Place:
    places, agent = Places(context), find_agent(context.store, agent_id or context.caller.agent or "")
    if (
        not worktree
        and agent
        and agent.worktree
        and not (context.repository.in_linked_worktree or context.caller.is_guest)
    ):
        worktree = agent.worktree if places.worktree_at(agent.worktree) else None
    return places.at_revision(places.find(worktree) if worktree else None, git_ref)


def _draft(context: Context, target: Target, place: Place, author: str, base_ref: str | None) -> Changeset:
    fork = Forks(context, target.commit, [place.head]).of(place.head)
    if base_ref and not fork.commits:  # Otherwise a chosen base could hide part of the diff from the gate.
        fork = fork._replace(bases=[context.repository.commit(base_ref)])
    with Bench(context, target.commit, target.policy) as bench:
        draft = draft_changeset(bench, target, place, fork, author)
    if place.worktree:
        draft.worktree_tree, draft.uncommitted = read_worktree(context, place.worktree)
    if draft.uncommitted and not draft.files:
        raise AccordError(
            Code.INVALID_INPUT,
            f"`{place.name}` has only uncommitted edits ({', '.join(draft.uncommitted[:3])}).",
            "A changeset is a commit. Commit them, then publish again.",
        )
    return draft


def _requeue(context: Context, target: Target, changeset: Changeset) -> None:
    last = entries.last_entry(context.store, changeset.intent_id)
    if last and last.changeset_id != changeset.id and last.state in (State.QUEUED, State.PROPOSED, State.RETURNED):
        (answer,) = enqueue(context, target, [changeset], Terms())
        if isinstance(answer, Refusal):
            acceptance.tell_not_requeued(context.store, changeset, answer.rejection)
        worker.ensure_worker(context)


@operation("changeset show", tool="get_changeset", positional=("id",), read_only=True)
def get_changeset(context: Context, id: ChangesetId) -> Changeset:
    """Show one changeset, with its agent, model and decisions."""
    return changesets.load_changeset(context.store, id)


@operation(
    "changeset validate",
    tool="run_verification",
    not_for_agents=("rerun",),
    positional=("changeset_id",),
    is_yes=lambda result: result.passed,
)
def run_verification(
    context: Context,
    changeset_id: ChangesetId,
    check: Name | None = None,
    rerun: bool = False,
    agent_id: AgentId = None,
) -> VerificationResult:
    """Run the named checks on a changeset's own commit, in a clean checkout. A result, once known, stays with the tree.

    Args:
        check: One check's name. Default: all.
        rerun: Forget earlier failures first. For the operator.
    """
    from accord.checks.verifier import Verifier

    store = context.store
    changeset = changesets.load_current(store, changeset_id)
    target = context.target(changeset.target)
    fetch_commits(context, [changeset])
    checks = _chosen_checks(context, target, changeset, check)
    if rerun:
        context.require_operator("have a failed check run again", agent_id)
        with store.transaction():
            for each in checks:
                forget_failures(store, each.name, OPERATOR)
    results = Verifier(context, target.policy).verify(changeset.git_ref, checks)
    is_valid = not acceptance.unproven(context, target, changeset)
    with store.transaction():
        changeset = changesets.load_changeset(store, changeset.id)
        if is_valid and changeset.status is ChangesetStatus.PROVISIONAL:
            changesets.promote(store, changeset, ChangesetStatus.VALIDATED, ACCORD)
    return _summarised(changeset, results)


def _chosen_checks(context: Context, target: Target, changeset: Changeset, name: str | None) -> list[NamedCheck]:
    checks = named_checks(context, target.policy)
    if not checks:
        raise no_checks_error(context, target)
    if name and name not in (names := [check.name for check in checks]):
        raise AccordError(Code.NOT_FOUND, f"There is no check `{name}`.", did_you_mean(name, names))
    return [check for check in checks if check.name == name] if name else applicable(checks, changeset.files)


def _summarised(changeset: Changeset, results: list[Evidence]) -> VerificationResult:
    shown = next((each for each in results if not each.passed), results[-1] if results else None)
    exit_code, stdout, stderr = (shown.exit_code, shown.stdout, shown.stderr) if shown else (0, "", "")
    duration, verdicts = sum(each.duration_ms for each in results), {each.name: each.verdict for each in results}
    passed = all(each.passed for each in results)
    return VerificationResult(
        changeset.id, passed, exit_code, stdout, stderr, duration, changeset.fingerprint, verdicts
    )


@operation("changeset approve", for_agents=True, positional=("changeset_id",))
def approve_changeset(
    context: Context, changeset_id: ChangesetId, agent_id: AgentId = None, reason: Line | None = None
) -> Approval:
    """Approve a changeset's diff: as the operator, or as an agent other than its author.

    Only the operator's approval covers accord.toml and protected paths. It holds across a rebase, and no other change.

    Args:
        agent_id: The reviewing agent. Default: you are the operator.
        reason: What you checked.
    """
    store, by_operator = context.store, context.is_operator(agent_id)
    changeset = changesets.load_current(store, changeset_id)
    approver = OPERATOR if by_operator else caller_name(context, agent_id)
    names = [] if by_operator else [approver, checked_name(context.caller.agent or approver)]
    if any(changesets.is_author(store, changeset, name) for name in names):
        raise AccordError(Code.FORBIDDEN, f"An author cannot approve {changeset.id}.", "Ask someone else to review it.")
    return approve(context, changeset, approver, by_operator, reason)


@operation("changeset accept", tool="accept_changeset", positional=("changeset_id",))
def accept_changeset(context: Context, changeset_id: ChangesetId, agent_id: AgentId = None) -> Changeset:
    """Pass a changeset through the gate on its own tree, for work that will land elsewhere. `land` does not need this.

    It needs every check passed by Accord, no change since, no blocking finding, its dependencies and any approval.
    """
    store = context.store
    changeset = changesets.load_current(store, changeset_id)
    target = context.target(changeset.target)
    fetch_commits(context, [changeset])
    if rejection := acceptance.obstacle(context, target, changeset):
        raise rejection.as_error()
    with store.transaction():
        changeset = changesets.load_current(store, changeset.id)
        if changeset.status is not ChangesetStatus.ACCEPTED:
            changeset.verification = "VERIFIED" if named_checks(context, target.policy) else "UNVERIFIED"
            changesets.promote(store, changeset, ChangesetStatus.ACCEPTED, agent_id or changeset.agent_id)
    return changeset


@operation("changeset commit", tool="record_commit", positional=("changeset_id", "git_ref"))
def record_commit(context: Context, changeset_id: ChangesetId, git_ref: Name, agent_id: AgentId = None) -> Changeset:
    """Record that an accepted changeset reached the target outside the queue: by merge, squash or rebase.

    The operator can also record one that skipped the gate, which is marked UNVERIFIED.

    Args:
        git_ref: A commit on the target branch that holds its work.
    """
    store, commit = context.store, context.repository.commit(git_ref)
    changeset = changesets.load_changeset(store, changeset_id)
    if changeset.status is ChangesetStatus.COMMITTED:
        return changeset
    changeset = changesets.load_current(store, changeset_id)
    if changeset.status is not ChangesetStatus.ACCEPTED and not context.is_operator(agent_id):
        raise AccordError(Code.INVALID_TRANSITION, f"{changeset.id} is {changeset.status}.", "Have it accepted first.")
    fetch_commits(context, [changeset])
    acceptance.require_on_target(context, changeset, commit)
    originals = Unmerged(context.repository.git, commit, [changeset.git_ref]).parents
    with store.transaction():
        changeset = changesets.load_current(store, changeset_id)
        changeset.verification, changeset.landed_commit = changeset.verification or "UNVERIFIED", commit
        note_landed(store, originals, commit)
        close_landed(store, [changeset], agent_id or changeset.agent_id)
    return changeset
