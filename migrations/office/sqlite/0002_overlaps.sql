-- Parcels that share land. Each pair is here both ways round. No parcel is ever removed.
CREATE TABLE parcel_overlaps (
    parcel_id TEXT NOT NULL,
    other_id  TEXT NOT NULL,
    PRIMARY KEY (parcel_id, other_id)
) STRICT, WITHOUT ROWID;

-- The attributes that any parcel has.
CREATE TABLE parcel_columns (
    name TEXT PRIMARY KEY
) STRICT;

-- What a migration cannot do in SQL. The office does it as it opens, and deletes the row.
CREATE TABLE upgrade_steps (
    name TEXT PRIMARY KEY
) STRICT;
INSERT INTO upgrade_steps (name) SELECT 'survey_register' WHERE EXISTS (SELECT 1 FROM parcels);
