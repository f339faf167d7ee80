-- Whether it is a further page of the document before it, which it does not replace.
ALTER TABLE documents ADD COLUMN adds BIGINT NOT NULL DEFAULT 0;

-- A hash of the last form that a clerk sent, by which a second click is known.
ALTER TABLE applications ADD COLUMN last_form TEXT;

-- The closures in spite of which a clerk has approved an application.
CREATE TABLE closure_exceptions (
    application_id TEXT NOT NULL REFERENCES applications,
    closure_id     TEXT NOT NULL,
    PRIMARY KEY (application_id, closure_id)
);
