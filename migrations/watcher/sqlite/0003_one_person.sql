-- Rises when a contact is confirmed, which spends the sign-up links that were made before.
ALTER TABLE people ADD COLUMN link_round INTEGER NOT NULL DEFAULT 0;
CREATE INDEX people_by_holder ON people (holder) WHERE holder IS NOT NULL;

-- Where a second use of the ticket leads.
ALTER TABLE tickets ADD COLUMN person_id TEXT REFERENCES people ON DELETE SET NULL;
ALTER TABLE tickets ADD COLUMN link_round INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tickets_of_person ON tickets (person_id);

-- host, owner or guest.
ALTER TABLE contacts ADD COLUMN added_by TEXT NOT NULL DEFAULT 'host';
ALTER TABLE contacts ADD COLUMN awaits_approval INTEGER NOT NULL DEFAULT 0;
ALTER TABLE contacts ADD COLUMN confirmed_at INTEGER;
-- A removed contact stays for the record of its deliveries. It is `leaving` while a last message
-- to it is queued, and then `masked`: its address is cut down to what an operator may see.
ALTER TABLE contacts ADD COLUMN removal TEXT;
-- A removed contact's identity, which is then free to be added again.
ALTER TABLE contacts ADD COLUMN former_identity TEXT;
CREATE INDEX contacts_leaving ON contacts (removal) WHERE removal = 'leaving';
CREATE INDEX contacts_by_former_identity ON contacts (former_identity) WHERE former_identity IS NOT NULL;
CREATE INDEX contacts_unapproved ON contacts (created_at) WHERE awaits_approval = 1;

ALTER TABLE suppressions ADD COLUMN reason TEXT;

ALTER TABLE watches ADD COLUMN stopped_at INTEGER;
-- Whether its person can undo the stop.
ALTER TABLE watches ADD COLUMN is_resumable INTEGER NOT NULL DEFAULT 0;

-- When it counts as unreachable, unless it has gone out by then.
ALTER TABLE notices ADD COLUMN overdue_at INTEGER;
-- Whether the source has been asked if the reminder that is due is still needed.
ALTER TABLE notices ADD COLUMN has_asked INTEGER NOT NULL DEFAULT 0;
CREATE INDEX notices_overdue ON notices (overdue_at) WHERE overdue_at IS NOT NULL;

-- No foreign key, since a receipt may outlast its notice.
ALTER TABLE receipts ADD COLUMN notice_id INTEGER;

-- The handles and contact ids that links hold, of people who have been joined.
CREATE TABLE aliases (
    id         TEXT PRIMARY KEY,
    stands_for TEXT NOT NULL,
    person_id  TEXT NOT NULL REFERENCES people ON DELETE CASCADE
) STRICT;
CREATE INDEX aliases_of_person ON aliases (person_id);

UPDATE people SET link_round = 1 WHERE id IN (SELECT person_id FROM contacts WHERE confirmed = 1);

UPDATE notices SET overdue_at = created_at + 86400000
WHERE kind IN ('event', 'direct') AND id IN (SELECT notice_id FROM deliveries WHERE state = 'queued');

UPDATE suppressions SET reason = (
    SELECT reason FROM deliveries JOIN contacts ON contacts.id = contact_id
    WHERE contacts.identity = suppressions.identity AND deliveries.state = 'failed'
    ORDER BY notice_id DESC LIMIT 1
) WHERE state = 'dead';

-- An address that its holder typed over may be a stranger's, so confirming it is no longer enough.
UPDATE contacts SET added_by = 'guest', awaits_approval = CASE WHEN EXISTS (
    SELECT later.id FROM people JOIN people AS sibling ON sibling.holder = people.holder
    JOIN contacts AS later ON later.person_id = sibling.id
    WHERE people.id = contacts.person_id AND later.created_at > contacts.created_at AND later.push_key IS NULL
        AND later.identity <> contacts.identity
) THEN 1 ELSE 0 END
WHERE confirmed = 0 AND person_id IN (SELECT id FROM people WHERE holder IS NOT NULL);

