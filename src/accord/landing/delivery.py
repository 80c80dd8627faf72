"""Move the target to a tested commit, so that each change lands exactly once whenever the process dies."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct

from accord.config import Settings
from accord.context import Context, Target
from accord.coordination import changesets, findings, inbox
from accord.coordination.agents import ACCORD
from accord.coordination.changesets import Changeset, ChangesetStatus, Verification
from accord.coordination.intents import IntentStatus, finish_intents, load_intent
from accord.errors import AccordError, Code
from accord.git import refs
from accord.git.history import is_ancestor
from accord.git.refs import Move
from accord.git.remotes import RemoteBranch
from accord.git.team_refs import TeamRemote
from accord.landing import entries
from accord.landing.entries import State
from accord.locks import hold
from accord.store.database import Store
from accord.store.landings import note_landed
from accord.store.names import other_machines


class Cargo(Struct):
    """One change in a delivery."""

    entry_id: int
    changeset_id: str
    originals: list[str]
    landed_as: str
    verification: Verification
    notes: list[str]


class Delivery(Struct):
    target: str
    new_commit: str
    cargo: list[Cargo]


class Destination:
    """The local target branch or, where `deliver` says so, the remote's."""

    def __init__(self, context: Context, branch: str) -> None:
        self._context = context
        self.branch = branch

    @property
    def takes_pull_requests(self) -> bool:
        return self._method == "pull_request"

    @property
    def may_leave_this_machine(self) -> bool:
        """Whether a worker elsewhere may be sent its commits. A session's branch reaches the remote only as a whole."""
        return not self._context.store.machine or not self._is_kept_local

    def _require_one_place(self) -> None:
        store = self._context.store
        if store.machine and self._method == "local" and not self._is_kept_local and (others := other_machines(store)):
            raise AccordError(
                Code.INVALID_INPUT,
                f"Work would land on this machine's `{self.branch}` alone, but {others[0]} shares this store.",
                'Give this clone the team\'s remote, and take `deliver = "local"` out of accord.toml.',
            )

    def read(self) -> Target:
        self._require_one_place()
        if not self._remote:
            return self._context.target(self.branch)
        self._context.progress(f"Fetching {self.branch} from {self._remote.remote}")
        commit = self._remote.fetch()
        self._policy = self._context.target(self.branch).policy  # In a team, `deliver` may have come with that.
        return Target(self.branch, commit, self._context.settings_at(commit, f"{self._remote.remote}/{self.branch}"))

    def deliver(self, old: str, cargo: list[Cargo], lease: int) -> bool:
        """False if the target has moved or the queue has changed meanwhile; the next batch starts afresh."""
        store = self._context.store
        delivery = Delivery(self.branch, cargo[-1].landed_as, cargo)
        with store.transaction():
            if not _is_still_wanted(store, delivery):
                return False
            store.insert("deliveries", delivery)
        try:
            if delivery.new_commit != old:
                self._advance(old, delivery.new_commit, lease)
        except AccordError:
            if not self.recover():
                raise
            return True
        return self.recover()

    def recover(self) -> bool:
        """Record how a delivery that has begun ended, which the ref knows. Returns whether one landed."""
        store = self._context.store
        delivery = store.first(Delivery, "SELECT * FROM deliveries WHERE target = ?", self.branch)
        if not delivery:
            return False
        has_landed = self._has_arrived(delivery)
        if not has_landed and isinstance(self._remote, TeamRemote):
            self._remote.move_fence()  # Its push may still be on its way.
            has_landed = self._has_arrived(delivery)
        with store.transaction():
            if has_landed:
                record_landing(store, delivery)
            store.execute("DELETE FROM deliveries WHERE target = ?", self.branch)
        return has_landed

    def catch_up(self, commit: str) -> None:
        """Bring the local branch to what has landed on the remote. If its checkout will not allow that, it can wait."""
        repository = self._context.repository
        local = repository.find_commit(f"refs/heads/{self.branch}")
        if local and local != commit and is_ancestor(repository.git, local, commit):
            with suppress(AccordError), hold(repository.state_dir / "locks" / "catch-up") as lock:
                refs.advance_branch(repository, self.branch, local, commit, holding=lock)

    def _has_arrived(self, delivery: Delivery) -> bool:
        return is_ancestor(self._context.repository.git, delivery.new_commit, self.read().commit)

    def _advance(self, old: str, new: str, lease: int) -> None:
        if not self._remote:
            refs.advance_branch(self._context.repository, self.branch, old, new, holding=lease)
        elif self._remote.advance(old, new, holding=lease) is Move.DONE:
            self.catch_up(new)

    @cached_property
    def _policy(self) -> Settings:
        return self._context.target(self.branch).policy

    @cached_property
    def _is_kept_local(self) -> bool:
        is_listed = self._context.store.value("SELECT 1 FROM local_targets WHERE target = ?", self.branch)
        return bool(is_listed) and self._policy.target != self.branch

    @property
    def _method(self) -> str:
        return "local" if self._is_kept_local else self._policy.queue.deliver

    @cached_property
    def _remote(self) -> RemoteBranch | None:
        kind = TeamRemote if self._context.store.machine else RemoteBranch
        return None if self._method == "local" else kind(self._context.repository, self.branch)


