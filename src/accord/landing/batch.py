"""One step of the queue: stack what is waiting, test it, land what is good, hand back what is not.

A step starts from stored facts and ends in them, so it can be killed anywhere and run again.
"""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

from accord.checks.definitions import applicable, named_checks
from accord.checks.dispatch import Dispatcher
from accord.checks.evidence import Evidence, forget_failures
from accord.checks.proposals import no_checks_error
from accord.checks.verifier import Verifier
from accord.context import Context, Target
from accord.coordination.agents import ACCORD
from accord.coordination.changesets import Verification, load_changeset
from accord.coordination.intents import IntentStatus, finish_intents, unfinished_intents
from accord.errors import AccordError, Code
from accord.git import refs
from accord.git.process import decode_path
from accord.git.status import read_status
from accord.landing import entries, returns
from accord.landing.bench import Bench
from accord.landing.delivery import Cargo, Destination
from accord.landing.entries import Entry, Rejection, State
from accord.landing.gate import under_review
from accord.landing.publishing import fetch_commits
from accord.landing.sifting import sift
from accord.landing.stack import Layer, Stack
from accord.landing.trial import Trial, Verdict
from accord.landing.witnesses import Witnesses
from accord.store.events import append_event


def step(context: Context, branch: str, lease: int) -> bool:
    """Returns False when there is nothing to do. The caller holds the target's lease."""
    destination = Destination(context, branch)
    destination.recover()
    waiting = _waiting(context, branch)
    if not waiting:
        return False
    target = destination.read()
    if _return_unfetchable(context, target, waiting):
        return True
    with Bench(context, target.commit, target.policy) as bench, closing(Dispatcher(context, branch)) as dispatcher:
        batch = _Batch(bench, destination, target, lease, dispatcher if destination.may_leave_this_machine else None)
        batch.work(waiting[:1] if destination.takes_pull_requests else waiting)
    return True


def foresee(context: Context, entry: Entry) -> Rejection | None:
    """What would stop a waiting change if all those ahead of it landed. Runs no check, and moves nothing."""
    target, waiting = context.target(entry.target), entries.queued_entries(context.store, entry.target)
    fetch_commits(context, [load_changeset(context.store, each.changeset_id) for each in waiting or [entry]])
    has_checks = bool(named_checks(context, target.policy))
    with Bench(context, target.commit, target.policy, private=True) as bench:
        stack = Stack(bench, target, waiting or [entry], has_checks=has_checks)
    return next((why for each, why in [*stack.rejected, *stack.postponed] if each.id == entry.id), None)


def _return_unfetchable(context: Context, target: Target, waiting: Sequence[Entry]) -> bool:
    """One commit that is on no machine but its own would stop the queue for everybody."""
    changesets = [load_changeset(context.store, entry.changeset_id) for entry in waiting]
    fetch_commits(context, [*changesets, *(each for each in under_review(context.store) if each.status.is_current)])
    pairs = zip(waiting, changesets, strict=True) if context.has_team_remote else ()
    lost = [entry for entry, changeset in pairs if not context.objects.exists(changeset.git_ref)]
    for entry in lost:
        reason, hint = "Its commit is not on the team's remote.", f"Land `{entry.branch}` again, which pushes it."
        returns.hand_back(context, target, entry, Rejection(code=Code.GIT_FAILED, reason=reason, hints=[hint]))
    return bool(lost)


def _waiting(context: Context, branch: str) -> list[Entry]:
    store, waiting = context.store, []
    with store.transaction():
        for entry in [] if entries.is_paused(store, branch) else entries.queued_entries(store, branch):
            changeset = load_changeset(store, entry.changeset_id)
            if changeset.status.is_current:
                waiting.append(entry)
            else:
                entries.finish_entry(store, entry, State.REMOVED, ACCORD, notes=[f"It is {changeset.status}."])
    return waiting


