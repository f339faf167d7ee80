CREATE INDEX notices_by_age ON notices (created_at);

-- The events whose notices were deleted for their age, so that a replay is not told again.
CREATE TABLE told_events (
    watch_id   TEXT NOT NULL REFERENCES watches ON DELETE CASCADE,
    event_hash TEXT NOT NULL,
    PRIMARY KEY (watch_id, event_hash)
) STRICT, WITHOUT ROWID;

ALTER TABLE bounces ADD COLUMN created_at INTEGER NOT NULL DEFAULT 0;
UPDATE bounces SET created_at = unixepoch() * 1000;
CREATE INDEX bounces_by_age ON bounces (created_at);

-- The row of an erased person stays only until their history has been deleted.
ALTER TABLE people ADD COLUMN is_erased INTEGER NOT NULL DEFAULT 0;
CREATE INDEX people_to_purge ON people (is_erased) WHERE is_erased = 1;
-- What is still to be deleted of a watch that has ended: its `notices`, or `all` of it.
ALTER TABLE watches ADD COLUMN to_purge TEXT;
CREATE INDEX watches_to_purge ON watches (to_purge) WHERE to_purge IS NOT NULL;
