//! A backlog that is no longer wanted, and is longer than one transaction ends.

use lasthop_db::{Database, sql};
use reqwest::Method;

use crate::support::*;

const BACKLOG: i64 = 260;
const ENDED_AT_ONCE: i64 = 256;
const QUEUED: &str = "SELECT COUNT(*) FROM deliveries WHERE state = 'queued'";

/// Copies of the one delivery, whose job is as if another node had it.
const PILE_UP: [&str; 3] = [
    "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 260)
     INSERT INTO notices (person_id, kind, watch_id, event_id, event_hash, digest, data, created_at)
     SELECT person_id, kind, watch_id, 'copy' || n, 'copy' || n, 'copy' || n, data, created_at FROM notices, numbers",
    "INSERT INTO deliveries (notice_id, contact_id, reminder, thread, message_id, state, attempts, due_at)
     SELECT notices.id, contact_id, 0, thread, digest, 'queued', 0, due_at FROM deliveries, notices WHERE event_id LIKE 'copy%'",
    "INSERT INTO jobs (queue, subject, lane, due_at, lease, failures, again)
     SELECT 'deliveries', MIN(thread), 'email', 99999999999999, 1, 0, 0 FROM deliveries",
];
const RELEASE: &str = "UPDATE jobs SET due_at = 0, lease = NULL WHERE lane = 'email'";

struct Backlog {
    _source: Source,
    watcher: Watcher,
    watch: String,
    database: Database,
}

impl Backlog {
    async fn pile_up() -> Self {
        let (source, watcher, watch) = Source::watched("default").await;
        source.tell("e1", json!({})).await;
        watcher.until_deliveries(&watch, json!([["sent"]])).await;
        let database = watcher.open_database().await;
        execute(&database, &PILE_UP).await;
        assert_eq!(count(&database, QUEUED).await, BACKLOG);
        Self { _source: source, watcher, watch, database }
    }

    async fn assert_the_rest_ends_unsent(&self) {
        let Self { watcher, database, .. } = self;
        assert_eq!(count(database, QUEUED).await, BACKLOG - ENDED_AT_ONCE);
        execute(database, &[RELEASE]).await;

        until_count(database, QUEUED, 0).await;
        let cancelled = "SELECT COUNT(*) FROM deliveries JOIN notices ON id = notice_id
            WHERE deliveries.state = 'cancelled' AND notices.state = 'unreachable'";
        assert_eq!(count(database, cancelled).await, BACKLOG);
        watcher.relay.expect::<1>().await;
    }
}

#[tokio::test]
async fn nothing_more_is_sent_for_a_watch_that_is_stopped() {
    let backlog = Backlog::pile_up().await;

    backlog.watcher.stop_watch(&backlog.watch).await;

    backlog.assert_the_rest_ends_unsent().await;
}

#[tokio::test]
async fn nothing_more_is_sent_to_an_address_that_unsubscribes() {
    let backlog = Backlog::pile_up().await;
    let link = backlog.watcher.relay.nth(0).await.header("List-Unsubscribe");

    let one_click = [("List-Unsubscribe", "One-Click")];
    assert_eq!(Page::post(link.trim_matches(['<', '>']), &one_click).await.status, 200);

    backlog.assert_the_rest_ends_unsent().await;
}

#[tokio::test]
async fn nothing_more_is_sent_to_a_contact_that_is_removed() {
    let backlog = Backlog::pile_up().await;
    let contact: String = sql("SELECT id FROM contacts").one(&backlog.database).await.unwrap();

    let path = format!("/v1/people/ada/contacts/{contact}");
    send(backlog.watcher.request(Method::DELETE, &path)).await.ok();

    backlog.assert_the_rest_ends_unsent().await;
}

#[tokio::test]
async fn what_is_left_goes_out_if_the_stop_is_undone_first() {
    let backlog = Backlog::pile_up().await;
    let Backlog { watcher, watch, database, .. } = &backlog;
    let link = watcher.relay.nth(0).await.link("/manage/");

    Page::open(&link).await.submit("/stop", &[("watch", watch)]).await;
    assert_eq!(count(database, QUEUED).await, BACKLOG - ENDED_AT_ONCE);
    Page::open(&link).await.submit("/resume", &[("watch", watch)]).await;
    execute(database, &[RELEASE]).await;

    watcher.until_state(watch, "active").await;
    until_count(database, QUEUED, 0).await;
    assert!(watcher.relay.count() as i64 > BACKLOG - ENDED_AT_ONCE);
    let latest = "SELECT state FROM deliveries ORDER BY notice_id DESC LIMIT 1";
    assert_eq!(sql(latest).one::<String>(database).await.unwrap(), "sent");
}
