-- Times are Unix milliseconds.

CREATE TABLE keys (
    name   TEXT PRIMARY KEY,
    secret BLOB NOT NULL
) STRICT;

CREATE TABLE jobs (
    queue    TEXT NOT NULL,
    subject  TEXT NOT NULL,
    lane     TEXT NOT NULL,
    due_at   INTEGER NOT NULL,
    lease    INTEGER,
    failures INTEGER NOT NULL,
    again    INTEGER NOT NULL,
    PRIMARY KEY (queue, subject)
) STRICT;
CREATE INDEX jobs_due ON jobs (queue, lane, due_at);
CREATE INDEX jobs_leased ON jobs (queue, lane) WHERE lease IS NOT NULL;

CREATE TABLE api_keys (
    hash       TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE people (
    id        TEXT PRIMARY KEY,
    locale    TEXT,
    time_zone TEXT
) STRICT;

CREATE TABLE contacts (
    id         TEXT PRIMARY KEY,
    person_id  TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    -- A hash that is the same for every spelling of the address.
    identity   TEXT NOT NULL,
    address    TEXT NOT NULL,
    state      TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    UNIQUE (person_id, identity)
) STRICT;

CREATE TABLE subscriptions (
    id         TEXT PRIMARY KEY,
    source     TEXT NOT NULL,
    event      TEXT NOT NULL,
    arguments  TEXT NOT NULL,
    secret     TEXT NOT NULL,
    -- The source's own id for it, which each webhook carries.
    remote_id  TEXT,
    -- Everything up to here is stored. No webhook ever moves it.
    cursor     TEXT,
    -- Both are NULL while the subscription is queued for a check.
    checked_at INTEGER,
    refresh_at INTEGER,
    -- Checks that have failed in a row.
    failures   INTEGER NOT NULL,
    UNIQUE (source, event, arguments)
) STRICT;
CREATE INDEX subscriptions_by_remote_id ON subscriptions (source, remote_id);
CREATE INDEX subscriptions_to_refresh ON subscriptions (source, refresh_at);
CREATE INDEX subscriptions_to_repair ON subscriptions (source, checked_at);

CREATE TABLE watches (
    id              TEXT PRIMARY KEY,
    person_id       TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    source          TEXT NOT NULL,
    event           TEXT NOT NULL,
    arguments       TEXT NOT NULL,
    -- NULL once the watch is done, or if the source never accepted it.
    subscription_id TEXT REFERENCES subscriptions,
    state           TEXT NOT NULL,
    reason          TEXT,
    -- The highest value seen so far in the field that the profile orders events by.
    revision        INTEGER,
    created_at      INTEGER NOT NULL,
    UNIQUE (subscription_id, person_id)
) STRICT;
CREATE INDEX watches_of_person ON watches (person_id);

CREATE TABLE notices (
    id         INTEGER PRIMARY KEY,
    watch_id   TEXT NOT NULL REFERENCES watches ON DELETE CASCADE,
    event_id   TEXT NOT NULL,
    -- A hash of event_id, which may be too long for an index.
    event_hash TEXT NOT NULL,
    revision   INTEGER,
    data       TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    UNIQUE (watch_id, event_hash)
) STRICT;

CREATE TABLE deliveries (
    notice_id  INTEGER NOT NULL REFERENCES notices ON DELETE CASCADE,
    contact_id TEXT NOT NULL REFERENCES contacts ON DELETE CASCADE,
    -- One watch and one contact: their deliveries go out one at a time, in order.
    thread     TEXT NOT NULL,
    state      TEXT NOT NULL,
    attempts   INTEGER NOT NULL,
    reason     TEXT,
    sent_at    INTEGER,
    PRIMARY KEY (notice_id, contact_id)
) STRICT;
CREATE INDEX deliveries_queued ON deliveries (thread, notice_id) WHERE state = 'queued';
CREATE INDEX deliveries_to_contact ON deliveries (contact_id, state);
