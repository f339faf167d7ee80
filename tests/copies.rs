//! Many applications in little time: the rows of a few real ones are copied onto other parcels.

use lasthop_db::{Database, sql};

use crate::support::*;

/// The columns in which a copy differs from its original, and their values.
pub type Differences = &'static [(&'static str, &'static str)];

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
    ("bookings", OF_APPLICATION, &[ITS_ID, ("id", "c.id"), ("parcel_id", "c.parcel_id")]),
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

/// Until there are `size`, each copy on a parcel of its own.
pub async fn multiply(office: &Office, originals: usize, size: usize) {
    let database = office.open_database().await;
    let random = match office.database.starts_with("postgres") {
        true => "left(md5(CAST(random() AS TEXT)), 24)",
        false => "lower(hex(randomblob(12)))",
    };
    let (digits, original_digits) =
        (five_digits(&format!("p.nth + {originals}")), five_digits("a.number"));
    let copies = format!(
        "CREATE TABLE copies AS
         SELECT p.nth + {originals} AS number, {digits} AS digits, 'app_' || {random} AS id,
             p.id AS parcel_id, p.name AS place, p.search_name, a.id AS original_id,
             a.number AS original_number, {original_digits} AS original_digits
         FROM (SELECT id, name, search_name, row_number() OVER () AS nth FROM parcels
             WHERE id NOT IN (SELECT parcel_id FROM applications)) p
         JOIN applications a ON a.number = 1 + p.nth % {originals}
         WHERE p.nth + {originals} <= {size}"
    );
    execute(&database, &[copies.leak()]).await;
    for (table, join, differences) in TABLES {
        copy_rows(&database, table, join, differences).await;
    }
    let catch_up = "UPDATE counters SET value = CASE name
        WHEN 'applications' THEN (SELECT MAX(number) FROM applications)
        WHEN 'changes' THEN (SELECT MAX(changed) FROM applications)
        WHEN 'events' THEN (SELECT COALESCE(MAX(position), 0) FROM events)
        ELSE value END";
    execute(&database, &[catch_up, "DROP TABLE copies"]).await;
    database.close().await;
}

/// Adds a copy of each row `t` of the table for each row `c` of `copies` that `join` pairs it with.
pub async fn copy_rows(database: &Database, table: &str, join: &str, differences: Differences) {
    let listing = sql("SELECT name FROM pragma_table_info($1)").on_postgres(
        "SELECT CAST(column_name AS TEXT) FROM information_schema.columns
         WHERE table_schema = current_schema() AND table_name = $1 ORDER BY ordinal_position",
    );
    let columns: Vec<String> = listing.bind(table).all(database).await.unwrap();
    let value = |column: &String| match differences.iter().find(|(name, _)| name == column) {
        Some((_, value)) => value.to_string(),
        None => format!("t.{column}"),
    };
    let values = Vec::from_iter(columns.iter().map(value)).join(", ");
    let copying =
        format!("INSERT INTO {table} SELECT {values} FROM copies c JOIN {table} t ON {join}");
    let transaction = database.write().await.unwrap();
    sql(copying.leak()).execute(&transaction).await.unwrap();
    // Or the server would keep, for a minute, its plans for a table that was tiny.
    let analysis = sql("SELECT 1").on_postgres(format!("ANALYZE {table}").leak());
    analysis.execute(&transaction).await.unwrap();
    transaction.commit().await.unwrap();
}

/// As in a reference, which has at least five.
fn five_digits(number: &str) -> String {
    let text = format!("CAST({number} AS TEXT)");
    format!("substr('0000', length({text})) || {text}")
}
