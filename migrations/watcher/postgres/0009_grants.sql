-- A person's sign-in to a source.
CREATE TABLE grants (
    id           TEXT PRIMARY KEY,
    -- NULL once it is only waiting to be revoked.
    owner        TEXT REFERENCES people (handle) ON DELETE SET NULL,
    source       TEXT NOT NULL,
    -- Of the source's URL at the time. The token goes nowhere else.
    origin       TEXT NOT NULL,
    -- A hash of the cookie of the browser in which it was made.
    browser      TEXT,
    -- Its tokens, encrypted. NULL once it has ended.
    sealed       BYTEA,
    -- Rises with each refresh.
    version      BIGINT NOT NULL DEFAULT 0,
    renew_at     BIGINT,
    -- One node is refreshing or revoking it.
    locked_until BIGINT,
    failures     BIGINT NOT NULL DEFAULT 0,
    created_at   BIGINT NOT NULL,
    UNIQUE (owner, source)
);

-- The handle of the person whose grant it uses.
ALTER TABLE subscriptions ADD COLUMN owner TEXT;

-- A sign-in that one browser has begun. It waits for a code of ours, or for the authorization server.
CREATE TABLE logins (
    id         TEXT PRIMARY KEY,
    person_id  TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    source     TEXT NOT NULL,
    -- These three are hashes.
    browser    TEXT NOT NULL,
    code       TEXT,
    state      TEXT UNIQUE,
    guesses    BIGINT NOT NULL DEFAULT 0,
    -- What it takes to redeem the server's code, encrypted. NULL once that has been tried.
    sealed     BYTEA,
    created_at BIGINT NOT NULL
);
CREATE INDEX logins_of_person ON logins (person_id);
CREATE INDEX logins_by_age ON logins (created_at);
