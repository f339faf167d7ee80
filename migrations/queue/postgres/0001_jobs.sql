-- Each service's first migration, which is released and cannot change, makes some of these already.

CREATE TABLE IF NOT EXISTS jobs (
    queue    TEXT NOT NULL,
    subject  TEXT NOT NULL,
    lane     TEXT NOT NULL,
    due_at   BIGINT NOT NULL,
    lease    BIGINT,
    failures BIGINT NOT NULL,
    again    BIGINT NOT NULL,
    PRIMARY KEY (queue, subject)
);
CREATE INDEX IF NOT EXISTS jobs_due ON jobs (queue, lane, due_at);
CREATE INDEX IF NOT EXISTS jobs_leased ON jobs (queue, lane) WHERE lease IS NOT NULL;

CREATE TABLE IF NOT EXISTS paces (
    lane    TEXT PRIMARY KEY,
    free_at BIGINT NOT NULL
);
