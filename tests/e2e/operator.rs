//! "Did this person get told, and if not, why?", and what an operator can do about it.

use jiff::SignedDuration;
use reqwest::Method;

use crate::support::*;

const WITHDRAWN: &str = "its notice was cancelled or has expired";

async fn ask(service: &Service, arguments: &[&str]) -> Value {
    let output = service.cli(&[arguments, &["--json"]].concat()).await;
    serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

async fn answer(watcher: &Watcher, wanted: &str) -> String {
    text(&ask(watcher, &["why", wanted]).await["people"][0]["answer"])
}

async fn key(watcher: &Watcher, role: &str) -> String {
    watcher.cli(&["key", "create", role, "--role", role]).await.stdout.trim().into()
}

async fn metrics(service: &Service, key: &str) -> Answer {
    send(request(Method::GET, service.url("/metrics")).bearer_auth(key)).await
}

#[tokio::test]
async fn the_answer_follows_a_decision_from_no_contact_to_sent() {
    let office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    let application = office.application_under_review().await;
    watcher.put_person("ada", json!({})).await.ok();
    let watch = watcher.watch_application("ada", &application).await;
    assert_eq!(
        answer(&watcher, "ada").await,
        "There has been nothing to tell. They are waiting for news from the source. They have given no contact."
    );
    office.approve(&application).await;
    watcher.until_deliveries(&watch, json!([[]])).await;
    assert_mentions(
        answer(&watcher, &application.reference.to_lowercase()).await,
        "No. They have given no contact. That is about “Approved",
    );

    watcher.relay.refuse_messages(554, "5.6.0 Content refused");
    watcher.add_email("ada", ADDRESS).await;
    watcher.until_deliveries(&watch, json!([["failed"]])).await;
    let story = ask(&watcher, &["why", ADDRESS]).await["people"][0].take();
    assert_mentions(&story["answer"], "is failed: the relay refused the message: 554 5.6.0");
    assert_mentions(&story["notices"][0]["subject"], &application.reference);
    assert!(!story.to_string().contains(ADDRESS));

    watcher.relay.take_all();
    watcher.until_notice(&watcher.tell("ada", "Other news").await, "state", json!(["sent"])).await;
    assert_mentions(answer(&watcher, "ada").await, "No. The delivery");
    let id = text(&story["notices"][0]["deliveries"][0]["id"]);
    assert_eq!(
        ask(&watcher, &["deliveries", "retry", &id]).await,
        json!({"changed": 1, "left": {}})
    );
    watcher.until_deliveries(&watch, json!([["sent"]])).await;
    assert_mentions(
        answer(&watcher, &text(&story["notices"][0]["event_id"])).await,
        "Yes. It was sent to",
    );
    assert_eq!(
        ask(&watcher, &["deliveries", "retry", &id]).await["left"],
        json!({"it has been sent": 1})
    );
    for nobody in ["%", "RIV", "grace"] {
        assert_eq!(ask(&watcher, &["why", nobody]).await["people"], json!([]));
    }
}

#[tokio::test]
async fn a_retry_never_sends_a_decision_that_has_been_overtaken() {
    let office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    let application = office.application_under_review().await;
    watcher.add_email("ada", ADDRESS).await;
    let watch = watcher.watch_application("ada", &application).await;
    watcher.relay.refuse_messages(554, "5.6.0 Content refused");
    office.approve(&application).await;
    watcher.until_deliveries(&watch, json!([["failed"]])).await;
    office.as_clerk(&application, "revocation", json!({"detail": "A flood."})).await.ok();
    watcher.until_deliveries(&watch, json!([["failed"], ["failed"]])).await;
    watcher.relay.take_all();

    let acted = ask(&watcher, &["deliveries", "retry", "--state", "failed"]).await;

    assert_eq!(acted, json!({"changed": 1, "left": {"a later event has overtaken it": 1}}));
    let [mail] = watcher.relay.expect().await;
    assert_mentions(mail.subject, "Revoked");
}

#[tokio::test]
async fn a_retry_never_sends_a_notice_that_was_cancelled_nor_a_question_that_is_over() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.relay.refuse_messages(554, "5.6.0 Content refused");
    let mut paths = Vec::new();
    for (title, hours) in [("Cancelled", 9), ("Expired", 1), ("Open", 9)] {
        let expires_at = watcher.clock.now() + SignedDuration::from_hours(hours);
        let question = json!({"title": title, "choices": ["Yes"], "expires_at": expires_at});
        let id = &watcher.post_notice("ada", title, question).await.ok()["id"];
        paths.push(format!("/v1/notices/{id}"));
        watcher.until_notice(paths.last().unwrap(), "state", json!(["failed"])).await;
    }
    send(watcher.request(Method::DELETE, &paths[0])).await.ok();
    watcher.clock.advance(SignedDuration::from_hours(2));
    let blockers = json!([null, WITHDRAWN, WITHDRAWN]);
    eventually("the expiry", async || {
        let listed = ask(&watcher, &["deliveries", "list"]).await;
        (each(&listed["deliveries"], "/barred") == blockers).then_some(())
    })
    .await;
    watcher.relay.take_all();

    let acted = ask(&watcher, &["deliveries", "retry", "--state", "failed"]).await;

    assert_eq!(acted, json!({"changed": 1, "left": {WITHDRAWN: 2}}));
    let [mail] = watcher.relay.expect().await;
    assert_mentions(mail.subject, "Open");
}

