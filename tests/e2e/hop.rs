//! The whole way: apply over MCP, leave, and hear of the decision by email and Web Push.

use jiff::SignedDuration;

use crate::support::*;

const GIVE_UP_AT_ONCE: &str = "webhooks.retry = []";

/// A citizen who has applied, paid, and left the watcher two ways to reach them.
struct Errand {
    office: Office,
    watcher: Watcher,
    browser: Browser,
    application: Application,
}

impl Errand {
    async fn paid(mode: Mode, office_config: &str) -> Self {
        let office = Office::start_with(mode, office_config).await;
        let (watcher, browser) = (Watcher::beside(&office, mode).await, Browser::new().await);
        watcher.add_email("ada", ADDRESS).await;
        watcher.add_contact("ada", browser.contact()).await.ok();
        Self { application: office.application_under_review().await, office, watcher, browser }
    }

    async fn watch(&self) -> String {
        self.watcher.watch_application("ada", &self.application).await
    }

    async fn approve(&self) {
        self.office.approve(&self.application).await;
    }

    async fn assert_told_once(&self, watch: &str) {
        self.watcher.until_deliveries(watch, json!([["sent", "sent"]])).await;
        let ([mail], [push]) = (self.watcher.relay.expect().await, self.browser.expect().await);
        let Application { id, reference } = &self.application;
        let status_url = self.office.url(&format!("/applications/{id}"));

        assert_eq!(
            (mail.to.as_str(), mail.subject),
            (ADDRESS, format!("Approved: your permit application {reference}"))
        );
        for part in
            ["Music ends at 22:00.", "Festival at Riverside Meadow", &format!("/applications/{id}")]
        {
            assert_mentions(&mail.text, part);
            assert_mentions(mail.html.replace("&#x2f;", "/"), part);
        }
        let notification = json!({
            "title": "Your permit is approved",
            "body": format!("Application {reference} is approved."),
            "navigate": status_url,
            "tag": push.headers["topic"].to_str().unwrap(),
            "lang": "en",
            "actions": [{
                "action": "settings",
                "title": "Change how you are told",
                "navigate": push.message["notification"]["actions"][0]["navigate"],
            }],
            "data": {"seen_url": push.message["notification"]["data"]["seen_url"]},
        });
        assert_mentions(&notification["data"]["seen_url"], &self.watcher.url("/notice/"));
        assert_mentions(&notification["actions"][0]["navigate"], &self.watcher.url("/manage/"));
        assert_eq!(push.message, json!({"web_push": 8030, "notification": notification}));
    }
}

#[tokio::test]
async fn a_decision_reaches_the_citizen_who_has_left() {
    let errand = Errand::paid(Mode::InProcess, "").await;
    let watch = errand.watch().await;
    assert_eq!(errand.watcher.show(&watch).await["notices"], json!([]));

    errand.approve().await;

    errand.assert_told_once(&watch).await;
}

#[tokio::test]
async fn a_watch_made_after_the_decision_still_tells_it() {
    let errand = Errand::paid(Mode::InProcess, "").await;
    errand.approve().await;

    let watch = errand.watch().await;

    errand.assert_told_once(&watch).await;
}

#[tokio::test]
async fn one_decision_is_the_same_message_whether_it_is_watched_by_id_or_by_reference() {
    let errand = Errand::paid(Mode::InProcess, "").await;
    errand.watch().await;
    let by_reference = json!({"application_id": errand.application.reference});
    errand.watcher.ask_to_watch("ada", "permit.decision", by_reference).await;

    errand.approve().await;

    let ([mail, repeat], [push, again]) =
        (errand.watcher.relay.expect().await, errand.browser.expect().await);
    assert_eq!((mail.id, &push.headers["topic"]), (repeat.id, &again.headers["topic"]));
}

#[tokio::test]
async fn a_watcher_that_was_killed_before_the_decision_tells_it_once_started() {
    let mut errand = Errand::paid(Mode::Process, "").await;
    let watch = errand.watch().await;
    errand.watcher.stop().await;

    errand.approve().await;
    errand.watcher.resume().await;

    errand.assert_told_once(&watch).await;
}

#[tokio::test]
async fn a_start_finds_the_decision_that_the_office_gave_up_on() {
    let mut errand = Errand::paid(Mode::Process, GIVE_UP_AT_ONCE).await;
    let watch = errand.watch().await;
    errand.watcher.stop().await;
    errand.approve().await;
    eventually("the office to give up", async || errand.office.log().find("gave up on a webhook"))
        .await;

    errand.watcher.resume().await;

    errand.assert_told_once(&watch).await;
}

#[tokio::test]
async fn a_decision_by_command_line_while_the_office_is_down_is_told_on_its_return() {
    let mut errand = Errand::paid(Mode::Process, "").await;
    let watch = errand.watch().await;
    errand.office.stop().await;

    let decide = ["decide", &errand.application.id, "approve", "--detail", "Music ends at 22:00."];
    assert!(errand.office.cli(&decide).await.succeeded);
    errand.office.resume().await;

    errand.assert_told_once(&watch).await;
}

