//! A paused watch is silent, and goes on from its baseline.

use crate::support::{polling::*, *};

async fn turn(watcher: &Watcher, watch: &str, how: &str) -> Value {
    watcher.post(&format!("/v1/watches/{watch}/{how}"), json!({})).await.ok()["state"].take()
}

#[tokio::test]
async fn a_paused_tool_is_not_called_and_what_changed_meanwhile_is_told_at_the_resume() {
    let (source, watcher, watch) = watched(in_text("a.pdf\nb.pdf"), json!({})).await;
    for _ in 0..2 {
        assert_eq!(turn(&watcher, &watch, "pause").await, "paused");
    }
    source.clock.advance(SECOND * 2);
    let database = watcher.open_database().await;
    let due =
        "SELECT (SELECT COUNT(refresh_at) FROM subscriptions) + (SELECT COUNT(*) FROM jobs) AS due";
    until_count(&database, due, 0).await;
    source.script().tool_result = in_text("a.pdf\nb.pdf\nc.pdf");

    for _ in 0..2 {
        assert_eq!(turn(&watcher, &watch, "resume").await, "active");
    }

    assert_eq!(subjects(&watcher, &watch).await, ["added c.pdf (source)"]);
    watcher.stop_watch(&watch).await;
    watcher.post(&format!("/v1/watches/{watch}/pause"), json!({})).await.is_problem(422, "ended");
}

#[tokio::test]
async fn while_others_share_its_tool_only_what_differs_from_its_baseline_is_told() {
    let (source, watcher, watch) = watched(in_text("a.pdf\nb.pdf"), json!({})).await;
    watcher.put_person("ben", json!({})).await.ok();
    watcher.post_watch(on_the_tool(json!({"person": "ben"}))).await.ok();
    turn(&watcher, &watch, "pause").await;

    for files in ["a.pdf\nb.pdf\ndraft.tmp", "a.pdf\nb.pdf", "a.pdf\nb.pdf\nc.pdf"] {
        show(&source, in_text(files)).await;
    }
    told::<0>(&watcher, &watch).await;
    turn(&watcher, &watch, "resume").await;

    assert_eq!(watcher.relay.nth(0).await.subject, "added c.pdf (source)");
}

#[tokio::test]
async fn a_condition_that_came_to_hold_in_the_pause_is_told_at_the_resume() {
    let wish = json!({"when": {"below": 50}});
    let (source, watcher, watch) = watched(in_text(60), wish).await;
    watcher.put_person("ben", json!({})).await.ok();
    watcher.post_watch(on_the_tool(json!({"person": "ben", "when": {"below": 50}}))).await.ok();
    watcher.cli(&["watch", "pause", &watch]).await;
    show(&source, in_text(40)).await;
    told::<0>(&watcher, &watch).await;

    watcher.cli(&["watch", "resume", &watch]).await;

    assert_eq!(watcher.relay.nth(0).await.subject, "status is now 40 (source)");
}

#[tokio::test]
async fn the_person_pauses_events_on_their_page_and_gets_them_together_afterwards() {
    let (source, watcher, watch) = Source::watched("default").await;
    source.tell("evt_1", json!({"title": "First"})).await;
    let page = watcher.relay.nth(0).await.link("/manage/");
    let press = async |button: &str| {
        send(request(reqwest::Method::POST, format!("{page}/{button}")).form(&[("watch", &watch)]))
            .await;
        send(request(reqwest::Method::GET, &page)).await.text
    };

    assert_mentions(press("pause").await, "Paused");
    source.tell("evt_2", json!({"title": "Second"})).await;
    source.tell("evt_3", json!({"title": "Third"})).await;
    told::<1>(&watcher, &watch).await;
    assert_mentions(&watcher.why("ada").await[0]["answer"], "is paused");
    assert!(!press("unpause").await.contains("Paused"));

    let mail = watcher.relay.nth(1).await;
    assert_eq!(mail.subject, "2 updates: build.finished (source)");
    assert!(mail.text.contains("- Second") && mail.text.contains("- Third"), "{}", mail.text);
}
