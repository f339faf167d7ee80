-- The language in which each citizen has last chosen to deal with the office.
CREATE TABLE citizen_languages (
    citizen  TEXT PRIMARY KEY,
    language TEXT NOT NULL
) STRICT;

-- What has been answered so far at /apply, or at the counter.
CREATE TABLE interviews (
    citizen     TEXT PRIMARY KEY,
    answers     TEXT NOT NULL,
    answered_at INTEGER NOT NULL
) STRICT;
CREATE INDEX interviews_by_age ON interviews (answered_at);

-- The code with which a citizen takes over a case that was opened at the counter.
CREATE TABLE slips (
    application_id TEXT PRIMARY KEY REFERENCES applications,
    hash           TEXT NOT NULL UNIQUE
) STRICT;

CREATE INDEX sessions_of_principal ON sessions (name, role);
