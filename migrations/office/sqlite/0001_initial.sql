-- Times are Unix milliseconds.

CREATE TABLE keys (
    name   TEXT PRIMARY KEY,
    secret BLOB NOT NULL
) STRICT;

CREATE TABLE jobs (
    queue    TEXT NOT NULL,
    subject  TEXT NOT NULL,
    lane     TEXT NOT NULL,
    due_at   INTEGER NOT NULL,
    lease    INTEGER,
    failures INTEGER NOT NULL,
    again    INTEGER NOT NULL,
    PRIMARY KEY (queue, subject)
) STRICT;
CREATE INDEX jobs_due ON jobs (queue, lane, due_at);
CREATE INDEX jobs_leased ON jobs (queue, lane) WHERE lease IS NOT NULL;

CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT;
INSERT INTO counters (name, value) VALUES ('applications', 0), ('changes', 0), ('events', 0), ('least_revision', 0);

-- A backup bears this mark, and so does a restored database until it has settled its payments.
CREATE TABLE restores (
    backed_up_at INTEGER PRIMARY KEY,
    -- Of the applications that it has.
    last_number  INTEGER NOT NULL
) STRICT;

CREATE TABLE tokens (
    hash       TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    -- NULL after a sign-in at an identity provider.
    token_hash TEXT REFERENCES tokens ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_expiry ON sessions (expires_at);

-- The questions to a host whose answer has been taken, so that none is taken twice.
CREATE TABLE answered (
    question   TEXT PRIMARY KEY,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX answered_expiry ON answered (expires_at);

CREATE TABLE parcels (
    id           TEXT PRIMARY KEY,
    name         TEXT NOT NULL,
    search_name  TEXT NOT NULL,
    area_m2      INTEGER NOT NULL,
    lon          REAL,
    lat          REAL,
    -- By these three, the next import recognises it.
    register_id  TEXT,
    ground_hash  INTEGER NOT NULL,
    content_hash INTEGER NOT NULL,
    attributes   TEXT NOT NULL,
    -- GeoJSON, or the text `null`. It comes last, so that a listing need not read it.
    geometry     TEXT NOT NULL
) STRICT;
INSERT INTO counters (name, value) VALUES ('imports', 0);

CREATE TABLE drafts (
    citizen     TEXT PRIMARY KEY,
    permit_type TEXT NOT NULL,
    plan        TEXT NOT NULL,
    statement   TEXT NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX drafts_by_age ON drafts (created_at);

CREATE TABLE applications (
    id          TEXT PRIMARY KEY,
    number      INTEGER NOT NULL UNIQUE,
    reference   TEXT NOT NULL UNIQUE,
    -- Empty once the case has been erased.
    citizen     TEXT NOT NULL,
    permit_type TEXT NOT NULL,
    permit      TEXT NOT NULL,
    parcel_id   TEXT NOT NULL REFERENCES parcels,
    place       TEXT NOT NULL,
    plan        TEXT NOT NULL,
    statement   TEXT NOT NULL,
    state       TEXT NOT NULL,
    -- Opens the public validity page. The id cannot, since the citizen's own links hold it.
    code        TEXT NOT NULL UNIQUE,
    revision    INTEGER NOT NULL,
    opened_at   INTEGER NOT NULL,
    -- The place of its last change among those of all applications.
    changed     INTEGER NOT NULL DEFAULT 0,
    -- These two follow from the state, and are here to be indexed.
    finished    INTEGER NOT NULL,
    -- What the time until erasure is counted from. NULL while it is open, and once it is erased.
    closed_at   INTEGER
) STRICT;
CREATE INDEX applications_by_change ON applications (changed);
CREATE INDEX applications_of_citizen ON applications (citizen, finished, number);
CREATE INDEX applications_closed ON applications (closed_at) WHERE closed_at IS NOT NULL;

-- The calendar. A row is an application's hold on a parcel, or else a closure.
CREATE TABLE bookings (
    id             TEXT PRIMARY KEY,
    parcel_id      TEXT NOT NULL REFERENCES parcels,
    starts_at      INTEGER NOT NULL,
    ends_at        INTEGER NOT NULL,
    application_id TEXT UNIQUE REFERENCES applications,
    -- Both are NULL for a hold.
    reason         TEXT,
    closed_by      TEXT
) STRICT;
CREATE INDEX bookings_of_parcel ON bookings (parcel_id, ends_at, starts_at);
CREATE INDEX bookings_by_time ON bookings (ends_at, starts_at, parcel_id);

CREATE TABLE history (
    application_id TEXT NOT NULL REFERENCES applications,
    revision       INTEGER NOT NULL,
    at             INTEGER NOT NULL,
    actor          TEXT NOT NULL,
    change         TEXT NOT NULL,
    PRIMARY KEY (application_id, revision)
) STRICT;

CREATE TABLE documents (
    application_id TEXT NOT NULL REFERENCES applications,
    revision       INTEGER NOT NULL,
    kind           TEXT NOT NULL,
    text           TEXT NOT NULL,
    screening      TEXT NOT NULL,
    -- These three are NULL for a text. The content comes last, so that a listing need not read it.
    format         TEXT,
    size           INTEGER,
    content        BLOB,
    PRIMARY KEY (application_id, revision, kind)
) STRICT;

CREATE TABLE payments (
    idempotency_key TEXT PRIMARY KEY,
    application_id  TEXT NOT NULL REFERENCES applications,
    attempt         INTEGER NOT NULL,
    bill_version    INTEGER NOT NULL,
    amount_minor    INTEGER NOT NULL,
    currency        TEXT NOT NULL,
    provider        TEXT NOT NULL,
    -- A method token, `checkout`, or for a transfer its mark on the bank statement.
    method          TEXT NOT NULL,
    -- The provider's ids, once they are known.
    checkout_id     TEXT,
    charge_id       TEXT,
    state           TEXT NOT NULL,
    created_at      INTEGER NOT NULL,
    UNIQUE (application_id, attempt)
) STRICT;
CREATE UNIQUE INDEX payments_one_unresolved ON payments (application_id) WHERE state = 'unresolved';
CREATE INDEX payments_by_charge ON payments (charge_id) WHERE charge_id IS NOT NULL;
CREATE UNIQUE INDEX payments_by_statement ON payments (method) WHERE provider = 'transfer';

CREATE TABLE refunds (
    idempotency_key TEXT PRIMARY KEY,
    payment         TEXT NOT NULL REFERENCES payments,
    application_id  TEXT NOT NULL REFERENCES applications,
    amount_minor    INTEGER NOT NULL,
    state           TEXT NOT NULL,
    created_at      INTEGER NOT NULL
) STRICT;
CREATE INDEX refunds_of_application ON refunds (application_id);
CREATE INDEX refunds_of_payment ON refunds (payment);
CREATE INDEX refunds_owed ON refunds (created_at) WHERE state = 'owed';

-- Money that moved after a restored backup, and that its applications do not explain.
CREATE TABLE discrepancies (
    id           TEXT PRIMARY KEY,
    kind         TEXT NOT NULL,
    about        TEXT NOT NULL,
    amount_minor INTEGER NOT NULL,
    currency     TEXT NOT NULL
) STRICT;

-- The sandbox provider's own books.
CREATE TABLE sandbox_charges (
    idempotency_key TEXT PRIMARY KEY,
    amount_minor    INTEGER NOT NULL,
    taken           INTEGER NOT NULL
) STRICT;

CREATE TABLE sandbox_refunds (
    idempotency_key TEXT PRIMARY KEY,
    charge          TEXT NOT NULL REFERENCES sandbox_charges,
    amount_minor    INTEGER NOT NULL
) STRICT;

CREATE TABLE events (
    position       INTEGER PRIMARY KEY,
    id             TEXT NOT NULL,
    application_id TEXT NOT NULL REFERENCES applications,
    at             INTEGER NOT NULL,
    data           TEXT NOT NULL
) STRICT;
CREATE INDEX events_of_application ON events (application_id, position);
CREATE UNIQUE INDEX events_by_id ON events (id);

CREATE TABLE receipts (
    position       INTEGER NOT NULL REFERENCES events,
    -- A hash of the watcher's name and its id for the notice.
    notice         TEXT NOT NULL,
    sequence       INTEGER NOT NULL,
    application_id TEXT NOT NULL REFERENCES applications,
    revision       INTEGER NOT NULL,
    state          TEXT NOT NULL,
    at             INTEGER NOT NULL,
    actor          TEXT NOT NULL,
    PRIMARY KEY (position, notice, sequence)
) STRICT;
CREATE INDEX receipts_of_application ON receipts (application_id);

CREATE TABLE tickets (
    hash           TEXT PRIMARY KEY,
    application_id TEXT NOT NULL REFERENCES applications,
    expires_at     INTEGER NOT NULL,
    redeemed_by    TEXT
) STRICT;
CREATE INDEX tickets_of_application ON tickets (application_id);
CREATE INDEX tickets_expiry ON tickets (expires_at);

CREATE TABLE subscriptions (
    id               TEXT PRIMARY KEY,
    principal        TEXT NOT NULL,
    url              TEXT NOT NULL,
    origin           TEXT NOT NULL,
    application_id   TEXT NOT NULL REFERENCES applications,
    secret           TEXT NOT NULL,
    old_secret       TEXT NOT NULL,
    old_secret_until INTEGER NOT NULL,
    expires_at       INTEGER NOT NULL
) STRICT;
CREATE INDEX subscriptions_of_application ON subscriptions (application_id);
CREATE INDEX subscriptions_of_principal ON subscriptions (principal, url, expires_at);
CREATE INDEX subscriptions_expiry ON subscriptions (expires_at);

-- A row lasts until its message is acknowledged or given up.
CREATE TABLE webhooks (
    id              TEXT PRIMARY KEY,
    subscription_id TEXT NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    position        INTEGER NOT NULL REFERENCES events
) STRICT;
CREATE INDEX webhooks_of_subscription ON webhooks (subscription_id, position);

-- What the desk orders, filters and searches by: a narrow row that follows from each application.
CREATE TABLE queue (
    number      INTEGER PRIMARY KEY REFERENCES applications (number),
    -- The place of its last change among those of all these rows.
    changed     INTEGER NOT NULL UNIQUE,
    stage       TEXT NOT NULL,
    deadline    INTEGER,
    permit_type TEXT NOT NULL,
    -- How far word of its decision has got. NULL if there is none.
    told        TEXT,
    words       TEXT NOT NULL
) STRICT;

-- The events that have gone out by post.
CREATE TABLE letters (
    position INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE
) STRICT;
