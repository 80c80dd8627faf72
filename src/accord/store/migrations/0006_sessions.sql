-- The branch that a project's work starts from and lands on, where that is not the repository's target.
ALTER TABLE projects ADD COLUMN target TEXT;

-- Branches that the queue moves here, whatever `deliver` says: a feature branch reaches the remote as a whole.
CREATE TABLE local_targets (target TEXT PRIMARY KEY);

-- A change that waits in a pull request of its own. The row goes when that is merged or closed.
CREATE TABLE proposals (
    intent_id TEXT PRIMARY KEY REFERENCES intents,
    entry_id BIGINT NOT NULL REFERENCES queue_entries,
    target TEXT NOT NULL,
    head TEXT NOT NULL,
    pushed TEXT NOT NULL,
    number BIGINT NOT NULL,
    url TEXT NOT NULL,
    originals JSON NOT NULL,
    asked_at TEXT NOT NULL
);

CREATE TABLE sessions (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL UNIQUE REFERENCES projects,
    goal TEXT NOT NULL,
    state TEXT NOT NULL,
    branch TEXT NOT NULL,
    base TEXT NOT NULL,
    made_branch_at TEXT,
    options JSON NOT NULL,
    host TEXT,
    validation JSON,
    fix_cycles INTEGER NOT NULL,
    pull_request JSON,
    notes JSON NOT NULL,
    started_at TEXT NOT NULL
);
CREATE UNIQUE INDEX one_session_on_a_branch ON sessions (branch) WHERE state NOT IN ('COMPLETE', 'FAILED', 'CANCELLED');

-- One run of one agent, from its prompt to its last word. A planner's has no task.
CREATE TABLE turns (
    id BIGINT PRIMARY KEY,
    session_id BIGINT NOT NULL REFERENCES sessions,
    task_id BIGINT REFERENCES tasks,
    agent_id TEXT NOT NULL,
    purpose TEXT NOT NULL,
    program JSON NOT NULL,
    ending TEXT,
    transcript JSON NOT NULL,
    tree_before TEXT,
    handed_in_at TEXT,
    refusal JSON,
    started_at TEXT NOT NULL,
    ended_at TEXT
);
CREATE INDEX turns_by_session ON turns (session_id, id);
CREATE INDEX turns_by_task ON turns (task_id, id);

-- Tasks that their session has left to the operator.
CREATE TABLE holds (task_id BIGINT PRIMARY KEY REFERENCES tasks, reason TEXT NOT NULL);

-- What the user last asked for in each conversation in Claude Code. It is the goal, if a session starts there.
CREATE TABLE wishes (host TEXT PRIMARY KEY, goal TEXT NOT NULL, is_question BOOLEAN NOT NULL);
