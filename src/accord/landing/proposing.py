"""Offer a tested change as a pull request, and record how that ends."""

from collections.abc import Sequence

from accord.checks.evidence import Evidence
from accord.context import Context, Target
from accord.coordination import changesets, inbox
from accord.coordination.agents import ACCORD
from accord.coordination.changesets import Changeset, ChangesetStatus, load_changeset
from accord.coordination.offers import foreign_side
from accord.errors import AccordError, Code
from accord.git.history import has_landed, is_ancestor
from accord.git.remotes import RemoteBranch
from accord.github.api import GitHub, Pull
from accord.github.pull_requests import Offer, Publisher, PullRequest
from accord.landing import descriptions, entries
from accord.landing.bench import Bench
from accord.landing.commits import Committer
from accord.landing.delivery import Cargo, Delivery, Destination, record_landing
from accord.landing.entries import Rejection, State
from accord.landing.proposals import Proposal, proposal_of
from accord.landing.publishing import fetch_commits
from accord.landing.returns import tell_owner
from accord.landing.stack import Layer
from accord.store.database import Store
from accord.store.landings import note_landed


def propose(bench: Bench, target: Target, layer: Layer, evidence: Sequence[Evidence] | None) -> None:
    """For a change that lies alone on the target. With no `evidence`, it is unverified."""
    context, changeset = bench.context, layer.changeset
    earlier = proposal_of(context.store, changeset.intent_id)
    head = earlier.head if earlier else _head_name(context, changeset)
    commit = _head_commit(bench, target, layer)
    offer = Offer(
        head=RemoteBranch.for_pushing(context.repository, head),
        commit=commit,
        base_commit=target.commit,
        title=changeset.summary,
        body=descriptions.of_change(context, layer, evidence),
        files=layer.paths,
        is_ready=True,
        may_replace=_ours(context.store, changeset, earlier),
    )
    pull = Publisher(GitHub(context.repository, target.branch), context.objects, target.policy).publish(offer)
    facts = (changeset.intent_id, layer.entry.id, target.branch, head, commit, pull.number, pull.url)
    changeset.verification = "UNVERIFIED" if evidence is None else "VERIFIED"
    with context.store.transaction():
        proposal = Proposal(*facts, layer.fork.commits, context.store.now())
        context.store.insert("proposals", proposal, replace_by="intent_id")
        _leave_queue(context.store, layer, pull)


def is_for_its_own_machine(store: Store, changeset: Changeset, error: AccordError) -> bool:
    """Whether this machine has no way to GitHub, where the change's own may have one."""
    is_unable = error.code is Code.NOT_FOUND or "gh auth login" in error.message
    return is_unable and bool(store.machine and foreign_side(store, changeset.branch))


def _head_name(context: Context, changeset: Changeset) -> str:
    """Its author's branch, whichever machine proposes it, unless another machine had that name first."""
    name, side = changeset.branch, foreign_side(context.store, changeset.branch)
    if side:
        is_branch = (
            side.own_name == name
            and not context.repository.git.attempt("check-ref-format", f"refs/heads/{name}").status
        )
    else:
        is_branch = name in context.repository.branches()
    is_own_branch = is_branch and name != changeset.target
    return changeset.branch if is_own_branch else f"accord/{changeset.intent_id}-{changeset.git_ref[:8]}"


def _head_commit(bench: Bench, target: Target, layer: Layer) -> str:
    """One that GitHub will merge to the tested tree: the author's own, or after a repair, a merge on top of it."""
    own, tested = layer.changeset.git_ref, bench.objects.tree_of(layer.commit)
    merge = bench.merger.merge(target.commit, own)
    if merge.clean and merge.tree == tested:
        return own
    message = "\n".join([f"Merge {target.branch}\n", *(f"Accord-Mended: {note}" for note in layer.mended), ""])
    return Committer(bench).merge(tested, [own, target.commit], message)


