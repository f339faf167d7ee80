//! Whenever a watch may have missed an event, its person gets the event or is told of the gap.

use jiff::SignedDuration;
use wiremock::ResponseTemplate;

use crate::support::*;

const MODES: [&str; 3] = ["webhook", "push", "poll"];
const SUBSCRIBE: &str = "events/subscribe";
const MINUTE: SignedDuration = SignedDuration::from_mins(1);
const HOUR: SignedDuration = SignedDuration::from_hours(1);
const MAY_HAVE_MISSED: &str = "You may have missed an update: build.finished (source)";

async fn source_with(mode: &'static str) -> Source {
    let source = Source::start().await;
    source.script().modes = vec![mode];
    source
}

async fn watched_without_a_cursor(mode: &'static str) -> (Source, Watcher, String) {
    let source = source_with(mode).await;
    source.script().has_no_cursor = true;
    source.script().refresh_before = Some(source.clock.now() + HOUR * 10);
    let watcher = source.watcher("default").await;
    let watch = source.watch(&watcher, "ada").await;
    (source, watcher, watch)
}

/// The source is down until the watch has noticed. One event happens meanwhile.
async fn outage(source: &Source, watcher: &Watcher, person: &str) -> String {
    source.script().http_refusal = Some(ResponseTemplate::new(503));
    let watch = watcher.ask_to_watch(person, Source::EVENT, json!({"project": "bridge"})).await;
    source.clock.advance(MINUTE * 5);
    watcher.until(&watch, |watch| watch["reason"].is_string()).await;
    let event = source.event("meanwhile", json!({}));
    source.script().feed.push(event);
    source.script().http_refusal = None;
    source.clock.advance(MINUTE);
    watcher.until(&watch, |watch| watch["state"] == "active" && watch["reason"].is_null()).await;
    watch
}

async fn kinds(watcher: &Watcher, watch: &str) -> Value {
    each(&watcher.show(watch).await["notices"], "/kind")
}

async fn until_kinds(watcher: &Watcher, watch: &str, kinds: Value) {
    watcher.until(watch, |watch| each(&watch["notices"], "/kind") == kinds).await;
}

#[tokio::test]
async fn a_watch_made_while_its_source_is_down_is_told_of_the_gap_in_each_mode() {
    for mode in MODES {
        let source = source_with(mode).await;
        let watcher = source.watcher("default").await;

        let watch = outage(&source, &watcher, "ada").await;

        assert_eq!(kinds(&watcher, &watch).await, json!(["gap"]), "{mode}");
        assert_eq!(watcher.relay.nth(0).await.subject, MAY_HAVE_MISSED);
    }
}

#[tokio::test]
async fn a_watch_made_while_nothing_serves_is_told_of_the_gap() {
    let source = Source::start().await;
    let mut watcher = source.watcher("default").await;
    watcher.stop().await;
    let add = ["watch", "add", "source", "--person", "ada", "--event", Source::EVENT];
    let watch = watcher.cli(&add).await.stdout;

    watcher.resume().await;

    watcher.until_state(watch.trim(), "active").await;
    assert_eq!(kinds(&watcher, watch.trim()).await, json!(["gap"]));
}

#[tokio::test]
async fn a_gap_waits_for_a_person_who_has_no_contact_yet() {
    let source = Source::start().await;
    let watcher = source.watcher("default").await;
    watcher.put_person("ben", json!({})).await.ok();
    let watch = outage(&source, &watcher, "ben").await;
    assert_eq!(kinds(&watcher, &watch).await, json!(["gap"]));

    watcher.add_email("ben", "sample.neighbour@example.org").await;

    assert_eq!(watcher.relay.nth(0).await.subject, MAY_HAVE_MISSED);
}

