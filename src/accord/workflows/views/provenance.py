"""Where a queued change came from, who approved it, and what was run on it."""

from msgspec import Struct

from accord.context import Context
from accord.coordination.changesets import Changeset, Verification, approvals_of, load_changeset
from accord.landing.entries import Entry, State
from accord.shortening import one_line
from accord.store.events import read_events
from accord.workflows.views.overview import TITLE_LENGTH

_MAX_EVENTS = 100


class CheckMark(Struct):
    name: str
    passed: bool
    duration_ms: int


class TaskName(Struct):
    id: int
    title: str


class Change(Struct, kw_only=True):
    entry_id: int
    changeset_id: str
    summary: str
    branch: str
    target: str
    state: State
    agent_id: str
    model: str | None
    task: TaskName | None
    approvers: list[str]
    checks: list[CheckMark]  # Those on the tree that the target was moved to, or the one that sent it back.
    tested_tree: str | None
    verification: Verification | None
    commit: str | None
    reason: str | None  # Why it came back, or why its checks were skipped.
    retries: int
    queued_at: str
    finished_at: str | None


def describe_change(context: Context, entry: Entry) -> Change:
    store = context.store
    changeset = load_changeset(store, entry.changeset_id)
    has_landed = entry.state is State.LANDED
    tree = _tested_tree(context, changeset) if has_landed else None
    failure = entry.rejection and entry.rejection.check
    task = store.first(TaskName, "SELECT id, title FROM tasks WHERE intent_id = ?", entry.intent_id)
    return Change(
        entry_id=entry.id,
        changeset_id=changeset.id,
        summary=one_line(changeset.summary, TITLE_LENGTH),
        branch=entry.branch,
        target=entry.target,
        state=entry.state,
        agent_id=changeset.agent_id,
        model=changeset.model,
        task=TaskName(task.id, one_line(task.title, TITLE_LENGTH)) if task else None,
        approvers=[each.approver for each in approvals_of(store, entry.intent_id, changeset.patch_id or "")],
        checks=[CheckMark(failure.name, failure.passed, failure.duration_ms)] if failure else checks_on(context, tree),
        tested_tree=tree,
        verification=changeset.verification if has_landed else None,
        commit=changeset.landed_commit if has_landed else None,
        reason=entry.rejection.reason if entry.rejection else entry.unverified_reason,
        retries=entry.retries,
        queued_at=entry.queued_at,
        finished_at=entry.finished_at,
    )


def tree_of(context: Context, commit: str | None) -> str | None:
    """None if this clone lacks the commit: it was made on another machine, or was dropped with its batch."""
    is_here = commit and context.has_repository and context.objects.exists(commit)
    return context.objects.tree_of(commit) if commit and is_here else None


def checks_on(context: Context, tree: str | None) -> list[CheckMark]:
    """The last run of each."""
    events = read_events(context.store, None, tree, _MAX_EVENTS) if tree else []
    marks = {
        each.payload["check"]: CheckMark(
            each.payload["check"], each.kind == "check.passed", each.payload["duration_ms"]
        )
        for each in events
        if each.kind in ("check.passed", "check.failed")
    }
    return [marks[name] for name in sorted(marks)]


def _tested_tree(context: Context, changeset: Changeset) -> str | None:
    if changeset.verification != "VERIFIED":
        return None
    events = read_events(context.store, None, changeset.id, _MAX_EVENTS)
    tested = next((each.payload["tested_commit"] for each in reversed(events) if "tested_commit" in each.payload), None)
    return tree_of(context, tested) if tested else changeset.fingerprint
