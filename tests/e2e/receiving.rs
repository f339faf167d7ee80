//! The watcher as a receiver of webhooks.

use futures_util::future::join_all;
use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn an_acknowledged_event_is_already_stored_and_becomes_a_mail() {
    let (source, watcher, watch) = Source::watched("default").await;

    source.tell("e1", json!({"result": "failed", "minutes": 12})).await;

    assert_eq!(
        each(&watcher.show(&watch).await["notices"], "/deliveries/0/kind"),
        json!(["email"])
    );
    let [mail] = watcher.relay.expect().await;
    assert_eq!(mail.subject, "Update: build.finished");
    assert_mentions(&mail.text, "minutes: 12\nresult: failed\n");
    for header in
        ["Auto-Submitted: auto-generated", "Date: ", "multipart/alternative", "@riverton.example>"]
    {
        assert_mentions(&mail.raw, header);
    }
}

#[tokio::test]
async fn a_forged_stale_or_oversized_webhook_is_refused_and_sends_nothing() {
    let (source, watcher, watch) = Source::watched("default").await;
    let body = source.event("e1", json!({"result": "passed"})).to_string();
    let other_secret = format!("whsec_{}", "A".repeat(32));

    for (webhook, advice) in [
        (source.webhook(&body, |webhook| webhook.secret = other_secret).await, "signature"),
        (source.webhook(&body, |webhook| webhook.signatures = |_| "v1,".into()).await, "signature"),
        (
            source
                .webhook(&body, |webhook| {
                    webhook.other_body = Some(body.replace("passed", "failed"))
                })
                .await,
            "signature",
        ),
        (source.webhook(&body, |webhook| webhook.sent_at -= 400).await, "within 5 minutes"),
        (source.webhook(&body, |webhook| webhook.sent_at += 400).await, "within 5 minutes"),
        (
            request(Method::POST, watcher.url("/hooks/source")).body(body.clone()),
            "header is missing",
        ),
    ] {
        send(webhook).await.is_problem(401, advice);
    }
    source
        .post(source.event("e2", json!({"log": "x".repeat(256 * 1024)})))
        .await
        .is_problem(413, "256 KiB");
    source.post("{\"eventId\": ").await.is_problem(400, "not an MCP event");
    source.post(body.replace(Source::EVENT, "other.event")).await.is_problem(400, "name");
    send(source.webhook(&body, |webhook| webhook.subscription = "sub-2").await)
        .await
        .is_problem(503, "try again");

    assert_eq!(watcher.show(&watch).await["notices"], json!([]));
}

#[tokio::test]
async fn the_last_of_three_signatures_suffices() {
    let (source, watcher, _) = Source::watched("default").await;
    let body = source.event("e1", json!({})).to_string();

    send(
        source
            .webhook(&body, |webhook| {
                webhook.signatures = |right| format!("v1,AAAA v2,BBBB {right}")
            })
            .await,
    )
    .await
    .ok();

    watcher.relay.expect::<1>().await;
}

#[tokio::test]
async fn only_a_signed_challenge_is_echoed() {
    let (source, _watcher, _) = Source::watched("default").await;
    let body = json!({"type": "verification", "challenge": "c-1"}).to_string();

    assert_eq!(source.post(&body).await.ok(), json!({"challenge": "c-1"}));
    let forged = source.webhook(&body, |webhook| webhook.signatures = |_| "v1,AAAA".into());
    send(forged.await).await.is_problem(401, "signature");
}

#[tokio::test]
async fn the_same_event_many_times_at_once_is_one_notice() {
    let (source, watcher, watch) = Source::watched("default").await;

    join_all((0..10).map(|_| source.tell("e1", json!({})))).await;

    watcher.until_deliveries(&watch, json!([["sent"]])).await;
    watcher.relay.expect::<1>().await;
}

#[tokio::test]
async fn an_event_that_arrives_after_a_later_one_is_not_told() {
    let (source, watcher, watch) = Source::watched("permit").await;

    source
        .tell(
            "e2",
            json!({"reference": "R-1", "revision": 7, "status": "Revoked", "decision": "APPROVED"}),
        )
        .await;
    source.tell("e1", json!({"reference": "R-1", "revision": 6, "status": "Approved", "decision": "APPROVED"})).await;

    watcher.until_deliveries(&watch, json!([["sent"]])).await;
    assert_eq!(watcher.relay.expect::<1>().await[0].subject, "Revoked: your permit R-1");
}

#[tokio::test]
async fn an_events_text_can_add_no_header_and_no_smtp_command() {
    let (source, watcher, _) = Source::watched("permit").await;
    let (reference, detail) = ("R-1\r\nBcc: other@example.org", "Süß 🎪\n.\nQUIT\n".repeat(2000));

    source
        .tell(
            &"long id".repeat(2000),
            json!({"status": "Denied", "reference": reference, "detail": detail}),
        )
        .await;

    let [mail] = watcher.relay.expect().await;
    assert_mentions(&mail.text, &detail);
    let (headers, _) = mail.raw.split_once("\r\n\r\n").unwrap();
    assert!(headers.lines().all(|line| !line.starts_with("Bcc")), "{headers}");
}
