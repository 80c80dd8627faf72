"""Hand a change back to its owner, with all that they need to put it right."""

from pathlib import Path

from msgspec.structs import replace

from accord.checks.evidence import Evidence
from accord.checks.proposals import missing_dependencies
from accord.commands import NOT_FOUND_STATUS
from accord.context import Context, Target
from accord.coordination import findings, inbox
from accord.coordination.agents import ACCORD, OPERATOR, ensure_agent, find_agent
from accord.coordination.changesets import Changeset, load_changeset
from accord.coordination.findings import Origin
from accord.coordination.intents import Intent, create_intent, live_claims, unfinished_intents
from accord.coordination.sides import Places
from accord.errors import Code
from accord.git.commits import read_commit
from accord.git.refs import replace_checked_out_branch
from accord.landing.bench import Bench
from accord.landing.combining import Combiner
from accord.landing.commits import Committer
from accord.landing.entries import Entry, Rejection, State, finish_entry, standing_returns
from accord.landing.stack import Layer
from accord.store.database import Store, later

OUTPUT_LINES = 30
STOPPED_AFTER_SECONDS = 600


def hand_back(context: Context, target: Target, entry: Entry, rejection: Rejection) -> None:
    store = context.store
    rejection = replace(rejection, hints=[*entry.notes, *rejection.hints])  # The fix may be what was not committed.
    is_remotes = context.has_team_remote and target.branch == context.team_target
    if is_remotes and any(each.startswith("Rebase") for each in rejection.hints):
        rejection.hints.append(f"Your own `{target.branch}` may be behind: git pull --rebase origin {target.branch}")
    is_last = rejection.uses_a_retry and entry.retries >= target.policy.queue.max_retries
    with store.transaction():
        changeset = load_changeset(store, entry.changeset_id)
        if store.value("SELECT changeset_id FROM queue_entries WHERE id = ?", entry.id) != changeset.id:
            return  # A new revision has taken its place meanwhile.
        in_code = [replace(each, caught_at="landing") for each in rejection.findings if each.origin is Origin.CODE]
        rejection.findings = findings.record(store, in_code, already_told=changeset.agent_id) or rejection.findings
        if finish_entry(store, entry, State.FAILED if is_last else State.RETURNED, ACCORD, rejection):
            tell_owner(store, entry)


def tell_owner(store: Store, returned: Entry) -> None:
    changeset, rejection = load_changeset(store, returned.changeset_id), returned.rejection
    assert rejection
    text = letter(changeset, rejection, is_last=returned.state is State.FAILED)
    details = {"code": rejection.code, "files": rejection.files, "findings": [each.id for each in rejection.findings]}
    inbox.send(store, changeset.agent_id, "returned", text, changeset_id=changeset.id, details=details)
    if returned.state is State.FAILED:
        text = f"`{changeset.branch}` has used all its retries. {rejection.reason}"
        inbox.send(store, OPERATOR, "notice", text, changeset_id=changeset.id)


def tell_target_passes(store: Store, target: str) -> None:
    """To the owners of the changes that came back only because the target was failing."""
    for entry in standing_returns(store, target):
        text = f"`{target}` passes again, so `{entry.branch}` can be landed again."
        if entry.rejection and entry.rejection.code is Code.TARGET_FAILING and text not in entry.notes:
            inbox.send(store, load_changeset(store, entry.changeset_id).agent_id, "notice", text)
            store.update("queue_entries", entry.id, notes=[text])


def letter(changeset: Changeset, rejection: Rejection, is_last: bool) -> str:
    places = [f"{each.side}: {each.path}:{each.line}" for found in rejection.findings for each in found.locations]
    output = rejection.check.output.splitlines()[-OUTPUT_LINES:] if rejection.check else []
    lines = [
        f"{changeset.id} (`{changeset.branch}`) did not land. {rejection.reason}",
        *places[:10],
        *(f"The other change: {each}" for each in rejection.other_changes),
        *(f"> {line[:300]}" for line in [*"\n".join(rejection.hunks).splitlines(), *output]),
        *(["It has used all its retries. Stop, and tell the operator."] if is_last else rejection.hints),
    ]
    return "\n".join(lines)


