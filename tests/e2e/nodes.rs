//! Several nodes of each service on one database.

use std::collections::HashSet;

use futures_util::future::join_all;
use lasthop::conversation::Conversation;
use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn two_watchers_share_the_work_and_send_no_repeats() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let other = watcher.another_node().await;
    let post = |number: usize| {
        let node: &Service = if number.is_multiple_of(2) { &watcher } else { &other };
        let post = request(Method::POST, node.url("/v1/people/ada/notices"));
        let post = post.bearer_auth(&watcher.key).header("idempotency-key", number / 2);
        send(post.json(&json!({"title": "Sample"})))
    };

    let answers = join_all((0..200).map(post)).await;

    for answer in answers {
        let notice = format!("/v1/notices/{}", answer.ok()["id"]);
        watcher.until_notice(&notice, "state", json!(["sent"])).await;
    }
    let ids = watcher.relay.expect::<100>().await.map(|mail| mail.id);
    assert_eq!(HashSet::from(ids).len(), 100);
}

#[tokio::test]
async fn what_one_watcher_stored_the_other_sends_once_the_first_is_gone() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let mut valve = watcher.valve().await;
    let _other = watcher.another_node().await;
    valve.stop().await;
    watcher.tell("ada", "Sample").await;

    watcher.stop().await;
    valve.resume().await;

    watcher.relay.expect::<1>().await;
}

#[tokio::test]
async fn an_errand_can_go_to_either_office_and_of_two_rulings_at_once_only_one_stands() {
    let office = Office::start().await;
    let other = office.another_node().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    let balancer = Valve::before([office.address, other.address]).await;
    let url = format!("http://{}/mcp", balancer.address);
    let without_keep_alive = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0);
    let client = without_keep_alive.build().unwrap();
    let conversation =
        Conversation::over(client, Host::agreeing(), Era::Stateless, &url, &office.citizen).await;
    let assistant = Assistant::new(conversation.unwrap());
    let application = assistant.apply_and_pay().await;
    watcher.add_email("ada", ADDRESS).await;
    let watch = watcher.watch_application("ada", &application).await;
    let decide = |node: &Service, decision: &str| {
        let url = node.url(&format!("/v1/applications/{}/decision", application.id));
        let body = json!({"decision": decision, "detail": "As discussed."});
        send(request(Method::POST, url).bearer_auth(&office.clerk).json(&body))
    };

    let (one, two) = tokio::join!(decide(&office, "APPROVED"), decide(&other, "DENIED"));

    assert_eq!(HashSet::from([one.status, two.status]), HashSet::from([200, 409]));
    watcher.until_deliveries(&watch, json!([["sent"]])).await;
    assert!(balancer.connections() > 6);
}
