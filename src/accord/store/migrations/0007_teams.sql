-- Only a hash is kept. With no agent, a token is the operator's.
CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    agent TEXT,
    label TEXT NOT NULL,
    created_at TEXT NOT NULL,
    revoked_at TEXT
);

-- A check that is running, or waits for a worker. The row goes once its outcome has been collected.
CREATE TABLE check_jobs (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    revision TEXT NOT NULL,
    orders JSON,
    only_on TEXT,
    worker TEXT,
    started_at TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    output TEXT NOT NULL,
    outcome JSON
);

-- Each row is one check at a time that some `accord worker` offers to run. One with a complaint gets none for a while.
CREATE TABLE workers (id TEXT PRIMARY KEY, expires_at TEXT NOT NULL, complaint TEXT, benched_until TEXT NOT NULL);

-- On one machine a file lock is the queue's lease. Among several, this is.
CREATE TABLE queue_leases (
    target TEXT PRIMARY KEY,
    holder TEXT NOT NULL,
    machine TEXT NOT NULL,
    expires_at TEXT NOT NULL
);

-- The operator's checks, where several machines must agree on them.
CREATE TABLE shared_checks (name TEXT PRIMARY KEY, definition JSON NOT NULL);

-- The name that a machine's branch or worktree has among the team, and what it last shared of it.
CREATE TABLE sides (
    name TEXT PRIMARY KEY,
    machine TEXT NOT NULL,
    own_name TEXT NOT NULL,
    offer JSON,
    seen_at TEXT NOT NULL,
    UNIQUE (machine, own_name)
);

-- `machine` is empty in a store that only one uses.
ALTER TABLE local_targets ADD COLUMN machine TEXT NOT NULL DEFAULT '';
ALTER TABLE evidence ADD COLUMN machine TEXT NOT NULL DEFAULT '';

-- The key to those of a row's values that one machine keeps to itself, since they tell of edits that it does not share.
ALTER TABLE findings ADD COLUMN private TEXT;
ALTER TABLE messages ADD COLUMN private TEXT;
ALTER TABLE evidence ADD COLUMN private TEXT;
ALTER TABLE check_runs ADD COLUMN private TEXT;

-- Each machine keeps what it has seen itself.
CREATE TABLE observations_by_machine (
    side TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    worktree TEXT,
    version TEXT NOT NULL,
    touches JSON NOT NULL,
    machine TEXT NOT NULL,
    unshared JSON NOT NULL,
    private TEXT,
    PRIMARY KEY (machine, side)
);
INSERT INTO observations_by_machine SELECT *, '', '[]', NULL FROM observations;
DROP TABLE observations;
ALTER TABLE observations_by_machine RENAME TO observations;

-- Ports are a machine's own.
CREATE TABLE workspaces_by_machine (
    path TEXT PRIMARY KEY,
    repository TEXT NOT NULL,
    first_port INTEGER NOT NULL,
    name TEXT,
    tenancy JSON,
    since TEXT NOT NULL,
    machine TEXT NOT NULL,
    UNIQUE (repository, name),
    UNIQUE (machine, first_port)
);
INSERT INTO workspaces_by_machine SELECT *, '' FROM workspaces;
DROP TABLE workspaces;
ALTER TABLE workspaces_by_machine RENAME TO workspaces;
CREATE INDEX workspaces_by_name ON workspaces (name);

-- So that what has finished costs nothing to those who look for what has not.
CREATE INDEX unfinished_intents_in_order ON intents (seq) WHERE status NOT IN ('COMMITTED', 'DISCARDED');
CREATE INDEX intents_by_status ON intents (status, seq);
CREATE INDEX current_changesets ON changesets (agent_id, created_at)
    WHERE status IN ('PROVISIONAL', 'VALIDATED', 'ACCEPTED');
CREATE INDEX queued_changesets ON changesets (worktree) WHERE queued;
CREATE INDEX tasks_by_project ON tasks (project_id, id);
CREATE INDEX tasks_by_workspace ON tasks (workspace_name);
CREATE INDEX unfinished_tasks ON tasks (project_id, id) WHERE status NOT IN ('done', 'cancelled');
CREATE INDEX unread_messages ON messages (recipient, seq) WHERE read_at IS NULL;
CREATE INDEX letters_of_return ON messages (to_agent_id, seq) WHERE kind = 'returned';
CREATE INDEX queue_entries_by_target ON queue_entries (target, id);
CREATE INDEX findings_by_gravity ON findings (status, severity, origin, id);
CREATE INDEX context_by_key ON context_entries (project_id, key, id);
CREATE INDEX assessments_by_pair ON assessments (intent_id, related_intent_id);
CREATE INDEX evidence_by_tree ON evidence (fingerprint);
CREATE INDEX submissions_of_all_projects ON submissions (status, id);
CREATE INDEX held_tasks ON tasks (id) WHERE status IN ('claimed', 'in_progress', 'in_review', 'landing');
CREATE INDEX finished_tasks ON tasks (project_id, updated_at, id) WHERE status IN ('done', 'cancelled');
CREATE INDEX settlements ON events (seq) WHERE kind IN ('finding.resolved', 'finding.overridden', 'finding.dismissed');
DROP INDEX messages_by_finding;
CREATE INDEX messages_by_finding ON messages (conflict_id) WHERE conflict_id IS NOT NULL;
