-- `key` is the id without case, so that `Impl-1` and `impl-1` are one agent.
CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role TEXT,
    model TEXT,
    capabilities JSON NOT NULL,
    worktree TEXT,
    registered_at TEXT NOT NULL,
    last_seen_at TEXT NOT NULL
);
CREATE INDEX agents_by_worktree ON agents (worktree);

CREATE TABLE intents (
    id TEXT PRIMARY KEY,
    seq BIGINT NOT NULL UNIQUE,
    agent_id TEXT NOT NULL REFERENCES agents,
    summary TEXT NOT NULL,
    status TEXT NOT NULL,
    scopes JSON NOT NULL,
    depends_on JSON NOT NULL,
    task TEXT,
    rationale TEXT,
    metadata JSON NOT NULL,
    needs_review BOOLEAN NOT NULL,
    on_hold TEXT,
    worktree TEXT,
    created_at TEXT NOT NULL
);
CREATE INDEX intents_by_worktree ON intents (worktree);
CREATE INDEX unfinished_intents ON intents (agent_id) WHERE status NOT IN ('COMMITTED', 'DISCARDED');

-- Of claims and of tasks alike, so that one rule renews and expires them all.
CREATE TABLE leases (
    id TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL REFERENCES agents,
    lease_seconds INTEGER NOT NULL,
    expires_at TEXT NOT NULL
);
CREATE INDEX leases_by_agent ON leases (agent_id);
CREATE INDEX leases_by_expiry ON leases (expires_at);

CREATE TABLE claims (
    id TEXT PRIMARY KEY REFERENCES leases ON DELETE CASCADE,
    intent_id TEXT NOT NULL REFERENCES intents,
    scope JSON NOT NULL,
    reason TEXT
);
CREATE INDEX claims_by_intent ON claims (intent_id);

CREATE TABLE findings (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    severity TEXT NOT NULL,
    status TEXT NOT NULL,
    origin TEXT NOT NULL,
    caught_at TEXT NOT NULL,
    scope JSON NOT NULL,
    explanation TEXT NOT NULL,
    suggestion TEXT NOT NULL,
    locations JSON NOT NULL,
    evidence JSON NOT NULL,
    source_intent_id TEXT REFERENCES intents,
    target_intent_id TEXT REFERENCES intents,
    sides JSON NOT NULL,
    agents JSON NOT NULL,
    agreed_by JSON NOT NULL,
    resolution JSON
);
CREATE INDEX findings_by_status ON findings (status);

CREATE TABLE assessments (
    id TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL REFERENCES agents,
    intent_id TEXT NOT NULL REFERENCES intents,
    related_intent_id TEXT NOT NULL REFERENCES intents,
    verdict TEXT NOT NULL,
    action TEXT NOT NULL,
    rationale TEXT NOT NULL,
    created_at TEXT NOT NULL
);

-- `recipient` is an agent's key. An agent can be written to before it first appears.
CREATE TABLE messages (
    id TEXT PRIMARY KEY,
    seq BIGINT NOT NULL UNIQUE,
    recipient TEXT NOT NULL,
    from_agent_id TEXT NOT NULL,
    to_agent_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    message TEXT NOT NULL,
    conflict_id TEXT,
    changeset_id TEXT,
    details JSON NOT NULL,
    created_at TEXT NOT NULL,
    read_at TEXT
);
CREATE INDEX messages_by_recipient ON messages (recipient, seq);
CREATE INDEX messages_by_finding ON messages (conflict_id);

-- What each worktree was changing when it was last read, so that publishing a plan need not read it again.
CREATE TABLE observations (
    side TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL,
    worktree TEXT,
    version TEXT NOT NULL,
    touches JSON NOT NULL
);

CREATE TABLE changesets (
    id TEXT PRIMARY KEY,
    intent_id TEXT NOT NULL REFERENCES intents,
    revision INTEGER NOT NULL,
    agent_id TEXT NOT NULL REFERENCES agents,
    model TEXT,
    summary TEXT NOT NULL,
    status TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    git_ref TEXT NOT NULL,
    base_ref TEXT NOT NULL,
    target TEXT NOT NULL,
    branch TEXT NOT NULL,
    worktree TEXT,
    worktree_tree TEXT,
    uncommitted JSON NOT NULL,
    files JSON NOT NULL,
    symbols JSON NOT NULL,
    contracts JSON NOT NULL,
    dependencies JSON NOT NULL,
    tests JSON NOT NULL,
    decisions JSON NOT NULL,
    provenance JSON NOT NULL,
    patch_id TEXT,
    queued BOOLEAN NOT NULL,
    verification TEXT,
    landed_commit TEXT,
    created_at TEXT NOT NULL,
    UNIQUE (intent_id, revision)
);
CREATE INDEX changesets_by_branch ON changesets (branch);
CREATE INDEX changesets_by_commit ON changesets (git_ref);

-- An approval is of a diff, so it survives a rebase and nothing else.
CREATE TABLE approvals (
    intent_id TEXT NOT NULL REFERENCES intents,
    patch_id TEXT NOT NULL,
    approver TEXT NOT NULL,
    by_operator BOOLEAN NOT NULL,
    PRIMARY KEY (intent_id, patch_id, approver)
);

-- Commits whose work a target has under another id, which ancestry cannot show.
CREATE TABLE landed_commits (original TEXT PRIMARY KEY, landed_as TEXT NOT NULL);
