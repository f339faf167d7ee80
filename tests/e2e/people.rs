//! One citizen is one person, and only they get in.

use jiff::SignedDuration;
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::any};

use crate::support::*;

const STRANGER: &str = "sample.stranger@example.org";
const NEW: &str = "new.sample@example.org";
const MASKED: &str = "s•••@example.org";

fn subscription(browser: &Browser) -> String {
    browser.contact()["push"].to_string()
}

async fn pushes(browser: &Browser) -> usize {
    browser.service.received_requests().await.unwrap().len()
}

#[tokio::test]
async fn four_applications_have_one_confirmation_one_page_one_download_and_one_erasure() {
    let mut town = Town::start().await;
    let mut applications = Vec::new();
    for _ in 0..4 {
        let page = town.signup_page().await;
        page.submit("/email", &[("email", ADDRESS)]).await.says(200, "Check your email");
        applications.push(town.apply_again().await);
    }
    let confirmation = town.watcher.relay.nth(0).await;
    let manage = Page::post(&confirmation.link("/confirm/"), &[]).await.follow("/manage/").await;

    let download = manage.follow("/data").await;
    for application in &applications {
        manage.says(200, &application.reference);
        download.says(200, &application.id);
    }
    manage.submit("/preferences", &[("locale", "de")]).await;
    for application in &applications[..3] {
        town.office.approve(application).await;
    }
    let [_, decisions @ ..] = town.watcher.relay.expect::<4>().await;
    assert!(decisions.iter().all(|mail| mail.html.contains("<html lang=\"de\">")));

    manage.follow("/erase").await.submit("/erase", &[]).await;
    assert!(!town.watcher.stores(ADDRESS).await);
    assert_eq!(town.watcher.why(&applications[3].reference).await, json!([]));
}

#[tokio::test]
async fn coming_again_shows_where_they_stand_without_an_address_or_a_download() {
    let town = Town::start().await;
    town.sign_up(ADDRESS).await;

    let again = town.signup_page().await;

    let manage = again.says(200, "You are signed up").follow("/manage/").await;
    for page in [&again, &manage] {
        page.says(200, MASKED).says(200, &town.application.reference);
        assert!(!page.html.contains(ADDRESS) && !page.html.contains("/data"));
    }
    assert_eq!(Page::open(&format!("{}/data", manage.url)).await.status, 404);
    town.office.approve(&town.application).await;
    town.until_the_office_knows("sent").await;
    town.watcher.relay.expect::<2>().await;
    town.watcher.clock.advance(SignedDuration::from_mins(61));
    assert_eq!(Page::open(&manage.url).await.status, 404);
}

#[tokio::test]
async fn tickets_with_no_holder_or_with_two_holders_make_two_people_of_one_address() {
    let (source, tickets) = (Source::start().await, MockServer::builder().start().await);
    let watcher =
        source.watcher_with(Mode::InProcess, &format!("tickets_url = '{}'", tickets.uri())).await;
    let grant = |request: &wiremock::Request| {
        let holder = text(&request.body_json::<Value>().unwrap()["subject"]);
        let holder = Some(holder).filter(|holder| !holder.is_empty());
        ResponseTemplate::new(200).set_body_json(
            json!({"event": Source::EVENT, "arguments": {"project": "bridge"}, "holder": holder}),
        )
    };
    Mock::given(any()).respond_with(grant).mount(&tickets).await;
    let address = "sample.shared@example.org";

    let mut people = Vec::new();
    for (ticket, holder) in [("1", ""), ("2", ""), ("3", "ann"), ("4", "ben"), ("5", "ann")] {
        let fields = [("source", "source"), ("ticket", ticket), ("subject", holder)];
        let page = Page::post(&watcher.url("/signup"), &fields).await;
        let before = watcher.relay.count();
        if page.submit("/email", &[("email", address)]).await.html.contains("Check your email") {
            Page::post(&watcher.relay.nth(before).await.link("/confirm/"), &[]).await;
        }
        people.push(watcher.why(address).await.as_array().unwrap().len());
    }

    assert_eq!(people, [1, 2, 3, 4, 4]);
}

#[tokio::test]
async fn a_corrected_address_is_withdrawn_and_its_owner_can_only_stop_our_mails() {
    let town = Town::start().await;
    let (signup, relay) = (town.signup_page().await, &town.watcher.relay);
    signup.submit("/email", &[("email", STRANGER)]).await;
    let mistyped = relay.nth(0).await;
    signup.submit("/email", &[("email", ADDRESS)]).await;

    Page::post(&mistyped.link("/confirm/"), &[]).await.says(404, "This link does not work");

    Page::post(&relay.nth(1).await.link("/confirm/"), &[]).await.says(200, "is confirmed");
    town.office.approve(&town.application).await;
    town.until_the_office_knows("sent").await;
    assert_eq!(relay.expect().await.map(|mail| mail.to), [STRANGER, ADDRESS, ADDRESS]);
    Page::post(&mistyped.link("/unsubscribe/"), &[]).await.says(200, "Emails are stopped");
}

