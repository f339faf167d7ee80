//! SMS: confirming a number, what Twilio says back, and the rations.

use crate::support::{polling::*, *};

const NUMBER: &str = "+4915112345678";

async fn with_twilio(keys: &str) -> (Watcher, Twilio) {
    let (mut watcher, twilio) = (Watcher::alone(Mode::InProcess).await, Twilio::start().await);
    watcher.add_tables(&twilio.table(keys)).await;
    watcher.add_contact("bob", json!({"sms": NUMBER, "confirmed": true})).await.ok();
    (watcher, twilio)
}

fn code_in(body: &str) -> &str {
    &body.split_once("Your code is ").unwrap().1[..6]
}

fn link_in(body: &str) -> &str {
    body.rsplit(' ').next().unwrap()
}

#[tokio::test]
async fn it_is_off_until_it_is_configured() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.add_contact("ada", json!({"sms": NUMBER})).await.is_problem(422, "no [sms] table");
    watcher.signup_page("bob").await.lacks("Mobile number").lacks("ntfy");
}

#[tokio::test]
async fn a_number_is_typed_as_people_write_it_and_confirmed_by_its_code() {
    let (watcher, twilio) = with_twilio("").await;
    let page = watcher.signup_page("cem").await;
    watcher.tell("cem", "Sample news").await;
    for (typed, words) in
        [("0151 1", "whole mobile"), ("030 123456", "cannot get"), ("+33612345678", "that country")]
    {
        page.submit("/sms", &[("phone", typed)]).await.says(422, words);
    }

    page.submit("/sms", &[("phone", "0151/234 567-89")]).await;
    let asking = page.submit("/sms", &[("phone", "+49 151 23456789")]).await;
    asking.says(200, "+4915123456789");
    let body = &twilio.nth(0).await["Body"];
    assert!(!body.contains("http") && body.len() <= 160, "{body}");
    asking.submit("/code", &[("code", "1")]).await.says(422, "This code is wrong");
    assert_eq!(
        (twilio.count(), watcher.stores(&format!("\"{}\"", code_in(body))).await),
        (1, false)
    );
    asking
        .submit("/code", &[("code", &format!(" {} ", code_in(body)))])
        .await
        .says(200, "We will tell you there");

    asking.submit("/code", &[("code", code_in(body))]).await.says(200, "You are signed up");

    let news = twilio.nth(1).await;
    assert_eq!(news["To"], "+4915123456789");
    assert!(news["Body"].starts_with("Riverton Permits: Sample news. A message from"));
    Page::open(link_in(&news["Body"])).await.says(200, "Sample news").says(200, "/manage/");
}

#[tokio::test]
async fn a_code_takes_five_guesses_and_lasts_an_hour() {
    let (watcher, twilio) = with_twilio("").await;
    let page = watcher.signup_page("cem").await;
    for (sent, guesses, wait) in [(0, 5, SECOND), (1, 0, HOUR)] {
        let asking = page.submit("/sms", &[("phone", "0151 23456789")]).await;
        let body = &twilio.nth(sent).await["Body"];
        for _ in 0..guesses {
            asking.submit("/code", &[("code", "0")]).await;
        }
        until_count(
            &watcher.open_database().await,
            "SELECT COUNT(*) AS queued FROM deliveries WHERE state = 'queued'",
            0,
        )
        .await;
        watcher.clock.advance(wait);
        asking.submit("/code", &[("code", code_in(body))]).await.says(422, "wrong or too old");
    }
}

#[tokio::test]
async fn a_hosts_number_is_confirmed_by_the_link_in_its_text() {
    let (watcher, twilio) = with_twilio("").await;
    watcher
        .add_contact("cem", json!({"sms": "+33612345678"}))
        .await
        .is_problem(422, "sms.countries");
    watcher.add_contact("cem", json!({"sms": "0151 23456789"})).await.ok();

    let page = Page::open(link_in(&twilio.nth(0).await["Body"])).await;
    assert_eq!(watcher.contact_states("cem").await, json!(["unconfirmed"]));
    page.submit("", &[]).await.says(200, "Your phone number is confirmed");
    Page::open(&page.url).await.says(200, "Your phone number is confirmed");
}

