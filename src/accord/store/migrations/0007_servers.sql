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
    worker TEXT,
    started_at TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    output TEXT NOT NULL,
    outcome JSON
);
