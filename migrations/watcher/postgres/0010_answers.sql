-- 'planned', 'cancelled' or 'expired'; 'passed' once a task has been given the answer.
ALTER TABLE notices ADD COLUMN stage TEXT;
-- When a planned notice is due, or else when its question expires.
ALTER TABLE notices ADD COLUMN stage_ends_at BIGINT;
CREATE INDEX notices_by_stage_end ON notices (stage_ends_at) WHERE stage_ends_at IS NOT NULL;
-- A planned notice's id does not tell its date.
CREATE INDEX direct_notices_by_date ON notices (person_id, created_at) WHERE kind = 'direct';
ALTER TABLE notices ADD COLUMN answer TEXT;
ALTER TABLE notices ADD COLUMN answered_at BIGINT;

-- Its place in its person's order, and the milliseconds after which the next place is used.
ALTER TABLE contacts ADD COLUMN place BIGINT;
ALTER TABLE contacts ADD COLUMN next_after BIGINT;
-- At the code that confirms it.
ALTER TABLE contacts ADD COLUMN guesses BIGINT NOT NULL DEFAULT 0;

-- The last day's messages that cost money. They outlast their people.
CREATE TABLE paid_messages (
    id              TEXT PRIMARY KEY,
    channel         TEXT NOT NULL,
    identity        TEXT NOT NULL,
    is_confirmation BIGINT NOT NULL,
    sent_at         BIGINT NOT NULL
);
CREATE INDEX paid_messages_by_age ON paid_messages (sent_at);
