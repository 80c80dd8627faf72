"""Share this machine's work with its team, and fetch theirs."""

import hashlib
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from accord import locks
from accord.analysis.results import Skipped
from accord.context import Context
from accord.coordination import offers
from accord.coordination.offers import Offer, SharedSide
from accord.coordination.sides import Forks, Places, fetch_sides
from accord.errors import AccordError, Code
from accord.git.objects import Objects
from accord.git.repository import REACH_SECONDS
from accord.git.sharing import Censor, shares_edits
from accord.git.team_refs import SIDES, TeamRemote
from accord.landing.publishing import unpin_finished
from accord.landing.worker import detach
from accord.store.membership import take_new_name, update_membership
from accord.workflows.fleet import LOCAL_VIEW, Member

_EVERY_SECONDS = 30  # For a target that moves outside Accord.
_REST_SECONDS = 5


class Last(NamedTuple):
    age: float
    state: str
    failure: str

    @property
    def is_old(self) -> bool:
        return not 0 <= self.age < (_REST_SECONDS if self.failure else _EVERY_SECONDS)


def last_exchange(context: Context) -> Last:
    try:
        state, _, failure = _note_file(context).read_text(encoding="utf-8", errors="replace").partition("\n")
        return Last(time.time() - _note_file(context).stat().st_mtime, state, failure)
    except OSError:
        return Last(_EVERY_SECONDS, "", "")


def _note_file(context: Context) -> Path:
    return context.repository.state_dir / "exchanged"


