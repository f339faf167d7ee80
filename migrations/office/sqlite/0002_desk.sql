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
