"""Tell a server where its caller stands. From a clone of its own, that means pushing its work first."""

import time
from collections.abc import Callable
from contextlib import closing

import msgspec

from accord.context import Context
from accord.git.objects import Objects
from accord.git.repository import REACH_SECONDS
from accord.git.sharing import Censor, shares_edits
from accord.git.snapshot import take_snapshot
from accord.git.team_refs import SIDES, TeamRemote
from accord.git.worktrees import Worktree
from accord.landing.worker import has_standing_worker
from accord.store.addresses import without_password
from accord.store.membership import update_membership
from accord.workflows.guests import GUEST, GuestWork, Whereabouts
from accord.workspaces.places import digest_of

_PUSH_AGAIN_SECONDS = 86_400  # The refs of a guest that has long been silent are removed.


def whereabouts(context: Context, reach_server: Callable[[], object], *, with_work: bool) -> Whereabouts:
    """`reach_server` comes before any push: while a server is down, its own clone looks like a guest's."""
    claim = Whereabouts(context.caller.agent, context.caller.is_operator)
    if context.has_repository and not is_guest(context):
        claim.checkout = str(context.repository.checkout or "") or None
        return claim
    claim.is_guest = True
    if with_work and (worktree := own_worktree(context)):
        claim.work = _shared(context, worktree, reach_server)
    return claim


def is_guest(context: Context) -> bool:
    """A server holds this lock in its own clone for as long as it runs."""
    return not has_standing_worker(context)


def remember_server(context: Context) -> None:
    if context.has_repository:
        update_membership(context.repository, address=without_password(str(context.address)))


def own_worktree(context: Context) -> Worktree | None:
    checkout = context.repository.checkout if context.has_repository else None
    worktrees = context.repository.worktrees() if checkout else []
    return next((each for each in worktrees if each.head and each.git_dir and each.path.resolve() == checkout), None)


def _shared(context: Context, worktree: Worktree, reach_server: Callable[[], object]) -> GuestWork:
    repository, key, head = context.repository, digest_of(worktree.path), str(worktree.head)
    snapshot = take_snapshot(worktree, context.scratch)
    source = snapshot.commit if shares_edits(repository) else head
    work = GuestWork(
        machine=update_membership(repository).machine,
        worktree=key,
        branch=worktree.branch or worktree.path.name,
        source=source,
        head=head,
        commit=source,
        is_whole=True,
        has_more=source != snapshot.commit,
    )
    note = context.scratch.directory / f"pushed-{key}"
    is_recent = note.exists() and time.time() < note.stat().st_mtime + _PUSH_AGAIN_SECONDS
    pushed = msgspec.json.decode(note.read_bytes(), type=list[str]) if is_recent else []
    if pushed[:1] == [source]:
        _, work.head, work.commit = pushed
    else:
        reach_server()
        _push(context, worktree, work, snapshot.paths)
        (draft := note.with_suffix(f".{id(work)}")).write_bytes(msgspec.json.encode([source, work.head, work.commit]))
        draft.replace(note)
    work.is_whole = work.head == head
    return work


def _push(context: Context, worktree: Worktree, work: GuestWork, edited: list[str]) -> None:
    git, remote = context.scratch.enclose(context.repository.git), TeamRemote(context.repository, context.target_branch)
    target = remote.follow(remote.listing(f"refs/heads/{remote.branch}", seconds=REACH_SECONDS))
    with closing(Objects(git)) as objects:
        work.head, work.commit = Censor(objects, target, worktree.git).fit(work.head, work.source, edited)
    remote.put({f"{SIDES}{GUEST}{work.machine}/{work.worktree}": work.commit}, git=git)
