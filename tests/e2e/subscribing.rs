//! How the watcher subscribes, refreshes and repairs.

use jiff::SignedDuration;

use crate::support::*;

const SUBSCRIBE: &str = "events/subscribe";
const POLL: &str = "events/poll";

fn missed(source: &Source, ids: &[&str]) {
    source.script().feed.extend(ids.iter().map(|id| source.event(id, json!({"id": id}))));
}

async fn until_told(watcher: &Watcher, watch: &str, ids: &[&str]) {
    let told = watcher.until_deliveries(watch, json!(vec![["sent"]; ids.len()])).await;
    assert_eq!(each(&told["notices"], "/event_id"), json!(ids));
}

#[tokio::test]
async fn a_watch_registers_a_webhook_with_the_token_the_headers_and_the_profiles_arguments() {
    let (source, watcher, _) = Source::watched("permit").await;

    let params = source.call(SUBSCRIBE, 1).await;
    assert_eq!(params["arguments"], json!({"project": "bridge", "include_current": true}));
    assert_eq!(
        [&params["delivery"]["url"], &params["cursor"]],
        [&watcher.url("/hooks/source"), "0"]
    );
    let headers = &source.requests(SUBSCRIBE).await[0].headers;
    let sent = ["authorization", "mcp-protocol-version", "mcp-name", "mcp-param-project"]
        .map(|name| &headers[name]);
    assert_eq!(sent, ["Bearer sample-token", "2026-07-28", Source::EVENT, "bridge"]);
}

#[tokio::test]
async fn a_subscription_is_refreshed_before_it_runs_out() {
    let source = Source::start().await;
    source.script().refresh_before = Some(source.clock.now() + SignedDuration::from_secs(200));
    let watcher = source.watcher("default").await;
    source.watch(&watcher, "ada").await;

    source.clock.advance(SignedDuration::from_secs(101));

    assert_eq!(
        source.call(SUBSCRIBE, 2).await["delivery"],
        source.call(SUBSCRIBE, 1).await["delivery"]
    );
}

#[tokio::test]
async fn a_refresh_finds_what_no_webhook_brought_though_a_webhooks_cursor_has_passed_it() {
    let (source, watcher, watch) = Source::watched("default").await;
    missed(&source, &["abandoned", "also abandoned", "delivered"]);
    let mut delivered = source.event("delivered", json!({}));
    delivered["cursor"] = "3".into();
    source.post(delivered).await.ok();
    until_told(&watcher, &watch, &["delivered"]).await;

    source.clock.advance(SignedDuration::from_mins(5));

    until_told(&watcher, &watch, &["delivered", "abandoned", "also abandoned"]).await;
    assert_eq!(source.call(SUBSCRIBE, 2).await["cursor"], "3");
    watcher.relay.expect::<3>().await;
}

#[tokio::test]
async fn a_gap_is_polled_at_once() {
    let (source, watcher, watch) = Source::watched("default").await;
    missed(&source, &["e1"]);

    source.post(json!({"type": "gap", "cursor": "1"})).await.ok();

    until_told(&watcher, &watch, &["e1"]).await;
}

#[tokio::test]
async fn after_truncation_or_a_cursor_that_is_refused_what_stands_is_read_again() {
    let (source, watcher, watch) = Source::watched("permit").await;
    missed(&source, &["forgotten"]);
    source.script().oldest = 1;
    source.script().current = vec![source.event("standing", json!({}))];
    source.post(json!({"type": "gap"})).await.ok();
    until_told(&watcher, &watch, &["standing"]).await;

    source.script().current = vec![source.event("after the reset", json!({}))];
    source.script().feed.clear();
    source.post(json!({"type": "gap"})).await.ok();

    until_told(&watcher, &watch, &["standing", "after the reset"]).await;
}

#[tokio::test]
async fn people_share_a_subscription_and_only_the_last_to_leave_ends_it() {
    let (source, watcher, first) = Source::watched("default").await;
    missed(&source, &["before the second came"]);
    source.clock.advance(SignedDuration::from_secs(1));
    source.script().current = vec![source.event("standing", json!({}))];
    watcher.add_email("ben", "sample.neighbour@example.org").await;

    let second = source.watch(&watcher, "ben").await;
    until_told(&watcher, &first, &["before the second came"]).await;
    watcher.stop_watch(&first).await;
    source.call(SUBSCRIBE, 3).await;
    source.tell("after the first left", json!({})).await;

    until_told(&watcher, &second, &["standing", "after the first left"]).await;
    until_told(&watcher, &first, &["before the second came"]).await;
    assert_eq!(
        source.call(SUBSCRIBE, 2).await["delivery"],
        source.call(SUBSCRIBE, 1).await["delivery"]
    );
    assert!(source.requests("events/unsubscribe").await.is_empty());
    watcher.stop_watch(&second).await;
    assert_eq!(
        source.call("events/unsubscribe", 1).await["delivery"],
        json!({"url": watcher.url("/hooks/source")})
    );
}