class _Batch:
    def __init__(
        self, bench: Bench, destination: Destination, target: Target, lease: int, dispatcher: Dispatcher | None
    ) -> None:
        self._bench = bench
        self._context = bench.context
        self._destination = destination
        self._target = target
        self._lease = lease
        self._checks = named_checks(bench.context, target.policy)
        self._verifier = Verifier(bench.context, target.policy, dispatcher)
        self._dispatcher = dispatcher
        self._witnesses = Witnesses(bench.context, self._verifier, self._checks, has_workers=bool(dispatcher))

    def work(self, waiting: list[Entry]) -> None:
        if not self._checks and not self._target.policy.gate.allow_unverified:
            unverifiable = [entry for entry in waiting if not entry.unverified_reason]
            if unverifiable:
                return self._return(unverifiable, Rejection.of(no_checks_error(self._context, self._target)))
        stack = self._stack(waiting)
        for entry, rejection in stack.rejected:
            self._return([entry], rejection)
        self._announce(stack)
        if stack.is_verified and self._land_sifted(stack):
            return None
        verdict = self._trial(stack).judge() if stack.is_verified else Verdict(len(stack.layers))
        has_landed = self._deliver(stack, verdict.good)
        if verdict.failure and verdict.below_fails_too and not verdict.good:
            self._revive_target([layer.entry for layer in stack.layers], verdict.failure)
        elif verdict.failure and not verdict.below_fails_too and has_landed:
            culprit = stack.layers[verdict.good]
            if self._witnesses.confirm(culprit.below, [verdict.failure]):
                self._blame(culprit, verdict.failure)
        return None

    def _stack(self, waiting: Sequence[Entry]) -> Stack:
        stack = Stack(self._bench, self._target, waiting, has_checks=bool(self._checks))
        # Kept from `git gc` while the checks run, and afterwards if the target cannot be moved.
        refs.pin(self._context.repository.git, {"tested": stack.tip})
        return stack

    def _announce(self, stack: Stack) -> None:
        store, changesets = self._context.store, [layer.changeset.id for layer in stack.layers]
        if changesets:
            with store.transaction():
                append_event(store, "queue.batch", ACCORD, self._target.branch, changesets=changesets, tip=stack.tip)

    def _land_sifted(self, stack: Stack) -> bool:
        """False if there are no workers to share the search, or it takes a trial to tell."""
        slots = self._dispatcher.capacity() if self._dispatcher else 0
        if slots < 2 or len(stack.layers) < 2:
            return False
        stacker = partial(Stack, self._bench, self._target, has_checks=True)
        sifted = sift(stack, stacker, self._verifier, self._checks, slots)
        if not sifted or not self._trial(sifted.good).passes():
            return False
        refs.pin(self._context.repository.git, {"tested": sifted.good.tip})
        has_landed = self._deliver(sifted.good, len(sifted.good.layers))
        if has_landed and self._witnesses.confirm(sifted.good.tip, sifted.doubtful):
            for culprit, failure in sifted.culprits:
                self._blame(culprit._replace(below=sifted.good.tip), failure)
        return True

    def _blame(self, culprit: Layer, failure: Evidence) -> None:
        self._return([culprit.entry], returns.failed_check(self._bench, self._target, culprit, failure))
        returns.rebase_for_owner(self._bench, culprit)

    def _trial(self, stack: Stack) -> Trial:
        return Trial(self._verifier, stack.layers, self._checks)

    def _revive_target(self, waiting: list[Entry], failure: Evidence) -> None:
        """The target fails by itself. Land a change that fixes it, if there is one."""
        if not self._witnesses.agree(self._target.commit, failure):
            return
        if not self._verifier.ran_now(failure) and self._has_recovered(failure):
            return
        for entry in waiting[1:]:
            alone = self._stack([entry])
            if alone.layers and alone.layers[0].paths and self._fixes(alone, failure):
                self._deliver(alone, 1)
                return
        self._return(waiting, returns.failing_target(self._context, self._target, failure))

    def _has_recovered(self, failure: Evidence) -> bool:
        """If the same tree passes now, the cause lay outside the code, and no failure of that check can be trusted."""
        failing = [check for check in self._checks if check.name == failure.name]
        (evidence,) = self._verifier.verify(self._target.commit, failing, tries=failure.runs + 1)
        if evidence.passed:
            with self._context.store.transaction():
                forget_failures(self._context.store, failure.name, ACCORD)
        return evidence.passed

    def _fixes(self, stack: Stack, failure: Evidence) -> bool:
        failing = [check for check in self._checks if check.name == failure.name]
        return self._verifier.verify(stack.tip, failing)[0].passed and self._trial(stack).passes()

    def _deliver(self, stack: Stack, count: int) -> bool:
        """Returns whether the target now stands at the top of those layers."""
        layers = stack.layers[:count]
        if not layers:
            return True
        if self._destination.takes_pull_requests and layers[0].paths:
            self._propose(layers[0], stack.is_verified)
            return False
        try:
            has_landed = self._destination.deliver(
                self._target.commit, [_cargo(each, stack) for each in layers], self._lease
            )
        except AccordError as error:
            if error.code is not Code.TARGET_BUSY:
                raise
            self._return_blocked(layers, error)
            return False
        if has_landed and stack.is_verified:
            self._close_revival()
        return has_landed

    def _propose(self, layer: Layer, is_verified: bool) -> None:
        """Each change goes alone, since pull requests are merged in any order."""
        from accord.landing.proposing import is_for_its_own_machine, propose

        evidence = self._verifier.verify(layer.commit, applicable(self._checks, layer.paths)) if is_verified else None
        try:
            propose(self._bench, self._target, layer, evidence)
        except AccordError as error:
            if error.is_about_the_store or is_for_its_own_machine(self._context.store, layer.changeset, error):
                raise
            self._return([layer.entry], Rejection.of(error))

    def _return_blocked(self, layers: Sequence[Layer], error: AccordError) -> None:
        """Only the changes that meet someone's edits in the target's checkout; the others can still land."""
        holders = [each for each in self._context.repository.worktrees() if each.branch == self._target.branch]
        edits = [edit for each in holders if each.git_dir for edit in read_status(each.git, ignored=True)]
        edited = {decode_path(edit.path) for edit in edits}
        folders = tuple(path for path in edited if path.endswith("/"))
        in_the_way = [[path for path in each.paths if path in edited or path.startswith(folders)] for each in layers]
        for layer, files in zip(layers, in_the_way, strict=True):
            if files or not any(in_the_way):
                rejection = Rejection.of(error)
                rejection.files = files
                self._return([layer.entry], rejection)

    def _close_revival(self) -> None:
        store = self._context.store
        with store.transaction():
            returns.tell_target_passes(store, self._target.branch)
            ours = unfinished_intents(store, ACCORD)
            unclaimed = [each for each in ours if each.metadata.get("failing_target") == self._target.branch]
            finish_intents(store, unclaimed, IntentStatus.DISCARDED, ACCORD, reason="The target passes again.")

    def _return(self, returned: Sequence[Entry], rejection: Rejection) -> None:
        for entry in returned:
            returns.hand_back(self._context, self._target, entry, rejection)


def _cargo(layer: Layer, stack: Stack) -> Cargo:
    notes = [f"Mended {note}." for note in layer.mended] if layer.paths else ["The target had all of it already."]
    verification: Verification = "VERIFIED" if stack.is_verified else "UNVERIFIED"
    return Cargo(layer.entry.id, layer.changeset.id, layer.fork.commits, layer.commit, verification, notes)
