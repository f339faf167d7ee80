//! What real relays and push services answer, and whose fault each answer is.

use std::fs;

use jiff::SignedDuration;
use reqwest::Method;
use wiremock::ResponseTemplate;

use crate::{bounces::report, support::*};

const HOUR: SignedDuration = SignedDuration::from_hours(1);
const OWN_MAILBOX_FULL: &str = "5.2.2 mailbox full; STOREDRV.Submission.Exception:\
    QuotaExceededException.MapiExceptionShutoffQuotaExceeded";
const BLOCK_LISTED: &str = "delivery-status\n\nAction: failed\nStatus: 5.1.3\nDiagnostic-Code: smtp; \
    553 5.1.3 <sample.citizen@example.org>: 192.0.2.1 is listed at zen.spamhaus.org";

/// The notice's only delivery, once an attempt at it has failed.
async fn refused(watcher: &Watcher, notice: &str) -> Value {
    eventually("a refusal", async || {
        Some(watcher.get(notice).await.ok()["deliveries"][0].take())
            .filter(|delivery| !delivery["reason"].is_null())
    })
    .await
}

/// What `check` says of `subject`, as `result: detail`.
async fn finding(watcher: &Watcher, subject: &str) -> String {
    let report: Value =
        serde_json::from_str(&watcher.cli(&["check", "--json"]).await.stdout).unwrap();
    let found = report["findings"].as_array().unwrap().iter().find(|it| it["subject"] == subject);
    found.map_or(String::new(), |it| format!("{}: {}", text(&it["result"]), text(&it["detail"])))
}

async fn metrics(watcher: &Watcher) -> String {
    let key = watcher.cli(&["key", "create", "sample", "--role", "metrics"]).await.stdout;
    send(request(Method::GET, watcher.url("/metrics")).bearer_auth(key.trim())).await.text
}

/// Pipes in the `nth` report that `mail` came back, and gives its effect.
async fn return_mail(watcher: &Watcher, mail: &Mail, part: &str, nth: u32) -> Value {
    let returned = report("permits@riverton.example", part, &mail.id) + &nth.to_string();
    let (_, said) = watcher.pipe(&["bounce", "--json"], &returned).await;
    serde_json::from_str::<Value>(&said).unwrap()["effect"].take()
}

#[tokio::test]
async fn a_refusal_that_blames_neither_message_nor_recipient_is_held_and_sent_once_mended() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.reconfigure("push.contact", "deliveries.retry = []\npush.contact").await;
    for (number, (at_rcpt, code, reply)) in [
        (false, 554, "Message rejected: Email address is not verified"),
        (false, 554, "Access denied"),
        (false, 554, "Transaction failed: Sending paused for this account"),
        (false, 554, "5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException"),
        (false, 554, OWN_MAILBOX_FULL),
        (false, 454, "Throttling failure: Daily message quota exceeded"),
        (
            true,
            550,
            "5.1.0 192.0.2.1 is not allowed to send from riverton.example per its SPF record",
        ),
        (true, 550, "no"),
        (true, 451, "4.3.0 local error"),
    ]
    .into_iter()
    .enumerate()
    {
        let refuse = if at_rcpt { Relay::refuse_recipients } else { Relay::refuse_messages };
        refuse(&watcher.relay, code, reply);
        let notice = watcher.tell("ada", &format!("Notice {number}")).await;
        assert_eq!(refused(&watcher, &notice).await["state"], "queued", "{reply}");

        watcher.relay.take_all();
        watcher.clock.advance(SignedDuration::from_mins(10));

        watcher.until_notice(&notice, "state", json!(["sent"])).await;
    }
}

#[tokio::test]
async fn a_mail_for_a_relay_that_cannot_be_reached_is_held_and_sent_once_mended() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.reconfigure("push.contact", "deliveries.retry = []\npush.contact").await;
    watcher.relay.stop().await;
    let notice = watcher.tell("ada", "Sample").await;
    assert_eq!(refused(&watcher, &notice).await["state"], "queued");
    assert_mentions(finding(&watcher, "email deliveries").await, "failed: 1 held");

    watcher.relay.resume().await;
    watcher.clock.advance(SignedDuration::from_secs(30));

    watcher.until_notice(&notice, "state", json!(["sent"])).await;
}

#[tokio::test]
async fn a_push_that_meets_a_bad_request_a_proxy_or_a_redirect_is_held_and_sent_once_mended() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    for (person, status) in [("bo", 400), ("cy", 407), ("di", 302)] {
        let browser = watcher.add_browser(person, ResponseTemplate::new(status)).await;
        let notice = watcher.tell(person, "Sample").await;
        assert_eq!(refused(&watcher, &notice).await["state"], "queued", "{status}");

        browser.answer(ResponseTemplate::new(201)).await;
        watcher.clock.advance(SignedDuration::from_mins(10));

        watcher.until_notice(&notice, "state", json!(["sent"])).await;
    }
}