#[tokio::test]
async fn many_are_cancelled_and_retried_by_a_filter_and_the_metrics_follow() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.add_email("grace", "sample.other@example.org").await;
    watcher.relay.stop().await;
    for number in 0..205 {
        watcher.tell(if number == 0 { "grace" } else { "ada" }, &format!("Notice {number}")).await;
    }
    watcher.clock.advance(SignedDuration::from_mins(20));
    let waiting = metrics(&watcher, &watcher.key).await.text;
    assert_mentions(&waiting, "lasthop_deliveries_waiting{channel=\"email\"} 205\n");
    assert_mentions(&waiting, "lasthop_oldest_waiting_delivery_seconds{channel=\"email\"} 12");
    assert!(!watcher.cli(&["deliveries", "cancel"]).await.succeeded);
    let cancel = ["deliveries", "cancel", "--state", "queued"];

    assert_eq!(ask(&watcher, &[&cancel[..], &["--channel", "push"]].concat()).await["changed"], 0);
    assert_eq!(ask(&watcher, &cancel).await["changed"], 205);
    watcher.relay.resume().await;
    let retry = [
        "deliveries",
        "retry",
        "--state",
        "cancelled",
        "--person",
        "grace",
        "--reason",
        "OPERATOR",
    ];
    assert_eq!(ask(&watcher, &retry).await["changed"], 1);

    let [mail] = watcher.relay.expect().await;
    assert_eq!(mail.subject, "Notice 0");
    let counted = "lasthop_delivery_attempts_total{channel=\"email\",outcome=\"sent\"} 1\n";
    let after = eventually("the count", async || {
        Some(metrics(&watcher, &watcher.key).await.text).filter(|it| it.contains(counted))
    })
    .await;
    assert_mentions(after, "lasthop_event_to_send_seconds_count{channel=\"email\"} 1\n");
    let listed = ask(&watcher, &["deliveries", "list", "--limit", "3"]).await;
    assert_eq!(each(&listed["deliveries"], "/notice"), json!([205, 204, 203]));
}

