//! A long history of notices: it is read in pages, kept for a year, and deleted a little at a time.

use jiff::SignedDuration;
use lasthop_db::{Query, sql};
use reqwest::Method;

use crate::{
    bounces::{UNKNOWN_USER, report},
    support::*,
};

/// More than two transactions may delete.
const MANY: usize = 450;

fn days(days: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * days)
}

async fn write(watcher: &Watcher, statements: Vec<Query>) {
    let database = watcher.open_database().await;
    let transaction = database.write().await.unwrap();
    for statement in statements {
        statement.execute(&transaction).await.unwrap();
    }
    transaction.commit().await.unwrap();
    database.close().await;
}

/// Gives `ada`'s watch the notices `old-0` and so on. Every tenth is a warning.
async fn add_history(watcher: &Watcher, watch: &str, notices: usize) {
    let insert = |number: usize| {
        sql("INSERT INTO notices (person_id, watch_id, kind, event_id, event_hash, digest, data, created_at)
             VALUES ('ada', $1, $2, $3, $3, $3, '{}', $4)")
            .bind(watch)
            .bind(if number.is_multiple_of(10) { "trouble" } else { "event" })
            .bind(format!("old-{number}"))
            .bind(watcher.clock.now())
    };
    write(watcher, (0..notices).map(insert).collect()).await;
}

async fn until_count(watcher: &Watcher, query: &'static str, expected: u32) {
    let database = watcher.open_database().await;
    let fits = async || (sql(query).one::<u32>(&database).await.unwrap() == expected).then_some(());
    eventually(query, fits).await;
    database.close().await;
}

async fn until_listed(watcher: &Watcher, ids: Value) {
    eventually("old notices to go", async || {
        let listed = watcher.get("/v1/people/ada/notices").await.ok();
        (each(&listed["notices"], "/event_id") == ids).then_some(())
    })
    .await;
}

/// The hourly sweep also runs at each start.
async fn let_pass(watcher: &mut Watcher, time: SignedDuration) {
    watcher.stop().await;
    watcher.clock.advance(time);
    watcher.resume().await;
}

fn olds(numbers: impl Iterator<Item = usize>) -> Value {
    numbers.map(|number| format!("old-{number}")).collect()
}

#[tokio::test]
async fn notices_come_in_pages_from_the_newest_back() {
    let (_source, watcher, watch) = Source::watched("default").await;
    add_history(&watcher, &watch, 130).await;

    for path in [format!("/v1/watches/{watch}"), "/v1/people/ada/notices".into()] {
        let newest = watcher.get(&path).await.ok();
        let next = watcher.get(&format!("{path}?before={}&limit=20", newest["older"])).await.ok();
        let last = watcher.get(&format!("{path}?before={}&limit=10", next["older"])).await.ok();

        assert_eq!(each(&newest["notices"], "/event_id"), olds(30..130));
        assert_eq!(each(&next["notices"], "/event_id"), olds(10..30));
        assert_eq!(each(&last["notices"], "/event_id"), olds(0..10));
        assert_eq!(last.get("older"), Some(&Value::Null));
        for (query, field) in [("limit=0", "limit"), ("limit=101", "limit"), ("before=x", "before")]
        {
            watcher.get(&format!("{path}?{query}")).await.is_problem(400, field);
        }
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_event_reads_none_of_its_watchs_long_history() {
    service::ON_SQLITE.set(true);
    let source = Source::start().await;
    let mut watcher = source.watcher_in(Mode::Process, "permit").await;
    let watch = source.watch(&watcher, "ada").await;
    source.tell("first", json!({"revision": 1})).await;
    watcher.until_deliveries(&watch, json!([["sent"]])).await;
    watcher.stop().await;
    // Each index on them has over 1 MB.
    let history = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 100000)
        INSERT INTO notices (person_id, watch_id, kind, event_id, event_hash, digest, revision, data, created_at)
        SELECT person_id, watch_id, kind, n, n, '', 0, '{}', created_at FROM numbers, notices";
    watcher.sqlite().execute_batch(history).unwrap();
    watcher.resume().await;
    let bytes_read = || {
        let counts = std::fs::read_to_string(format!("/proc/{}/io", watcher.process_id())).unwrap();
        counts.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()
    };
    let before = bytes_read();

    source.tell("second", json!({"revision": 2})).await;
    watcher.relay.nth(1).await;

    let read = bytes_read() - before;
    assert!(read < 1_000_000, "{read} bytes");
}

#[tokio::test]
async fn why_lists_older_notices_on_request_and_still_answers_for_the_latest() {
    let (source, watcher, watch) = Source::watched("default").await;
    add_history(&watcher, &watch, 25).await;
    source.tell("new", json!({})).await;
    watcher.until(&watch, |it| it["notices"][25]["deliveries"][0]["state"] == "sent").await;

    let latest = watcher.why("ada").await[0].take();
    let before = latest["older"].to_string();
    let output = watcher.cli(&["why", "ada", "--before", &before, "--json"]).await;
    let older = serde_json::from_str::<Value>(&output.stdout).unwrap()["people"][0].take();

    assert_eq!(latest["notices"].as_array().unwrap().len(), 20);
    assert_eq!(each(&older["notices"], "/event_id"), olds((0..6).rev()));
    assert_eq!([&older["told"], &older["older"]], [&json!(true), &Value::Null]);
    assert_mentions(watcher.cli(&["why", "ada"]).await.stdout, &format!("--before {before}"));

    let key = watcher.cli(&["key", "create", "sample", "--role", "operator"]).await.stdout;
    let page = async |form: &[(&str, &str)]| {
        let post = request(Method::POST, watcher.url("/operator")).bearer_auth(key.trim());
        Page::load(post.form(form)).await
    };
    let button = format!(r#"name="before" value="{before}""#);
    page(&[("who", "ada")]).await.says(200, &button).lacks("old-0");
    page(&[("who", "ada"), ("before", &before)]).await.says(200, "old-0").lacks("Older notices");
}

#[tokio::test]
async fn after_a_year_only_the_notice_that_stands_is_left_and_a_replay_is_not_told() {
    let (source, mut watcher, watch) = Source::watched("default").await;
    add_history(&watcher, &watch, MANY).await;
    watcher.tell("ada", "Direct").await;
    source.tell("e1", json!({})).await;
    source.tell("e2", json!({})).await;
    watcher.relay.expect::<3>().await;
    until_count(&watcher, "SELECT COUNT(*) AS counted FROM deliveries WHERE state = 'sent'", 3)
        .await;

    let_pass(&mut watcher, days(300)).await;
    let younger = watcher.tell("ada", "Younger").await;
    watcher.until_notice(&younger, "state", json!(["sent"])).await;
    let_pass(&mut watcher, days(66)).await;

    until_listed(&watcher, json!(["e2", "Younger"])).await;
    let replay = ["e1", "e2", "e3"].map(|id| source.event(id, json!({})));
    source.script().feed.extend(replay);
    watcher.restart().await;
    until_listed(&watcher, json!(["e2", "Younger", "e3"])).await;
    watcher.relay.expect::<5>().await;
}

#[tokio::test]
async fn an_old_notice_is_kept_while_it_is_queued_and_a_stopped_watch_keeps_none() {
    let (_source, mut watcher, watch) = Source::watched("default").await;
    add_history(&watcher, &watch, 3).await;
    watcher.stop_watch(&watch).await;
    watcher.relay.stop().await;
    watcher.tell("ada", "Waiting").await;
    let age = sql("UPDATE notices SET created_at = $1").bind(watcher.clock.now() - days(41));
    write(&watcher, vec![age]).await;

    watcher.reconfigure("push.contact", "retention.notices = '40d'\npush.contact").await;

    until_listed(&watcher, json!(["Waiting"])).await;
    watcher.edit_config("'40d'", "'29d'");
    assert_mentions(watcher.cli(&["why", "ada"]).await.stderr, "at least 30d");
}

#[tokio::test]
async fn the_record_of_a_returned_mail_goes_after_a_year() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.tell("ada", "Sample").await;
    let mail = report("permits@riverton.example", UNKNOWN_USER, &watcher.relay.nth(0).await.id);
    assert_eq!(watcher.pipe(&["bounce"], &mail).await.0, 0);
    until_count(&watcher, "SELECT COUNT(*) AS counted FROM bounces", 1).await;

    let_pass(&mut watcher, days(366)).await;

    until_count(&watcher, "SELECT COUNT(*) AS counted FROM bounces", 0).await;
    assert_eq!(watcher.contact_states("ada").await, json!(["dead"]));
}

#[tokio::test]
async fn an_erasure_that_is_cut_short_holds_at_once_and_is_finished_later() {
    let (_source, watcher, watch) = Source::watched("default").await;
    watcher.post("/v1/people/ada/key", json!({})).await.ok();
    watcher.tell("ada", "Still in use").await;
    add_history(&watcher, &watch, MANY).await;
    // This row makes the last step fail.
    let pin = ["CREATE TABLE pins (id TEXT REFERENCES people)", "INSERT INTO pins VALUES ('ada')"];
    write(&watcher, pin.map(sql).into()).await;

    send(watcher.request(Method::DELETE, "/v1/people/ada")).await.is_problem(503, "try again");

    watcher.get("/v1/people/ada").await.is_problem(404, "no person");
    for live in [
        "SELECT COUNT(*) AS counted FROM contacts WHERE removal IS NULL",
        "SELECT COUNT(*) AS counted FROM api_keys WHERE person_id IS NOT NULL",
        "SELECT COUNT(subscription_id) AS counted FROM watches",
    ] {
        until_count(&watcher, live, 0).await;
    }
    write(&watcher, vec![sql("DELETE FROM pins")]).await;
    until_count(&watcher, "SELECT COUNT(*) AS counted FROM people", 0).await;
}

#[tokio::test]
async fn an_erasure_of_many_notices_has_left_nothing_when_it_is_answered() {
    let (_source, watcher, watch) = Source::watched("default").await;
    add_history(&watcher, &watch, MANY).await;

    send(watcher.request(Method::DELETE, "/v1/people/ada")).await.ok();

    watcher.get("/v1/people/ada").await.is_problem(404, "no person");
    until_count(&watcher, "SELECT COUNT(*) AS counted FROM notices", 0).await;
}

#[tokio::test]
async fn a_watch_that_ends_by_itself_loses_all_of_many_notices() {
    let (_source, watcher, watch) = Source::watched("default").await;
    add_history(&watcher, &watch, MANY).await;
    watcher.tell("ada", "Still in use").await;

    let end = sql("UPDATE watches SET ends_at = $1").bind(watcher.clock.now() - days(31));
    write(&watcher, vec![end]).await;

    until_listed(&watcher, json!(["Still in use"])).await;
    assert_eq!(watcher.show(&watch).await["state"], "done");
}

#[tokio::test]
async fn a_watch_that_was_stopped_long_ago_goes_with_all_of_many_notices() {
    let (_source, watcher, watch) = Source::watched("default").await;
    add_history(&watcher, &watch, MANY).await;
    watcher.tell("ada", "Still in use").await;
    watcher.stop_watch(&watch).await;

    let long_ago = watcher.clock.now() - days(31);
    let stop = sql("UPDATE watches SET is_resumable = 1, stopped_at = $1").bind(long_ago);
    let review = sql("UPDATE people SET holder = 'sample', review_at = $1").bind(long_ago);
    write(&watcher, vec![review, stop]).await;

    until_count(&watcher, "SELECT COUNT(*) AS counted FROM watches", 0).await;
    until_listed(&watcher, json!(["Still in use"])).await;
}