#[tokio::test]
async fn a_sign_up_link_is_spent_for_good_once_a_contact_is_confirmed() {
    let town = Town::start().await;
    let watcher = &town.watcher;
    watcher.put_person("ada", json!({})).await.ok();
    let by_host = watcher.post("/v1/people/ada/signup-link", json!({})).await.ok();
    for (nth, link) in
        [Page::open(&text(&by_host["url"])).await, town.signup_page().await].iter().enumerate()
    {
        link.submit("/email", &[("email", ADDRESS)]).await;
        let confirmation = watcher.relay.nth(nth).await.link("/confirm/");
        let manage = Page::post(&confirmation, &[]).await.follow("/manage/").await;
        let intruder = subscription(&Browser::new().await);

        link.submit("/push", &[("subscription", &intruder)]).await.says(410, "has been used");

        let reloaded = Page::open(&link.url).await;
        assert!(!reloaded.says(200, "You are signed up").html.contains("/manage/"));
        manage.press("/remove").await.submit("/remove", &[]).await.says(200, "has been removed");
        link.submit("/email", &[("email", STRANGER)]).await.says(410, "has been used");
    }
    assert!(!watcher.stores("p256dh").await && !watcher.stores(STRANGER).await);
}

#[tokio::test]
async fn existing_contacts_hear_of_one_that_is_added_on_the_pages_and_not_by_a_host() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let first = watcher.add_browser("ada", ResponseTemplate::new(201)).await;
    watcher.add_contact("ada", json!({"email": STRANGER})).await.ok();
    Page::post(&watcher.relay.nth(0).await.link("/confirm/"), &[]).await;
    watcher.tell("ada", "Sample").await;
    let manage = Page::open(&watcher.mail_about("Sample").await.link("/manage/")).await;

    manage.submit("/email", &[("email", NEW)]).await;

    let told = watcher.mail_about("has been added").await;
    assert!(told.text.contains("n•••@example.org") && !told.text.contains(NEW));
    let [_, push] = first.expect().await;
    assert_mentions(&push.message["notification"]["navigate"], "/manage/");
    let kinds = each(&watcher.get("/v1/people/ada/notices").await.ok()["notices"], "/kind");
    assert_eq!(kinds, json!(["direct", "addition", "confirmation"]));
}

#[tokio::test]
async fn what_a_ticket_adds_gets_nothing_until_an_existing_contact_approves_it() {
    let town = Town::start().await;
    let Town { office, watcher, application } = &town;
    town.sign_up(ADDRESS).await;
    let (again, browser) = (town.signup_page().await, Browser::new().await);
    again.submit("/email", &[("email", NEW)]).await.says(200, "needs your approval");
    again
        .submit("/push", &[("subscription", &subscription(&browser))])
        .await
        .says(200, "needs your approval");
    office.approve(application).await;
    town.until_the_office_knows("sent").await;
    assert_eq!(watcher.relay.expect::<4>().await.map(|mail| mail.to), [ADDRESS; 4]);
    assert_eq!(pushes(&browser).await, 0);

    let asking = Page::open(&watcher.mail_about("Approve a new").await.link("/approve")).await;
    let contact = asking.value_of("contact");
    let by_ticket = format!("{}/approve", again.follow("/manage/").await.url);
    assert_eq!(Page::post(&by_ticket, &[("contact", &contact)]).await.status, 404);
    for _ in 0..2 {
        asking.says(200, NEW).submit("/approve", &[]).await.says(200, "It is approved");
    }
    Page::open(&asking.url).await.submit("/approve", &[]).await.says(200, "We will tell you there");

    let [push] = browser.expect().await;
    assert_mentions(&push.message["notification"]["title"], "approved");
    let confirmation = watcher.relay.nth(4).await;
    assert_eq!(confirmation.to, NEW);
    Page::post(&confirmation.link("/confirm/"), &[]).await;
    assert_mentions(watcher.relay.nth(5).await.subject, "Approved");
}

#[tokio::test]
async fn a_hosts_link_for_someone_who_has_a_contact_needs_its_approval_and_cannot_drop_it() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let url = text(&watcher.post("/v1/people/ada/signup-link", json!({})).await.ok()["url"]);
    let owner = text(&watcher.get("/v1/people/ada").await.ok()["contacts"][0]["id"]);

    let intruder = subscription(&Browser::new().await);
    Page::open(&url).await.submit("/push", &[("subscription", &intruder)]).await;

    assert_eq!(Page::post(&format!("{url}/afresh"), &[("old", &owner)]).await.status, 404);
    assert_eq!(watcher.contact_states("ada").await, json!(["active", "unconfirmed"]));
    let asking = Page::open(&watcher.relay.nth(0).await.link("/approve")).await;
    asking.submit("/remove", &[]).await.says(200, "has been removed");
    assert_eq!(watcher.contact_states("ada").await, json!(["active"]));
}

