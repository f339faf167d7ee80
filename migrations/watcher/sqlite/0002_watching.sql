-- Whether its webhooks come to a URL of its own, because another's had the same remote_id.
ALTER TABLE subscriptions ADD COLUMN has_own_callback INTEGER NOT NULL DEFAULT 0;
-- When the source drops its webhook, unless that is refreshed.
ALTER TABLE subscriptions ADD COLUMN lapses_at INTEGER;
-- For one with no cursor: whether no node has served for a while since its last answer.
ALTER TABLE subscriptions ADD COLUMN was_unattended INTEGER NOT NULL DEFAULT 0;
-- What its stream has reported, until that has passed.
ALTER TABLE subscriptions ADD COLUMN stream_error TEXT;
CREATE INDEX subscriptions_with_token ON subscriptions (id) WHERE token IS NOT NULL;

-- The last warning of a gap, and whether there has been another gap since.
ALTER TABLE watches ADD COLUMN gap_told_at INTEGER;
ALTER TABLE watches ADD COLUMN has_untold_gap INTEGER NOT NULL DEFAULT 0;

-- When a node last served with each key for tokens.
CREATE TABLE token_keys (
    fingerprint TEXT NOT NULL PRIMARY KEY,
    seen_at     INTEGER NOT NULL
) STRICT;

-- When a node last listened to each source.
CREATE TABLE attendance (
    source  TEXT NOT NULL PRIMARY KEY,
    seen_at INTEGER NOT NULL
) STRICT;
