-- Whether its webhooks come to a URL of its own, because another's had the same remote_id.
ALTER TABLE subscriptions ADD COLUMN has_own_callback INTEGER NOT NULL DEFAULT 0;
-- When the source drops its webhook, unless that is refreshed.
ALTER TABLE subscriptions ADD COLUMN lapses_at INTEGER;
-- For one with no cursor: when the service that followed it last stopped in good order.
ALTER TABLE subscriptions ADD COLUMN stopped_at INTEGER;
-- What its stream has reported, until that has passed.
ALTER TABLE subscriptions ADD COLUMN stream_error TEXT;
CREATE INDEX subscriptions_with_token ON subscriptions (id) WHERE token IS NOT NULL;

-- The last warning of a gap, and whether there has been another gap since.
ALTER TABLE watches ADD COLUMN gap_told_at INTEGER;
ALTER TABLE watches ADD COLUMN has_untold_gap INTEGER NOT NULL DEFAULT 0;

-- One row, which tells whether a node has the same key for tokens as the one that started last.
CREATE TABLE token_key (
    id          INTEGER NOT NULL PRIMARY KEY,
    fingerprint TEXT NOT NULL
) STRICT;