#[tokio::test]
async fn starting_afresh_tells_the_old_contacts_and_drops_them() {
    let town = Town::start().await;
    let Town { office, watcher, application } = &town;
    let old = town.sign_up(ADDRESS).await;
    let waiting = town.signup_page().await.submit("/email", &[("email", NEW)]).await;
    let asking = waiting.follow("/afresh").await;

    for _ in 0..2 {
        asking.says(200, MASKED).submit("/afresh", &[]).await.says(200, "Not confirmed yet");
    }

    let farewell = watcher.mail_about("no longer be told").await;
    assert!(farewell.to == ADDRESS && !farewell.text.contains("/manage/"));
    assert_eq!(Page::open(&old.url).await.status, 404);
    let is_new = |mail: &Mail| mail.to == NEW;
    let confirmation = watcher.mail_where(is_new).await.link("/confirm/");
    let manage = Page::post(&confirmation, &[]).await.follow("/manage/").await;
    assert!(!manage.follow("/data").await.says(200, NEW).html.contains(ADDRESS));
    office.approve(application).await;
    town.until_the_office_knows("sent").await;
    assert_eq!(watcher.mail_about("Approved").await.to, NEW);
}

#[tokio::test]
async fn a_contact_that_a_ticket_removes_is_told() {
    let town = Town::start().await;
    town.sign_up(ADDRESS).await;

    town.signup_page().await.press("/remove").await.submit("/remove", &[]).await;

    assert_eq!(town.watcher.mail_about("no longer be told").await.to, ADDRESS);
}

#[tokio::test]
async fn a_browser_that_slips_in_before_the_confirmation_is_named_there_and_stays_a_guest() {
    let town = Town::start().await;
    town.signup_page().await.submit("/email", &[("email", ADDRESS)]).await;
    let (link, browser) = (town.signup_page().await, Browser::new().await);
    link.submit("/push", &[("subscription", &subscription(&browser))]).await;
    let confirmation = town.watcher.relay.nth(0).await.link("/confirm/");
    Page::post(&confirmation, &[]).await.says(200, "Notifications in a browser are on too");

    let guests = link.submit("/push", &[("subscription", &subscription(&browser))]).await;

    assert!(!guests.says(200, MASKED).html.contains(ADDRESS));
    let manage = guests.url.split('?').next().unwrap();
    assert_eq!(Page::open(&format!("{manage}/data")).await.status, 404);
    let waiting = guests.submit("/email", &[("email", NEW)]).await;
    assert!(!waiting.says(200, "needs your approval").html.contains("/approve"));
}

#[tokio::test]
async fn a_correction_withdraws_the_first_address_also_when_it_must_wait_for_approval() {
    let (town, browser) = (Town::start().await, Browser::new().await);
    let signup = town.signup_page().await;
    signup.submit("/email", &[("email", STRANGER)]).await;
    let mistyped = town.watcher.relay.nth(0).await.link("/confirm/");
    let signup = signup.submit("/push", &[("subscription", &subscription(&browser))]).await;

    signup.submit("/email", &[("email", ADDRESS)]).await.says(200, "needs your approval");

    assert_eq!(Page::post(&mistyped, &[]).await.status, 404);
    let [push] = browser.expect().await;
    let asking = Page::open(&text(&push.message["notification"]["navigate"])).await;
    asking.submit("/approve", &[]).await.says(200, "It is approved");
    assert_eq!(town.watcher.relay.nth(1).await.to, ADDRESS);
}

#[tokio::test]
async fn the_page_promises_no_request_for_approval_to_an_address_that_is_unsubscribed() {
    let town = Town::start().await;
    town.sign_up(ADDRESS).await;
    Page::post(&town.watcher.relay.nth(0).await.link("/unsubscribe/"), &[]).await;

    let waiting = town.signup_page().await.submit("/email", &[("email", NEW)]).await;

    waiting.says(200, "we cannot ask for that").says(200, "/afresh");
}

#[tokio::test]
async fn someone_with_only_push_gets_back_to_their_settings() {
    let (town, browser) = (Town::start().await, Browser::new().await);
    let signup = town.signup_page().await;
    let allow = async || signup.submit("/push", &[("subscription", &subscription(&browser))]).await;
    allow().await.says(200, "We will tell you there");

    let by_subscription = allow().await;
    let by_ticket = town.signup_page().await.follow("/manage/").await;

    by_subscription.says(200, "We will tell you there").says(200, "Download my data");
    by_ticket.says(200, "Notifications in a browser");
    by_ticket.follow("/erase").await.submit("/erase", &[]).await.says(200, "has been erased");
    assert!(!town.watcher.stores(&browser.path).await);
}

#[tokio::test]
async fn a_dead_browser_is_replaced_with_no_approval() {
    let (town, old, new) = (Town::start().await, Browser::new().await, Browser::new().await);
    old.answer(ResponseTemplate::new(410)).await;
    town.signup_page().await.submit("/push", &[("subscription", &subscription(&old))]).await;
    town.office.approve(&town.application).await;
    town.until_the_office_knows("unreachable").await;
    let again = town.signup_page().await;

    again.submit("/push", &[("subscription", &subscription(&old))]).await.says(422, "data-replace");
    let replaced = again.submit("/push", &[("subscription", &subscription(&new))]).await;

    assert!(!replaced.says(200, "We will tell you there").html.contains("Does not work"));
    new.expect::<1>().await;
}
