//! Relays and push services that are down, slow or set up wrongly, and a watcher that is stopped.

use jiff::SignedDuration;
use wiremock::ResponseTemplate;

use crate::support::*;

/// As many direct notices for `ada`, each in a thread of its own.
async fn backlog(watcher: &Watcher, count: usize) -> Vec<String> {
    let mut notices = Vec::new();
    for number in 0..count {
        notices.push(watcher.tell("ada", &format!("Notice {number}")).await);
    }
    notices
}

/// Moves the clock on half a minute at a time, with one more attempt to be seen after each.
async fn let_probes_pass(watcher: &Watcher, probes: usize, attempts: impl Fn() -> usize) {
    for _ in 0..probes {
        let before = attempts();
        eventually("a probe", async || {
            (attempts() > before).then_some(()).or_else(|| {
                watcher.clock.advance(SignedDuration::from_secs(30));
                None
            })
        })
        .await;
    }
}

#[tokio::test]
async fn a_wrong_password_for_an_hour_is_probed_harms_nobody_and_loses_nothing() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.relay.require_password("new").await;
    watcher.edit_config("push.contact", "deliveries.retry = []\npush.contact");
    watcher.reconfigure("smtp://", "smtp://user:old@").await;
    let notices = backlog(&watcher, 100).await;
    assert!(watcher.relay.logins_tried() < 50, "the whole backlog was sent at it");

    let_probes_pass(&watcher, 120, || watcher.relay.logins_tried()).await;

    let held = watcher.until_notice(&notices[0], "state", json!(["queued"])).await;
    assert_eq!(held[0]["reason"], "the relay refused the login: 535 5.7.8");
    assert_eq!(held[0]["attempts"], 0);
    watcher.relay.require_password("old").await;
    watcher.clock.advance(SignedDuration::from_secs(30));
    watcher.relay.expect::<100>().await;
    assert_eq!(watcher.contact_states("ada").await, json!(["active"]));
}

#[tokio::test]
async fn a_relay_that_puts_off_every_recipient_is_probed_and_drained_at_once_on_its_return() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.relay.refuse_recipients(451, "4.3.0 local error");
    backlog(&watcher, 100).await;
    assert!(watcher.relay.recipients_tried() < 50, "the whole backlog was sent at it");
    for _ in 0..110 {
        watcher.clock.advance(SignedDuration::from_mins(30));
        let_probes_pass(&watcher, 1, || watcher.relay.recipients_tried()).await;
    }

    watcher.relay.take_all();
    watcher.clock.advance(SignedDuration::from_secs(30));

    watcher.relay.expect::<100>().await;
}

#[tokio::test]
async fn a_probe_uses_up_no_attempt_before_its_time_and_an_outage_outlasts_the_schedule() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let retry = "deliveries.retry = [{ every = '24h', times = 1 }]\npush.contact";
    watcher.edit_config("push.contact", retry);
    let valve = watcher.valve().await;
    watcher.relay.stop().await;
    let notice = watcher.tell("ada", "Sample").await;

    let_probes_pass(&watcher, 10, || valve.connections()).await;
    let waiting = watcher.until_notice(&notice, "attempts", json!([1])).await;
    assert_eq!(waiting[0]["state"], "queued");

    watcher.clock.advance(SignedDuration::from_hours(24));
    eventually("the mail to be held", async || {
        watcher.cli(&["check"]).await.stdout.find("1 held until our set-up is mended")
    })
    .await;
    let held = watcher.until_notice(&notice, "state", json!(["queued"])).await;
    assert_mentions(&held[0]["reason"], "smtp_url");
}

#[tokio::test]
async fn a_mail_whose_last_retry_falls_due_during_a_probe_is_held_and_not_given_up() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let retry = "deliveries.retry = [{ every = '24h', times = 1 }]\npush.contact";
    watcher.edit_config("push.contact", retry);
    let mut valve = watcher.valve().await;
    watcher.relay.stop().await;
    let notice = watcher.tell("ada", "Sample").await;
    watcher.until_notice(&notice, "attempts", json!([1])).await;
    valve.silence_the_next();
    eventually("a probe that hangs", async || {
        watcher.clock.advance(SignedDuration::from_secs(1));
        valve.has_silenced_it().then_some(())
    })
    .await;

    watcher.clock.advance(SignedDuration::from_hours(24));
    valve.stop().await;

    eventually("the mail to be held", async || {
        let state = watcher.get(&notice).await.ok()["deliveries"][0]["state"].take();
        assert_eq!(state, "queued");
        watcher.cli(&["check"]).await.stdout.find("1 held until our set-up is mended")
    })
    .await;
}

