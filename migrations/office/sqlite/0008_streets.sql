-- A hold has a part for each occasion, all under its application's id.
CREATE TABLE new_bookings (
    id             TEXT NOT NULL,
    parcel_id      TEXT NOT NULL REFERENCES parcels,
    starts_at      INTEGER NOT NULL,
    ends_at        INTEGER NOT NULL,
    application_id TEXT REFERENCES applications,
    -- Both are NULL for a hold.
    reason         TEXT,
    closed_by      TEXT,
    part           INTEGER NOT NULL DEFAULT 0,
    -- In hundredths of a square metre. NULL if it takes the whole parcel.
    area           INTEGER,
    PRIMARY KEY (id, part)
) STRICT;
INSERT INTO new_bookings SELECT *, 0, NULL FROM bookings;
DROP TABLE bookings;
ALTER TABLE new_bookings RENAME TO bookings;
CREATE INDEX bookings_of_parcel ON bookings (parcel_id, ends_at, starts_at, area);
CREATE INDEX bookings_of_application ON bookings (application_id);
CREATE INDEX bookings_by_time ON bookings (ends_at, starts_at, parcel_id, area);

-- What shared permits may take together. NULL for all of the parcel.
ALTER TABLE parcels ADD COLUMN usable_m2 INTEGER;
-- 1 if it takes no new booking.
ALTER TABLE parcels ADD COLUMN retired INTEGER NOT NULL DEFAULT 0;

-- The change of plan that is open, or that has just ended.
ALTER TABLE applications ADD COLUMN amendment TEXT;
