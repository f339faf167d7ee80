//! What the services do when their database, their own jobs or their clock let them down.

use std::fs;

use jiff::SignedDuration;
use reqwest::Method;
use wiremock::ResponseTemplate;

use crate::{backups::succeed, support::*};

const FILES: [&str; 3] = ["data.db", "data.db-wal", "data.db-shm"];
const AN_HOUR_BACK: SignedDuration = SignedDuration::from_hours(-1);

async fn watcher_on_sqlite(mode: Mode) -> Watcher {
    service::ON_SQLITE.set(true);
    Watcher::alone(mode).await
}

async fn readiness(service: &Service) -> Answer {
    send(request(Method::GET, service.url("/readyz"))).await
}

async fn until_ready(service: &Service) {
    eventually("readiness", async || (readiness(service).await.status == 200).then_some(())).await;
}

async fn assert_refuses(watcher: &Watcher) {
    assert_eq!(watcher.post_notice("ada", "refused", json!({"title": "No"})).await.status, 503);
    readiness(watcher).await.is_problem(503, "deleted or replaced");
}

fn hold_a_snapshot(service: &Service) -> rusqlite::Connection {
    let reader = service.sqlite();
    reader.execute_batch("BEGIN; SELECT COUNT(*) FROM contacts").unwrap();
    reader
}

async fn erase_ada(watcher: &Watcher) {
    send(watcher.request(Method::DELETE, "/v1/people/ada")).await.ok();
}

/// The reader stays connected, since the last connection to close would do the scrubbing.
async fn assert_scrubbed_after(reader: rusqlite::Connection, watcher: &Watcher) {
    watcher.put_person("bert", json!({})).await.ok();
    reader.execute_batch("COMMIT").unwrap();
    eventually("the scrubbing", async || (!watcher.stores(ADDRESS).await).then_some(())).await;
}

#[tokio::test]
async fn an_erasure_beside_a_reader_is_scrubbed_once_the_reader_has_gone() {
    let watcher = watcher_on_sqlite(Mode::Process).await;
    let reader = hold_a_snapshot(&watcher);

    erase_ada(&watcher).await;

    assert_scrubbed_after(reader, &watcher).await;
}

#[tokio::test]
async fn an_erasure_beside_a_reader_is_scrubbed_though_the_service_was_killed() {
    let mut watcher = watcher_on_sqlite(Mode::Process).await;
    let reader = hold_a_snapshot(&watcher);

    erase_ada(&watcher).await;
    watcher.restart().await;

    assert_scrubbed_after(reader, &watcher).await;
}

#[tokio::test]
async fn the_service_scrubs_what_another_program_erased_beside_a_reader() {
    let watcher = watcher_on_sqlite(Mode::Process).await;
    let (mut other, reader) = (watcher.another_node().await, hold_a_snapshot(&watcher));

    send(request(Method::DELETE, other.url("/v1/people/ada")).bearer_auth(&watcher.key)).await.ok();
    other.stop().await;

    assert_scrubbed_after(reader, &watcher).await;
}

#[tokio::test]
async fn with_its_files_deleted_the_watcher_refuses_and_takes_no_empty_database_for_its_own() {
    let watcher = watcher_on_sqlite(Mode::Process).await;

    FILES.iter().for_each(|file| fs::remove_file(watcher.folder.path().join(file)).unwrap());

    assert_refuses(&watcher).await;
    assert!(!watcher.folder.path().join("data.db").exists());
    succeed(watcher.cli(&["key", "create", "makes a new database"]).await);
    assert_refuses(&watcher).await;
}

#[tokio::test]
async fn with_its_file_deleted_the_office_acknowledges_no_decision() {
    service::ON_SQLITE.set(true);
    let office = Office::start().await;
    let application = office.application_under_review().await;

    fs::remove_file(office.folder.path().join("data.db")).unwrap();

    let approval = json!({"decision": "APPROVED", "detail": "Enjoy."});
    assert_eq!(office.decide(&application, approval).await.status, 503);
    readiness(&office).await.is_problem(503, "deleted or replaced");
}

#[tokio::test]
async fn a_file_that_is_swapped_for_a_backup_is_refused_until_it_is_back() {
    let watcher = watcher_on_sqlite(Mode::Process).await;
    let [file, away, backup] =
        ["data.db", "away.db", "backup.db"].map(|name| watcher.folder.path().join(name));
    succeed(watcher.cli(&["backup", "backup.db"]).await);
    watcher.add_email("bert", "sample.later@example.org").await;

    fs::rename(&file, &away).and(fs::rename(&backup, &file)).unwrap();
    assert_refuses(&watcher).await;
    fs::rename(&away, &file).unwrap();

    until_ready(&watcher).await;
    watcher.tell("bert", "Sample").await;
    watcher.relay.expect::<1>().await;
}

