"""Changesets in the store: a commit that is offered for an intent, with who made it and why."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from accord.coordination.agents import agent_key
from accord.coordination.intents import IntentStatus, load_intent, set_status
from accord.errors import AccordError, Code
from accord.store.database import Store
from accord.store.events import append_event

CURRENT = "status IN ('PROVISIONAL', 'VALIDATED', 'ACCEPTED')"

ChangesetId = Annotated[str, Meta(description="A changeset's id, such as cs-1.")]
Verification = Literal["VERIFIED", "UNVERIFIED"]
Notes = list[str | dict[str, Any]]


class ChangesetStatus(StrEnum):
    PROVISIONAL = "PROVISIONAL"
    VALIDATED = "VALIDATED"
    ACCEPTED = "ACCEPTED"
    COMMITTED = "COMMITTED"
    SUPERSEDED = "SUPERSEDED"
    DISCARDED = "DISCARDED"

    @property
    def is_current(self) -> bool:
        return self in (ChangesetStatus.PROVISIONAL, ChangesetStatus.VALIDATED, ChangesetStatus.ACCEPTED)


class Changeset(Struct, kw_only=True):
    id: str = ""
    intent_id: str = ""
    revision: int = 1
    agent_id: str
    model: str | None = None
    summary: str
    status: ChangesetStatus = ChangesetStatus.PROVISIONAL
    fingerprint: str
    git_ref: str
    base_ref: str
    target: str
    branch: str
    worktree: str | None = None
    worktree_tree: str | None = None  # What the worktree held when this was published, uncommitted edits included.
    uncommitted: list[str] = []
    files: list[str] = []
    symbols: list[str] = []
    contracts: list[str] = []
    dependencies: list[str] = []
    tests: Notes = []  # As the agent reported them. They are never evidence.
    decisions: Notes = []
    provenance: dict[str, Any] = {}
    patch_id: str | None = None  # Names the diff. Worked out only where an approval needs it.
    queued: bool = False
    verification: Verification | None = None
    landed_commit: str | None = None
    created_at: str = ""


class Approval(Struct):
    intent_id: str
    patch_id: str
    approver: str
    by_operator: bool


def load_changeset(store: Store, identifier: str) -> Changeset:
    if changeset := store.first(Changeset, "SELECT * FROM changesets WHERE id = ?", identifier.strip().lower()):
        return changeset
    raise AccordError(Code.NOT_FOUND, f"There is no changeset `{identifier}`.", "`accord work query` lists them.")


def load_current(store: Store, identifier: str) -> Changeset:
    changeset = load_changeset(store, identifier)
    if changeset.status is ChangesetStatus.SUPERSEDED:
        newest = latest_changeset(store, changeset.intent_id) or changeset
        raise AccordError(Code.STALE_CHANGESET, f"{changeset.id} has a newer revision.", f"Use {newest.id}.")
    if not changeset.status.is_current:
        hint = "Publish further work as a new changeset."
        raise AccordError(Code.INVALID_TRANSITION, f"{changeset.id} is {changeset.status}.", hint)
    return changeset


def latest_changeset(store: Store, intent_id: str) -> Changeset | None:
    return store.first(Changeset, "SELECT * FROM changesets WHERE intent_id = ? ORDER BY revision DESC", intent_id)


def current_on_branch(store: Store, branch: str) -> Changeset | None:
    return store.first(
        Changeset,
        f"SELECT * FROM changesets WHERE branch = ? AND {CURRENT} ORDER BY created_at DESC",
        branch,
    )


def add_revision(store: Store, changeset: Changeset) -> None:
    previous = retire_latest(store, changeset.intent_id, ChangesetStatus.SUPERSEDED)
    changeset.id, changeset.created_at = f"cs-{store.next_number('changesets')}", store.now()
    changeset.revision = previous.revision + 1 if previous else 1
    store.insert("changesets", changeset)
    provenance = {"intent": changeset.intent_id, "commit": changeset.git_ref, "model": changeset.model}
    append_event(store, "changeset.published", changeset.agent_id, changeset.id, **provenance)
    set_status(store, load_intent(store, changeset.intent_id), IntentStatus.PROVISIONAL, changeset.agent_id)


def retire_latest(store: Store, intent_id: str, status: ChangesetStatus) -> Changeset | None:
    latest = latest_changeset(store, intent_id)
    if latest and latest.status.is_current:
        store.update("changesets", latest.id, status=status, queued=False)
    return latest


def promote(store: Store, changeset: Changeset, status: ChangesetStatus, actor: str, **details: object) -> None:
    """Record a step towards landing, with the changeset's `verification` and `landed_commit` as they now stand."""
    changeset.status = status
    facts = {"verification": changeset.verification, "landed_commit": changeset.landed_commit}
    store.update("changesets", changeset.id, status=status, **facts)
    append_event(store, f"changeset.{status.lower()}", actor, changeset.id, **facts, **details)
    if status is not ChangesetStatus.COMMITTED:  # Finishing an intent does more, and is done for many at once.
        set_status(store, load_intent(store, changeset.intent_id), IntentStatus(status), actor)


def is_author(store: Store, changeset: Changeset, agent: str) -> bool:
    """Of any revision, so that handing work over is no way to approve it."""
    authors = store.column("SELECT agent_id FROM changesets WHERE intent_id = ?", changeset.intent_id)
    return agent_key(agent) in map(agent_key, [*authors, load_intent(store, changeset.intent_id).agent_id])


def approvals_of(store: Store, intent_id: str, patch_id: str) -> list[Approval]:
    return store.all(Approval, "SELECT * FROM approvals WHERE intent_id = ? AND patch_id = ?", intent_id, patch_id)
