-- The books. A row is added and never changed, and holds no personal text.
CREATE TABLE ledger (
    position           BIGINT PRIMARY KEY,
    application_id     TEXT NOT NULL REFERENCES applications,
    -- It says through which provider, and whether the money is pretend.
    payment            TEXT NOT NULL REFERENCES payments,
    booked_at          BIGINT NOT NULL,
    -- NULL if it is the day of booking.
    value_date         TEXT,
    kind               TEXT NOT NULL,
    -- The id of the payment, refund or dispute. For a fee line, the bill's version.
    subject            TEXT NOT NULL,
    -- For a fee line, its kind.
    state              TEXT NOT NULL,
    -- These four are negative for money that leaves.
    amount_minor       BIGINT NOT NULL,
    moved_minor        BIGINT NOT NULL,
    fees_minor         BIGINT NOT NULL,
    deposit_minor      BIGINT NOT NULL,
    provider_reference TEXT,
    reverses           BIGINT REFERENCES ledger
);
CREATE INDEX ledger_of_application ON ledger (application_id);
CREATE INDEX ledger_of_payment ON ledger (payment);
CREATE INDEX ledger_reversals ON ledger (reverses) WHERE reverses IS NOT NULL;
CREATE INDEX ledger_by_time ON ledger (booked_at, position);

-- Who booked an entry, and its reason or its fee line's description. Erasure empties `words`.
CREATE TABLE ledger_notes (
    position  BIGINT PRIMARY KEY REFERENCES ledger,
    booked_by TEXT NOT NULL,
    words     TEXT NOT NULL
);

-- NULL until the office has opened with its config, which says what kind of key it has.
ALTER TABLE payments ADD COLUMN pretend BIGINT;
UPDATE payments SET pretend = 1 WHERE provider = 'sandbox' OR SUBSTR(checkout_id, 1, 8) = 'cs_test_';
UPDATE payments SET pretend = 0 WHERE SUBSTR(checkout_id, 1, 8) = 'cs_live_';
CREATE INDEX payments_unclassified ON payments (pretend) WHERE pretend IS NULL;
CREATE INDEX payments_pretend ON payments (pretend, application_id) WHERE pretend = 1;
-- 1 while the provider cannot say whether its page was paid.
ALTER TABLE payments ADD COLUMN unclear BIGINT NOT NULL DEFAULT 0;
-- A transfer's line on the statement, without the differences of typing. It can pay several cases.
ALTER TABLE payments ADD COLUMN statement_key TEXT;
DROP INDEX payments_by_statement;
CREATE INDEX payments_by_statement ON payments (statement_key) WHERE statement_key IS NOT NULL;

-- The parts of it that had counted as fees and as a deposit.
ALTER TABLE refunds ADD COLUMN fees_minor BIGINT NOT NULL DEFAULT 0;
ALTER TABLE refunds ADD COLUMN deposit_minor BIGINT NOT NULL DEFAULT 0;

DROP INDEX refunds_owed;
CREATE INDEX refunds_owed ON refunds (state, created_at) WHERE state = 'owed';

-- A code, the provider's or ours.
ALTER TABLE discrepancies ADD COLUMN cause TEXT NOT NULL DEFAULT 'restore';
ALTER TABLE discrepancies ADD COLUMN application_id TEXT;
UPDATE discrepancies SET application_id = id WHERE kind = 'unexplained_refund';

