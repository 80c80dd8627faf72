"""Judge a changeset on its own tree, for work that lands outside the queue."""

from accord.checks.definitions import applicable, named_checks
from accord.checks.evidence import recall
from accord.checks.proposals import no_checks_error
from accord.context import Context, Target
from accord.coordination import findings, inbox
from accord.coordination.changesets import Changeset
from accord.coordination.sides import Forks, Places
from accord.errors import AccordError, Code
from accord.git.history import has_landed
from accord.landing.bench import Bench
from accord.landing.combining import Combiner
from accord.landing.entries import Rejection
from accord.landing.gate import Gate
from accord.landing.publishing import read_worktree
from accord.store.database import Store


def obstacle(context: Context, target: Target, changeset: Changeset) -> Rejection | None:
    gate = Gate(context, target)
    return (
        _stale(context, changeset)
        or gate.out_of_turn(changeset.intent_id, ahead=(), accepted_will_do=True)
        or gate.unapproved(changeset, changeset.files)
        or _colliding(context, target, changeset)
        or unproven(context, target, changeset)
    )


def unproven(context: Context, target: Target, changeset: Changeset) -> Rejection | None:
    checks = named_checks(context, target.policy)
    if not checks and not target.policy.gate.allow_unverified:
        return Rejection.of(no_checks_error(context, target))
    for check in applicable(checks, changeset.files):
        evidence = recall(context.store, changeset.fingerprint, check, target.policy)
        if not evidence:
            reason = (
                f"Accord has not seen check `{check.name}` pass on {changeset.id}. A report of tests is not evidence."
            )
            return Rejection(
                code=Code.CHECK_FAILED, reason=reason, hints=[f"Run: accord changeset validate {changeset.id}"]
            )
        if not evidence.passed:
            hint = "Make it pass, commit, and publish a new revision."
            return Rejection(code=Code.CHECK_FAILED, reason=f"On {changeset.id}, {evidence.verdict}.", hints=[hint])
    return None


def _stale(context: Context, changeset: Changeset) -> Rejection | None:
    places = Places(context)
    worktree = places.worktree_at(changeset.worktree) if changeset.worktree else None
    if worktree and places.of(worktree).name != changeset.branch:
        worktree = None  # It has gone on to other work.
    head = worktree.head if worktree else places.head_of(changeset.branch)
    has_new_commits = head and context.objects.tree_of(head) != changeset.fingerprint
    if has_new_commits or (
        worktree and read_worktree(context, worktree)[0] not in (changeset.fingerprint, changeset.worktree_tree)
    ):
        reason = f"`{changeset.branch}` has changed since {changeset.id} was published."
        return Rejection(code=Code.STALE_CHANGESET, reason=reason, hints=["Commit, and publish a new revision."])
    return None


def _colliding(context: Context, target: Target, changeset: Changeset) -> Rejection | None:
    fork = Forks(context, target.commit, [changeset.git_ref]).of(changeset.git_ref)
    if not fork.commits or fork.bases == [target.commit]:
        return None
    with Bench(context, target.commit, target.policy, private=True) as bench:
        outcome = Combiner(bench, changeset, fork.bases, target.commit).combine(suspicious=True, may_mend=False)
    if not isinstance(outcome, Rejection):
        return None
    with context.store.transaction():
        recorded = findings.record(context.store, outcome.findings, already_told=changeset.agent_id)
    outcome.reason += f" ({', '.join(finding.id for finding in recorded)})"
    return outcome


def require_on_target(context: Context, changeset: Changeset, commit: str) -> None:
    """The target may be the local branch, or a remote's copy of it."""
    holders = context.repository.branches_containing(commit)
    names = [
        ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else ref.split("/", 3)[-1] for ref in holders
    ]
    if changeset.target not in names:
        hint = f"Merge it into `{changeset.target}` first, or fetch if it landed on a remote."
        raise AccordError(
            Code.INVALID_INPUT, f"{commit[:10]} is not on `{changeset.target}`, so it has not landed.", hint
        )
    with Bench(context, commit, context.settings, private=True) as bench:
        if not has_landed(bench.merger, changeset.git_ref, commit):
            hint = "Name the commit that merged it."
            raise AccordError(Code.INVALID_INPUT, f"{commit[:10]} does not hold the work of {changeset.id}.", hint)


def tell_not_requeued(store: Store, changeset: Changeset, rejection: Rejection) -> None:
    with store.transaction():
        text = " ".join([f"{changeset.id} was not queued. {rejection.reason}", *rejection.hints])
        inbox.send(store, changeset.agent_id, "returned", text, changeset_id=changeset.id)
