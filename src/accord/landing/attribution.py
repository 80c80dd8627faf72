"""Which plan a changeset carries out when it names none, and the review that it then owes."""

from pathlib import Path

from msgspec.structs import replace

from accord.coordination import changesets
from accord.coordination.changesets import Changeset
from accord.coordination.intents import (
    Intent,
    blocking_findings,
    create_intent,
    load_intent,
    unfinished_intents,
)
from accord.coordination.scopes import Scope, surely_overlap
from accord.store.database import Store


def intent_for(store: Store, draft: Changeset, agent: str) -> Intent:
    """The plan that this work carries out, so that naming none is no way around its findings. Else a new one."""
    earlier = changesets.current_on_branch(store, draft.branch) or _current_at(store, draft.git_ref)
    if earlier and not (intent := load_intent(store, earlier.intent_id)).status.is_finished:
        return intent
    candidates = [*unfinished_intents(store, agent), *_planned_in(store, draft.worktree)]
    free = [intent for intent in candidates if not changesets.latest_changeset(store, intent.id)]
    blocked = {finding.source_intent_id for finding in blocking_findings(store)} if free else set()
    apart = [each for each in free if each.id not in blocked and _is_for_another_workspace(store, each, draft)]
    if not (free := [intent for intent in free if intent not in apart]):
        new = Intent(agent_id=agent, summary=draft.summary, worktree=draft.worktree)
        return create_intent(store, replace(new, needs_review=any(each.needs_review for each in apart)))
    touched = [
        *(Scope("file", path, "modify") for path in draft.files),
        *(Scope("symbol", name, "modify") for name in draft.symbols),
    ]
    matching = [
        each for each in free if any(surely_overlap(scope, other) for scope in each.scopes for other in touched)
    ]
    # Where it is not clear which, the one that is hardest to land.
    return max(matching or free, key=lambda each: (each.id in blocked or bool(each.on_hold), bool(each.depends_on)))


def _is_for_another_workspace(store: Store, intent: Intent, draft: Changeset) -> bool:
    """A task's code comes from its workspace. Whatever else its holder lands must not finish it."""
    query = "SELECT workspace_name FROM tasks WHERE intent_id = ? AND status NOT IN ('done', 'cancelled')"
    workspace = store.value(query, intent.id)
    is_there = draft.worktree and draft.worktree == intent.worktree
    return bool(workspace and not (intent.on_hold or is_there or workspace in _workspace_names(draft)))


def _current_at(store: Store, commit: str) -> Changeset | None:
    return store.first(Changeset, f"SELECT * FROM changesets WHERE git_ref = ? AND {changesets.CURRENT}", commit)


def owes_review(store: Store, draft: Changeset, agent: str) -> bool:
    """Work that needed a review still needs it under another plan, branch or name."""
    return _follows_a_reviewed_task(store, draft) or bool(
        store.value(
            """SELECT 1 FROM intents WHERE needs_review AND status != 'COMMITTED' AND (
                   worktree = ? OR (agent_id = ? AND worktree IS NULL AND status != 'DISCARDED')
                   OR id IN (SELECT intent_id FROM changesets WHERE branch = ? OR git_ref = ?))""",
            *(draft.worktree and Path(draft.worktree), agent, draft.branch, draft.git_ref),
        )
    )


def _follows_a_reviewed_task(store: Store, draft: Changeset) -> bool:
    """More work on the branch of a task's workspace, in a project that reviews everything."""
    names = _workspace_names(draft)
    query = f"""SELECT 1 FROM tasks JOIN projects ON projects.id = project_id WHERE require_review
        AND workspace_name IN ({", ".join("?" * len(names))})
        AND intent_id IN (SELECT intent_id FROM changesets WHERE branch = ?)"""
    return bool(store.value(query, *names, draft.branch))


def _workspace_names(draft: Changeset) -> list[str]:
    """Those that its branch could have been made for, under any prefix."""
    branch = draft.branch.partition("@")[0] or draft.branch
    return [branch[start:] for start in range(len(branch))]


def _planned_in(store: Store, worktree: str | None) -> list[Intent]:
    """Only in a linked worktree: in the main checkout, plans are published for everybody."""
    if not worktree or (Path(worktree) / ".git").is_dir():
        return []
    return [intent for intent in unfinished_intents(store) if intent.worktree == worktree]