def _ours(store: Store, changeset: Changeset, earlier: Proposal | None) -> list[str]:
    """The change's earlier revisions, which an amended or rebased one replaces, and all that has landed.

    GitHub keeps a branch after a squash, unless it is told to delete it, and the next change may have the same name.
    """
    revisions = store.column("SELECT git_ref FROM changesets WHERE intent_id = ?", changeset.intent_id)
    return [*revisions, *store.column("SELECT original FROM landed_commits"), *([earlier.pushed] if earlier else [])]


def _leave_queue(store: Store, layer: Layer, pull: PullRequest) -> None:
    changeset = layer.changeset
    if not load_changeset(store, changeset.id).status.is_current:
        return  # A new revision has taken its place meanwhile, and will update the pull request.
    notes = [*(f"Mended {note}." for note in layer.mended), *pull.warnings]
    if entries.finish_entry(store, layer.entry, State.PROPOSED, ACCORD, notes=notes):
        changesets.promote(store, changeset, ChangesetStatus.ACCEPTED, ACCORD, pull_request=pull.url)
        store.update("changesets", changeset.id, queued=True)  # It is still on its way, and its task still landing.
        text = f"{changeset.id} is in {pull.url}, and lands when that is merged."
        inbox.send(store, changeset.agent_id, "notice", text, changeset_id=changeset.id)


def conclude_if_closed(context: Context, proposal: Proposal) -> None:
    pull = GitHub(context.repository, proposal.target).pull(proposal.number)
    if pull.state == "open":
        return
    store, destination = context.store, Destination(context, proposal.target)
    target = destination.read()
    commit = _landed_as(context, target, proposal, pull)
    if commit:
        destination.catch_up(target.commit)
    elif pull.merged_at:
        return  # The remote does not show it yet.
    with store.transaction():
        is_current = "intent_id = ? AND entry_id = ?"
        if store.execute(f"DELETE FROM proposals WHERE {is_current}", proposal.intent_id, proposal.entry_id):
            if commit:
                _record_merge(store, proposal, commit)
            else:
                _record_closing(store, proposal)


def _landed_as(context: Context, target: Target, proposal: Proposal, pull: Pull) -> str | None:
    """A maintainer may also have taken the work by hand, and closed the pull request."""
    if pull.merged_at and is_ancestor(context.repository.git, pull.merge_commit_sha or "", target.commit):
        return pull.merge_commit_sha
    work = proposal.pushed
    if not context.objects.exists(work):  # Another machine proposed it.
        (entry,) = entries.load_entries(context.store, [proposal.entry_id])
        fetch_commits(context, [changeset := load_changeset(context.store, entry.changeset_id)])
        work = changeset.git_ref
    with Bench(context, target.commit, target.policy, private=True) as bench:
        return target.commit if has_landed(bench.merger, work, target.commit) else None


def _record_merge(store: Store, proposal: Proposal, commit: str) -> None:
    (entry,) = entries.load_entries(store, [proposal.entry_id])
    changeset = load_changeset(store, entry.changeset_id)
    originals = [*proposal.originals, proposal.pushed]
    if changeset.status is ChangesetStatus.ACCEPTED and changeset.verification:
        cargo = Cargo(entry.id, changeset.id, originals, commit, changeset.verification, [f"Merged in {proposal.url}"])
        record_landing(store, Delivery(proposal.target, commit, [cargo]))
    else:  # A later revision has yet to land. It need not bring these commits again.
        note_landed(store, originals, commit)


def _record_closing(store: Store, proposal: Proposal) -> None:
    (entry,) = entries.load_entries(store, [proposal.entry_id])
    changeset = load_changeset(store, entry.changeset_id)
    reason, hint = f"{proposal.url} was closed without being merged.", "Read why there. Landing again opens a new one."
    rejection = Rejection(code=Code.APPROVAL_REQUIRED, reason=reason, hints=[hint])
    if changeset.status is ChangesetStatus.ACCEPTED:
        changesets.promote(store, changeset, ChangesetStatus.VALIDATED, ACCORD)
        entries.finish_entry(store, entry, State.RETURNED, ACCORD, rejection)
        tell_owner(store, entry)