#[tokio::test]
async fn each_key_opens_only_what_its_role_does_until_it_is_revoked() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let (operator, scraper) = (key(&watcher, "operator").await, key(&watcher, "metrics").await);
    let opens = async |key: &str| {
        let mut statuses = Vec::new();
        for path in ["/v1/people/ada", "/operator", "/metrics"] {
            statuses
                .push(send(request(Method::GET, watcher.url(path)).bearer_auth(key)).await.status);
        }
        statuses
    };
    assert_eq!(opens(&watcher.key).await, [200, 401, 200]);
    assert_eq!(opens(&operator).await, [403, 200, 200]);
    assert_eq!(opens(&scraper).await, [403, 401, 200]);

    let keys = ask(&watcher, &["key", "list"]).await;
    assert_eq!(each(&keys, "/role"), json!(["host", "operator", "metrics"]));
    assert!(watcher.cli(&["key", "revoke", &text(&keys[1]["id"])]).await.succeeded);

    assert_eq!(opens(&operator).await, [401, 401, 401]);
    assert_mentions(watcher.cli(&["key", "revoke", "nothing"]).await.stderr, "lasthop key list");
}

#[tokio::test]
async fn the_page_keeps_text_as_text_and_takes_no_form_from_another_site() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let operator = key(&watcher, "operator").await;
    watcher.relay.stop().await;
    watcher.tell("ada", "<b>Bold</b>").await;
    let post = |form: &[(&str, &str)]| {
        request(Method::POST, watcher.url("/operator"))
            .basic_auth("any", Some(&operator))
            .form(form)
    };
    let cancel_all = [("all", "cancel"), ("state", "queued"), ("channel", "")];

    assert_eq!(send(post(&cancel_all).header("sec-fetch-site", "cross-site")).await.status, 403);
    let page = send(post(&[("who", ADDRESS)])).await.text;
    assert!(page.contains("&lt;b&gt;Bold") && page.contains("Not yet. It is queued"), "{page}");
    assert_mentions(send(post(&[("ticked", "cancel")])).await.text, "0 changed");
    assert_mentions(send(post(&cancel_all)).await.text, "1 changed");
}

#[tokio::test]
async fn the_offices_metrics_need_a_token_of_their_own() {
    let office = Office::start().await;
    office.application_under_review().await;
    let token = office.cli(&["token", "create", "prometheus", "--role", "metrics"]).await.stdout;
    office.clock.advance(SignedDuration::from_hours(23 * 24));

    assert_eq!(metrics(&office, &office.watcher).await.status, 403);
    assert_mentions(
        metrics(&office, token.trim()).await.text,
        "permit_office_applications_overdue 1\n",
    );
}

#[tokio::test]
async fn only_behind_a_trusted_proxy_each_client_has_a_rate_of_its_own() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let twenty_clients = async |watcher: &Watcher| {
        let ask = |n| {
            request(Method::GET, watcher.url("/v1/push/key"))
                .header("x-forwarded-for", format!("192.0.2.{n}"))
        };
        let answers = futures_util::future::join_all((0..20).map(|n| send(ask(n)))).await;
        answers.iter().filter(|answer| answer.status == 429).count()
    };
    watcher.reconfigure("email = {", "limits.requests_per_second = 1\nemail = {").await;
    assert!(twenty_clients(&watcher).await > 0);

    watcher.reconfigure("email = {", "trusted_proxies = ['127.0.0.1']\nemail = {").await;

    assert_eq!(twenty_clients(&watcher).await, 0);
}

#[tokio::test]
async fn a_yes_says_so_if_later_news_could_not_have_come() {
    let mut office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    let application = office.application_under_review().await;
    watcher.add_email("ada", ADDRESS).await;
    let watch = watcher.watch_application("ada", &application).await;
    office.approve(&application).await;
    watcher.until_deliveries(&watch, json!([["sent"]])).await;

    office.stop().await;
    watcher.clock.advance(SignedDuration::from_mins(10));

    watcher.until(&watch, |shown| shown["reason"].is_string()).await;
    let answer = answer(&watcher, "ada").await;
    assert!(answer.starts_with("Yes.") && answer.contains("Later news may be missing"), "{answer}");
}
