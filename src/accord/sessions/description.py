"""Describe a feature branch for its pull request. It covers every session that has worked on the branch."""

from collections.abc import Iterator, Sequence

from accord.context import Context
from accord.github.markdown import block, document, literal, table
from accord.landing import descriptions
from accord.landing.entries import Entry
from accord.sessions.records import Session, sessions_on, tasks_of
from accord.sessions.reports import AgentRow, rows_of

MAX_GOAL_LENGTH = 4000


def of_branch(context: Context, session: Session, commits: Sequence[str], tip: str) -> str:
    store = context.store
    sessions = sessions_on(store, session.branch)
    rows = [row for each in sessions for row in rows_of(context, each)]
    intents = {task.intent_id for each in sessions for task in tasks_of(store, each) if task.intent_id}
    history = store.all(Entry, "SELECT * FROM queue_entries WHERE target = ? ORDER BY id", session.branch)
    return document(
        {
            "Goal": "\n\n".join(
                block(goal[:MAX_GOAL_LENGTH]) for goal in dict.fromkeys(each.goal for each in sessions)
            ),
            "Evidence": _evidence(session, tip),
            "Agents": table(["Agent", "Model", "Task", "Outcome", "Files", "Tokens", "Cost"], map(_contribution, rows)),
            "Findings": descriptions.of_findings(store, {entry.branch for entry in history}, intents),
            "In the queue": table(["Branch", "What happened", "Then"], _incidents(history)),
            "Commits": descriptions.of_commits(context, commits),
        }
    )


def _contribution(row: AgentRow) -> list[str]:
    tokens = "" if row.input_tokens is None else f"{row.input_tokens:,} in, {row.output_tokens or 0:,} out"
    return [
        *(literal(text or "") for text in (row.agent_id, row.model or row.client, row.title)),
        row.activity,
        literal(", ".join(row.files)),
        tokens,
        "" if row.cost_usd is None else f"${row.cost_usd:.2f}",
    ]


def _incidents(history: Sequence[Entry]) -> Iterator[list[str]]:
    latest = {entry.intent_id: entry for entry in history}
    for entry in history:
        if happened := entry.rejection.reason if entry.rejection else " ".join(entry.notes):
            last = latest[entry.intent_id]
            yield [literal(entry.branch), literal(happened), last.state if last is entry else f"revised, {last.state}"]


def _evidence(session: Session, tip: str) -> str:
    validation = session.validation
    if not validation or validation.commit != tip:
        return "The branch as a whole has not been validated yet."
    if validation.collisions:
        return f"It collides with {literal(session.base)}:\n\n" + block("\n".join(validation.collisions))
    merged = f", merged with {literal(session.base)} at {validation.merged_with[:10]}" if validation.merged_with else ""
    fixes = f"\n\nFix cycles before this result: {session.fix_cycles}." if session.fix_cycles else ""
    return descriptions.of_evidence(f"{tip[:10]}{merged}", validation.evidence) + fixes
