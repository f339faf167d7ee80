//! A person puts their contacts in order.

use reqwest::Method;

use crate::support::{polling::*, *};

/// As they were added.
pub async fn put_in_order(watcher: &Watcher, person: &str, next_after: &str) {
    let ids = each(&watcher.get(&format!("/v1/people/{person}")).await.ok()["contacts"], "/id");
    let request = watcher.request(Method::PUT, &format!("/v1/people/{person}/order"));
    send(request.json(&json!({"contacts": ids, "next_after": next_after}))).await.ok();
}

async fn three_in_order(statuses: [u16; 3]) -> (Watcher, Vec<Listener>) {
    let (watcher, mut listeners) = (Watcher::alone(Mode::InProcess).await, Vec::new());
    for status in statuses {
        listeners.push(watcher.add_webhook("bob", status).await);
        watcher.clock.advance(SECOND);
    }
    put_in_order(&watcher, "bob", "1h").await;
    (watcher, listeners)
}

#[tokio::test]
async fn the_next_is_used_while_the_notice_is_unseen() {
    let (watcher, listeners) = three_in_order([200; 3]).await;
    let notice = watcher.tell("bob", "Sample").await;
    watcher.until_notice(&notice, "state", json!(["sent", "queued", "queued"])).await;

    watcher.clock.advance(HOUR);
    watcher.until_notice(&notice, "state", json!(["sent", "sent", "queued"])).await;
    send(request(Method::POST, text(&listeners[1].nth(0).await["seen_url"]))).await.ok();

    watcher.until_notice(&notice, "state", json!(["sent", "sent", "cancelled"])).await;
}

#[tokio::test]
async fn a_failure_brings_on_the_next_at_once_and_only_the_next() {
    for (statuses, states) in [
        ([413, 200, 200], ["failed", "sent", "queued"]),
        ([500, 410, 200], ["queued", "failed", "sent"]),
    ] {
        let (watcher, listeners) = three_in_order(statuses).await;
        watcher.until_notice(&watcher.tell("bob", "Sample").await, "state", json!(states)).await;
        assert_eq!(listeners[2].count().await, usize::from(states[2] == "sent"));
    }
}

#[tokio::test]
async fn the_order_is_set_and_undone_on_the_settings_page() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.clock.advance(SECOND);
    let _program = watcher.add_webhook("ada", 200).await;
    let ids = each(&watcher.get("/v1/people/ada").await.ok()["contacts"], "/id");
    watcher.tell("ada", "First").await;
    let page = Page::open(&watcher.relay.nth(0).await.link("/manage/")).await;

    let places =
        [(ids[0].as_str().unwrap(), "2"), (ids[1].as_str().unwrap(), "1"), ("wait", "300")];
    let page = page.submit("/order", &places).await;
    page.says(200, "We begin with number 1");
    let ordered = watcher.get(&watcher.tell("ada", "Second").await).await.ok();
    assert_mentions(&ordered["deliveries"][0]["reason"], "only if the one before it");

    page.submit("/order", &[places[0], ("at_once", "")]).await.says(200, "no order");
    watcher.tell("ada", "Third").await;
    watcher.mail_about("Third").await;
    let request = watcher.request(Method::PUT, "/v1/people/ada/order");
    send(request.json(&json!({"contacts": [ids[0], ids[0]]})))
        .await
        .is_problem(422, "at most once");
}