#[tokio::test]
async fn only_a_texts_id_makes_a_short_link() {
    let (watcher, _twilio) = with_twilio("").await;
    let browser = watcher.add_browser("cem", wiremock::ResponseTemplate::new(201)).await;
    watcher.tell("cem", "Sample").await;
    let [push] = browser.expect().await;

    let known_to_the_push_service = &push.headers["topic"].to_str().unwrap()[..16];
    assert_eq!(
        Page::open(&watcher.url(&format!("/n/{known_to_the_push_service}"))).await.status,
        404
    );
}

#[tokio::test]
async fn stop_unsubscribes_and_start_undoes_it_but_only_with_twilios_signature() {
    let (watcher, twilio) = with_twilio("").await;
    let reply = async |words| {
        Twilio::call_back(&watcher.url("/sms"), &[("Body", words), ("From", NUMBER)]).await
    };
    let unsigned = Page::post(&watcher.url("/sms"), &[("Body", "STOP"), ("From", NUMBER)]).await;
    assert_eq!((unsigned.status, reply("Do not stop").await.text), (401, "<Response/>".into()));
    assert_eq!(watcher.contact_states("bob").await, json!(["active"]));

    reply(" Stop, please. ").await.ok();
    assert_eq!(watcher.contact_states("bob").await, json!(["unsubscribed"]));
    watcher.tell("bob", "Missed").await;
    reply("START").await.ok();

    assert_mentions(&twilio.nth(0).await["Body"], "Missed");
}

#[tokio::test]
async fn each_of_twilios_errors_has_its_outcome_and_none_shows_the_number() {
    let (watcher, twilio) = with_twilio("").await;
    for (place, (error, delivery, contact)) in [
        ((400, 21610), "failed", "unsubscribed"),
        ((400, 21211), "failed", "dead"),
        ((400, 21614), "failed", "dead"),
        ((400, 21612), "failed", "active"),
        ((429, 20429), "queued", "active"),
        ((400, 21606), "queued", "active"),
    ]
    .into_iter()
    .enumerate()
    {
        let person = &format!("p{place}");
        watcher
            .add_contact(person, json!({"sms": format!("+491512345678{place}"), "confirmed": true}))
            .await
            .ok();
        twilio.refuse(Some(error));
        let notice = watcher.tell(person, "Sample").await;
        let tried = async || {
            Some(watcher.get(&notice).await.ok()["deliveries"][0].take())
                .filter(|it| !it["reason"].is_null())
        };
        let tried = eventually("an attempt", tried).await;
        assert_eq!(
            (&tried["state"], watcher.contact_states(person).await),
            (&json!(delivery), json!([contact]))
        );
        assert!(!tried.to_string().contains("+49151"));
    }
}

#[tokio::test]
async fn a_text_that_is_reported_as_undelivered_fails_and_the_next_contact_is_used() {
    let (watcher, twilio) = with_twilio("").await;
    watcher.add_email("bob", ADDRESS).await;
    crate::turns::put_in_order(&watcher, "bob", "1h").await;
    let notice = watcher.tell("bob", "Sample").await;
    let url = &twilio.nth(0).await["StatusCallback"];

    Twilio::call_back(url, &[("MessageStatus", "sent")]).await.ok();
    watcher.until_notice(&notice, "state", json!(["sent", "queued"])).await;
    Twilio::call_back(url, &[("ErrorCode", "30003"), ("MessageStatus", "undelivered")]).await.ok();

    assert_mentions(
        &watcher.until_notice(&notice, "state", json!(["failed", "sent"])).await[0]["reason"],
        "30003",
    );
    assert_eq!(watcher.contact_states("bob").await, json!(["active", "active"]));
}

