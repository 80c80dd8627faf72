"""Put changesets in the queue, if they may enter it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from msgspec.structs import replace

from accord.checks.definitions import named_checks, require_none_left_behind
from accord.checks.proposals import no_checks_error
from accord.context import Context, Target
from accord.coordination.agents import OPERATOR, agent_key
from accord.coordination.changesets import Changeset, current_on_branch, load_changeset, load_current
from accord.coordination.intents import load_intent
from accord.coordination.sides import Forks, Place, Places
from accord.errors import AccordError, Code
from accord.git.history import is_ancestor
from accord.git.process import decode_path
from accord.git.status import read_status
from accord.landing import entries
from accord.landing.bench import Bench
from accord.landing.delivery import Destination
from accord.landing.entries import DEFAULT_PRIORITY, Entry, Rejection, State
from accord.landing.gate import Gate
from accord.landing.proposals import notice_merges
from accord.landing.publishing import author_of, draft_changeset, pin_commits, publish
from accord.store.database import Store
from accord.store.events import append_event


class Terms(NamedTuple):
    agent: str | None = None
    priority: int | None = None  # None keeps the one that it had.
    unverified_reason: str | None = None
    may_exceed_retries: bool = False


class Refusal(NamedTuple):
    branch: str
    changeset_id: str | None
    rejection: Rejection


def submit(context: Context, sides: Sequence[str], terms: Terms) -> list[Entry | Refusal]:
    """Publish and queue each side's commits. A side may also be a changeset's id."""
    notice_merges(context)
    places = Places(context)
    ids = dict.fromkeys(side for side in sides if side.startswith("cs-") and side not in places.branches)
    named = {place.name: place for place in (places.find(side) for side in dict.fromkeys(sides) if side not in ids)}
    work: dict[str, list[Place | Changeset]] = {}
    for changeset in (load_current(context.store, identifier) for identifier in ids):
        work.setdefault(changeset.target, []).append(changeset)
    for place in named.values() if sides else [places.here()]:
        work.setdefault(places.target_of(place), []).append(place)
    return [answer for branch, items in work.items() for answer in _submit_to(context, branch, items, terms)]


def _submit_to(context: Context, branch: str, work: Sequence[Place | Changeset], terms: Terms) -> list[Entry | Refusal]:
    store, asked_at = context.store, context.store.now()
    target = Destination(context, branch).read()
    require_means_to_land(context, target, terms)
    changesets = [each for each in work if isinstance(each, Changeset)]
    wanted = [each for each in work if isinstance(each, Place)]
    answers = list(_draft_all(context, target, wanted, terms))
    drafts = [answer for answer in answers if isinstance(answer, Changeset)]
    pin_commits(context, drafts, terms.agent)
    with store.transaction():
        for draft in drafts:
            if landed := _landed_since(store, draft, asked_at):
                answers.append(landed)
            elif newer := _overtaken_since(context, draft, asked_at):
                changesets.append(newer)
            else:
                changesets.append(_with_uncommitted(publish(store, draft), draft))
        require_own(context, changesets)
    return [
        *enqueue(context, target, changesets, terms),
        *(each for each in answers if not isinstance(each, Changeset)),
    ]


def _landed_since(store: Store, draft: Changeset, moment: str) -> Entry | None:
    """Another call for the same commit may have landed it while this one was reading it."""
    last = entries.last_entry_of_branch(store, draft.branch)
    if last and last.state is State.LANDED and str(last.finished_at) >= moment:
        return last if load_changeset(store, last.changeset_id).git_ref == draft.git_ref else None
    return None


def _overtaken_since(context: Context, draft: Changeset, moment: str) -> Changeset | None:
    """Or published later commits of the branch, which these must not supersede."""
    other = current_on_branch(context.store, draft.branch)
    if other and other.created_at >= moment and other.git_ref != draft.git_ref and other.target == draft.target:
        return other if is_ancestor(context.repository.git, draft.git_ref, other.git_ref) else None
    return None


def require_own(context: Context, changesets: Sequence[Changeset]) -> None:
    """Or a token could replace another's work, or approve commits of its own that went in under another's name."""
    for each in changesets if context.caller.is_proven else ():
        owner = load_intent(context.store, each.intent_id).agent_id
        if agent_key(owner) != agent_key(str(context.caller.agent)):
            hint = "An agent's token publishes and lands only its own. Send its owner a message, or adopt its intent."
            raise AccordError(Code.FORBIDDEN, f"`{each.branch}` is `{owner}`'s work.", hint)


def require_means_to_land(context: Context, target: Target, terms: Terms) -> None:
    context.repository.committer()
    require_none_left_behind(context)
    may_go_unverified = terms.unverified_reason or target.policy.gate.allow_unverified
    if not may_go_unverified and not named_checks(context, target.policy):
        raise no_checks_error(context, target)


def _draft_all(
    context: Context, target: Target, places: Sequence[Place], terms: Terms
) -> Iterator[Changeset | Entry | Refusal]:
    forks = Forks(context, target.commit, [place.head for place in places])
    with Bench(context, target.commit, target.policy) as bench, ThreadPoolExecutor(4) as pool:
        for done, (place, uncommitted) in enumerate(zip(places, pool.map(_uncommitted, places), strict=True)):
            context.progress(f"Reading {place.name} ({done + 1} of {len(places)})")
            fork = forks.of(place.head)
            if not fork.commits:
                yield _nothing_new(context, target, place, uncommitted)
                continue
            try:
                draft = draft_changeset(bench, target, place, fork, author_of(context, place, terms.agent))
            except AccordError as error:
                yield Refusal(place.name, None, Rejection.of(error))
            else:
                yield replace(draft, uncommitted=uncommitted)


def _uncommitted(place: Place) -> list[str]:
    if place.offer and place.offer.has_edits:
        return ["the latest edits"]
    return [decode_path(edit.path) for edit in read_status(place.worktree.git)][:100] if place.worktree else []


def _with_uncommitted(changeset: Changeset, draft: Changeset) -> Changeset:
    return replace(changeset, uncommitted=draft.uncommitted)


def _nothing_new(context: Context, target: Target, place: Place, uncommitted: list[str]) -> Entry | Refusal:
    """Asking again for what has landed, as after a lost reply, gets the same answer."""
    last = entries.last_entry_of_branch(context.store, place.name)
    was_queued = last and load_changeset(context.store, last.changeset_id).git_ref == place.head
    if last and was_queued and last.state in (State.LANDED, State.QUEUED) and not uncommitted:
        return _landed_before(context, target, place, last) if last.state is State.LANDED else last
    if place.branch == target.branch:
        hint = "Name what to land, or run this in its worktree: accord land BRANCH"
    else:
        hint = "Only commits land. Commit its edits first." if uncommitted else "Commit some work on it first."
    reason = f"`{place.name}` has no commit that `{target.branch}` lacks."
    return Refusal(place.name, None, Rejection(code=Code.INVALID_INPUT, reason=reason, hints=[hint]))


def _landed_before(context: Context, target: Target, place: Place, entry: Entry) -> Entry | Refusal:
    with Bench(context, target.commit, target.policy, private=True) as bench:
        merge = bench.merger.merge(target.commit, place.head)
        if not merge.clean or merge.tree == bench.objects.tree_of(target.commit):
            return entry
    reason = f"`{place.name}` landed earlier, and `{target.branch}` has undone some of it since."
    hint = f"Revert that revert on a new branch from `{target.branch}`, and land that."
    return Refusal(place.name, entry.changeset_id, Rejection(code=Code.INVALID_TRANSITION, reason=reason, hints=[hint]))


def enqueue(context: Context, target: Target, changesets: Sequence[Changeset], terms: Terms) -> list[Entry | Refusal]:
    """The queue admits on approval, dependencies and plan findings. The rest is judged on the merged tree."""
    gate, store = Gate(context, target), context.store
    refused = {each.id: gate.unapproved(each, each.files) for each in changesets}
    with store.transaction():
        queued = {entry.intent_id for entry in entries.queued_entries(store, target.branch)}
        for changeset in changesets:
            refused[changeset.id] = refused[changeset.id] or _out_of_retries(context, changeset, terms)
        while True:  # Refusing one may leave another without what it depends on.
            admitted = [each for each in changesets if not refused[each.id]]
            ahead = queued | {each.intent_id for each in admitted}
            refused |= {each.id: gate.out_of_turn(each.intent_id, ahead) for each in admitted}
            if not any(refused[each.id] for each in admitted):
                break
        return [
            Refusal(each.branch, each.id, rejection)
            if (rejection := refused[each.id])
            else _place(context, each, terms)
            for each in changesets
        ]


def _out_of_retries(context: Context, changeset: Changeset, terms: Terms) -> Rejection | None:
    last = entries.last_entry(context.store, changeset.intent_id)
    if not last or last.state is not State.FAILED or terms.may_exceed_retries:
        return None
    reason = f"`{changeset.branch}` was returned {last.retries + 1} times, which is past `max_retries`."
    return Rejection(
        code=Code.RESOURCE_LIMIT, reason=reason, hints=["Stop, and tell the operator what you have tried."]
    )


def _place(context: Context, changeset: Changeset, terms: Terms) -> Entry:
    store = context.store
    last = entries.last_entry(store, changeset.intent_id)
    if last and last.state is State.LANDED and last.changeset_id == changeset.id:  # Just now, by another call.
        return last
    is_waiting = last is not None and last.state is State.QUEUED
    entry = Entry(
        id=last.id if last and is_waiting else store.next_number("queue_entries"),  # A new revision keeps its place.
        changeset_id=changeset.id,
        intent_id=changeset.intent_id,
        branch=changeset.branch,
        target=changeset.target,
        priority=terms.priority or (last.priority if last else DEFAULT_PRIORITY),
        retries=last.retries + bool(last.rejection and last.rejection.uses_a_retry) if last else 0,
        unverified_reason=terms.unverified_reason,
        notes=_left_behind(changeset.uncommitted),
        queued_at=last.queued_at if last and is_waiting else store.now(),
    )
    if entry != last:
        store.insert("queue_entries", entry, replace_by="id")
        store.execute("UPDATE changesets SET queued = (id = ?) WHERE intent_id = ?", changeset.id, changeset.intent_id)
        actor = OPERATOR if terms.unverified_reason else changeset.agent_id
        append_event(
            store, "queue.added", actor, changeset.id, priority=entry.priority, unverified=terms.unverified_reason
        )
    return entry


def _left_behind(uncommitted: list[str]) -> list[str]:
    more = ", and more" if len(uncommitted) > 3 else ""
    return [f"Not committed, so not part of it: {', '.join(uncommitted[:3])}{more}"] if uncommitted else []