#[tokio::test]
async fn a_watch_made_while_the_office_is_down_waits_for_it() {
    let mut errand = Errand::paid(Mode::InProcess, "").await;
    errand.approve().await;
    errand.office.stop().await;

    let arguments = json!({"application_id": errand.application.id});
    let watch = errand.watcher.ask_to_watch("ada", "permit.decision", arguments).await;
    let waiting = errand.watcher.until(&watch, |watch| !watch["reason"].is_null()).await;
    assert_eq!(waiting["state"], "pending");
    assert_mentions(&waiting["reason"], "cannot reach the source");
    errand.office.resume().await;

    errand.assert_told_once(&watch).await;
    assert_eq!(errand.watcher.until_state(&watch, "active").await["reason"], Value::Null);
}

#[tokio::test]
async fn an_office_that_refuses_our_callback_is_polled() {
    let mut errand = Errand::paid(Mode::InProcess, "").await;
    errand.office.edit_config("'127.0.0.0/8'", "");
    errand.office.restart().await;
    let watch = errand.watch().await;
    assert_mentions(&errand.watcher.show(&watch).await["reason"], "network.allow");

    errand.approve().await;

    errand.assert_told_once(&watch).await;
}

#[tokio::test]
async fn a_subscription_that_ran_out_is_made_again_and_nothing_is_missed() {
    let mut errand = Errand::paid(Mode::InProcess, "").await;
    let watch = errand.watch().await;
    errand.watcher.stop().await;
    errand.office.clock.advance(SignedDuration::from_hours(7 * 24));

    errand.approve().await;
    errand.watcher.resume().await;

    errand.assert_told_once(&watch).await;
}

#[tokio::test]
async fn a_request_for_more_is_told_and_the_return_to_review_is_not() {
    let errand = Errand::paid(Mode::InProcess, "").await;
    let (watch, application) = (errand.watch().await, &errand.application);

    errand.office.ask_for_a_plan(application).await;
    errand.watcher.until_deliveries(&watch, json!([["sent", "sent"]])).await;
    errand.office.assistant().await.file(application, &["SITE_PLAN"]).await;
    errand
        .office
        .decide(application, json!({"decision": "DENIED", "detail": "Birds nest there."}))
        .await
        .ok();

    errand.watcher.until_deliveries(&watch, json!([["sent", "sent"], ["sent", "sent"]])).await;
    let [asked, denied] = errand.watcher.relay.expect().await;
    assert_mentions(&asked.text, "What to send: Site plan\nSend it by: ");
    assert_mentions(&denied.text, "Birds nest there.");
    assert_mentions(&denied.text, "You can appeal until: ");
    assert!(
        !format!("{:?}", errand.browser.expect::<2>().await).contains("Birds"),
        "a locked screen shows no reasons"
    );
}

#[tokio::test]
async fn the_citizens_addresses_occur_nowhere_in_the_office() {
    let mut errand = Errand::paid(Mode::Process, "").await;
    let watch = errand.watch().await;
    errand.approve().await;
    errand.assert_told_once(&watch).await;
    errand.office.stop().await;

    let Errand { office, watcher, application, browser } = &errand;
    assert!(office.stores(&application.id).await && office.log().contains("is listening"));
    for address in [ADDRESS, &browser.path] {
        assert!(!office.stores(address).await && !office.log().contains(address));
        assert!(watcher.stores(address).await);
    }
}

#[tokio::test]
async fn no_secret_and_no_address_reaches_a_log_at_its_finest_level() {
    let mut errand = Errand::paid(Mode::Process, "").await;
    errand.watcher.relay.require_password("sample-password").await;
    errand.watcher.reconfigure("smtp://", "smtp://user:sample-mistake@").await;
    let watch = errand.watch().await;
    errand.approve().await;
    eventually("a refusal", async || errand.watcher.log().find("535 5.7.8")).await;
    errand.watcher.reconfigure("sample-mistake", "sample-password").await;
    errand.watcher.until_deliveries(&watch, json!([["sent", "sent"]])).await;
    errand.watcher.relay.refuse_recipients(550, &format!("5.1.1 <{ADDRESS}> is unknown"));
    errand.watcher.tell("ada", "Sample").await;
    eventually("a refusal", async || errand.watcher.log().find("550 5.1.1")).await;

    let Errand { office, watcher, browser, .. } = &errand;
    let logs = office.log() + &watcher.log();
    let tokens = [&office.citizen, &office.clerk, &office.watcher, &watcher.key, &browser.path];
    let others = ["sample.citizen", "sample-password", "sample-mistake", "whsec_", "vapid t="];
    for secret in tokens.map(String::as_str).iter().chain(&others) {
        assert!(!logs.contains(secret), "{secret}");
    }
}