#[tokio::test]
async fn a_wrong_watch_is_refused_with_what_the_source_offers_and_leaves_nothing_behind() {
    let source = Source::start().await;
    let watcher = source.watcher("default").await;
    let offers = "it offers the events [build.finished] and the tools [status], and tasks";
    source.script().refusal = Some((POLL, -32024));

    for (wish, fault) in [
        (json!({"event": "build.started"}), offers),
        (json!({"tool": "pay"}), offers),
        (
            json!({"event": Source::EVENT, "arguments": {"projekt": "x"}}),
            "it takes [branch, project]",
        ),
        (json!({"event": Source::EVENT}), "as scripted"),
        (json!({"event": Source::EVENT, "tool": "status"}), "give one of"),
        (json!({"event": Source::EVENT, "every": "1m"}), "only with a tool"),
        (json!({"tool": "status", "every": "10ms"}), "every: expected a time"),
        (json!({"tool": "status", "every": 30}), "every: invalid type"),
        (json!({"tool": "status", "pointer": "state"}), "starts with a slash"),
        (json!({"tool": "status", "token": "Bearer x"}), "token: expected the token alone"),
    ] {
        watcher.post_watch(wish).await.is_problem(422, fault);
    }

    assert_eq!(watcher.get("/v1/people/ada/watches").await.ok()["watches"], json!([]));
    assert!(source.requests("tools/call").await.is_empty());
}

#[tokio::test]
async fn a_watch_that_is_refused_after_it_worked_recovers_by_itself_and_misses_nothing() {
    let (source, watcher, watch) = Source::watched("default").await;
    source.script().refusal = Some((POLL, -32024));
    source.post(json!({"type": "terminated"})).await.ok();
    assert_mentions(&watcher.until_state(&watch, "failed").await["reason"], "as scripted");
    missed(&source, &["while it was refused"]);

    source.script().refusal = None;

    until_told(&watcher, &watch, &["while it was refused"]).await;
    assert_eq!(watcher.until_state(&watch, "active").await["reason"], Value::Null);
}

#[tokio::test]
async fn a_malformed_event_in_the_feed_is_told_as_a_gap_and_holds_up_none_behind_it() {
    let (source, watcher, watch) = Source::watched("default").await;
    source.script().feed.extend([source.event("no data", Value::Null), json!("no event")]);
    missed(&source, &["e3"]);

    source.post(json!({"type": "gap"})).await.ok();

    let told = watcher.until_deliveries(&watch, json!([["sent"], ["sent"]])).await;
    assert_eq!(each(&told["notices"], "/kind"), json!(["gap", "event"]));
    assert_eq!(told["notices"][1]["event_id"], "e3");
}

#[tokio::test]
async fn a_malformed_webhook_that_no_poll_makes_up_for_is_told_as_a_gap() {
    let source = Source::start().await;
    source.script().modes = vec!["webhook"];
    let watcher = source.watcher("default").await;
    source.watch(&watcher, "ada").await;

    source.post(source.event("no data", Value::Null)).await.is_problem(400, "not an MCP event");

    assert_mentions(watcher.relay.nth(0).await.subject, "You may have missed an update");
}

#[tokio::test]
async fn a_source_in_trouble_fails_no_watch_and_is_caught_up_with() {
    let (source, watcher, watch) = Source::watched("default").await;
    source.script().refusal = Some((POLL, -32603));
    missed(&source, &["e1"]);
    source.post(json!({"type": "gap"})).await.ok();
    assert_eq!(watcher.until(&watch, |watch| !watch["reason"].is_null()).await["state"], "active");
    assert!(source.requests(SUBSCRIBE).await.len() > 1, "the webhook is kept alive meanwhile");

    source.script().refusal = None;

    until_told(&watcher, &watch, &["e1"]).await;
}

#[tokio::test]
async fn a_source_with_only_one_mode_and_streamed_answers_is_followed_by_that_mode() {
    for (mode, unused) in [("poll", SUBSCRIBE), ("webhook", POLL)] {
        let source = Source::start().await;
        source.script().modes = vec![mode];
        source.script().answers_by_stream = true;
        let watcher = source.watcher("default").await;
        let watch = source.watch(&watcher, "ada").await;

        missed(&source, &["e1"]);
        match mode {
            "poll" => source.clock.advance(SignedDuration::from_secs(5)),
            _ => source.tell("e1", json!({})).await,
        }

        until_told(&watcher, &watch, &["e1"]).await;
        assert!(source.requests(unused).await.is_empty());
    }
}

