//! The news of several watches in one message.

use jiff::{Timestamp, tz::TimeZone};

use crate::support::{polling::*, *};

async fn ticket_watches(source: &Source, watcher: &Watcher, digests: &[&str]) -> Vec<String> {
    source.script().tool_result = in_text(json!({"status": "open", "owner": "sample"}));
    let mut watches = Vec::new();
    for (order, digest) in (1..).zip(digests) {
        let wish = json!({"arguments": {"order": order}, "digest": digest});
        watches.push(text(&watcher.post_watch(on_the_tool(wish)).await.ok()["id"]));
    }
    watches
}

async fn set_status(source: &Source, watcher: &Watcher, watches: &[String], status: &str) {
    source.script().tool_result = in_text(json!({"status": status, "owner": "sample"}));
    source.clock.advance(SECOND * 2);
    for watch in watches {
        watcher.until(watch, |it| it["last_value"]["status"] == status).await;
    }
}

fn clock_in(zone: &str, time: Timestamp) -> String {
    TimeZone::get(zone).unwrap().to_datetime(time).strftime("%H:%M").to_string()
}

#[tokio::test]
async fn watches_with_one_time_share_a_message_at_that_time_of_the_persons_day_after_a_restart() {
    let source = Source::start().await;
    let mut watcher = source.watcher("default").await;
    watcher.put_person("ada", json!({"time_zone": "Asia/Kolkata"})).await.ok();
    let [soon, later] =
        [3, 9].map(|hours| clock_in("Asia/Kolkata", source.clock.now() + HOUR * hours));
    let watches = ticket_watches(&source, &watcher, &[&soon, &soon, &later]).await;
    set_status(&source, &watcher, &watches, "started").await;
    source.clock.advance(HOUR * 2);
    set_status(&source, &watcher, &watches, "closed").await;
    assert_eq!(watcher.get("/v1/people/ada/notices").await.ok()["notices"], json!([]));

    watcher.restart().await;
    source.clock.advance(HOUR);

    let mail = watcher.relay.nth(0).await;
    assert_eq!(
        mail.subject,
        "Digest: 1: status is now closed, was open; 2: status is now closed, was open"
    );
    assert_mentions(&mail.text, "2 (source)\n- status: open → started → closed");
    let notices = watcher.get("/v1/people/ada/notices").await.ok();
    assert_eq!(each(&notices["notices"], "/kind"), json!(["digest"]));
    source.clock.advance(HOUR * 6);
    assert_eq!(watcher.relay.nth(1).await.subject, "Digest: 3: status is now closed, was open");
}

#[tokio::test]
async fn a_digest_follows_a_change_of_time_zone_and_the_reply_warns_if_there_is_none() {
    let source = Source::start().await;
    let watcher = source.watcher("default").await;
    let time = clock_in("Asia/Tokyo", source.clock.now() + HOUR);
    let watches = ticket_watches(&source, &watcher, &[&time]).await;
    let again =
        watcher.post_watch(on_the_tool(json!({"arguments": {"order": 1}, "digest": time}))).await;
    assert_mentions(&again.ok()["warning"], "no time zone");
    set_status(&source, &watcher, &watches, "closed").await;

    watcher.put_person("ada", json!({"time_zone": "Asia/Tokyo"})).await.ok();
    source.clock.advance(HOUR);

    assert_mentions(watcher.relay.nth(0).await.subject, "closed");
}

#[tokio::test]
async fn a_period_counts_from_the_first_news_and_takes_along_events_and_a_watch_that_has_ended() {
    let source = Source::start().await;
    source.script().task = json!({"status": "completed", "result": in_text("12 pages")});
    let watcher = source.watcher("default").await;
    watcher
        .post_watch(json!({"event": Source::EVENT, "digest": "1h", "label": "Builds"}))
        .await
        .ok();
    source.tell("evt_1", json!({"title": "First"})).await;
    source.clock.advance(HOUR / 2);
    source.tell("evt_2", json!({"title": "Second"})).await;
    let task =
        watcher.post_watch(json!({"task": "job", "digest": "60m", "label": "Print"})).await.ok();
    assert_eq!(task["state"], "done");

    source.clock.advance(HOUR / 2);

    let mail = watcher.relay.nth(0).await;
    assert_eq!(mail.subject, "Digest: Builds: First; Second; Print: Your task is done (source)");
    assert_mentions(mail.text, "result: 12 pages");
}