#[tokio::test]
async fn what_is_held_shows_in_check_and_the_metrics_until_it_is_sent() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.relay.refuse_messages(554, "Access denied");
    let notice = watcher.tell("ada", "Sample").await;
    refused(&watcher, &notice).await;

    let found = finding(&watcher, "email deliveries").await;
    assert!(found.starts_with("failed: 1 held") && found.contains("554 Access denied"), "{found}");
    assert_mentions(metrics(&watcher).await, "deliveries_misconfigured{channel=\"email\"} 1\n");

    watcher.relay.take_all();
    watcher.clock.advance(SignedDuration::from_mins(10));
    watcher.until_notice(&notice, "state", json!(["sent"])).await;
    assert_eq!(finding(&watcher, "email deliveries").await, "");
}

#[tokio::test]
async fn our_own_full_mailbox_is_probed_and_not_sent_the_whole_backlog() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.relay.refuse_messages(554, OWN_MAILBOX_FULL);
    let first = refused(&watcher, &watcher.tell("ada", "First").await).await;
    assert_eq!(first["attempts"], 0);

    for number in 1..20 {
        watcher.tell("ada", &format!("Notice {number}")).await;
    }

    assert!(watcher.relay.offered().len() < 15, "the whole backlog was sent at it");
    watcher.relay.take_all();
    watcher.clock.advance(SignedDuration::from_secs(30));
    watcher.relay.expect::<20>().await;
}

#[tokio::test]
async fn mails_that_are_held_for_one_odd_recipient_keep_back_nobody_else() {
    let (watcher, odd) = (Watcher::alone(Mode::InProcess).await, "sample.odd@example.org");
    watcher.add_email("bo", odd).await;
    watcher.relay.refuse_only(odd, 550, "Rejected");
    let held = watcher.tell("bo", "First").await;
    refused(&watcher, &held).await;

    for number in 0..20 {
        watcher.tell(if number < 10 { "bo" } else { "ada" }, &format!("Notice {number}")).await;
    }

    watcher.relay.expect::<10>().await;
    assert_eq!(refused(&watcher, &held).await["state"], "queued");
}

#[tokio::test]
async fn a_relay_that_takes_five_mails_on_a_connection_gets_the_sixth_on_a_new_one() {
    for command in ["MAIL", "RCPT", "."] {
        let mut watcher = Watcher::alone(Mode::InProcess).await;
        watcher.edit_config("push.contact", "deliveries.retry = []\npush.contact");
        watcher.add_email_keys("connections = 2").await;
        watcher.relay.cap_connections(5, command);
        let mut notices = Vec::new();

        for number in 0..30 {
            notices.push(watcher.tell("ada", &format!("Notice {number}")).await);
        }

        for notice in notices {
            let tried = watcher.until_notice(&notice, "attempts", json!([1])).await;
            assert_eq!(tried[0]["state"], "sent", "{command}");
        }
        watcher.relay.expect::<30>().await;
    }
}

#[tokio::test]
async fn a_mail_that_a_block_list_returns_is_shown_and_sent_again_after_ever_longer_waits() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let notice = watcher.tell("ada", "Sample").await;
    watcher.until_notice(&notice, "state", json!(["sent"])).await;
    let [mail] = watcher.relay.expect().await;

    return_mail(&watcher, &mail, BLOCK_LISTED, 1).await;

    assert_eq!(watcher.contact_states("ada").await, json!(["active"]));
    let found = finding(&watcher, "email deliveries").await;
    assert!(found.contains("spamhaus") && !found.contains(ADDRESS), "{found}");
    // A second report of the same attempt does not lengthen the wait.
    assert_eq!(return_mail(&watcher, &mail, BLOCK_LISTED, 2).await, "delivery_held");
    watcher.clock.advance(HOUR);
    watcher.until_notice(&notice, "state", json!(["sent"])).await;
    assert_eq!(watcher.relay.nth(1).await.id, mail.id);

    // The command runs on the real clock, so this wait ends two hours after the test's start.
    return_mail(&watcher, &mail, BLOCK_LISTED, 3).await;
    watcher.clock.advance(HOUR / 2);
    watcher.until_notice(&watcher.tell("ada", "Other").await, "state", json!(["sent"])).await;
    assert_eq!(refused(&watcher, &notice).await["state"], "queued");
    watcher.clock.advance(HOUR / 2);
    watcher.until_notice(&notice, "state", json!(["sent"])).await;
}