#[tokio::test]
async fn no_ration_is_overrun_and_what_the_whole_lacks_is_sent_the_next_day() {
    let (mut watcher, twilio) =
        with_twilio("per_day = 5, per_number_per_day = 2, codes_per_day = 1").await;
    let _node = watcher.another_node().await;
    let until_reasons =
        async |query, wanted| until_count(&watcher.open_database().await, query, wanted).await;
    for number in 0..4 {
        watcher.tell("bob", &format!("Sample {number}")).await;
        watcher
            .add_contact(&format!("p{number}"), json!({"sms": format!("+491512345678{number}")}))
            .await
            .ok();
    }
    until_reasons("SELECT COUNT(*) AS refused FROM deliveries WHERE state = 'failed'", 2 + 3).await;

    watcher
        .signup_page("cem")
        .await
        .submit("/sms", &[("phone", "0151 11111111")])
        .await
        .says(429, "cannot send a code");
    assert_mentions(watcher.cli(&["check"]).await.stdout, "no room for a code");

    for number in 4..8 {
        let person = &format!("p{number}");
        watcher
            .add_contact(
                person,
                json!({"sms": format!("+491512345678{number}"), "confirmed": true}),
            )
            .await
            .ok();
        watcher.tell(person, "Sample").await;
    }
    until_reasons("SELECT COUNT(*) AS held FROM deliveries WHERE misconfigured = 1", 2).await;
    twilio.nth(4).await;
    watcher.restart().await;
    assert_eq!(twilio.count(), 5);
    assert_mentions(watcher.cli(&["check"]).await.stdout, "ration of 5");

    watcher.clock.advance(HOUR * 24);
    twilio.nth(6).await;
}

#[tokio::test]
async fn check_tries_the_account_and_why_finds_a_number() {
    let (mut watcher, twilio) = with_twilio("").await;
    assert_mentions(watcher.cli(&["check"]).await.stdout, "Twilio takes us");
    assert_eq!(each(&watcher.why("+49 151 12345678").await, "/person"), json!(["bob"]));

    watcher.reconfigure("'+4915100000000'", "'MG00000000000000000000000000000000'").await;
    watcher.tell("bob", "Sample").await;
    assert!(twilio.nth(0).await.contains_key("MessagingServiceSid"));
    twilio.refuse(Some((401, 20003)));
    assert_mentions(watcher.cli(&["check"]).await.stdout, "Twilio answered 401");
}

#[tokio::test]
async fn an_attempt_that_twilio_refuses_costs_no_ration_and_one_with_no_answer_does() {
    let (mut watcher, twilio) = with_twilio("per_number_per_day = 1").await;
    twilio.refuse(Some((429, 20429)));
    let notice = watcher.tell("bob", "Sample").await;
    watcher.until_notice(&notice, "attempts", json!([1])).await;
    twilio.refuse(None);
    twilio.nth(0).await;

    let hangs_up = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", hangs_up.local_addr().unwrap());
    watcher
        .reconfigure(
            &twilio.table("per_number_per_day = 1"),
            &Twilio::table_for(&url, "per_number_per_day = 1"),
        )
        .await;
    watcher.clock.advance(HOUR * 24);
    let notice = watcher.tell("bob", "Another").await;
    hangs_up.accept().await.unwrap().0.readable().await.unwrap();

    assert_mentions(
        &watcher.until_notice(&notice, "state", json!(["failed"])).await[0]["reason"],
        "of the day",
    );
}

#[tokio::test]
async fn a_code_still_counts_after_ntfy_has_spent_the_link() {
    let (mut watcher, twilio) = with_twilio("").await;
    let _ntfy = watcher.turn_on_ntfy().await;
    let page = watcher.signup_page("cem").await;
    let asking = page.submit("/sms", &[("phone", "0151 23456789")]).await;
    page.submit("/ntfy", &[]).await;

    asking.submit("/code", &[("code", "0")]).await.says(422, "wrong").lacks("/manage/");
    asking
        .submit("/code", &[("code", code_in(&twilio.nth(0).await["Body"]))])
        .await
        .says(200, "We will tell you there");
}