-- People with one holder and a confirmed contact in common become one, also by way of a third.
-- Those whom a host has used by their id stay as they are.
CREATE TABLE joined_people AS
WITH RECURSIVE members (id, leader) AS (
    SELECT people.id, MIN(people.id) OVER (PARTITION BY holder, identity)
    FROM people JOIN contacts ON person_id = people.id
    WHERE holder IS NOT NULL AND confirmed = 1
        AND NOT EXISTS (SELECT hash FROM api_keys WHERE person_id = people.id)
        AND NOT EXISTS (SELECT id FROM notices WHERE person_id = people.id AND kind = 'direct')
        AND NOT EXISTS (
            SELECT token FROM watches JOIN subscriptions ON subscriptions.id = subscription_id
            WHERE person_id = people.id AND token IS NOT NULL
        )
), pairs (one, other) AS (
    SELECT id, leader FROM members WHERE id <> leader UNION SELECT leader, id FROM members WHERE id <> leader
), reached (id, other) AS (
    SELECT one, other FROM pairs
    UNION SELECT reached.id, pairs.other FROM reached JOIN pairs ON pairs.one = reached.other
)
SELECT id, MIN(other) AS kept FROM reached GROUP BY id;
CREATE INDEX joined_people_by_id ON joined_people (id);
CREATE INDEX joined_people_by_kept ON joined_people (kept);

-- The preferences of whichever had set most.
UPDATE people SET (locale, time_zone, quiet_hours) = (
    SELECT member.locale, member.time_zone, member.quiet_hours
    FROM joined_people JOIN people AS member ON member.id = joined_people.id WHERE kept = people.id
    ORDER BY member.quiet_hours = 'null', member.time_zone IS NULL, member.review_at DESC, member.id LIMIT 1
) WHERE id IN (SELECT kept FROM joined_people);

INSERT INTO aliases (id, stands_for, person_id)
SELECT former.handle, people.handle, kept FROM joined_people
JOIN people AS former ON former.id = joined_people.id JOIN people ON people.id = kept
WHERE former.id <> kept;

INSERT INTO aliases (id, stands_for, person_id)
SELECT id, leader, kept FROM (
    SELECT contacts.id, kept, FIRST_VALUE(contacts.id) OVER (
        PARTITION BY kept, identity ORDER BY confirmed DESC, created_at, contacts.id
    ) AS leader
    FROM contacts JOIN joined_people ON joined_people.id = person_id
) AS ranked WHERE id <> leader;

UPDATE deliveries SET contact_id = (SELECT stands_for FROM aliases WHERE id = contact_id)
WHERE contact_id IN (SELECT id FROM aliases);
UPDATE notices SET event_id = (SELECT stands_for FROM aliases WHERE aliases.id = event_id)
WHERE kind = 'confirmation' AND event_id IN (SELECT id FROM aliases);
DELETE FROM contacts WHERE id IN (SELECT id FROM aliases);

-- Of two watches on one thing, the one that has got furthest goes on.
UPDATE watches SET state = 'done', reason = NULL, subscription_id = NULL, ends_at = NULL, failing_since = NULL
WHERE id IN (
    SELECT id FROM (
        SELECT watches.id, ROW_NUMBER() OVER (
            PARTITION BY kept, subscription_id ORDER BY COALESCE(revision, -1) DESC, created_at, watches.id
        ) AS place
        FROM watches JOIN joined_people ON joined_people.id = person_id WHERE subscription_id IS NOT NULL
    ) AS ranked WHERE place > 1
);

UPDATE contacts SET person_id = (SELECT kept FROM joined_people WHERE joined_people.id = person_id)
WHERE person_id IN (SELECT id FROM joined_people);
UPDATE watches SET person_id = (SELECT kept FROM joined_people WHERE joined_people.id = person_id)
WHERE person_id IN (SELECT id FROM joined_people);
UPDATE notices SET person_id = (SELECT kept FROM joined_people WHERE joined_people.id = person_id)
WHERE person_id IN (SELECT id FROM joined_people);
DELETE FROM people WHERE id IN (SELECT id FROM joined_people WHERE id <> kept);

DROP TABLE joined_people;
