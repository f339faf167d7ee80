-- What a subscription has yet to tell all of its watches. The lowest id goes first.
CREATE TABLE fan_outs (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    subscription_id TEXT NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    -- Events or a gap, as JSON.
    bulletin        TEXT NOT NULL,
    -- The id of the last watch that has been told.
    told_up_to      TEXT
) STRICT;
CREATE INDEX fan_outs_in_order ON fan_outs (subscription_id, id);

-- The subscription's last fan-out when the watch joined it, and when the source accepted the watch.
-- 0 if there was none.
ALTER TABLE watches ADD COLUMN joined_after INTEGER NOT NULL DEFAULT 0;
ALTER TABLE watches ADD COLUMN accepted_after INTEGER NOT NULL DEFAULT 0;
CREATE INDEX watches_in_order ON watches (subscription_id, id);

CREATE INDEX notices_by_kind ON notices (watch_id, kind, id);