class Exchange:
    def __init__(self, context: Context, places: Places, members: Sequence[Member]) -> None:
        """`members` are this machine's worktrees, just read."""
        self._context = context
        self._store = context.store
        self._places = places
        self._members = {member.place.name: member for member in members if member.place.worktree}
        self.shares_edits = shares_edits(context.repository)
        self.notes: list[Skipped] = []

    def run(self) -> None:
        asked_at = time.monotonic()
        try:
            with locks.hold(self._context.repository.state_dir / "locks" / "exchange"):
                self._require_own_name()
                last = last_exchange(self._context)
                has_just_failed = last.failure and last.age < time.monotonic() - asked_at  # The one that we waited for.
                self._note(last.failure if has_just_failed else self._attempt())
        except OSError as error:  # As where `.git` is read-only.
            self._note(str(error))

    def _require_own_name(self) -> None:
        """A machine's snapshot is like its original in all but this: the store lists work that it never had."""
        context, old = self._context, self._store.machine
        listed = {side.offer.source for side in offers.shared_sides(self._store) if side.offer and side.machine == old}
        if not all(map(context.objects.exists, listed.difference(update_membership(context.repository).offered))):
            self._store.machine = take_new_name(context.repository, old)
            problem = f"Another copy of this clone goes by `{old}`, so this one is now `{self._store.machine}`."
            raise AccordError(Code.GIT_FAILED, problem, "Send the same request again.")

    def _attempt(self) -> str:
        """Returns why it failed, if it did."""
        state, failure = self._state(), ""  # First, since a landing in between may not be fetched.
        try:
            self._exchange()
        except AccordError as error:
            if error.code is not Code.GIT_FAILED:
                raise
            failure = error.message
        _note_file(self._context).write_text(f"{state}\n{failure}", encoding="utf-8", errors="replace")
        return failure

    def run_if_due(self, *, in_background: bool) -> None:
        last = last_exchange(self._context)
        is_due = last.is_old or (not last.failure and (last.state != self._state() or self._lacks_commits()))
        if is_due and not in_background:
            return self.run()
        if is_due:
            detach(self._context, "exchange.log", "check")
        return self._note(last.failure)

    def _note(self, failure: str) -> None:
        if failure:
            self.notes.append(Skipped("", "", f"{LOCAL_VIEW}: other machines' latest work is not in it. {failure}"))

    def _source(self, member: Member) -> str:
        return member.side.commit if self.shares_edits else member.place.head

    def _state(self) -> str:
        """Differs whenever there is something new to share, or a landing has moved the target."""
        landed = self._store.value("SELECT max(finished_at) FROM queue_entries WHERE state = 'landed'")
        sources = [(name, member.agent, self._source(member)) for name, member in sorted(self._members.items())]
        return hashlib.sha256(ascii([landed, sources]).encode()).hexdigest()

    def _lacks_commits(self) -> bool:
        theirs = (side.offer for side in offers.shared_sides(self._store) if side.machine != self._store.machine)
        return not all(self._context.objects.exists(offer.commit) for offer in theirs if offer)

    def _exchange(self) -> None:
        context, machine = self._context, self._store.machine
        remote = TeamRemote(context.repository, context.team_target)
        context.progress(f"Exchanging work with {remote.remote}")
        listed = remote.listing(f"refs/heads/{remote.branch}", f"{SIDES}*", seconds=REACH_SECONDS)
        target, sides = remote.follow(listed), offers.shared_sides(self._store)
        ours = [side for side in sides if side.machine == machine]
        wanted = self._offers(target, {side.name: side.offer for side in ours})
        refs = {_ref_of(machine, name): offer.commit for name, offer in wanted.items()}
        active = {machine} | {side.machine for side in sides if not offers.is_forgotten(self._store, side)}
        gone = [side for side in sides if side.machine not in active]
        swept = tuple(f"{SIDES}{name}/" for name in {machine, *(side.machine for side in gone)})
        remote.put(
            {ref: commit for ref, commit in refs.items() if listed.get(ref) != commit},
            drop=[ref for ref in listed if ref.startswith(swept) and ref not in refs],
            git=context.scratch.enclose(context.repository.git),
        )
        offered = {offer.source for offer in (*wanted.values(), *(side.offer for side in ours)) if offer}
        update_membership(context.repository, offered=sorted(offered))
        self._record(ours, wanted, gone)
        # Read after writing: of two machines that share at once, at least one sees the other.
        if self._lacks_commits() or self._holds_old_refs(listed):
            fetch_sides(context)
        unpin_finished(context)

    def _holds_old_refs(self, listed: dict[str, str]) -> bool:
        held = self._context.repository.git.text("for-each-ref", "--format=%(refname)", SIDES).split()
        return not listed.keys() >= set(held)

    def _offers(self, target: str, earlier: dict[str, Offer | None]) -> dict[str, Offer]:
        context, wanted = self._context, {}
        forks = Forks(context, target, [member.place.head for member in self._members.values()])
        with closing(Objects(context.scratch.enclose(context.repository.git))) as objects:
            for name, member in self._members.items():
                fork, source, last = forks.of(member.place.head), self._source(member), earlier.get(name)
                if not fork.bases or not (fork.commits or source != member.place.head):
                    continue
                is_same = last and (last.source, last.agent, last.side) == (source, member.agent, member.side.name)
                wanted[name] = (
                    last if last and is_same and last.commit == source else self._offer(objects, target, member)
                )
        return wanted

    def _offer(self, objects: Objects, target: str, member: Member) -> Offer:
        assert member.place.worktree
        censor, source = Censor(objects, target, member.place.worktree.git), self._source(member)
        head, commit = censor.fit(member.place.head, source, member.uncommitted)
        self.notes += [Skipped(member.side.name, path, f"not shared: {why}") for path, why in censor.withheld.items()]
        return Offer(member.side.name, member.agent, source, head, commit, is_whole=head == member.place.head)

    def _record(self, ours: Sequence[SharedSide], wanted: dict[str, Offer], gone: Sequence[SharedSide]) -> None:
        store, places = self._store, self._places
        present = {*places.branches, *map(places.own_name_of, places.worktrees)}
        now = store.now()
        forgotten = [*gone, *(side for side in ours if side.own_name not in present)]
        changed = [side for side in ours if side.own_name in present and side.offer != wanted.get(side.name)]
        is_silent = any(offers.is_due_a_heartbeat(side, now) for side in ours)
        if forgotten or changed or is_silent:
            with store.transaction():
                for side in forgotten:
                    offers.forget_side(store, side)
                for side in changed:
                    side.offer = wanted.get(side.name)
                    offers.save_offer(store, side)
                store.execute("UPDATE sides SET seen_at = ? WHERE machine = ?", now, store.machine)


def _ref_of(machine: str, name: str) -> str:
    return f"{SIDES}{machine}/{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}"
