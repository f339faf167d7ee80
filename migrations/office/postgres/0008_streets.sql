-- A hold has a part for each occasion, all under its application's id.
ALTER TABLE bookings ADD COLUMN part BIGINT NOT NULL DEFAULT 0;
-- In hundredths of a square metre. NULL if it takes the whole parcel.
ALTER TABLE bookings ADD COLUMN area BIGINT;
ALTER TABLE bookings DROP CONSTRAINT bookings_application_id_key, DROP CONSTRAINT bookings_pkey, ADD PRIMARY KEY (id, part);
CREATE INDEX bookings_of_application ON bookings (application_id);

-- What shared permits may take together. NULL for all of the parcel.
ALTER TABLE parcels ADD COLUMN usable_m2 BIGINT;
-- 1 if it takes no new booking.
ALTER TABLE parcels ADD COLUMN retired BIGINT NOT NULL DEFAULT 0;

-- The change of plan that is open, or that has just ended.
ALTER TABLE applications ADD COLUMN amendment TEXT;
