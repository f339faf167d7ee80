-- Whether its last attempt met a fault in our own set-up.
ALTER TABLE deliveries ADD COLUMN misconfigured INTEGER NOT NULL DEFAULT 0;
-- How often the mail has come back, and has been queued again.
ALTER TABLE deliveries ADD COLUMN bounced INTEGER NOT NULL DEFAULT 0;
-- A reminder's own date. NULL for the notice itself.
ALTER TABLE deliveries ADD COLUMN reminded_at INTEGER;
