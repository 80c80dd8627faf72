CREATE TABLE schema_version (version INTEGER NOT NULL);
INSERT INTO schema_version VALUES (0);

CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL);

-- The payload is TEXT, not JSON, because the hash covers its exact characters.
CREATE TABLE events (
    seq BIGINT PRIMARY KEY,
    at TEXT NOT NULL,
    kind TEXT NOT NULL,
    actor TEXT NOT NULL,
    subject TEXT NOT NULL,
    payload TEXT NOT NULL,
    previous_hash TEXT NOT NULL,
    hash TEXT NOT NULL
);
CREATE INDEX events_by_subject ON events (subject, seq);

-- One row. Without it, events cut from the tail would leave a valid chain.
CREATE TABLE chain_head (seq BIGINT NOT NULL, hash TEXT NOT NULL);
INSERT INTO chain_head VALUES (0, '');
