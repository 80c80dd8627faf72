-- `id` covers the tree and all that decides how the check runs.
CREATE TABLE evidence (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    passed BOOLEAN NOT NULL,
    exit_code INTEGER,
    stdout TEXT NOT NULL,
    stderr TEXT NOT NULL,
    duration_ms BIGINT NOT NULL,
    runs INTEGER NOT NULL
);

CREATE TABLE queue_entries (
    id BIGINT PRIMARY KEY,
    changeset_id TEXT NOT NULL REFERENCES changesets,
    intent_id TEXT NOT NULL REFERENCES intents,
    branch TEXT NOT NULL,
    target TEXT NOT NULL,
    priority INTEGER NOT NULL,
    state TEXT NOT NULL,
    retries INTEGER NOT NULL,
    unverified_reason TEXT,
    notes JSON NOT NULL,
    rejection JSON,
    queued_at TEXT NOT NULL,
    finished_at TEXT
);
CREATE UNIQUE INDEX one_place_in_the_queue ON queue_entries (intent_id) WHERE state = 'queued';
CREATE INDEX queue_entries_by_state ON queue_entries (state, target);
CREATE INDEX queue_entries_by_intent ON queue_entries (intent_id, id);
CREATE INDEX queue_entries_by_branch ON queue_entries (branch, id);

CREATE TABLE paused_queues (target TEXT PRIMARY KEY);

-- A ref move that has begun. Git and the store cannot commit together, so recovery reads the ref to learn how it ended.
CREATE TABLE deliveries (target TEXT PRIMARY KEY, new_commit TEXT NOT NULL, cargo JSON NOT NULL);
