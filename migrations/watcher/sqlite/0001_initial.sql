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

-- When a lane that has a cap may next be sent to.
CREATE TABLE paces (
    lane    TEXT PRIMARY KEY,
    free_at INTEGER NOT NULL
) STRICT;

-- How far each IMAP folder has been read.
CREATE TABLE mailboxes (
    name     TEXT PRIMARY KEY,
    validity INTEGER NOT NULL,
    next_uid INTEGER NOT NULL
) STRICT;

-- The returned mails that have been acted on.
CREATE TABLE bounces (
    digest BLOB PRIMARY KEY
) STRICT;

-- The highest id is the key that browsers subscribe with.
CREATE TABLE push_keys (
    id     INTEGER NOT NULL PRIMARY KEY,
    secret BLOB NOT NULL
) STRICT;

CREATE TABLE people (
    id          TEXT PRIMARY KEY,
    handle      TEXT NOT NULL UNIQUE,
    -- If a ticket made them, a hash of whose it was.
    holder      TEXT,
    locale      TEXT,
    time_zone   TEXT,
    quiet_hours TEXT NOT NULL,
    -- When to look whether they are still needed.
    review_at   INTEGER
) STRICT;
CREATE INDEX people_to_review ON people (review_at) WHERE review_at IS NOT NULL;

CREATE TABLE api_keys (
    hash       TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    -- A key that has one opens /mcp for that person, and nothing else.
    person_id  TEXT UNIQUE REFERENCES people ON DELETE CASCADE,
    created_at INTEGER NOT NULL
) STRICT;

-- Those that have been used.
CREATE TABLE tickets (
    hash    TEXT PRIMARY KEY,
    used_at INTEGER NOT NULL
) STRICT;
CREATE INDEX tickets_by_age ON tickets (used_at);

