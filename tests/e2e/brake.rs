//! A watch with much news is told less often, and loses nothing.

use std::collections::BTreeSet;

use crate::support::{polling::*, *};

async fn burst(source: &Source, count: u32) {
    for number in 1..=count {
        source.tell(&format!("evt_{number}"), json!({"title": format!("Build <{number}>")})).await;
    }
}

/// As after a flood, so that the next notice has to wait an hour however slow the machine is.
async fn press_fully(watcher: &Watcher) {
    let press = "UPDATE watches SET brake_level = 14, brake_until = created_at + 3600000";
    execute(&watcher.open_database().await, &[press]).await;
}

#[tokio::test]
async fn three_hundred_events_at_once_make_a_few_mails_that_have_each_of_them_once() {
    let (source, mut watcher, watch) = Source::watched("default").await;

    burst(&source, 300).await;
    source.tell("evt_1", json!({"title": "Build <1>"})).await;
    source.tell("evt_300", json!({"title": "Build <300>"})).await;
    watcher.restart().await;
    source.clock.advance(HOUR);

    let last = watcher.mail_where(|mail| mail.text.contains("<300>")).await;
    let texts = watcher.relay.taken(|mail| mail.text.clone());
    let mentions =
        |number| texts.iter().filter(|text| text.contains(&format!("<{number}>"))).count();
    assert_eq!(BTreeSet::from_iter((1..=300).map(mentions)), BTreeSet::from([1]));
    assert!((6..=10).contains(&texts.len()), "{} mails", texts.len());
    assert_eq!(watcher.show(&watch).await["notices"].as_array().unwrap().len(), texts.len());
    assert_mentions(last.text, "less often");
}

#[tokio::test]
async fn the_braked_mail_has_every_value_and_names_the_field_that_keeps_changing() {
    let order = |at, state| in_text(json!({"checked_at": format!("12:0{at}"), "state": state}));
    let (source, watcher, watch) = watched(order(0, "packing"), json!({})).await;
    press_fully(&watcher).await;

    for result in [order(1, "packing"), order(2, "shipped"), order(3, "shipped")] {
        show(&source, result).await;
    }
    told::<0>(&watcher, &watch).await;
    source.clock.advance(HOUR);

    let mail = watcher.relay.nth(0).await;
    assert_eq!(mail.subject, "state is now shipped, was packing (source)");
    assert_mentions(&mail.text, "checked_at: 12:00 → 12:01 → 12:02 → 12:03");
    assert_mentions(&mail.text, "What keeps changing: checked_at.");
}

#[tokio::test]
async fn a_notice_that_ends_the_watch_goes_at_once_and_brings_what_waited() {
    let (source, watcher, watch) = watched(in_text("new"), json!({"until": "delivered"})).await;
    press_fully(&watcher).await;
    show(&source, in_text("shipped")).await;

    source.script().tool_result = in_text("delivered");
    source.clock.advance(SECOND * 2);

    watcher.until_state(&watch, "done").await;
    let [mail] = told(&watcher, &watch).await;
    assert_mentions(mail.text, "status: new → shipped → delivered");
}

#[tokio::test]
async fn a_request_for_documents_is_never_held() {
    let (source, watcher, watch) = Source::watched("permit").await;
    press_fully(&watcher).await;

    source
        .tell("evt_1", json!({"revision": 1, "reference": "RIV-1", "decision": "MORE_INFO"}))
        .await;

    assert_eq!(
        subjects(&watcher, &watch).await,
        ["More information needed: your permit application RIV-1"]
    );
}

#[tokio::test]
async fn an_operator_can_turn_it_off_for_a_source() {
    let (source, watcher, watch) = Source::watched_without_brake().await;

    burst(&source, 12).await;

    told::<12>(&watcher, &watch).await;
}

#[tokio::test]
async fn news_that_waits_is_dropped_with_its_watch_and_erased_with_its_person() {
    let (source, watcher, watch) = Source::watched("default").await;
    let database = watcher.open_database().await;
    let held = "SELECT COUNT(*) AS held FROM held_news";
    let as_a_digest =
        json!({"event": Source::EVENT, "arguments": {"project": "bridge"}, "digest": "1h"});
    watcher.post_watch(as_a_digest).await.ok();
    press_fully(&watcher).await;
    burst(&source, 1).await;
    assert_eq!(count(&database, held).await, 2);

    watcher.stop_watch(&watch).await;
    assert_eq!(count(&database, held).await, 1);
    send(watcher.request(reqwest::Method::DELETE, "/v1/people/ada")).await.ok();
    assert_eq!(count(&database, held).await, 0);
}
