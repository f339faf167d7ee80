-- Whether it is a further page of the document before it, which it does not replace.
ALTER TABLE documents ADD COLUMN adds BIGINT NOT NULL DEFAULT 0;

-- A hash of the last form that a clerk sent, by which a second click is known.
ALTER TABLE applications ADD COLUMN last_form TEXT;

-- The closures and clashing holds in spite of which a clerk has approved an application.
CREATE TABLE approved_despite (
    application_id TEXT NOT NULL REFERENCES applications,
    booking_id     TEXT NOT NULL,
    PRIMARY KEY (application_id, booking_id)
);
CREATE INDEX approved_despite_by_booking ON approved_despite (booking_id);