#[tokio::test]
async fn a_file_that_is_cut_short_is_refused_at_once() {
    for length in [0, 8192] {
        let watcher = watcher_on_sqlite(Mode::Process).await;
        let database = watcher.sqlite();
        eventually("a checkpoint", async || {
            let is_busy = |row: &rusqlite::Row| row.get::<_, bool>(0);
            (!database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], is_busy).ok()?)
                .then_some(())
        })
        .await;
        readiness(&watcher).await.ok();

        let file = fs::File::options().write(true).open(watcher.folder.path().join("data.db"));
        file.unwrap().set_len(length).unwrap();

        readiness(&watcher).await.is_problem(503, "cut short");
        assert_eq!(watcher.post_notice("ada", "no", json!({"title": "No"})).await.status, 503);
    }
}

#[tokio::test]
async fn a_file_that_a_vacuum_has_shortened_is_used_on() {
    let watcher = watcher_on_sqlite(Mode::Process).await;
    let (database, file) = (watcher.sqlite(), watcher.folder.path().join("data.db"));
    let until_length = async |holds: fn(u64) -> bool| {
        eventually("a checkpoint", async || {
            readiness(&watcher).await;
            holds(fs::metadata(&file).unwrap().len()).then_some(())
        })
        .await
    };
    database.execute_batch("CREATE TABLE sample AS SELECT zeroblob(4000000)").unwrap();
    until_length(|length| length > 4_000_000).await;
    readiness(&watcher).await.ok();

    database.execute_batch("DROP TABLE sample; VACUUM").unwrap();

    until_length(|length| length < 4_000_000).await;
    until_ready(&watcher).await;
}

#[tokio::test]
async fn a_write_that_the_engine_fails_counts_against_readiness_and_a_constraint_does_not() {
    let watcher = watcher_on_sqlite(Mode::InProcess).await;
    let database = watcher.sqlite();
    let post = async |key| watcher.post_notice("ada", key, json!({"title": key})).await.status;
    watcher.tell("ada", "First").await;
    database.execute_batch("CREATE UNIQUE INDEX sample ON notices (person_id)").unwrap();
    assert_eq!(post("breaks a constraint").await, 503);
    readiness(&watcher).await.ok();

    let fault = "DROP INDEX sample;
        CREATE TRIGGER fault BEFORE INSERT ON notices BEGIN SELECT RAISE(ABORT, 'sample'); END";
    database.execute_batch(fault).unwrap();
    assert_eq!(post("fails").await, 503);

    readiness(&watcher).await.is_problem(503, "cannot be written");
    until_ready(&watcher).await;
}

#[tokio::test]
async fn a_deleted_log_costs_nothing_that_was_acknowledged() {
    let mut watcher = watcher_on_sqlite(Mode::Process).await;

    FILES[1..].iter().for_each(|file| fs::remove_file(watcher.folder.path().join(file)).unwrap());

    until_ready(&watcher).await;
    watcher.add_email("bert", "sample.later@example.org").await;
    watcher.restart().await;
    for person in ["ada", "bert"] {
        assert_eq!(watcher.contact_states(person).await, json!(["active"]));
    }
}

#[tokio::test]
async fn a_backup_that_had_other_migrations_is_not_restored() {
    let mut watcher = watcher_on_sqlite(Mode::InProcess).await;
    succeed(watcher.cli(&["backup", "backup.db"]).await);
    watcher.stop().await;
    let backup = rusqlite::Connection::open(watcher.folder.path().join("backup.db")).unwrap();
    backup.execute_batch("UPDATE migration_checksums SET checksum = 'another'").unwrap();

    let restored = watcher.cli(&["restore", "backup.db"]).await;

    assert!(!restored.succeeded);
    assert_mentions(restored.stderr, "migration 1 ");
}

