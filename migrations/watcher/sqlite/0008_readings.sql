-- A person may have several watches on one subscription, with different terms. SQLite cannot drop
-- the constraint that forbade this, so the table is made again. Earlier steps describe its columns.
CREATE TABLE new_watches (
    id              TEXT PRIMARY KEY,
    person_id       TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    source          TEXT NOT NULL,
    target          TEXT NOT NULL,
    arguments       TEXT NOT NULL,
    subscription_id TEXT REFERENCES subscriptions,
    state           TEXT NOT NULL,
    reason          TEXT,
    way             TEXT,
    revision        INTEGER,
    reading         TEXT,
    changes         INTEGER NOT NULL DEFAULT 0,
    about           TEXT NOT NULL,
    by_assistant    INTEGER NOT NULL,
    failing_since   INTEGER,
    refused_since   INTEGER,
    warned_at       INTEGER,
    ends_at         INTEGER,
    finished_at     INTEGER,
    created_at      INTEGER NOT NULL,
    gap_told_at     INTEGER,
    has_untold_gap  INTEGER NOT NULL DEFAULT 0,
    stopped_at      INTEGER,
    is_resumable    INTEGER NOT NULL DEFAULT 0,
    joined_after    INTEGER NOT NULL DEFAULT 0,
    accepted_after  INTEGER NOT NULL DEFAULT 0,
    round           INTEGER NOT NULL DEFAULT 0,
    to_purge        TEXT
) STRICT;
INSERT INTO new_watches SELECT
    id, person_id, source, target, arguments, subscription_id, state, reason, way, revision, reading, changes, about,
    by_assistant, failing_since, refused_since, warned_at, ends_at, finished_at, created_at, gap_told_at, has_untold_gap,
    stopped_at, is_resumable, joined_after, accepted_after, round, to_purge
FROM watches;
DROP TABLE watches;
ALTER TABLE new_watches RENAME TO watches;
CREATE INDEX watches_of_person ON watches (person_id);
CREATE INDEX watches_to_end ON watches (ends_at) WHERE ends_at IS NOT NULL;
CREATE INDEX watches_in_order ON watches (subscription_id, id);
CREATE INDEX watches_accepted ON watches (subscription_id, round) WHERE way IS NOT NULL;
CREATE INDEX watches_unaccepted ON watches (subscription_id, round) WHERE way IS NULL;
CREATE INDEX watches_with_untold_gap ON watches (subscription_id, gap_told_at) WHERE has_untold_gap = 1;
CREATE INDEX watches_to_purge ON watches (to_purge) WHERE to_purge IS NOT NULL;

-- Its label, its digest and the like, as JSON.
ALTER TABLE watches ADD COLUMN terms TEXT NOT NULL DEFAULT '{}';
-- Its last reading as short JSON, and whether its conditions held.
ALTER TABLE watches ADD COLUMN last_value TEXT;
ALTER TABLE watches ADD COLUMN holds INTEGER;
ALTER TABLE watches ADD COLUMN brake_level INTEGER NOT NULL DEFAULT 0;
ALTER TABLE watches ADD COLUMN brake_until INTEGER;
ALTER TABLE watches ADD COLUMN has_held_news INTEGER NOT NULL DEFAULT 0;

-- What waits for the brake, a digest or the end of a pause.
CREATE TABLE held_news (
    watch_id   TEXT PRIMARY KEY REFERENCES watches ON DELETE CASCADE,
    news       TEXT NOT NULL,
    -- NULL while the watch is paused or stopped.
    release_at INTEGER
) STRICT;
CREATE INDEX held_news_due ON held_news (release_at) WHERE release_at IS NOT NULL;

-- What is known of a tool's last reading, and the value to compare the next with.
ALTER TABLE subscriptions ADD COLUMN memory TEXT;
CREATE TABLE snapshots (
    subscription_id TEXT PRIMARY KEY REFERENCES subscriptions ON DELETE CASCADE,
    fingerprint     TEXT NOT NULL,
    value           TEXT NOT NULL
) STRICT;

-- Its label and what has changed, as JSON.
ALTER TABLE notices ADD COLUMN details TEXT;
ALTER TABLE notices ADD COLUMN has_assistant_words INTEGER NOT NULL DEFAULT 0;
CREATE INDEX notices_with_assistant_words ON notices (person_id, created_at) WHERE has_assistant_words = 1;
