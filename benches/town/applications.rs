//! Many applications in little time: some are made as a citizen and a clerk would, and their rows
//! are copied onto other parcels.

use crate::support::*;

/// More of them spread the bookings over more days.
const ROUNDS: usize = 20;

/// The columns in which a copy differs from its original, and their values.
type Differences = &'static [(&'static str, &'static str)];

/// Each with its join to `copies`.
const TABLES: [(&str, &str, Differences); 7] = [
    (
        "applications",
        "t.id = c.original_id",
        &[
            ("id", "c.id"),
            ("number", "c.number"),
            ("changed", "t.changed + c.number * 1000"),
            ("reference", "replace(t.reference, c.original_digits, c.digits)"),
            ("citizen", "'citizen' || c.number"),
            ("parcel_id", "c.parcel_id"),
            ("place", "c.place"),
            ("code", "t.code || c.number"),
        ],
    ),
    (
        "queue",
        "t.number = c.original_number",
        &[
            ("number", "c.number"),
            ("changed", "t.changed + c.number * 10000"),
            (
                "words",
                "replace(t.words, c.original_number || ' sample citizen riverside meadow',
                 c.number || ' citizen' || c.number || ' ' || c.search_name)",
            ),
        ],
    ),
    ("bookings", OF_APPLICATION, &[ITS_ID, ("id", "t.id || c.id"), ("parcel_id", "c.parcel_id")]),
    ("history", OF_APPLICATION, &[ITS_ID]),
    ("documents", OF_APPLICATION, &[ITS_ID]),
    ("payments", OF_APPLICATION, &[ITS_ID, ("idempotency_key", "t.idempotency_key || c.id")]),
    (
        "events",
        OF_APPLICATION,
        &[ITS_ID, ("id", "t.id || c.id"), ("position", "t.position + c.number * 10000")],
    ),
];
const OF_APPLICATION: &str = "t.application_id = c.original_id";
const ITS_ID: (&str, &str) = ("application_id", "c.id");

/// Some in each of six stages. Gives how many there are.
pub async fn make_originals(office: &Office) -> usize {
    let assistant = office.assistant().await;
    for _ in 0..ROUNDS {
        assistant.apply().await;
        assistant.apply_and_agree().await;
        assistant.apply_and_pay().await;
        office.ask_for_a_plan(&assistant.apply_and_pay().await).await;
        office.approve(&assistant.apply_and_pay().await).await;
        let denial = json!({"decision": "DENIED", "detail": "A sample reason."});
        office.decide(&assistant.apply_and_pay().await, denial).await.ok();
    }
    assistant.close().await;
    6 * ROUNDS
}

/// Until there are `size`, each copy on a parcel of its own.
pub fn multiply(office: &Office, originals: usize, size: usize) {
    let database = office.sqlite();
    let mut script = format!(
        "BEGIN;
         CREATE TEMP TABLE copies AS
         SELECT p.nth + {originals} AS number, printf('%05d', p.nth + {originals}) AS digits,
             'app_' || lower(hex(randomblob(12))) AS id, p.id AS parcel_id, p.name AS place,
             p.search_name, a.id AS original_id, a.number AS original_number,
             printf('%05d', a.number) AS original_digits
         FROM (SELECT id, name, search_name, row_number() OVER () AS nth FROM parcels
             WHERE id NOT IN (SELECT parcel_id FROM applications)) p
         JOIN applications a ON a.number = 1 + p.nth % {originals}
         WHERE p.nth + {originals} <= {size};"
    );
    for (table, join, differences) in TABLES {
        let mut names = database.prepare("SELECT name FROM pragma_table_info($1)").unwrap();
        let names = names.query_map([table], |row| row.get(0)).unwrap();
        let columns: Vec<String> = names.map(Result::unwrap).collect();
        let value = |column: &String| match differences.iter().find(|(name, _)| name == column) {
            Some((_, value)) => value.to_string(),
            None => format!("t.{column}"),
        };
        let values = Vec::from_iter(columns.iter().map(value)).join(", ");
        script +=
            &format!("INSERT INTO {table} SELECT {values} FROM copies c JOIN {table} t ON {join};");
    }
    script += "UPDATE counters SET value = CASE name
             WHEN 'applications' THEN (SELECT MAX(number) FROM applications)
             WHEN 'changes' THEN (SELECT MAX(changed) FROM applications)
             WHEN 'events' THEN (SELECT MAX(position) FROM events)
             ELSE value END;
         COMMIT";
    database.execute_batch(&script).unwrap();
}