def current_target(context: Context, branch: str | None) -> Target:
    """In a team it is fetched first, since another machine may have moved it."""
    if context.has_team_remote:
        return Destination(context, branch or context.target_branch).read()
    return context.target(branch)


def keep_local(store: Store, branch: str) -> None:
    """Have the queue move this branch here, whatever `deliver` says, unless it becomes the repository's target."""
    store.execute(
        "INSERT INTO local_targets VALUES (?, ?) ON CONFLICT (target) DO UPDATE SET machine = excluded.machine",
        branch,
        store.machine,
    )


def _is_still_wanted(store: Store, delivery: Delivery) -> bool:
    waiting = {entry.id: entry.changeset_id for entry in entries.queued_entries(store, delivery.target)}
    return not entries.is_paused(store, delivery.target) and all(
        waiting.get(each.entry_id) == each.changeset_id
        and changesets.load_changeset(store, each.changeset_id).status.is_current
        for each in delivery.cargo
    )


def record_landing(store: Store, delivery: Delivery) -> None:
    landed = []
    for cargo in delivery.cargo:
        (entry,) = entries.load_entries(store, [cargo.entry_id])
        if entry.changeset_id == cargo.changeset_id:  # Or a revision took its place on the way, and has yet to land.
            entries.finish_entry(store, entry, State.LANDED, ACCORD, notes=cargo.notes)
        changeset = changesets.load_changeset(store, cargo.changeset_id)
        changeset.verification, changeset.landed_commit = cargo.verification, cargo.landed_as
        note_landed(store, cargo.originals, cargo.landed_as)
        text = " ".join([f"{changeset.id} landed on `{delivery.target}` as {cargo.landed_as[:10]}.", *cargo.notes])
        inbox.send(store, changeset.agent_id, "landed", text, changeset_id=changeset.id)
        landed.append(changeset)
    close_landed(store, landed, ACCORD, tested_commit=delivery.new_commit)


def close_landed(store: Store, landed: Sequence[Changeset], actor: str, **details: object) -> None:
    """Finish the changesets, their intents, and the findings about their branches."""
    latest = [each for each in landed if each.status is not ChangesetStatus.SUPERSEDED]
    for changeset in landed:
        changesets.promote(store, changeset, ChangesetStatus.COMMITTED, actor, **details)
    finish_intents(store, [load_intent(store, each.intent_id) for each in latest], IntentStatus.COMMITTED, actor)
    branches = {changeset.branch for changeset in landed}
    about_them = [each for each in findings.open_findings(store) if branches.intersection(each.sides)]
    findings.close(store, about_them, "One side has landed.")
