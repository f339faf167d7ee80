-- What a subscription has yet to tell all of its watches. The lowest id goes first.
CREATE TABLE fan_outs (
    id              BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    subscription_id TEXT NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    -- Events or a gap, as JSON.
    bulletin        TEXT NOT NULL,
    -- The id of the last watch that has been told.
    told_up_to      TEXT
);
CREATE INDEX fan_outs_in_order ON fan_outs (subscription_id, id);

-- The subscription's last fan-out when the watch joined it, and when the source accepted the watch.
-- 0 if there was none.
ALTER TABLE watches ADD COLUMN joined_after BIGINT NOT NULL DEFAULT 0;
ALTER TABLE watches ADD COLUMN accepted_after BIGINT NOT NULL DEFAULT 0;
-- With a collation of its own, no other index can stand in for it and be sorted for each page.
CREATE INDEX watches_in_order ON watches (subscription_id COLLATE "C", id COLLATE "C");

CREATE INDEX notices_by_kind ON notices (watch_id, kind, id);

-- A thread's name begins with its watch's id. In byte order, a watch's threads are one range.
ALTER TABLE deliveries ALTER COLUMN thread TYPE TEXT COLLATE "C";