#[tokio::test]
async fn a_relay_that_says_nothing_is_timed_out_and_retried_while_other_deliveries_go_on() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let valve = watcher.valve().await;
    valve.silence_the_next();
    let stalled = watcher.tell("ada", "First").await;
    eventually("a connection", async || (valve.connections() == 1).then_some(())).await;

    let other = watcher.tell("ada", "Second").await;

    watcher.until_notice(&other, "state", json!(["sent"])).await;
    assert_eq!(watcher.until_notice(&stalled, "state", json!(["sent"])).await[0]["attempts"], 2);
    assert_eq!(watcher.relay.expect().await.map(|mail| mail.subject), ["Second", "First"]);
}

#[tokio::test]
async fn subscriptions_that_keep_failing_hold_up_no_other_at_their_push_service() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let well = watcher.add_browser("bo", ResponseTemplate::new(201)).await;
    let failing = wiremock::matchers::path_regex("^/failing");
    let answer = wiremock::Mock::given(failing).respond_with(ResponseTemplate::new(503));
    answer.mount(&well.service).await;
    for number in 0..100 {
        let mut contact = well.contact();
        contact["push"]["endpoint"] = format!("{}/failing/{number}", well.service.uri()).into();
        watcher.add_contact("cy", contact).await.ok();
    }
    watcher.tell("cy", "Sample").await;
    eventually("an outage", async || {
        well.service.received_requests().await.filter(|it| it.len() >= 32)
    })
    .await;
    let before = well.service.received_requests().await.unwrap().len();

    watcher.until_notice(&watcher.tell("bo", "Sample").await, "state", json!(["sent"])).await;

    let since = well.service.received_requests().await.unwrap().split_off(before);
    assert!(since.iter().position(|request| request.url.path() == well.path).unwrap() < 40);
}

#[tokio::test]
async fn greylisted_mails_each_keep_their_own_schedule() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.relay.refuse_recipients(450, "4.2.0 greylisted");

    let notices = backlog(&watcher, 30).await;

    eventually("every mail to be tried twice", async || {
        (watcher.relay.recipients_tried() >= 60).then_some(())
    })
    .await;
    let attempts = watcher.get(&notices[29]).await.ok()["deliveries"][0]["attempts"].take();
    assert!(attempts.as_u64() >= Some(1));
    watcher.relay.take_all();
    watcher.clock.advance(SignedDuration::from_secs(15));
    watcher.relay.expect::<30>().await;
}

#[tokio::test]
async fn a_mail_that_is_held_as_spam_does_not_keep_back_the_next_of_its_watch() {
    let (source, watcher, watch) = Source::watched("default").await;
    watcher.relay.refuse_messages(550, "5.7.1 looks like spam");
    source.tell("e1", json!({"step": "first"})).await;
    watcher.until(&watch, |watch| !watch["notices"][0]["deliveries"][0]["reason"].is_null()).await;
    watcher.relay.take_all();

    source.tell("e2", json!({"step": "second"})).await;

    watcher.until_deliveries(&watch, json!([["queued"], ["sent"]])).await;
    watcher.clock.advance(SignedDuration::from_secs(8));
    watcher.until_deliveries(&watch, json!([["sent"], ["sent"]])).await;
}

#[tokio::test]
async fn a_crash_between_the_relays_250_and_our_commit_repeats_the_same_message() {
    let mut watcher = Watcher::alone(Mode::Process).await;
    let valve = watcher.valve().await;
    valve.hold_receipts(true);
    let notice = watcher.tell("ada", "Sample").await;
    watcher.relay.expect::<1>().await;

    watcher.stop().await;
    valve.hold_receipts(false);
    watcher.resume().await;

    watcher.until_notice(&notice, "state", json!(["sent"])).await;
    let [first, repeat] = watcher.relay.expect().await;
    assert_eq!((&first.id, first.header("Date")), (&repeat.id, repeat.header("Date")));
}

#[tokio::test]
async fn sigterm_finishes_the_send_in_flight() {
    let mut watcher = Watcher::alone(Mode::Process).await;
    let valve = watcher.valve().await;
    valve.hold_receipts(true);
    let notice = watcher.tell("ada", "Sample").await;
    watcher.relay.expect::<1>().await;
    let address = watcher.address;
    let release_once_it_is_stopping = async {
        eventually("the port to close", async || std::net::TcpStream::connect(address).err()).await;
        valve.hold_receipts(false);
    };

    assert!(tokio::join!(watcher.terminate(), release_once_it_is_stopping).0);

    watcher.relay.stop().await;
    watcher.resume().await;
    assert_eq!(watcher.get(&notice).await.ok()["deliveries"][0]["state"], "sent");
}

#[tokio::test]
async fn the_sweep_goes_on_after_a_suspend_that_made_it_miss_its_ticks() {
    let source = Source::start().await;
    let mut watcher = source.watcher_in(Mode::Process, "default").await;
    watcher.reconfigure("profile =", "refresh_every = '1s'\nprofile =").await;
    source.watch(&watcher, "ada").await;

    watcher.signal("STOP").await;
    tokio::time::sleep(std::time::Duration::from_secs(3)).await;
    let before = source.requests("events/subscribe").await.len();
    watcher.signal("CONT").await;

    source.call("events/subscribe", before + 3).await;
}
