//! Each stated limit, and its refusal.

use reqwest::Method;

use crate::support::*;

fn nested(depth: usize) -> String {
    format!("{}1{}", "{\"a\":".repeat(depth), "}".repeat(depth))
}

/// The first refusal among many requests in a row.
async fn first_refusal(request: impl Fn() -> reqwest::RequestBuilder) -> Answer {
    eventually("a refusal", async || Some(send(request()).await).filter(|it| it.status == 429))
        .await
}

#[tokio::test]
async fn a_body_that_is_too_large_or_too_deep_is_refused_by_the_api_and_the_webhook() {
    let (source, watcher, _) = Source::watched("default").await;
    let post = |body: String| send(watcher.request(Method::POST, "/v1/watches").body(body));

    post("x".repeat(256 * 1024 + 1)).await.is_problem(413, "256 KiB");
    post(nested(127)).await.is_problem(422, "missing field `person`");
    post(nested(128)).await.is_problem(400, "more than 127 levels");
    source.post(nested(40_000)).await.is_problem(400, "more than 127 levels");
}

#[tokio::test]
async fn a_polled_event_that_is_too_deep_does_not_hold_up_the_next() {
    let (source, mut watcher, watch) = Source::watched("default").await;
    let deep = (0..200).fold(json!(1), |inner, _| json!({"a": inner}));
    source.script().feed = vec![source.event("e1", deep), source.event("e2", json!({}))];

    watcher.restart().await;

    let watch = watcher.until_deliveries(&watch, json!([["sent"], ["sent"]])).await;
    assert_eq!([&watch["notices"][0]["kind"], &watch["notices"][1]["event_id"]], ["gap", "e2"]);
}

#[tokio::test]
async fn a_person_has_only_so_many_contacts_and_watches_and_can_still_repeat_those() {
    let (source, mut watcher, watch) = Source::watched("default").await;
    let limits = "limits = { contacts_per_person = 1, watches_per_person = 1 }\npush.contact";
    watcher.reconfigure("push.contact", limits).await;
    let another = json!({"person": "ada", "source": "source", "event": Source::EVENT});

    let contact = watcher.add_contact("ada", json!({"email": "sample.other@example.org"})).await;
    contact.is_problem(422, "at most 1 contacts");
    watcher.post("/v1/watches", another.clone()).await.is_problem(422, "at most 1 watches");

    watcher.add_email("ada", ADDRESS).await;
    assert_eq!(source.watch(&watcher, "ada").await, watch);
    watcher.stop_watch(&watch).await;
    watcher.post("/v1/watches", another).await.ok();
}

#[tokio::test]
async fn a_caller_of_the_watcher_who_is_too_quick_is_slowed_down_and_nobody_else_is() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.reconfigure("push.contact", "limits.requests_per_second = 1\npush.contact").await;
    let other_key = watcher.cli(&["key", "create", "other"]).await.stdout;

    let refusal = first_refusal(|| watcher.request(Method::GET, "/v1/people/ada")).await;
    first_refusal(|| request(Method::GET, watcher.url("/v1/people/ada")).bearer_auth("wrong"))
        .await;
    first_refusal(|| request(Method::GET, watcher.url("/v1/push/key"))).await;

    refusal.is_problem(429, "1 requests a second");
    assert_eq!(refusal.headers["retry-after"], "1");
    send(request(Method::GET, watcher.url("/v1/people/ada")).bearer_auth(other_key.trim()))
        .await
        .ok();
    send(request(Method::GET, watcher.url("/healthz"))).await.ok();
}

#[tokio::test]
async fn a_citizen_who_is_too_quick_is_slowed_down_and_their_neighbour_is_not() {
    let office = Office::start_with(Mode::InProcess, "limits.requests_per_second = 1").await;
    let list = |token| office.rpc_request("tools/list", json!({})).bearer_auth(token);

    first_refusal(|| list(&office.citizen)).await;
    first_refusal(|| request(Method::GET, office.url("/"))).await;

    send(list(&office.neighbour)).await.ok();
}
