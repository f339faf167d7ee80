-- No release has stored two with one identity. If there are any, the others go on unshared.
UPDATE subscriptions SET identity = identity || id WHERE EXISTS (
    SELECT id FROM subscriptions AS twin WHERE twin.identity = subscriptions.identity AND twin.id < subscriptions.id
);
DROP INDEX subscriptions_by_identity;
CREATE UNIQUE INDEX subscriptions_by_identity ON subscriptions (identity);

-- A check then rewrites only the entries that it needs.
DROP INDEX subscriptions_by_remote_id;
DROP INDEX subscriptions_to_refresh;
DROP INDEX subscriptions_to_repair;
CREATE INDEX subscriptions_of_source ON subscriptions (source, id);
CREATE INDEX subscriptions_by_remote_id ON subscriptions (source, remote_id) WHERE remote_id IS NOT NULL;
CREATE INDEX subscriptions_to_refresh ON subscriptions (source, refresh_at) WHERE refresh_at IS NOT NULL;
CREATE INDEX subscriptions_to_repair ON subscriptions (source, checked_at) WHERE checked_at IS NOT NULL;

-- How often a check has been asked for.
ALTER TABLE subscriptions ADD COLUMN requests BIGINT NOT NULL DEFAULT 0;
-- Rises when a check's result differs from the last, of which this is a hash.
ALTER TABLE subscriptions ADD COLUMN round BIGINT NOT NULL DEFAULT 0;
ALTER TABLE subscriptions ADD COLUMN result_hash TEXT;
-- That result as JSON, for as long as some watches have not had it.
ALTER TABLE subscriptions ADD COLUMN unfinished TEXT;
-- When the first of its watches is to be warned, if its checks go on failing.
ALTER TABLE subscriptions ADD COLUMN alarm_at BIGINT;

-- The last of its subscription's rounds that it has had. 0 for none.
ALTER TABLE watches ADD COLUMN round BIGINT NOT NULL DEFAULT 0;
CREATE INDEX watches_accepted ON watches (subscription_id, round) WHERE way IS NOT NULL;
CREATE INDEX watches_unaccepted ON watches (subscription_id, round) WHERE way IS NULL;
CREATE INDEX watches_with_untold_gap ON watches (subscription_id, gap_told_at) WHERE has_untold_gap = 1;

-- The one stream whose events count, and the node that holds it.
ALTER TABLE subscriptions ADD COLUMN stream_id TEXT;
ALTER TABLE subscriptions ADD COLUMN stream_node TEXT;
CREATE INDEX subscriptions_streamed ON subscriptions (stream_node) WHERE stream_node IS NOT NULL;

-- The processes that are serving. A place is a host's name and the address that it listens on.
CREATE TABLE nodes (
    id      TEXT NOT NULL PRIMARY KEY,
    place   TEXT NOT NULL,
    seen_at BIGINT NOT NULL
);
CREATE INDEX nodes_by_place ON nodes (place);
CREATE INDEX nodes_by_age ON nodes (seen_at);
