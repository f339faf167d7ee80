//! Webhooks that are stored together, and news for more watches than one transaction tells.

use futures_util::future::join_all;
use jiff::SignedDuration;
use lasthop_db::{Database, sql};

use crate::support::*;

const CHUNK: i64 = 128;
/// With `ada`'s.
const WATCHES: i64 = 301;
const NOTICES: &str = "SELECT COUNT(*) FROM notices";
const STORED: &str = "SELECT COUNT(*) FROM fan_outs";

/// 300 more people share the only subscription. They have no contacts.
const CROWD: [&str; 2] = [
    "WITH RECURSIVE numbers (n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM numbers WHERE n < 399)
     INSERT INTO people (id, handle, quiet_hours) SELECT 'x' || n, 'p_' || n, 'null' FROM numbers",
    "INSERT INTO watches (id, person_id, source, target, arguments, subscription_id, state, way, about, by_assistant, created_at)
     SELECT 'wat_' || people.id, people.id, source, target, arguments, subscription_id, state, way, about, 0, created_at
     FROM watches, people WHERE people.id LIKE 'x%'",
];
/// As if another node had the subscription's job.
const PAUSE: &str = "INSERT INTO jobs (queue, subject, lane, due_at, lease, failures, again)
    SELECT 'fan-outs', id, 'all', 99999999999999, 1, 0, 0 FROM subscriptions";
const GO_ON: &str = "UPDATE jobs SET due_at = 0, lease = NULL WHERE queue = 'fan-outs'";

async fn crowded() -> (Source, Watcher, Database) {
    let (source, watcher, _) = Source::watched("default").await;
    let database = watcher.open_database().await;
    execute(&database, &CROWD).await;
    (source, watcher, database)
}

async fn events_of(watcher: &Watcher, watch: &str) -> Vec<String> {
    let query = sql("SELECT event_id FROM notices WHERE watch_id = $1 ORDER BY id").bind(watch);
    query.all(&*watcher.open_database().await).await.unwrap()
}

#[tokio::test]
async fn a_crowd_is_told_once_and_in_order_and_a_later_watch_only_what_came_later() {
    let (source, watcher, database) = crowded().await;
    execute(&database, &[PAUSE]).await;

    source.tell("e1", json!({"result": "failed"})).await;
    assert_eq!((count(&database, STORED).await, count(&database, NOTICES).await), (1, 0));
    source.tell("e1", json!({"result": "failed"})).await;
    watcher.put_person("bert", json!({})).await.ok();
    let late = source.watch(&watcher, "bert").await;
    source.tell("e2", json!({"result": "passed"})).await;
    execute(&database, &[GO_ON]).await;

    until_count(&database, STORED, 0).await;
    assert_eq!(count(&database, NOTICES).await, 2 * WATCHES + 1);
    assert_eq!(events_of(&watcher, "wat_x399").await, ["e1", "e2"]);
    assert_eq!(events_of(&watcher, &late).await, ["e2"]);
    let [first, second] = watcher.relay.expect().await;
    assert_mentions(&first.text, "failed");
    assert_mentions(&second.text, "passed");
}

#[tokio::test]
async fn a_fan_out_that_is_cut_off_keeps_its_chunks_and_goes_on_after_a_restart() {
    service::ON_SQLITE.set(true);
    let (source, mut watcher, database) = crowded().await;
    let fault = "CREATE TRIGGER fault BEFORE INSERT ON notices WHEN NEW.watch_id = 'wat_x399'
        BEGIN SELECT RAISE(ABORT, 'sample'); END";
    watcher.sqlite().execute_batch(fault).unwrap();

    source.tell("e1", json!({})).await;
    until_count(&database, NOTICES, 2 * CHUNK).await;
    watcher.stop().await;
    watcher.sqlite().execute_batch("DROP TRIGGER fault").unwrap();
    source.clock.advance(SignedDuration::from_secs(11));
    watcher.resume().await;

    until_count(&database, STORED, 0).await;
    assert_eq!(count(&database, NOTICES).await, WATCHES);
}

#[tokio::test]
async fn a_new_watch_gets_the_current_state_although_it_is_accepted_before_its_turn() {
    let (source, watcher, database) = crowded().await;
    execute(&database, &[PAUSE]).await;
    source.tell("e1", json!({})).await;

    source.script().current = vec![source.event("state", json!({}))];
    watcher.put_person("bert", json!({})).await.ok();
    let late = source.watch(&watcher, "bert").await;
    execute(&database, &[GO_ON]).await;

    until_count(&database, STORED, 0).await;
    assert_eq!(events_of(&watcher, &late).await, ["state"]);
    assert_eq!(count(&database, NOTICES).await, WATCHES + 1);
}

