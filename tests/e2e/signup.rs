//! From an assistant's `notify_url` to a confirmed contact.

use jiff::SignedDuration;
use reqwest::Method;

use crate::support::*;

const STRANGER: &str = "sample.stranger@example.org";

#[tokio::test]
async fn a_citizen_signs_up_is_told_and_the_office_learns_that_they_have_seen_it() {
    let town = Town::start().await;
    let Town { office, watcher, application } = &town;
    town.sign_up(ADDRESS).await.says(200, &format!("Permit application {}", application.reference));

    office.approve(application).await;
    town.until_the_office_knows("sent").await;
    let notice = Page::open(&watcher.relay.nth(1).await.link("/notice/")).await;
    notice.says(200, "Music ends at 22:00.").submit("", &[]).await.says(200, "You have confirmed");

    let shown = town.until_the_office_knows("seen").await;
    assert_eq!(each(&shown["history"], "/state").as_array().unwrap()[5..], ["sent", "seen"]);
    assert_eq!(shown["revision"], 5);
    assert!(!office.stores("sample.citizen@").await);
}

#[tokio::test]
async fn three_tools_give_the_page_and_only_notify_me_offers_it_by_elicitation() {
    let town = Town::start().await;
    let url = town.office.url(&format!("/applications/{}/notify", town.application.id));
    for era in BOTH_ERAS {
        for opens_urls in [true, false] {
            let host = Host { opens_urls, ..Host::answering(json!({"action": "accept"})) };
            let assistant = town.office.connect(host.clone(), era, &town.office.citizen).await;

            assert_eq!(assistant.pay(&town.application, "sandbox_ok").await["notify_url"], url);
            assert_eq!(assistant.status().await["notify_url"], url);
            let invitation = assistant.succeed("notify_me", json!({})).await;

            assert_eq!(
                [&invitation["notify_url"], &invitation["opened"]],
                [&json!(url), &json!(opens_urls)]
            );
            assert_eq!(
                each(&json!(host.questions()), "/url"),
                json!(vec![&url; opens_urls.into()])
            );
        }
    }
    Page::open(&url).await.says(200, "Your token");
}

#[tokio::test]
async fn an_office_with_no_watcher_says_so() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    assistant.apply().await;
    assert_mentions(&assistant.call("notify_me", json!({})).await["reasons"], "no notifications");
    assert_eq!(assistant.status().await.get("notify_url"), None);
}

#[tokio::test]
async fn a_ticket_that_is_expired_forged_or_for_another_application_gets_a_page_and_no_watch() {
    let town = Town::start().await;
    let neighbour =
        town.office.connect(Host::agreeing(), Era::Stateless, &town.office.neighbour).await;
    let other = neighbour.apply().await;
    town.notify_page(&town.office.neighbour).await.says(404, "Application not found");
    let page = town.notify_page(&town.office.citizen).await;

    for change in [("subject", &*other.id), ("ticket", "ticket_1"), ("source", "other")] {
        page.submit("/signup", &[change]).await.says(410, "You have not been signed up");
    }
    town.office.clock.advance(SignedDuration::from_mins(10));
    page.submit("/signup", &[]).await.says(410, "has expired");

    assert!(!town.watcher.stores("permit.decision").await);
    town.signup_page().await.says(200, "How should we tell you?");
    assert!(town.watcher.stores("permit.decision").await);
}

#[tokio::test]
async fn a_redemption_is_safe_to_repeat_for_one_watcher_and_refused_to_everyone_else() {
    let mut town = Town::start().await;
    let page = town.notify_page(&town.office.citizen).await;
    let ticket = page.html.split("name=\"ticket\" value=\"").nth(1).unwrap().split('"').next();
    let body = json!({"ticket": ticket, "subject": town.application.id});
    let redeem = request(Method::POST, town.office.url("/v1/tickets/redeem")).json(&body);
    let redeem = |token: &str| send(redeem.try_clone().unwrap().bearer_auth(token.trim()));
    let second = town.office.cli(&["token", "create", "second", "--role", "watcher"]).await.stdout;

    // As if the watcher had asked, and the reply had been lost.
    assert_eq!(redeem(&town.office.watcher).await.ok()["event"], "permit.decision");
    redeem(&second).await.is_problem(409, "another watcher");
    redeem(&town.office.citizen).await.is_problem(403, "only a watcher's token");
    town.office.stop().await;
    let unsure = page.submit("/signup", &[]).await;
    town.office.resume().await;

    unsure.says(503, "Try again").submit("/signup", &[]).await.says(200, "How should we tell you?");
}

#[tokio::test]
async fn a_scanner_that_opens_every_link_confirms_stops_and_sees_nothing() {
    let town = Town::start().await;
    let Town { office, watcher, application } = &town;
    let scan = async |mail: Mail| {
        for url in mail.text.split_whitespace().filter(|word| word.starts_with("http")) {
            send(request(Method::HEAD, url)).await.ok();
            assert_eq!(Page::open(url).await.status, 200);
        }
        mail
    };
    let signup = town.signup_page().await;
    signup.submit("/email", &[("email", ADDRESS)]).await;
    office.approve(application).await;

    let confirmation = scan(watcher.relay.nth(0).await).await;
    town.until_the_office_knows("unreachable").await;
    Page::open(&signup.url).await.says(200, "Not confirmed yet");
    assert!(!confirmation.text.contains("/manage/"));
    Page::open(&confirmation.link("/confirm/")).await.submit("", &[]).await;
    let decision = scan(watcher.relay.nth(1).await).await;

    town.until_the_office_knows("sent").await;
    Page::open(&decision.link("/notice/")).await.says(200, "I have read this");
    Page::open(&decision.link("/manage/")).await.says(200, ">On<");
}

