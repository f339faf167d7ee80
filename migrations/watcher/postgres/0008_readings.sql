-- A person may have several watches on one subscription, with different terms.
ALTER TABLE watches DROP CONSTRAINT watches_subscription_id_person_id_key;
CREATE INDEX watches_of_subscription ON watches (subscription_id);

-- Its label, its digest and the like, as JSON.
ALTER TABLE watches ADD COLUMN terms TEXT NOT NULL DEFAULT '{}';
-- Its last reading as short JSON, and whether its conditions held.
ALTER TABLE watches ADD COLUMN last_value TEXT;
ALTER TABLE watches ADD COLUMN holds BIGINT;
ALTER TABLE watches ADD COLUMN brake_level BIGINT NOT NULL DEFAULT 0;
ALTER TABLE watches ADD COLUMN brake_until BIGINT;
ALTER TABLE watches ADD COLUMN has_held_news BIGINT NOT NULL DEFAULT 0;

-- What waits for the brake, a digest or the end of a pause.
CREATE TABLE held_news (
    watch_id   TEXT PRIMARY KEY REFERENCES watches ON DELETE CASCADE,
    news       TEXT NOT NULL,
    -- NULL while the watch is paused or stopped.
    release_at BIGINT
);
CREATE INDEX held_news_due ON held_news (release_at) WHERE release_at IS NOT NULL;

-- What is known of a tool's last reading, and the value to compare the next with.
ALTER TABLE subscriptions ADD COLUMN memory TEXT;
CREATE TABLE snapshots (
    subscription_id TEXT PRIMARY KEY REFERENCES subscriptions ON DELETE CASCADE,
    fingerprint     TEXT NOT NULL,
    value           TEXT NOT NULL
);

-- Its label and what has changed, as JSON.
ALTER TABLE notices ADD COLUMN details TEXT;
ALTER TABLE notices ADD COLUMN has_assistant_words BIGINT NOT NULL DEFAULT 0;
CREATE INDEX notices_with_assistant_words ON notices (person_id, created_at) WHERE has_assistant_words = 1;