#[tokio::test]
async fn a_polled_event_reaches_the_crowd_without_being_a_newcomers_news() {
    let (source, watcher, database) = crowded().await;
    execute(&database, &[PAUSE]).await;

    let missed = source.event("missed", json!({}));
    source.script().feed.push(missed);
    source.clock.advance(SignedDuration::from_secs(2));
    watcher.put_person("bert", json!({})).await.ok();
    let late = source.watch(&watcher, "bert").await;
    execute(&database, &[GO_ON]).await;

    until_count(&database, NOTICES, WATCHES).await;
    until_count(&database, STORED, 0).await;
    assert_eq!(events_of(&watcher, &late).await, [""; 0]);
}

#[tokio::test]
async fn a_crowd_is_warned_of_a_gap_by_a_fan_out() {
    let source = Source::start().await;
    source.script().modes = vec!["webhook"];
    let watcher = source.watcher("default").await;
    source.watch(&watcher, "ada").await;
    let database = watcher.open_database().await;
    execute(&database, &[CROWD[0], CROWD[1], PAUSE]).await;

    source.post("{\"eventId\": ").await.is_problem(400, "not an MCP event");
    assert_eq!((count(&database, STORED).await, count(&database, NOTICES).await), (1, 0));
    execute(&database, &[GO_ON]).await;

    until_count(&database, "SELECT COUNT(*) FROM notices WHERE kind = 'gap'", WATCHES).await;
    watcher.relay.expect::<1>().await;
}

#[tokio::test]
async fn the_deepest_event_is_fanned_out_and_an_unreadable_fan_out_is_a_gap() {
    let (source, watcher, database) = crowded().await;
    let damaged =
        "INSERT INTO fan_outs (subscription_id, bulletin) SELECT id, '{' FROM subscriptions";
    execute(&database, &[damaged]).await;

    source.tell("e1", (0..126).fold(json!(1), |inner, _| json!({"in": inner}))).await;

    until_count(&database, STORED, 0).await;
    let told = events_of(&watcher, "wat_x399").await;
    assert!(matches!(&told[..], [gap, event] if gap.contains("gap") && event == "e1"), "{told:?}");
}

#[tokio::test]
async fn a_stored_event_goes_with_its_subscription() {
    let (source, watcher, database) = crowded().await;
    execute(&database, &[PAUSE]).await;
    source.tell("e1", json!({})).await;

    execute(&database, &["DELETE FROM people WHERE id LIKE 'x%'"]).await;
    let watch: String = sql("SELECT id FROM watches").one(&database).await.unwrap();
    watcher.stop_watch(&watch).await;

    until_count(&database, STORED, 0).await;
}

#[tokio::test]
async fn events_that_come_together_overtake_each_other_as_they_would_one_by_one() {
    let source = Source::start().await;
    let event = |id, revision, status| {
        let data = json!({"reference": "R-1", "revision": revision, "status": status, "decision": "APPROVED"});
        source.event(id, data)
    };
    let (early, late) = (event("e2", 2, "Approved"), event("e3", 3, "Revoked"));
    let page = vec![early.clone(), late.clone(), event("e1", 1, "Approved"), early, late];
    source.script().current = page;
    let watcher = source.watcher("permit").await;

    let watch = source.watch(&watcher, "ada").await;

    watcher.until_deliveries(&watch, json!([["cancelled"], ["sent"]])).await;
    assert_eq!(events_of(&watcher, &watch).await, ["e2", "e3"]);
    assert_eq!(watcher.relay.expect::<1>().await[0].subject, "Revoked: your permit R-1");
}

#[tokio::test]
async fn a_forged_or_unstorable_webhook_costs_those_beside_it_nothing() {
    service::ON_SQLITE.set(true);
    let (source, watcher, watch) = Source::watched_without_brake().await;
    let fault = "CREATE TRIGGER fault BEFORE INSERT ON notices WHEN NEW.event_id = 'e3'
        BEGIN SELECT RAISE(ABORT, 'sample'); END";
    watcher.sqlite().execute_batch(fault).unwrap();
    let mut webhooks = Vec::new();
    for number in 0..8 {
        let body = source.event(&format!("e{number}"), json!({})).to_string();
        let other_body = (number == 5).then(|| body.replace("e5", "e9"));
        webhooks.push(source.webhook(&body, |webhook| webhook.other_body = other_body).await);
    }

    let answers = join_all(webhooks.into_iter().map(send)).await;

    let statuses = Vec::from_iter(answers.iter().map(|answer| answer.status));
    assert_eq!(statuses, [200, 200, 200, 503, 200, 401, 200, 200]);
    let mut told = events_of(&watcher, &watch).await;
    told.sort();
    assert_eq!(told, ["e0", "e1", "e2", "e4", "e6", "e7"]);
}