#[tokio::test]
async fn an_address_that_is_corrected_after_the_decision_gets_the_notice_that_stands() {
    let town = Town::start().await;
    let signup = town.signup_page().await;
    signup.submit("/email", &[("email", "sample.citizen@")]).await.says(422, "correct format");
    let checking = signup.submit("/email", &[("email", STRANGER)]).await;
    town.watcher.relay.nth(0).await;
    town.office.approve(&town.application).await;
    town.until_the_office_knows("unreachable").await;

    let again = checking.says(200, STRANGER).follow("/signup/").await;
    again.submit("/email", &[("email", ADDRESS)]).await;
    Page::open(&town.watcher.relay.nth(1).await.link("/confirm/")).await.submit("", &[]).await;

    town.until_the_office_knows("sent").await;
    let mails =
        town.watcher.relay.expect().await.map(|mail| (mail.to, mail.subject[..7].to_owned()));
    let expected = [(STRANGER, "Confirm"), (ADDRESS, "Confirm"), (ADDRESS, "Approve")];
    assert_eq!(mails, expected.map(|(to, subject)| (to.to_owned(), subject.to_owned())));
}

#[tokio::test]
async fn the_form_cannot_be_used_to_pester_one_stranger_or_many() {
    let town = Town::start().await;
    let enter = async |address: &str| {
        town.signup_page().await.submit("/email", &[("email", address)]).await
    };
    let signup = town.signup_page().await;
    for _ in 0..5 {
        signup.submit("/email", &[("email", STRANGER)]).await.says(200, "Check your email");
    }
    town.watcher.relay.expect::<1>().await;

    let asked = async |address: &str| {
        let before = town.watcher.relay.count();
        assert_eq!(enter(address).await.status, 200);
        town.watcher.relay.nth(before).await;
    };
    asked("Sample.Stranger+2@example.org").await;
    asked(STRANGER).await;
    enter("Sample.Stranger+4@example.org").await.says(429, "Too many confirmation emails");
    for number in 3..10 {
        asked(&format!("sample.{number}@example.org")).await;
    }
    let second = Town { application: town.office.application_under_review().await, ..town };
    let enter = async |address: &str| {
        second.signup_page().await.submit("/email", &[("email", address)]).await
    };
    enter("sample.10@example.org").await.says(429, "Too many");
    let town = &second;

    let [first, ..] = town.watcher.relay.expect::<10>().await;
    Page::post(&first.link("/unsubscribe/"), &[]).await.says(200, "Emails are stopped");
    town.office.clock.advance(SignedDuration::from_hours(25));
    assert_eq!(
        [enter(STRANGER).await.status, enter("sample.10@example.org").await.status],
        [429, 200]
    );
}

#[tokio::test]
async fn its_owner_can_bring_back_a_suppressed_address_by_signing_up_again() {
    let town = Town::start().await;
    town.sign_up(ADDRESS).await;
    let first = town.watcher.relay.nth(0).await;
    Page::post(&first.link("/unsubscribe/"), &[]).await;
    assert_eq!(Page::post(&first.link("/confirm/"), &[]).await.status, 404);

    town.sign_up(ADDRESS).await.says(200, ">On<");
}

#[tokio::test]
async fn a_hosts_link_adds_contacts_but_shows_no_address_and_expires() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let url = text(&watcher.post("/v1/people/ada/signup-link", json!({})).await.ok()["url"]);
    let (page, browser) = (Page::open(&url).await, Browser::new().await);
    let contacts = watcher.get("/v1/people/ada").await.ok()["contacts"].take();

    let subscription = browser.contact()["push"].to_string();
    page.submit("/push", &[("subscription", &subscription), ("time_zone", "Europe/Paris")]).await;
    page.submit("/push", &[("subscription", "{}")]).await.says(422, "could not set up");
    Page::post(&format!("{url}/remove"), &[("contact", &text(&contacts[0]["id"]))]).await;

    assert_eq!(watcher.contact_states("ada").await, json!(["active", "unconfirmed"]));
    assert_eq!(watcher.get("/v1/people/ada").await.ok()["time_zone"], "Europe/Paris");
    page.says(200, "s•••@example.org");
    assert!(!page.html.contains(ADDRESS) && !page.html.contains("/manage/"));
    assert_eq!(Page::open(&url.replace("/signup/", "/manage/")).await.status, 404);
    watcher.clock.advance(SignedDuration::from_hours(7 * 24 + 1));
    Page::open(&url).await.says(404, "This link does not work");
}

#[tokio::test]
async fn a_confirmation_that_failed_or_went_missing_is_sent_again_when_the_address_is_retyped() {
    let town = Town::start().await;
    let (signup, relay) = (town.signup_page().await, &town.watcher.relay);
    relay.refuse_recipients(550, "5.1.1 not yet");
    signup.submit("/email", &[("email", ADDRESS)]).await;
    eventually("the refusal", async || town.watcher.stores("550 5.1.1").await.then_some(())).await;
    relay.take_all();

    signup.submit("/email", &[("email", ADDRESS)]).await;
    let second = relay.nth(0).await;
    let third = eventually("another", async || {
        town.watcher.clock.advance(SignedDuration::from_mins(10));
        signup.submit("/email", &[("email", ADDRESS)]).await;
        relay.taken(Mail::clone).into_iter().find(|mail| mail.id != second.id)
    });

    Page::post(&third.await.link("/confirm/"), &[]).await.says(200, "is confirmed");
}