#[tokio::test]
async fn a_server_from_before_the_extension_is_followed_and_its_error_codes_are_understood() {
    let source = Source::start().await;
    *source.script() = Script { modes: vec!["webhook"], is_early: true, ..Script::default() };
    let watcher = source.watcher("default").await;
    let watch = source.watch(&watcher, "ada").await;

    source.tell("e1", json!({})).await;

    until_told(&watcher, &watch, &["e1"]).await;
    source.script().refusal = Some((SUBSCRIBE, -32012));
    watcher.post_watch(json!({"event": Source::EVENT})).await.is_problem(422, "(-32024)");
}

#[tokio::test]
async fn a_refused_callback_leads_to_a_stream_and_the_webhook_is_tried_again_later() {
    let source = Source::start().await;
    source.script().modes = vec!["webhook", "push"];
    source.script().refusal = Some((SUBSCRIBE, -32015));
    let watcher = source.watcher("default").await;
    let watch = source.watch(&watcher, "ada").await;
    assert_eq!(watcher.show(&watch).await["mode"], "stream");

    missed(&source, &["while no stream was open", "and another"]);

    until_told(&watcher, &watch, &["while no stream was open", "and another"]).await;
    assert_eq!(source.requests(SUBSCRIBE).await.len(), 1);
    source.script().refusal = None;
    source.clock.advance(SignedDuration::from_mins(10));
    let mended = watcher.until(&watch, |watch| watch["mode"] == "webhook").await;
    assert_eq!(mended["reason"], Value::Null);
    assert_eq!(source.call(SUBSCRIBE, 2).await["cursor"], "2");
}

#[tokio::test]
async fn webhooks_that_were_given_up_are_asked_for_again_if_there_is_a_cursor_but_no_poll() {
    let source = Source::start().await;
    source.script().modes = vec!["webhook"];
    let watcher = source.watcher("default").await;
    source.watch(&watcher, "ada").await;
    missed(&source, &["abandoned"]);
    source.script().delivery_status = json!({"active": true, "lastError": "timeout"});

    source.clock.advance(SignedDuration::from_mins(5));

    assert_eq!(source.call(SUBSCRIBE, 3).await["cursor"], "0");
    assert_eq!(source.requests("events/unsubscribe").await.len(), 1);
    assert_mentions(watcher.relay.nth(0).await.subject, "You may have missed an update");
}

#[tokio::test]
async fn webhooks_that_fail_at_the_source_give_way_to_another_mode() {
    let (source, watcher, watch) = Source::watched("default").await;
    source.script().delivery_status = json!({"active": false, "lastError": "connection_refused"});

    source.clock.advance(SignedDuration::from_mins(5));

    let polled = watcher.until(&watch, |watch| watch["mode"] == "poll").await;
    assert_mentions(&polled["reason"], "its posts to our public_url fail");
}

#[tokio::test]
async fn a_feed_that_promises_more_but_does_not_move_is_not_asked_again_at_once() {
    let source = Source::start().await;
    source.script().page = Some(json!({"events": [], "cursor": "0", "hasMore": true}));
    let watcher = source.watcher("default").await;

    source.watch(&watcher, "ada").await;

    assert_eq!(source.requests(POLL).await.len(), 2);
}

#[tokio::test]
async fn a_secret_is_replaced_after_a_month_and_the_old_one_holds_for_a_day() {
    let (source, watcher, watch) = Source::watched("default").await;
    let secret = async |nth| text(&source.call(SUBSCRIBE, nth).await["delivery"]["secret"]);
    let post_with = async |secret: String, id| {
        let body = source.event(id, json!({})).to_string();
        send(source.webhook(&body, |webhook| webhook.secret = secret).await).await.status
    };

    source.clock.advance(SignedDuration::from_hours(30 * 24));
    let (old, new) = (secret(1).await, secret(2).await);

    assert_ne!(old, new);
    assert_eq!([post_with(old.clone(), "e1").await, post_with(new.clone(), "e2").await], [200; 2]);
    source.let_calls_pass(SUBSCRIBE, 1, SignedDuration::from_hours(1)).await;
    source.clock.advance(SignedDuration::from_hours(24));
    eventually("the old secret's end", async || {
        (post_with(old.clone(), "e1").await == 401).then_some(())
    })
    .await;
    assert_eq!(post_with(new, "e3").await, 200);
    until_told(&watcher, &watch, &["e1", "e2", "e3"]).await;
}
