-- What the desk orders, filters and searches by: a narrow row that follows from each application.
CREATE TABLE queue (
    number      BIGINT PRIMARY KEY REFERENCES applications (number),
    -- The place of its last change among those of all these rows.
    changed     BIGINT NOT NULL UNIQUE,
    stage       TEXT NOT NULL,
    deadline    BIGINT,
    permit_type TEXT NOT NULL,
    -- How far word of its decision has got. NULL if there is none.
    told        TEXT,
    words       TEXT NOT NULL
);

-- The events that have gone out by post.
CREATE TABLE letters (
    position BIGINT PRIMARY KEY REFERENCES events ON DELETE CASCADE
);