#[tokio::test]
async fn a_mail_whose_record_keeps_failing_is_sent_once_and_counted() {
    let watcher = watcher_on_sqlite(Mode::InProcess).await;
    let key = watcher.cli(&["key", "create", "sample", "--role", "operator"]).await.stdout;
    let refusal = "CREATE TRIGGER refusal BEFORE UPDATE ON deliveries WHEN old.notice_id = 1
         BEGIN SELECT RAISE(ABORT, 'sample fault'); END";
    watcher.sqlite().execute_batch(refusal).unwrap();
    let stuck = watcher.tell("ada", "Stuck").await;

    eventually("three faults", async || {
        watcher.clock.advance(SignedDuration::from_secs(5));
        assert!(watcher.relay.count() <= 1, "it was sent again");
        let metrics = request(Method::GET, watcher.url("/metrics")).bearer_auth(key.trim());
        let metrics = send(metrics).await.text;
        let (_, rest) = metrics.split_once("lasthop_job_faults_total{queue=\"deliveries\"} ")?;
        rest.lines().next()?.parse::<u32>().ok().filter(|&faults| faults >= 3)
    })
    .await;
    let other = watcher.tell("ada", "Other").await;
    watcher.until_notice(&other, "state", json!(["sent"])).await;
    watcher.sqlite().execute_batch("DROP TRIGGER refusal").unwrap();
    watcher.clock.advance(SignedDuration::from_mins(15));

    watcher.until_notice(&stuck, "state", json!(["sent"])).await;
    watcher.relay.expect::<2>().await;
}

/// Waits while the clock goes on by less than the hour that it was set back.
async fn within_minutes(service: &Service, what: &str, holds: impl AsyncFn() -> bool) {
    let limit = service.clock.now() + SignedDuration::from_mins(20);
    eventually(what, async || {
        if service.clock.now() < limit {
            service.clock.advance(SignedDuration::from_secs(2));
        }
        holds().await.then_some(())
    })
    .await;
}

/// Leaves a mail in its relay's outage, a push told to wait, and an event that only a poll finds.
async fn three_that_wait() -> (Source, Watcher, Browser) {
    let (source, mut watcher, _) = Source::watched("default").await;
    let wait = ResponseTemplate::new(429).insert_header("retry-after", "120");
    let browser = watcher.add_browser("bert", wait).await;
    watcher.add_email("bert", "sample.other@example.org").await;
    watcher.relay.stop().await;
    let notice = watcher.tell("bert", "Sample").await;
    watcher.until_notice(&notice, "attempts", json!([1, 1])).await;
    let missed = source.event("missed", json!({}));
    source.script().feed.push(missed);
    (source, watcher, browser)
}

async fn assert_all_go_out(watcher: &mut Watcher, browser: &Browser) {
    browser.answer(ResponseTemplate::new(201)).await;
    watcher.relay.resume().await;
    let is_pushed = async || !browser.service.received_requests().await.unwrap().is_empty();
    let all_went = async || watcher.relay.count() == 2 && is_pushed().await;
    within_minutes(watcher, "two mails and a push", all_went).await;
}

#[tokio::test]
async fn retries_and_checks_go_on_when_the_clock_is_set_back() {
    let (source, mut watcher, browser) = three_that_wait().await;

    source.clock.advance(AN_HOUR_BACK);

    assert_all_go_out(&mut watcher, &browser).await;
}

#[tokio::test]
async fn retries_and_checks_go_on_when_the_clock_was_set_back_between_two_runs() {
    let (source, mut watcher, browser) = three_that_wait().await;

    watcher.stop().await;
    source.clock.advance(AN_HOUR_BACK);
    watcher.resume().await;

    assert_all_go_out(&mut watcher, &browser).await;
}

#[tokio::test]
async fn the_offices_webhook_goes_out_with_the_right_time_when_the_clock_is_set_back() {
    let office = Office::start().await;
    let mut watcher = Watcher::beside(&office, Mode::InProcess).await;
    let application = office.application_under_review().await;
    watcher.add_email("ada", ADDRESS).await;
    watcher.watch_application("ada", &application).await;
    watcher.stop().await;
    office.approve(&application).await;
    let database = office.open_database().await;
    let waits = async |query| lasthop_db::sql(query).exists(&database).await.unwrap();
    let has_failed = "SELECT lane FROM jobs WHERE queue = 'webhooks' AND failures > 0";
    eventually("a failed webhook", async || waits(has_failed).await.then_some(())).await;

    watcher.resume().await;
    office.clock.advance(AN_HOUR_BACK);

    let is_taken = async || !waits("SELECT id FROM webhooks").await;
    within_minutes(&office, "the webhook", is_taken).await;
    watcher.relay.expect::<1>().await;
}
