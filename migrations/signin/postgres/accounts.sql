CREATE TABLE accounts (
    subject       TEXT PRIMARY KEY,
    recovery_hash TEXT NOT NULL UNIQUE,
    created_at    BIGINT NOT NULL
);

CREATE TABLE passkeys (
    -- The hash of the credential's id.
    id         TEXT PRIMARY KEY,
    subject    TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    -- Its public key and its counter, as JSON.
    passkey    TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    used_at    BIGINT NOT NULL
);
CREATE INDEX passkeys_of_subject ON passkeys (subject);

CREATE TABLE invitations (
    subject    TEXT PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);
CREATE INDEX invitations_expiry ON invitations (expires_at);
