//! What the watcher shows a source: a watch's own token, or one from OAuth.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use jiff::SignedDuration;
use reqwest::Method;
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::body_string_contains};

use crate::support::*;

fn admit_only(source: &Source, token: &'static str) {
    let script = &mut *source.script();
    (script.good_token, script.http_refusal) = (token, Some(ResponseTemplate::new(401)));
}

pub async fn watch_with(watcher: &Watcher, person: &str, token: &str) -> Answer {
    watcher.post_watch(json!({"person": person, "event": Source::EVENT, "token": token})).await
}

pub async fn put_token(watcher: &Watcher, watch: &str, token: &str) -> Answer {
    let request = watcher.request(Method::PUT, &format!("/v1/watches/{watch}/token"));
    send(request.json(&json!({"token": token}))).await
}

#[tokio::test]
async fn a_watchs_token_is_used_never_shown_and_replaced_without_losing_an_event() {
    let source = Source::start().await;
    admit_only(&source, "sample-first");
    let watcher = source.watcher("default").await;
    watch_with(&watcher, "ada", "sample-wrong").await.is_problem(422, "401");
    let watch = text(&watch_with(&watcher, "ada", "sample-first").await.ok()["id"]);
    assert_eq!(watch_with(&watcher, "ada", "sample-first").await.ok()["id"], watch);

    admit_only(&source, "sample-second");
    source.script().feed = vec![source.event("while it was bad", json!({}))];
    source.post(json!({"type": "terminated"})).await.ok();
    let failed = watcher.until_state(&watch, "failed").await;
    put_token(&watcher, &watch, "sample-second").await.ok();

    assert_mentions(&failed["reason"], "replace the watch's token");
    assert!(!failed.to_string().contains("sample-first"));
    let told = watcher.until_deliveries(&watch, json!([["sent"]])).await;
    assert_eq!(told["notices"][0]["event_id"], "while it was bad");
    admit_only(&source, "sample-third");
    assert_eq!(watch_with(&watcher, "ada", "sample-third").await.ok()["id"], watch);
    source.script().feed.push(source.event("with the third", json!({})));
    source.post(json!({"type": "gap"})).await.ok();
    watcher.until_deliveries(&watch, json!([["sent"], ["sent"]])).await;
    for file in std::fs::read_dir(watcher.folder.path()).unwrap() {
        let stored = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&stored).contains("sample-second"));
    }
}

#[tokio::test]
async fn a_watch_with_a_bad_token_cannot_join_one_that_has_a_good_one() {
    let (source, watcher, shared) = Source::watched("default").await;
    admit_only(&source, "sample-token");

    let wish = json!({"event": Source::EVENT, "arguments": {"project": "bridge"}, "token": "sample-wrong"});

    watcher.post_watch(wish).await.is_problem(422, "401");
    put_token(&watcher, &shared, "sample-wrong").await.is_problem(422, "made without a token");
}

#[tokio::test]
async fn two_watches_that_are_one_subscription_to_the_source_both_hear_and_one_can_leave() {
    let source = Source::start().await;
    let watcher = source.watcher("default").await;
    watcher.add_email("ben", "sample.neighbour@example.org").await;
    let first = text(&watch_with(&watcher, "ada", "sample-one").await.ok()["id"]);
    watch_with(&watcher, "ben", "sample-one").await.ok();

    source.tell("e1", json!({})).await;

    watcher.relay.expect::<2>().await;
    watcher.stop_watch(&first).await;
    let by_its_secret = async || source.post(source.event("e1", json!({}))).await.status;
    eventually("it to be gone", async || (by_its_secret().await == 401).then_some(())).await;
    assert!(source.requests("events/unsubscribe").await.is_empty());
}

#[tokio::test]
async fn people_whose_tokens_are_one_principal_to_the_source_each_get_every_event() {
    let source = Source::start().await;
    *source.script() = Script {
        modes: vec!["webhook"],
        has_no_cursor: true,
        has_one_principal: true,
        ..Script::default()
    };
    let mut watcher = source.watcher("default").await;
    let watches = join_all(["ada", "ben", "cem"].map(async |person| {
        watcher.add_email(person, &format!("sample.{person}@example.org")).await;
        text(&watch_with(&watcher, person, &format!("sample-{person}")).await.ok()["id"])
    }))
    .await;
    let tell = async |id| {
        let is_taken = async || source.tell_each_callback(id).await.iter().all(|it| *it == 200);
        eventually("each callback to take it", async || is_taken().await.then_some(())).await;
    };

    tell("e1").await;
    watcher.restart().await;
    tell("e2").await;

    for watch in &watches {
        assert_eq!(each(&watcher.show(watch).await["notices"], "/event_id"), json!(["e1", "e2"]));
        watcher.stop_watch(watch).await;
    }
    let mut ended = BTreeSet::new();
    for nth in 1..=3 {
        ended.insert(text(&source.call("events/unsubscribe", nth).await["delivery"]["url"]));
    }
    assert!(ended.len() == 3 && ended.contains(&watcher.url("/hooks/source")), "{ended:?}");
}

#[tokio::test]
async fn an_oauth_token_is_kept_and_renewed_when_it_runs_out_or_is_refused() {
    let (source, issuer) = (Source::start().await, MockServer::builder().start().await);
    let issue = async |token| {
        issuer.reset().await;
        let grant = ResponseTemplate::new(200)
            .set_body_json(json!({"access_token": token, "expires_in": 3600}));
        Mock::given(body_string_contains("grant_type=client_credentials"))
            .respond_with(grant)
            .mount(&issuer)
            .await;
    };
    let bearers = async || {
        let calls = source.requests("events/subscribe").await;
        Vec::from_iter(
            calls.iter().map(|call| call.headers["authorization"].to_str().unwrap().to_owned()),
        )
    };
    issue("first").await;
    let oauth = format!(
        "oauth = {{ token_url = '{}', client_id = 'id', client_secret = 'sample' }}",
        issuer.uri()
    );
    let watcher = source.watcher_with(Mode::InProcess, &oauth).await;
    source.watch(&watcher, "ada").await;
    assert_eq!(issuer.received_requests().await.unwrap().len(), 1);

    issue("second").await;
    source.clock.advance(SignedDuration::from_hours(1));
    source.call("events/subscribe", 2).await;
    issue("third").await;
    admit_only(&source, "third");
    source.post(json!({"type": "gap"})).await.ok();
    source.call("events/subscribe", 3).await;

    assert_eq!(bearers().await, ["Bearer first", "Bearer second", "Bearer third"]);
}

#[tokio::test]
async fn an_event_for_one_token_is_not_told_to_a_watch_with_another_whatever_its_id_at_the_source()
{
    let source = Source::start().await;
    let watcher = source.watcher("default").await;
    watcher.add_email("ben", "sample.neighbour@example.org").await;
    let own = text(&watch_with(&watcher, "ada", "sample-one").await.ok()["id"]);
    let other = text(&watch_with(&watcher, "ben", "sample-two").await.ok()["id"]);

    source.tell("private", json!({})).await;

    watcher.until_deliveries(&own, json!([["sent"]])).await;
    assert_eq!(watcher.show(&other).await["notices"], json!([]));
}
