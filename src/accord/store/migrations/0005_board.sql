CREATE TABLE projects (
    id BIGINT PRIMARY KEY,
    goal TEXT NOT NULL,
    constraints TEXT NOT NULL,
    require_review BOOLEAN NOT NULL,
    last_plan JSON,
    created_at TEXT NOT NULL
);

-- `unmet` counts the dependencies that are not done, and `depth` is the longest chain of tasks that wait for this one.
-- Both are kept, not derived, so that finding ready work costs the same however many tasks there are.
CREATE TABLE tasks (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    role TEXT NOT NULL,
    priority INTEGER NOT NULL,
    status TEXT NOT NULL,
    depends_on JSON NOT NULL,
    scopes JSON NOT NULL,
    unmet INTEGER NOT NULL CHECK (unmet >= 0),
    depth INTEGER NOT NULL,
    claimed_by TEXT REFERENCES agents,
    claimed_at TEXT,
    last_holder TEXT REFERENCES agents,
    lease_id TEXT UNIQUE REFERENCES leases ON DELETE SET NULL,
    iteration INTEGER NOT NULL,
    summary TEXT NOT NULL,
    artifacts JSON NOT NULL,
    intent_id TEXT UNIQUE REFERENCES intents,
    workspace_name TEXT,
    left_behind JSON,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    CHECK ((claimed_by IS NULL) OR status != 'open')
);
CREATE INDEX tasks_in_order ON tasks (project_id, priority, id);
CREATE INDEX tasks_by_status ON tasks (project_id, status, priority, id);
CREATE INDEX ready_tasks ON tasks (project_id, priority, id) WHERE status = 'open' AND unmet = 0;
CREATE INDEX urgent_tasks ON tasks (project_id, priority, depth DESC, id) WHERE status = 'open' AND unmet = 0;
CREATE INDEX tasks_by_holder ON tasks (claimed_by, status);
CREATE INDEX tasks_with_code ON tasks (intent_id) WHERE intent_id IS NOT NULL AND status NOT IN ('done', 'cancelled');

CREATE TABLE task_dependencies (
    needed_id BIGINT NOT NULL REFERENCES tasks,
    task_id BIGINT NOT NULL REFERENCES tasks,
    PRIMARY KEY (needed_id, task_id)
);

CREATE TABLE submissions (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    task_id BIGINT NOT NULL REFERENCES tasks,
    submitted_by TEXT NOT NULL REFERENCES agents,
    content TEXT NOT NULL,
    self_assessment TEXT NOT NULL,
    status TEXT NOT NULL,
    escalated BOOLEAN NOT NULL,
    changeset_id TEXT REFERENCES changesets,
    code JSON,
    created_at TEXT NOT NULL
);
CREATE UNIQUE INDEX one_pending_submission ON submissions (task_id) WHERE status = 'pending';
CREATE INDEX submissions_by_task ON submissions (task_id);
CREATE INDEX submissions_by_status ON submissions (project_id, status, id);

CREATE TABLE reviews (
    id BIGINT PRIMARY KEY,
    submission_id BIGINT NOT NULL UNIQUE REFERENCES submissions,
    task_id BIGINT NOT NULL REFERENCES tasks,
    reviewer TEXT NOT NULL,
    verdict TEXT NOT NULL,
    comments TEXT NOT NULL,
    created_at TEXT NOT NULL
);
CREATE INDEX reviews_by_task ON reviews (task_id);

-- Notes for a reviewer. The gate never reads them.
CREATE TABLE check_runs (
    check_id BIGINT PRIMARY KEY,
    task_id BIGINT NOT NULL REFERENCES tasks,
    command TEXT NOT NULL,
    exit_code INTEGER,
    passed BOOLEAN NOT NULL,
    duration_seconds DOUBLE PRECISION NOT NULL,
    stdout TEXT NOT NULL,
    stderr TEXT NOT NULL
);
CREATE INDEX check_runs_by_task ON check_runs (task_id);

-- Saving a key again adds a row, so nothing that was written is lost.
CREATE TABLE context_entries (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    key TEXT NOT NULL,
    content TEXT NOT NULL,
    tags JSON NOT NULL,
    author TEXT NOT NULL,
    is_current BOOLEAN NOT NULL,
    folded TEXT NOT NULL,
    updated_at TEXT NOT NULL
);
CREATE UNIQUE INDEX one_current_entry ON context_entries (project_id, key) WHERE is_current;
CREATE INDEX context_in_order ON context_entries (project_id, id);

-- The stems of the current entries' words, and their tags behind a `#`. Plain SQL, so that any database can search it.
CREATE TABLE context_terms (
    project_id BIGINT NOT NULL,
    term TEXT NOT NULL,
    entry_id BIGINT NOT NULL REFERENCES context_entries,
    weight DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (project_id, term, entry_id)
);
CREATE INDEX context_terms_by_entry ON context_terms (entry_id);

CREATE TABLE decisions (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    decision TEXT NOT NULL,
    rationale TEXT NOT NULL,
    author TEXT NOT NULL,
    superseded_by BIGINT REFERENCES decisions,
    created_at TEXT NOT NULL
);
CREATE INDEX decisions_in_order ON decisions (project_id, id);

CREATE TABLE discussions (
    id BIGINT PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    topic TEXT NOT NULL,
    status TEXT NOT NULL,
    opened_by TEXT NOT NULL,
    conflict_id TEXT REFERENCES findings,
    resolution TEXT NOT NULL,
    decision_id BIGINT REFERENCES decisions,
    created_at TEXT NOT NULL,
    resolved_at TEXT
);
CREATE INDEX discussions_in_order ON discussions (project_id, id);

CREATE TABLE posts (
    id BIGINT PRIMARY KEY,
    discussion_id BIGINT NOT NULL REFERENCES discussions,
    agent_id TEXT NOT NULL REFERENCES agents,
    position TEXT NOT NULL,
    created_at TEXT NOT NULL
);
CREATE INDEX posts_in_order ON posts (discussion_id, id);
