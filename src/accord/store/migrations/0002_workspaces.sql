-- A row is a folder, which keeps its path and ports from one user to the next. With no name, it is in the pool.
CREATE TABLE workspaces (
    path TEXT PRIMARY KEY,
    repository TEXT NOT NULL,
    first_port INTEGER NOT NULL UNIQUE,
    name TEXT,
    tenancy JSON,
    since TEXT NOT NULL,
    UNIQUE (repository, name)
);