def failed_check(bench: Bench, target: Target, layer: Layer, failure: Evidence) -> Rejection:
    """A mended change goes back as the conflict that it was, since the repair may be what failed."""
    changeset = layer.changeset
    combiner = Combiner(bench, changeset, layer.fork.bases, layer.below)
    if layer.mended and isinstance(original := combiner.combine(suspicious=True, may_mend=False), Rejection):
        original.reason += f" Accord mended that, but then {failure.verdict}."
        original.check = failure
        return original
    is_on_top = layer.fork.bases == [layer.below]
    first = f"In `{changeset.branch}`" if is_on_top else f"Rebase `{changeset.branch}` onto `{target.branch}`"
    return Rejection(
        code=Code.CHECK_FAILED,
        reason=f"Merged onto `{target.branch}`, {failure.verdict}.",
        hints=[f"{first}, make the check pass, commit, and land it again."],
        files=layer.paths[:100],
        other_changes=list(combiner.other_changes([])),
        check=failure,
    )


def failing_target(context: Context, target: Target, failure: Evidence) -> Rejection:
    """Nobody is blamed. Mending the target becomes one piece of work, which any agent can adopt."""
    store, summary = context.store, f"Make check `{failure.name}` pass on `{target.branch}`"
    with store.transaction():
        known = [
            intent for intent in unfinished_intents(store) if intent.metadata.get("failing_target") == target.branch
        ]
        work = Intent(
            agent_id=ensure_agent(store, ACCORD).id, summary=summary, metadata={"failing_target": target.branch}
        )
        work = known[0] if known else create_intent(store, work)
    hints = [
        f"Land a change that fixes `{target.branch}`, then this one again. "
        f"To take that on: accord work adopt {work.id} --reason WHY"
    ]
    if failure.exit_code in (NOT_FOUND_STATUS - 1, NOT_FOUND_STATUS):
        hints = [
            "The check's program was not found. It runs in a clean checkout, so give a full path or a set-up command."
        ]
    return Rejection(
        code=Code.TARGET_FAILING,
        reason=f"`{target.branch}` itself is failing: {failure.verdict} there too, so nothing can be verified.",
        hints=[*missing_dependencies(context, target), *hints],
        check=failure,
    )


def rebase_for_owner(bench: Bench, layer: Layer) -> None:
    """Let the owner see the failure in their own tree. Only in a clean workspace of Accord's, which they have left."""
    from accord.workspaces.processes import is_in_use
    from accord.workspaces.records import is_workspace

    context, changeset = bench.context, layer.changeset
    path = Path(changeset.worktree or "")
    if not changeset.worktree or layer.mended or not is_workspace(context.store, path):
        return
    worktree = Places(context).worktree_at(path)
    if not worktree or not _has_stopped(context.store, changeset) or is_in_use(path):
        return
    originals = [read_commit(bench.objects, oid) for oid in layer.fork.commits]
    rebased = Committer(bench).rebase(originals, layer.below, bench.objects.tree_of(layer.commit), trailers=())
    if (
        rebased
        and layer.fork.bases != [layer.below]
        and replace_checked_out_branch(worktree, changeset.git_ref, rebased)
    ):
        with context.store.transaction():
            text = f"`{changeset.branch}` was rebased onto `{changeset.target}` for you, from {changeset.git_ref[:10]}."
            inbox.send(context.store, changeset.agent_id, "notice", text, changeset_id=changeset.id)


def _has_stopped(store: Store, changeset: Changeset) -> bool:
    """Only an agent that has been silent for a while, and holds no claim."""
    agent = find_agent(store, changeset.agent_id)
    is_silent = not agent or agent.last_seen_at < later(store.now(), -STOPPED_AFTER_SECONDS)
    return is_silent and all(claim.agent_id != changeset.agent_id for claim in live_claims(store))
