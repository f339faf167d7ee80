-- The assistants that have registered themselves.
CREATE TABLE oauth_clients (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    redirect_uris TEXT NOT NULL,
    -- NULL for a client that has no secret.
    secret_hash   TEXT,
    expires_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX oauth_clients_expiry ON oauth_clients (expires_at);

-- One person's yes to one assistant.
CREATE TABLE connections (
    -- The hash of a secret that each of its tokens holds.
    id          TEXT PRIMARY KEY,
    subject     TEXT NOT NULL,
    client_id   TEXT NOT NULL,
    client_name TEXT NOT NULL,
    -- How many refresh tokens it has had. It is 0 until its code is used.
    generation  INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    renewed_at  INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX connections_of_subject ON connections (subject);
CREATE INDEX connections_expiry ON connections (expires_at);

-- How often something has been done since it was first counted.
CREATE TABLE rations (
    name       TEXT PRIMARY KEY,
    used       INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX rations_expiry ON rations (expires_at);