#[tokio::test]
async fn there_is_no_gap_where_the_profiles_arguments_bring_what_stands() {
    for (include_current, told) in [(true, json!(["event"])), (false, json!(["event", "gap"]))] {
        let source = Source::start().await;
        let watcher = source.watcher("permit").await;
        source.script().http_refusal = Some(ResponseTemplate::new(503));
        let arguments = json!({"include_current": include_current});
        let watch = watcher.ask_to_watch("ada", Source::EVENT, arguments).await;

        source.script().current = vec![source.event("standing", json!({}))];
        source.script().http_refusal = None;

        watcher.until_state(&watch, "active").await;
        assert_eq!(kinds(&watcher, &watch).await, told);
    }
}

#[tokio::test]
async fn a_watch_that_joins_others_in_an_outage_gets_the_event_or_else_the_warning() {
    for (mode, oldest, told) in
        [("poll", 0, "event"), ("push", 0, "event"), ("poll", 1, "gap"), ("push", 1, "gap")]
    {
        let source = source_with(mode).await;
        let watcher = source.watcher("default").await;
        let first = source.watch(&watcher, "ada").await;
        watcher.add_email("ben", "sample.neighbour@example.org").await;
        source.script().http_refusal = Some(ResponseTemplate::new(503));
        source.script().oldest = oldest;

        let second = outage(&source, &watcher, "ben").await;

        until_kinds(&watcher, &first, json!([told])).await;
        assert_eq!(kinds(&watcher, &second).await, json!([told]), "{mode}");
    }
}

#[tokio::test]
async fn an_event_dated_to_the_second_in_which_a_watch_joined_is_its_news() {
    let source = source_with("poll").await;
    let watcher = source.watcher("default").await;
    source.watch(&watcher, "ada").await;
    watcher.add_email("ben", "sample.neighbour@example.org").await;
    source.script().http_refusal = Some(ResponseTemplate::new(503));
    let watch = watcher.ask_to_watch("ben", Source::EVENT, json!({"project": "bridge"})).await;
    let mut event = source.event("e1", json!({}));
    event["timestamp"] = format!("{:.19}Z", text(&watcher.show(&watch).await["created_at"])).into();

    source.script().feed.push(event);
    source.script().http_refusal = None;

    watcher.until_state(&watch, "active").await;
    assert_eq!(kinds(&watcher, &watch).await, json!(["event"]));
}

#[tokio::test]
async fn an_outage_of_a_source_with_no_cursor_is_a_gap() {
    for mode in ["webhook", "poll"] {
        let (source, watcher, watch) = watched_without_a_cursor(mode).await;
        let method = if mode == "poll" { "events/poll" } else { SUBSCRIBE };
        source.let_calls_pass(method, 2, MINUTE * 5).await;
        assert_eq!(kinds(&watcher, &watch).await, json!([]), "{mode}");

        outage(&source, &watcher, "ada").await;

        assert_eq!(kinds(&watcher, &watch).await, json!(["gap"]), "{mode}");
    }
}

#[tokio::test]
async fn a_stream_that_breaks_with_no_cursor_is_a_gap() {
    let (source, watcher, watch) = watched_without_a_cursor("push").await;

    source.call("events/stream", 3).await;

    assert_eq!(kinds(&watcher, &watch).await, json!(["gap"]));
}

#[tokio::test]
async fn a_webhook_with_no_cursor_that_lapsed_or_was_terminated_is_a_gap() {
    for has_lapsed in [true, false] {
        let (source, watcher, watch) = watched_without_a_cursor("webhook").await;
        source.script().refresh_before = None;

        if has_lapsed {
            source.clock.advance(HOUR * 11);
        } else {
            source.post(json!({"type": "terminated"})).await.ok();
        }

        source.call(SUBSCRIBE, 2).await;
        source.let_calls_pass(SUBSCRIBE, 1, MINUTE * 5).await;
        assert_eq!(kinds(&watcher, &watch).await, json!(["gap"]));
    }
}