#[tokio::test]
async fn a_bounce_that_is_quicker_than_our_record_of_the_send_still_holds_the_mail() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let valve = watcher.valve().await;
    valve.hold_receipts(true);
    let notice = watcher.tell("ada", "Sample").await;
    let [mail] = watcher.relay.expect().await;

    return_mail(&watcher, &mail, BLOCK_LISTED, 1).await;
    valve.hold_receipts(false);
    watcher.restart().await;

    assert_eq!(refused(&watcher, &notice).await["state"], "queued");
}

#[tokio::test]
async fn a_returned_mail_is_not_sent_again_once_it_is_overtaken_or_unwanted() {
    let (source, watcher, watch) = Source::watched("permit").await;
    for (revision, status) in [(1, "Approved"), (2, "Revoked")] {
        let data = json!({"revision": revision, "reference": "R-1", "status": status});
        source.tell(status, data).await;
        watcher.until_deliveries(&watch, json!(vec![["sent"]; revision])).await;
    }
    let [overtaken, latest] = watcher.relay.expect().await;

    assert_eq!(return_mail(&watcher, &overtaken, BLOCK_LISTED, 1).await, "delivery_failed");
    send(request(Method::POST, latest.link("/unsubscribe/"))).await.ok();
    assert_eq!(return_mail(&watcher, &latest, BLOCK_LISTED, 1).await, "delivery_failed");

    watcher.until_deliveries(&watch, json!([["failed"], ["failed"]])).await;
}

#[tokio::test]
async fn a_reminder_has_its_own_date_and_keeps_it_when_it_is_retried() {
    let (source, mut watcher, watch) = Source::watched("permit").await;
    let folder = watcher.folder.path().join("profiles/permit");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("profile.toml"), "remind = ['1d']").unwrap();
    watcher.reconfigure("push.contact", "profiles = 'profiles'\npush.contact").await;
    source.tell("e1", json!({"revision": 1, "reference": "R-1", "decision": "MORE_INFO"})).await;
    watcher.until_deliveries(&watch, json!([["sent"]])).await;
    watcher.relay.refuse_messages(451, "4.3.0 try later");

    watcher.clock.advance(HOUR * 25);
    watcher.until(&watch, |it| !it["notices"][0]["deliveries"][1]["reason"].is_null()).await;
    watcher.relay.take_all();
    watcher.clock.advance(HOUR);

    let date = |mail: &Mail| mail_parser::DateTime::parse_rfc822(&mail.header("Date")).unwrap();
    let [first, reminder] = watcher.relay.expect().await.map(|it| date(&it).to_timestamp());
    assert_eq!((reminder - first) / 3600, 25);
    assert_eq!(date(&watcher.relay.offered()[1]).to_timestamp(), reminder);
}

#[tokio::test]
async fn check_reports_a_push_contact_that_reaches_nobody() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let mut written = "mailto:ops@riverton.example";
    for (contact, is_reported) in [
        (written, true),
        ("https://www.example.com/contact", true),
        ("mailto:ops@localhost", true),
        ("mailto:ops@sample-town.gov.uk", false),
    ] {
        watcher.edit_config(std::mem::replace(&mut written, contact), contact);
        let found = finding(&watcher, "push.contact").await;
        assert_eq!(found.starts_with("warning"), is_reported, "{contact}: {found}");
    }
}

#[tokio::test]
async fn a_push_that_windows_answers_with_200_and_drops_is_retried() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    for (person, header, status) in [
        ("bo", "x-wns-status", "dropped"),
        ("cy", "x-wns-status", "channelthrottled"),
        ("di", "x-wns-notificationstatus", "channelThrottled"),
    ] {
        let answer = |status| ResponseTemplate::new(200).insert_header(header, status);
        let browser = watcher.add_browser(person, answer(status)).await;
        let notice = watcher.tell(person, "Sample").await;
        let tried = watcher.until_notice(&notice, "attempts", json!([1])).await;
        assert_eq!(tried[0]["state"], "queued");

        browser.answer(answer("received")).await;
        watcher.clock.advance(SignedDuration::from_secs(20));

        watcher.until_notice(&notice, "state", json!(["sent"])).await;
    }
}

#[tokio::test]
async fn a_push_is_urgent_and_has_a_button_that_opens_the_settings() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let browser = watcher.add_browser("bo", ResponseTemplate::new(201)).await;

    watcher.tell("bo", "Sample").await;

    let [push] = browser.expect().await;
    assert_eq!(push.headers["urgency"], "high");
    let button = &push.message["notification"]["actions"][0];
    assert_eq!([&button["action"], &button["title"]], ["settings", "Change how you are told"]);
    Page::load(request(Method::GET, text(&button["navigate"]))).await.says(200, "/erase");
}