-- Confirmation mails that nobody has answered.
CREATE TABLE confirmations (
    mailbox  TEXT NOT NULL,
    -- A hash of who asked on a sign-up page.
    asker    TEXT,
    sent_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX confirmations_by_mailbox ON confirmations (mailbox);
CREATE INDEX confirmations_by_asker ON confirmations (asker);
CREATE INDEX confirmations_by_age ON confirmations (sent_at);

CREATE TABLE contacts (
    id         TEXT PRIMARY KEY,
    person_id  TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    -- A hash that is the same for every spelling of the address.
    identity   TEXT NOT NULL,
    address    TEXT NOT NULL,
    confirmed  INTEGER NOT NULL,
    push_key   INTEGER REFERENCES push_keys,
    -- From a Retry-After.
    not_before INTEGER,
    created_at INTEGER NOT NULL,
    UNIQUE (person_id, identity)
) STRICT;
CREATE INDEX contacts_by_identity ON contacts (identity);
CREATE INDEX contacts_unconfirmed ON contacts (created_at) WHERE confirmed = 0;

CREATE TABLE suppressions (
    identity TEXT PRIMARY KEY,
    state    TEXT NOT NULL
) STRICT;

CREATE TABLE subscriptions (
    id         TEXT PRIMARY KEY,
    -- A hash of all that watches must have in common to share it.
    identity   TEXT NOT NULL,
    source     TEXT NOT NULL,
    target     TEXT NOT NULL,
    arguments  TEXT NOT NULL,
    -- Its watch's own token, encrypted.
    token      BLOB,
    secret     TEXT NOT NULL,
    secret_at  INTEGER NOT NULL,
    -- Still accepted, until the source has had the new one for a while.
    old_secret TEXT,
    -- The source's own id for it, which each webhook carries.
    remote_id  TEXT,
    -- Whether polls make up for what its webhooks miss.
    is_polled  INTEGER NOT NULL DEFAULT 0,
    -- Everything up to here is stored. No webhook ever moves it.
    cursor     TEXT,
    -- Both are NULL while it is queued for a check. The first stays so if a start needs none.
    checked_at INTEGER,
    refresh_at INTEGER,
    -- The last check that heard from the source.
    polled_at  INTEGER,
    -- How often the source has ended it since it last held, and the last one's error code.
    endings    INTEGER NOT NULL DEFAULT 0,
    ended_with INTEGER,
    -- Checks that have failed in a row.
    failures   INTEGER NOT NULL
) STRICT;
CREATE INDEX subscriptions_by_identity ON subscriptions (identity);
CREATE INDEX subscriptions_by_remote_id ON subscriptions (source, remote_id);
CREATE INDEX subscriptions_to_refresh ON subscriptions (source, refresh_at);
CREATE INDEX subscriptions_to_repair ON subscriptions (source, checked_at);

CREATE TABLE watches (
    id              TEXT PRIMARY KEY,
    person_id       TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    source          TEXT NOT NULL,
    -- The event, the tool or the task, as JSON.
    target          TEXT NOT NULL,
    arguments       TEXT NOT NULL,
    -- NULL once the watch is done, or has been given up.
    subscription_id TEXT REFERENCES subscriptions,
    state           TEXT NOT NULL,
    reason          TEXT,
    -- The way in which it is watched. NULL until the source has accepted it.
    way             TEXT,
    -- The highest value seen so far in the field that the profile orders events by.
    revision        INTEGER,
    -- For a tool or a task: a hash of the last reading, and how often that has changed.
    reading         TEXT,
    changes         INTEGER NOT NULL DEFAULT 0,
    -- What a ticket said of its subject.
    about           TEXT NOT NULL,
    by_assistant    INTEGER NOT NULL,
    -- Since when every check has failed, and since when each was a refusal and no outage.
    failing_since   INTEGER,
    refused_since   INTEGER,
    warned_at       INTEGER,
    ends_at         INTEGER,
    -- When what it waited for came about.
    finished_at     INTEGER,
    created_at      INTEGER NOT NULL,
    UNIQUE (subscription_id, person_id)
) STRICT;
CREATE INDEX watches_of_person ON watches (person_id);
CREATE INDEX watches_to_end ON watches (ends_at) WHERE ends_at IS NOT NULL;

CREATE TABLE notices (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id  TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    watch_id   TEXT REFERENCES watches ON DELETE CASCADE,
    -- For all but a source's event, a key that makes a repeat the same notice.
    event_id   TEXT NOT NULL,
    -- A hash of event_id, which may be too long for an index.
    event_hash TEXT NOT NULL,
    -- A hash of what it tells, from which each delivery's message_id comes.
    digest     TEXT NOT NULL,
    revision   INTEGER,
    data       TEXT NOT NULL,
    -- For a tool or a task: what was read, if it is short enough for a subject.
    value      TEXT,
    -- As of the last receipt, and how many there have been.
    state      TEXT,
    receipts   INTEGER NOT NULL DEFAULT 0,
    seen_at    INTEGER,
    reminders  INTEGER NOT NULL DEFAULT 0,
    remind_at  INTEGER,
    created_at INTEGER NOT NULL,
    UNIQUE (watch_id, event_hash)
) STRICT;
CREATE UNIQUE INDEX notices_by_key ON notices (person_id, kind, event_hash) WHERE watch_id IS NULL;
CREATE INDEX notices_of_person ON notices (person_id, id);
CREATE INDEX notices_to_remind_of ON notices (remind_at) WHERE remind_at IS NOT NULL;

CREATE TABLE deliveries (
    notice_id  INTEGER NOT NULL REFERENCES notices ON DELETE CASCADE,
    contact_id TEXT NOT NULL REFERENCES contacts ON DELETE CASCADE,
    -- 0 for the notice itself.
    reminder   INTEGER NOT NULL,
    -- One watch and one contact: their deliveries go out one at a time, in order.
    thread     TEXT NOT NULL,
    message_id TEXT NOT NULL,
    state      TEXT NOT NULL,
    attempts   INTEGER NOT NULL,
    -- Since when it ought to have gone out. A wait that is on purpose does not count.
    due_at     INTEGER NOT NULL,
    retry_at   INTEGER,
    held_until INTEGER,
    -- Why, if it is held on purpose.
    hold       TEXT,
    reason     TEXT,
    sent_at    INTEGER,
    PRIMARY KEY (notice_id, contact_id, reminder)
) STRICT;
CREATE INDEX deliveries_queued ON deliveries (thread, notice_id) WHERE state = 'queued';
CREATE INDEX deliveries_to_contact ON deliveries (contact_id);
CREATE INDEX deliveries_by_message_id ON deliveries (message_id);

-- A row lasts until its receipt is taken or given up.
CREATE TABLE receipts (
    id   TEXT PRIMARY KEY,
    lane TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;
