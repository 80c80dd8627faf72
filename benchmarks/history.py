"""A store with a long past. One task really goes from plan to landed, and its rows are then multiplied."""

import shutil
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from callers import call_in_process
from fixtures import commit_all, init_repository

from accord.store.database import Store
from accord.store.events import append_event
from accord.store.sqlite import Sqlite

EVENTS_A_TASK = 10
TOPICS = "billing checkout search login export reports cache queue mail sessions uploads pricing".split()
LONG_AGO = "'2020-01-01T00:00:00.000Z'"

# What differs in copy `n` of each table's first row. Copies count from 100, clear of the real rows.
_AGENT = "'past-' || (100 + n % 100)"
_INTENT, _CHANGESET = "'i-' || n", "'cs-' || n"
_BRANCH, _COMMIT = "'accord/task-' || n", "printf('%040d', n)"
ONE_FOR_EACH_TASK = {
    "intents": {"id": _INTENT, "seq": "n", "agent_id": _AGENT, "task": "'task-' || n"},
    "changesets": {"id": _CHANGESET, "intent_id": _INTENT, "agent_id": _AGENT, "branch": _BRANCH, "git_ref": _COMMIT},
    "queue_entries": {"id": "n", "changeset_id": _CHANGESET, "intent_id": _INTENT, "branch": _BRANCH},
    "evidence": {"id": _COMMIT, "fingerprint": _COMMIT},
    "tasks": {"id": "n", "intent_id": _INTENT, "claimed_by": _AGENT, "workspace_name": "'task-' || n"},
    "submissions": {"id": "n", "task_id": "n", "submitted_by": _AGENT, "changeset_id": _CHANGESET},
    "reviews": {"id": "n", "submission_id": "n", "task_id": "n"},
    "messages": {"id": "'m-' || n", "seq": "n", "recipient": _AGENT, "to_agent_id": _AGENT, "read_at": LONG_AGO},
}
COUNTERS = ("intents", "changesets", "queue_entries", "tasks", "submissions", "reviews", "messages")


def build_store(file: Path, tasks: int) -> None:
    """One project, in which nine tasks in ten have been reviewed and landed."""
    with tempfile.TemporaryDirectory() as folder:
        repo = Path(folder)
        init_repository(repo)
        land_one_task(repo)
        made = repo / ".git/accord/accord.db"
        with closing(Store(Sqlite(made))) as store, store.transaction():
            multiply(store, tasks * 9 // 10)
        plan_and_talk(repo, tasks // 10)
        with closing(Store(Sqlite(made))) as store, store.transaction():
            for number in range(store.value("SELECT seq FROM chain_head"), tasks * EVENTS_A_TASK):
                append_event(store, "task.claimed", "past-100", f"task-{number // EVENTS_A_TASK}", holder="past-100")
            store.execute("DELETE FROM workspaces")
            store.execute("DELETE FROM observations")
            store.execute(f"UPDATE agents SET worktree = NULL, last_seen_at = {LONG_AGO}")
        shutil.move(made, file)


def land_one_task(repo: Path) -> None:
    """On the way, its plan collides with another, which is then given up."""
    call = partial(call_in_process, repo)
    call("checks set", name="nothing", argv=["true"])
    call("project create", goal="Keep the shop running")
    call("task add", title="Let a customer pay by invoice", scopes=["symbol:Invoice=extend"])
    work = call("task next", agent_id="author")
    rival = call("intent publish", agent_id="rival", summary="Drop invoices", scopes=["symbol:Invoice=remove"])
    call("work discard", intent_id=rival["intent"]["id"], reason="They are needed")
    Path(work["workspace"]["path"], "invoices.py").write_text("def invoice(order):\n    return order.total\n")
    commit_all(Path(work["workspace"]["path"]))
    submission = call("review submit", task_id=1, agent_id="author", content="Invoices can be paid")
    call("review post", submission_id=submission["id"], agent_id="reviewer", verdict="approve")
    call("queue run")
    if not call("task list", status="done"):
        raise SystemExit("The task that the history is made from did not land.")


def multiply(store: Store, tasks: int) -> None:
    """A tenth of the tasks had a finding, and an agent stays for a hundred of them."""
    name = "'past-' || n"
    copy_first_row(store, "agents", max(tasks // 100, 100), {"id": name, "key": name, "name": name})
    for table, columns in ONE_FOR_EACH_TASK.items():
        copy_first_row(store, table, tasks, columns)
    sides = {"source_intent_id": _INTENT, "target_intent_id": "'i-' || (n + 1)"}
    copy_first_row(store, "findings", tasks // 10, {"id": "printf('f-%010d', n)", **sides})
    for counter in COUNTERS:
        store.execute("UPDATE counters SET value = ? WHERE name = ?", 100 + tasks, counter)


def copy_first_row(store: Store, table: str, count: int, differences: dict[str, str]) -> None:
    columns = [differences.get(name, name) for name in store.column("SELECT name FROM pragma_table_info(?)", table)]
    store.execute(
        f"""WITH RECURSIVE numbers (n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)
            INSERT INTO {table} SELECT {", ".join(columns)} FROM numbers, (SELECT * FROM {table} LIMIT 1)""",
        99 + count,
    )


def plan_and_talk(repo: Path, count: int) -> None:
    """Open tasks, of which every other waits for the one before; and a note for each two, a debate for each twenty."""
    call = partial(call_in_process, repo)
    for start in range(0, count, 1000):
        drafts = [
            {"title": f"Mend {topic(n)}", "depends_on": [n - start - 1] * (n % 2), "scopes": [f"symbol:Part{n}"]}
            for n in range(start, min(start + 1000, count))
        ]
        call("project plan", tasks=drafts)
    for n in range(count // 2):
        call("context save", key=f"note-{n}", content=f"The code for {topic(n)} retries twice, then reports.")
    for n in range(count // 20):
        debate = call("discussion open", topic=f"Should {topic(n)} be cached?", agent_id="author")["id"]
        for agent in ("author", "reviewer"):
            call("discussion post", discussion_id=debate, agent_id=agent, position="Only for a minute")
        call("discussion resolve", discussion_id=debate, agent_id="author", resolution=f"Cache {topic(n)} briefly")


def topic(number: int) -> str:
    return f"{TOPICS[number % len(TOPICS)]} part{number}"