-- Erasure used to leave the lines that a clerk had written.
UPDATE applications SET state = jsonb_set(state::jsonb, '{bill,lines}', (
    SELECT COALESCE(jsonb_agg(line.value || '{"description": ""}' ORDER BY line.key), '[]')
    FROM jsonb_array_elements(state::jsonb #> '{bill,lines}') WITH ORDINALITY line (value, key)
))::text WHERE citizen = '' AND (state::jsonb #>> '{bill,version}')::bigint > 1;
UPDATE history SET change = jsonb_set(change::jsonb, '{bill,lines}', (
    SELECT COALESCE(jsonb_agg(line.value || '{"description": ""}' ORDER BY line.key), '[]')
    FROM jsonb_array_elements(change::jsonb #> '{bill,lines}') WITH ORDINALITY line (value, key)
))::text
WHERE (change::jsonb #>> '{change}') = 'reassessed' AND application_id IN (SELECT id FROM applications WHERE citizen = '');

-- The rest builds the ledger from what is stored, by each case's last bill. Each entry keeps the day
-- on which earlier exports had it.
CREATE TABLE old_lines AS
SELECT a.id AS application_id, line.key AS place, (line.value::jsonb #>> '{description}') AS description,
    (line.value::jsonb #>> '{kind}') AS kind, (line.value::jsonb #>> '{amount_minor}')::bigint AS amount
FROM applications a, jsonb_array_elements(a.state::jsonb #> '{bill,lines}') WITH ORDINALITY line (value, key)
WHERE a.id IN (SELECT application_id FROM payments WHERE state = 'succeeded');
CREATE INDEX old_lines_by_case ON old_lines (application_id);

CREATE TABLE old_cases AS
SELECT sums.*, LEAST(deposit, GREATEST(taken - kept, 0)) AS deposit_taken, GREATEST(taken - total, 0) AS surplus,
    CASE WHEN finished = 1 THEN LEAST(deposit_held, paid) ELSE LEAST(deposit, GREATEST(paid - kept, 0)) END AS deposit_paid
FROM (
    SELECT id, finished, (state::jsonb #>> '{paid}')::bigint AS paid, (state::jsonb #>> '{deposit_held}')::bigint AS deposit_held, (state::jsonb #>> '{bill,version}') AS version,
        (SELECT COALESCE(SUM(amount), 0) FROM old_lines WHERE application_id = a.id) AS total,
        (SELECT COALESCE(SUM(amount), 0) FROM old_lines WHERE application_id = a.id AND kind = 'deposit') AS deposit,
        LEAST((state::jsonb #>> '{agreed_to_lose}')::bigint, (SELECT COALESCE(SUM(amount), 0) FROM old_lines WHERE application_id = a.id AND kind = 'kept')) AS kept,
        (SELECT SUM(amount_minor) FROM payments p WHERE application_id = a.id AND p.state = 'succeeded') AS taken,
        (SELECT idempotency_key FROM payments p WHERE application_id = a.id AND p.state = 'succeeded' ORDER BY attempt DESC LIMIT 1) AS payment,
        GREATEST((SELECT MAX(created_at) FROM payments WHERE application_id = a.id),
            (SELECT COALESCE(MAX(created_at), 0) FROM refunds WHERE application_id = a.id)) AS last_at
    FROM applications a WHERE id IN (SELECT application_id FROM payments WHERE state = 'succeeded')
) sums;
CREATE INDEX old_cases_by_id ON old_cases (id);

-- Refunds return a surplus first, then the deposit, then fees.
UPDATE refunds SET deposit_minor = parts.deposit, fees_minor = parts.counted - parts.deposit
FROM (
    SELECT idempotency_key AS refund, GREATEST(LEAST(amount_minor, upto - surplus), 0) AS counted,
        GREATEST(LEAST(upto, surplus + deposit_taken - deposit_paid) - GREATEST(upto - amount_minor, surplus), 0) AS deposit
    FROM (SELECT *, SUM(amount_minor) OVER (PARTITION BY application_id ORDER BY created_at, idempotency_key) AS upto FROM refunds) r
    JOIN old_cases ON id = application_id
) parts WHERE idempotency_key = parts.refund;

CREATE TABLE old_entries AS
SELECT application_id, idempotency_key AS payment, created_at AS booked_at, 1 AS step, attempt AS place, 'payment' AS kind,
    idempotency_key AS subject, state, amount_minor AS amount, moved, GREATEST(LEAST(moved, total - (upto - moved)), 0) - deposit_part AS fees,
    deposit_part AS deposit, charge_id, '' AS words
FROM (
    SELECT p.*, COALESCE(total, 0) AS total,
        COALESCE(GREATEST(LEAST(upto, kept + deposit) - GREATEST(upto - moved, kept), 0), 0) * CASE WHEN id IS NULL THEN 0 ELSE 1 END AS deposit_part
    FROM (
        SELECT *, SUM(moved) OVER (PARTITION BY application_id ORDER BY attempt) AS upto
        FROM (SELECT *, CASE WHEN state = 'succeeded' THEN amount_minor ELSE 0 END AS moved FROM payments WHERE state <> 'unresolved') ended
    ) p LEFT JOIN old_cases ON id = application_id
) parts;

INSERT INTO old_entries
SELECT r.application_id, payment, r.created_at, 2, 0, 'refund', r.idempotency_key, r.state, -r.amount_minor,
    -r.amount_minor * sent, -fees_minor * sent, -deposit_minor * sent, charge_id, ''
FROM (SELECT *, CASE WHEN state = 'owed' THEN 0 ELSE 1 END AS sent FROM refunds WHERE state <> 'unresolved') r
JOIN payments p ON p.idempotency_key = payment;

-- Such as a deposit that the town has kept.
INSERT INTO old_entries
SELECT id, payment, last_at, 3, 0, 'allocation', '', '', 0, 0, fees, deposit, NULL, ''
FROM (
    SELECT id, payment, last_at, paid - deposit_paid - booked.fees + COALESCE(pending.fees, 0) AS fees,
        deposit_paid - booked.deposit + COALESCE(pending.deposit, 0) AS deposit
    FROM old_cases
    JOIN (SELECT application_id, SUM(fees) AS fees, SUM(deposit) AS deposit FROM old_entries GROUP BY application_id) booked
        ON booked.application_id = id
    LEFT JOIN (
        SELECT application_id, SUM(fees_minor) AS fees, SUM(deposit_minor) AS deposit FROM refunds
        WHERE state IN ('unresolved', 'owed') GROUP BY application_id
    ) pending ON pending.application_id = id
) gaps WHERE fees <> 0 OR deposit <> 0;

INSERT INTO old_entries
SELECT id, payment, last_at, 4, place, 'fee_line', version, kind, share, 0, 0, 0, NULL, description
FROM (
    SELECT id, payment, last_at, place, version, kind, description,
        LEAST(amount, CASE WHEN kind = 'deposit' THEN deposit_paid ELSE paid - deposit_paid END + amount
            - SUM(amount) OVER (PARTITION BY id, kind = 'deposit' ORDER BY kind, place)) AS share
    FROM old_lines JOIN old_cases ON id = application_id
    UNION ALL
    SELECT id, payment, last_at, 1000, version, 'deposit_kept', '', paid - deposit_paid - (total - deposit) FROM old_cases
) shares WHERE share > 0;

CREATE TABLE old_ledger AS
SELECT ROW_NUMBER() OVER (ORDER BY booked_at, application_id, step, place, subject) AS position, * FROM old_entries;
INSERT INTO ledger (position, application_id, payment, booked_at, kind, subject, state, amount_minor, moved_minor, fees_minor, deposit_minor, provider_reference)
SELECT position, application_id, payment, booked_at, kind, subject, state, amount, moved, fees, deposit, charge_id FROM old_ledger;
INSERT INTO ledger_notes (position, booked_by, words) SELECT position, '', words FROM old_ledger WHERE words <> '';

DROP TABLE old_ledger;
DROP TABLE old_entries;
DROP TABLE old_cases;
DROP TABLE old_lines;