#[tokio::test]
async fn our_downtime_is_a_gap_unless_it_was_brief_or_the_source_says_that_no_post_failed() {
    let (well, failing) = (json!({"lastError": null}), json!({"lastError": "connection_refused"}));
    for (downtime, status, told) in [
        (SignedDuration::ZERO, Value::Null, json!([])),
        (HOUR, well, json!([])),
        (HOUR, Value::Null, json!(["gap"])),
        (SignedDuration::ZERO, failing, json!(["gap"])),
    ] {
        let (source, mut watcher, watch) = watched_without_a_cursor("webhook").await;
        watcher.stop().await;
        source.clock.advance(downtime);
        source.script().delivery_status = status;

        watcher.resume().await;

        source.call(SUBSCRIBE, 2).await;
        source.let_calls_pass(SUBSCRIBE, 1, MINUTE * 5).await;
        assert_eq!(kinds(&watcher, &watch).await, told, "{downtime}");
    }
}

#[tokio::test]
async fn a_clock_that_is_set_back_is_no_gap() {
    let (source, watcher, watch) = watched_without_a_cursor("webhook").await;

    source.clock.advance(-HOUR * 5);

    source.call(SUBSCRIBE, 2).await;
    source.let_calls_pass(SUBSCRIBE, 2, MINUTE * 5).await;
    assert_eq!(kinds(&watcher, &watch).await, json!([]));
    let later = watcher.ask_to_watch("ada", Source::EVENT, json!({"project": "tunnel"})).await;
    watcher.until_state(&later, "active").await;
    assert_eq!(kinds(&watcher, &later).await, json!([]));
}

#[tokio::test]
async fn a_second_node_is_no_gap() {
    let (source, mut watcher, watch) = watched_without_a_cursor("webhook").await;

    let _second = watcher.another_node().await;
    watcher.stop().await;

    source.let_calls_pass(SUBSCRIBE, 2, MINUTE * 5).await;
    watcher.resume().await;
    assert_eq!(kinds(&watcher, &watch).await, json!([]));
}

#[tokio::test]
async fn a_kill_is_a_gap_only_if_the_next_start_is_long_after() {
    service::ON_SQLITE.set(true);
    for (downtime_ms, told) in [(0, json!([])), (60_000, json!(["gap"]))] {
        let source = source_with("webhook").await;
        source.script().has_no_cursor = true;
        let keys = "token = 'sample-token'\nrefresh_every = '1s'";
        let mut watcher = source.watcher_with(Mode::Process, keys).await;
        let watch = source.watch(&watcher, "ada").await;
        watcher.stop().await;
        let ageing = "UPDATE attendance SET seen_at = seen_at - ?1";
        watcher.sqlite().execute(ageing, [downtime_ms]).unwrap();
        let before = source.requests(SUBSCRIBE).await.len();

        watcher.resume().await;

        source.call(SUBSCRIBE, before + 2).await;
        assert_eq!(kinds(&watcher, &watch).await, told);
    }
}

#[tokio::test]
async fn a_malformed_webhook_is_a_gap_where_polls_have_no_cursor() {
    let source = Source::start().await;
    source.script().has_no_cursor = true;
    let watcher = source.watcher("default").await;
    let watch = source.watch(&watcher, "ada").await;

    assert_eq!(source.post(json!({"eventId": 7})).await.status, 400);

    assert_eq!(kinds(&watcher, &watch).await, json!(["gap"]));
}

