//! No statement on the way of a notice reads a whole table. The services log each statement when
//! they first run it, and SQLite is asked for its plan. PostgreSQL has the same indexes, but rightly
//! scans tables as small as a test's, so these always run on SQLite.

use crate::support::*;

/// What a statement has itself selected, which is no table.
const DERIVED: [&str; 6] = ["CONSTANT ROW", "lanes", "names", "refreshes", "repairs", "taken"];
/// These hold a row for each release, column of the register, rotation and restore.
const TINY: [&str; 4] = ["migrations", "parcel_columns", "push_keys", "restores"];
/// It runs at the first start and at a rotation, and not for a notice.
const NEW_KEY: &str = "INSERT INTO push_keys";

fn statements_in(log: &str) -> Vec<String> {
    let quoted = log.lines().filter_map(|line| line.split_once("a new statement text="));
    quoted.map(|(_, text)| serde_json::from_str(text).unwrap()).collect()
}

fn scans_of(database: &rusqlite::Connection, statement: &str) -> Vec<String> {
    // As in the services, where no plan depends on a value.
    database.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true).unwrap();
    let mut plan = database.prepare(&format!("EXPLAIN QUERY PLAN {statement}")).unwrap();
    let steps = plan.raw_query().mapped(|row| row.get::<_, String>("detail"));
    let is_scan = |step: &String| match step.strip_prefix("SCAN ") {
        Some(what) => !DERIVED.iter().chain(&TINY).any(|name| what.starts_with(name)),
        // An index that SQLite builds for one statement, by reading the table.
        None => step.contains("AUTOMATIC"),
    };
    steps.map(Result::unwrap).filter(is_scan).collect()
}

#[test]
fn a_scan_is_noticed() {
    let database = rusqlite::Connection::open_in_memory().unwrap();
    database.execute_batch("CREATE TABLE rows (id TEXT PRIMARY KEY, other TEXT)").unwrap();
    assert_eq!(scans_of(&database, "SELECT * FROM rows WHERE other = $1"), ["SCAN rows"]);
    assert_eq!(scans_of(&database, "SELECT * FROM rows WHERE id = $1"), [""; 0]);
}

#[tokio::test]
async fn from_watch_to_receipt_no_statement_scans_a_table() {
    service::ON_SQLITE.set(true);
    let office = Office::start_with(Mode::Process, "").await;
    let application = office.application_under_review().await;
    let (watcher, browser) = (Watcher::beside(&office, Mode::Process).await, Browser::new().await);
    watcher.add_email("ada", ADDRESS).await;
    watcher.add_contact("ada", browser.contact()).await.ok();
    let watch = watcher.watch_application("ada", &application).await;
    watcher.relay.refuse_recipients(451, "try again");
    office.approve(&application).await;
    eventually("a try", async || (watcher.relay.recipients_tried() > 0).then_some(())).await;
    watcher.relay.take_all();
    watcher.until_deliveries(&watch, json!([["sent", "sent"]])).await;
    office.assistant().await.call("check_status", json!({"application_id": application.id})).await;
    let is_receipted = async || watcher.log().contains("DELETE FROM receipts").then_some(());
    eventually("the receipt", is_receipted).await;

    let mut faults = Vec::new();
    for (service, sample) in [(&*office, "INSERT INTO events"), (&*watcher, "UPDATE deliveries")] {
        let (statements, database) = (statements_in(&service.log()), service.sqlite());
        assert!(statements.iter().any(|statement| statement.contains(sample)), "{statements:?}");
        for statement in statements.iter().filter(|it| !it.starts_with(NEW_KEY)) {
            // PostgreSQL expects to meet that many rows soon, and reads the table until it has.
            let is_unordered = statement.contains("_at <= $1 LIMIT");
            faults.extend(is_unordered.then(|| format!("no ORDER BY in: {statement}")));
            let scans = scans_of(&database, statement);
            faults.extend(scans.into_iter().map(|scan| format!("{scan} in: {statement}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
