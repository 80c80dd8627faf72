"""Let a call over HTTP act where its caller stands: in a worktree of the server's, or in a clone of its own."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from accord.context import Context
from accord.coordination import offers
from accord.coordination.agents import OPERATOR, checked_name
from accord.coordination.offers import Offer, SharedSide
from accord.coordination.sides import Places, fetch_sides
from accord.errors import AccordError, Code
from accord.git.repository import Repository
from accord.git.team_refs import SIDES, TeamRemote
from accord.store.folders import agent_in

GUEST = "guest-"
LACKS_COMMIT = "The server's remote lacks the commit"

_Word = Annotated[str, Meta(pattern=r"^[a-z0-9-]{1,64}\Z")]
_Commit = Annotated[str, Meta(pattern=r"^([0-9a-f]{40}|[0-9a-f]{64})\Z")]


class GuestWork(Struct):
    """What a guest has pushed to the team's remote."""

    machine: _Word
    worktree: _Word
    branch: str
    source: _Commit
    head: _Commit
    commit: _Commit
    is_whole: bool
    has_more: bool  # Edits that it does not share.
    worktrees: list[_Word] = []  # All that its clone has.


class Whereabouts(Struct, omit_defaults=True):
    """A caller's own account of itself. It can give up rights, and never gain any."""

    agent: str | None = None
    is_operator: bool = False
    checkout: str | None = None  # In the server's own clone.
    is_guest: bool = False
    work: GuestWork | None = None


def admit(context: Context, claim: Whereabouts) -> None:
    caller = context.caller
    if caller.is_operator and (claim.agent or not claim.is_operator):
        caller = caller._replace(agent=claim.agent and checked_name(claim.agent), is_operator=False)
    context.caller = caller._replace(is_guest=claim.is_guest)
    if claim.is_guest:
        context.store.serves_guest = True
        context.callback(setattr, context.store, "serves_guest", False)  # The connection serves others next.
    if claim.is_guest and claim.work and context.has_repository:
        context.caller = context.caller._replace(side=_receive(context, claim.work))
    elif claim.checkout and context.has_repository:
        _enter(context, claim.checkout)


def _enter(context: Context, folder: str) -> None:
    worktree = Places(context).worktree_at(folder) if "\0" not in folder else None
    if not worktree:
        hint = "Check that ACCORD_SERVER names the server of this repository."
        raise AccordError(Code.NOT_FOUND, f"{folder[:200]} is no worktree of the server's repository.", hint)
    resident = agent_in(context.store, worktree.path) if not worktree.is_main else None
    if not context.caller.is_proven or resident in (None, context.caller.agent):
        context.directory, context.repository = Path(worktree.path), Repository(worktree.path)


def _receive(context: Context, work: GuestWork) -> str:
    """Returns the name of its side."""
    store, agent = context.store, context.caller.agent or OPERATOR
    name = f"{checked_name(work.branch)}@{agent}"
    if not context.objects.exists(work.commit):
        fetch_sides(context)
    if not all(context.repository.find_commit(commit) == commit for commit in (work.head, work.commit)):
        hint = "This clone and the server must have the same remote."
        raise AccordError(Code.NOT_FOUND, f"{LACKS_COMMIT} {work.commit[:10]}.", hint)
    offer = Offer(name, agent, work.source, work.head, work.commit, work.is_whole, work.has_more)
    side = SharedSide(name, GUEST + work.machine, f"{agent} {work.worktree}", offer, store.now())
    known = offers.foreign_side(store, name)
    if not known or replace(known, seen_at=side.seen_at) != side or offers.is_due_a_heartbeat(known, side.seen_at):
        with store.transaction():
            offers.save_offer(store, side)
        _sweep(context)
    _forget_deleted(context, work)
    return name


def _forget_deleted(context: Context, work: GuestWork) -> None:
    """Only once their refs are gone too: another agent may have worked there, and a token speaks for one alone."""
    theirs = (
        side for side in offers.shared_sides(context.store) if side.machine == GUEST + work.machine and side.offer
    )
    if deleted := [side for side in theirs if _worktree_of(side) not in work.worktrees]:
        listed = TeamRemote(context.repository, context.team_target).listing(*map(_ref_of, deleted))
        _forget(context, [side for side in deleted if _ref_of(side) not in listed])


def _sweep(context: Context) -> None:
    """Guests never say goodbye."""
    store = context.store
    sides = [side for side in offers.shared_sides(store) if side.machine.startswith(GUEST)]
    if gone := [side for side in sides if offers.is_forgotten(store, side) and side.offer]:
        TeamRemote(context.repository, context.team_target).put({}, drop=map(_ref_of, gone))
        _forget(context, gone)


def _forget(context: Context, sides: list[SharedSide]) -> None:
    with context.store.transaction():
        for side in sides:
            offers.forget_side(context.store, side)


def _worktree_of(side: SharedSide) -> str:
    return side.own_name.rpartition(" ")[2]


def _ref_of(side: SharedSide) -> str:
    return f"{SIDES}{side.machine}/{_worktree_of(side)}"