#[tokio::test]
async fn a_watch_does_not_end_before_it_has_told_of_its_last_gap() {
    let source = source_with("webhook").await;
    let watcher = source.watcher("default").await;
    let watch = source.watch(&watcher, "ada").await;
    for _ in 0..2 {
        source.post(json!({"type": "gap"})).await.ok();
        source.clock.advance(MINUTE * 10);
    }
    let database = watcher.open_database().await;
    let transaction = database.write().await.unwrap();
    let ending = lasthop_db::sql("UPDATE watches SET ends_at = $1").bind(source.clock.now());
    ending.run(&transaction).await.unwrap();
    transaction.commit().await.unwrap();
    source.let_calls_pass(SUBSCRIBE, 3, MINUTE * 5).await;

    source.clock.advance(HOUR * 24);

    let path = format!("/v1/watches/{watch}");
    let is_gone = async || send(watcher.request(reqwest::Method::GET, &path)).await.status == 404;
    eventually("its end", async || is_gone().await.then_some(())).await;
    let mails = watcher.relay.expect::<2>().await;
    assert!(mails.iter().all(|mail| mail.subject == MAY_HAVE_MISSED));
}

#[tokio::test]
async fn webhooks_that_we_could_not_store_are_asked_for_again_or_else_are_a_gap() {
    service::ON_SQLITE.set(true);
    for has_no_cursor in [true, false] {
        let source = source_with("webhook").await;
        source.script().has_no_cursor = has_no_cursor;
        let watcher = source.watcher("default").await;
        let watch = source.watch(&watcher, "ada").await;
        let (database, event) = (watcher.sqlite(), source.event("abandoned", json!({})));
        let fault = "CREATE TRIGGER fault BEFORE INSERT ON notices WHEN NEW.kind = 'event'
            BEGIN SELECT RAISE(ABORT, 'sample'); END";
        database.execute_batch(fault).unwrap();
        for wait in [SignedDuration::ZERO, SignedDuration::from_secs(20)] {
            source.clock.advance(wait);
            assert_eq!(source.post(&event).await.status, 503);
        }
        database.execute_batch("DROP TRIGGER fault").unwrap();

        source.clock.advance(MINUTE * 5);

        if has_no_cursor {
            until_kinds(&watcher, &watch, json!(["gap"])).await;
        } else {
            source.call("events/unsubscribe", 1).await;
        }
    }
}

#[tokio::test]
async fn a_poll_with_no_cursor_makes_up_for_no_gap() {
    let source = Source::start().await;
    source.script().has_no_cursor = true;
    let watcher = source.watcher("default").await;
    let watch = source.watch(&watcher, "ada").await;

    source.post(json!({"type": "gap"})).await.ok();

    assert_eq!(kinds(&watcher, &watch).await, json!(["gap"]));
}

#[tokio::test]
async fn further_gaps_within_a_day_are_told_together_when_the_day_is_over() {
    let source = source_with("webhook").await;
    let watcher = source.watcher("default").await;
    let watch = source.watch(&watcher, "ada").await;
    for _ in 0..3 {
        source.post(json!({"type": "gap"})).await.ok();
        source.clock.advance(MINUTE * 10);
    }
    assert_eq!(kinds(&watcher, &watch).await, json!(["gap"]));

    source.let_calls_pass(SUBSCRIBE, 4, HOUR * 24).await;

    assert_eq!(kinds(&watcher, &watch).await, json!(["gap", "gap"]));
}

#[tokio::test]
async fn a_stream_that_carries_errors_is_in_trouble_until_it_carries_news() {
    let source = source_with("push").await;
    source.script().stream_error = Some(-32603);
    let watcher = source.watcher("default").await;
    let watch = source.watch(&watcher, "ada").await;

    source.call("events/stream", 2).await;
    let troubled = watcher.show(&watch).await;
    assert_mentions(&troubled["reason"], "the upstream is down");
    assert_eq!(troubled["state"], "active");
    eventually("the person to be told", async || {
        source.clock.advance(HOUR);
        (kinds(&watcher, &watch).await == json!(["trouble"])).then_some(())
    })
    .await;

    source.script().stream_error = None;
    source.script().feed = vec![source.event("e1", json!({}))];
    watcher.until(&watch, |watch| watch["state"] == "active" && watch["reason"].is_null()).await;
    until_kinds(&watcher, &watch, json!(["trouble", "event"])).await;
}
