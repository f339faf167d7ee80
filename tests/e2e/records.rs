//! The pages and the operator's record tell the truth after a stop, a removal and a second tap.

use jiff::SignedDuration;
use reqwest::Method;

use crate::support::*;

const DAY: SignedDuration = SignedDuration::from_hours(24);

async fn answer(watcher: &Watcher, wanted: &str) -> String {
    text(&watcher.why(wanted).await[0]["answer"])
}

async fn look_up(watcher: &Watcher, fields: &[(&str, &str)]) -> Page {
    let key = watcher.cli(&["key", "create", "ops", "--role", "operator"]).await.stdout;
    Page::load(request(Method::POST, watcher.url("/operator")).bearer_auth(key.trim()).form(fields))
        .await
}

#[tokio::test]
async fn a_stop_is_on_record_and_can_be_undone() {
    let town = Town::start().await;
    let Town { office, watcher, application } = &town;
    let manage = town.sign_up(ADDRESS).await;

    for _ in 0..2 {
        manage.press("/stop").await.says(200, ">Stopped<").says(200, &application.reference);
    }
    assert_mentions(answer(watcher, &application.reference).await, "was stopped at");
    let stopped = Page::open(&manage.url).await;
    office.ask_for_a_plan(application).await;
    for _ in 0..2 {
        stopped.press("/resume").await.says(200, "We will tell you about it again");
    }
    town.until_the_office_knows("sent").await;

    manage.press("/stop").await;
    office.assistant().await.file(application, &["SITE_PLAN"]).await;
    office.approve(application).await;
    let story = watcher.why(&application.reference).await[0].take();
    assert_eq!(story["told"], false);
    assert_mentions(&story["answer"], "Not any more");

    town.signup_page().await.says(200, &application.reference);
    town.until_the_office_knows("sent").await;
    let subjects = watcher.relay.expect().await.map(|mail| mail.subject[..4].to_owned());
    assert_eq!(subjects, ["Conf", "More", "Appr"]);
}

#[tokio::test]
async fn a_watch_with_its_own_token_is_not_resumed_with_the_operators() {
    let source = Source::start().await;
    let watcher = source.watcher("default").await;
    let wish = json!({"event": Source::EVENT, "arguments": {"project": "bridge"}, "token": "sample-token"});
    let watch = text(&watcher.post_watch(wish).await.ok()["id"]);
    watcher.tell("ada", "Sample").await;
    let manage = Page::open(&watcher.relay.nth(0).await.link("/manage/")).await;

    manage.press("/stop").await.says(200, "ask where you set it up");

    Page::post(&format!("{}/resume", manage.url), &[("watch", &watch)]).await;
    assert_eq!(watcher.show(&watch).await["state"], "done");
}

#[tokio::test]
async fn removing_the_last_address_warns_first_and_what_was_sent_stays_sent() {
    let town = Town::start().await;
    let Town { office, watcher, application } = &town;
    let manage = town.sign_up(ADDRESS).await;
    office.approve(application).await;
    town.until_the_office_knows("sent").await;

    let warning = manage.press("/remove").await;
    Page::open(&manage.url).await.says(200, ADDRESS);
    for _ in 0..2 {
        let removed = warning.says(200, "your only way").submit("/remove", &[]).await;
        removed.says(200, "It has been removed");
    }

    for wanted in [ADDRESS, &application.reference] {
        let answer = answer(watcher, wanted).await;
        assert!(
            answer.starts_with("Yes. It was sent to s•••@") && answer.contains("removed"),
            "{answer}"
        );
    }
    let person = text(&watcher.why(ADDRESS).await[0]["person"]);
    let notices = watcher.get(&format!("/v1/people/{person}/notices")).await.ok()["notices"].take();
    assert_eq!([&notices[0]["state"], &notices[0]["deliveries"][0]["state"]], ["sent", "sent"]);
    let mail = watcher.relay.nth(1).await;
    for link in [mail.link("/manage/"), mail.link("/notice/")] {
        assert_eq!(Page::open(&link).await.status, 404);
    }
    assert_eq!(Page::post(&mail.link("/notice/"), &[]).await.status, 404);
}

#[tokio::test]
async fn a_second_tap_on_continue_confirm_or_erase_is_the_first_one_again() {
    let town = Town::start().await;
    let notify = town.notify_page(&town.office.citizen).await;

    let (one, other) = tokio::join!(notify.submit("/signup", &[]), notify.submit("/signup", &[]));
    assert_eq!((one.status, &one.url), (200, &other.url));

    one.submit("/email", &[("email", ADDRESS)]).await;
    let confirming = Page::open(&town.watcher.relay.nth(0).await.link("/confirm/")).await;
    let (one, other) = (confirming.submit("", &[]).await, confirming.submit("", &[]).await);
    assert_eq!(one.html, other.html);
    assert!(!notify.submit("/signup", &[]).await.says(200, "signed up").html.contains("/manage/"));
    town.watcher.clock.advance(SignedDuration::from_mins(9));
    let erasing = one.follow("/manage/").await.follow("/erase").await;

    for _ in 0..2 {
        erasing.submit("/erase", &[]).await.says(200, "Your data has been erased");
    }
    notify.submit("/signup", &[]).await.says(409, "has been used already");
}

#[tokio::test]
async fn a_confirmation_mail_stops_leading_to_the_settings() {
    let town = Town::start().await;
    town.sign_up(ADDRESS).await;
    town.watcher.clock.advance(SignedDuration::from_mins(11));

    let page = Page::post(&town.watcher.relay.nth(0).await.link("/confirm/"), &[]).await;

    assert!(!page.says(200, "is confirmed").html.contains("/manage/"));
}

#[tokio::test]
async fn a_browser_gets_a_page_wherever_it_goes() {
    let town = Town::start().await;
    let checking = town.signup_page().await.submit("/email", &[("email", ADDRESS)]).await;
    Page::open(&checking.url).await.says(200, "Check your email").says(200, "s•••@example.org");
    let confirmation = town.watcher.relay.nth(0).await;
    let manage = Page::post(&confirmation.link("/confirm/"), &[]).await.follow("/manage/").await;
    Page::open(&checking.url).await.says(200, "You are signed up");

    for form in ["email", "push", "remove", "preferences", "stop", "resume", "test", "language"] {
        Page::open(&format!("{}/{form}", manage.url)).await.says(200, "Your notification settings");
    }
    for (path, status) in [
        ("/signup", 200),
        ("/manage", 404),
        ("/v1/sources", 401),
        ("/hooks/source", 405),
        ("/operator", 401),
    ] {
        let visit = request(Method::GET, town.watcher.url(path));
        let answer =
            send(visit.header("accept", "text/html,application/xhtml+xml,*/*;q=0.8")).await;
        assert_eq!((answer.status, &answer.text[..15]), (status, "<!doctype html>"), "{path}");
        assert_eq!(answer.headers.contains_key("www-authenticate"), status == 401);
    }
    town.watcher.get("/nowhere").await.is_problem(404, "no such route");
}

#[tokio::test]
async fn quiet_hours_that_are_half_filled_in_are_marked_and_never_called_saved() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.tell("ada", "Sample").await;
    let page = Page::open(&watcher.relay.nth(0).await.link("/manage/")).await;
    let save = async |from, until| {
        let fields = [("quiet_from", from), ("quiet_until", until), ("time_zone", "Europe/Berlin")];
        page.submit("/preferences", &fields).await
    };
    assert!(!page.html.contains("type=\"time\""));

    for (from, until, wrong) in [("22:", "", ""), ("late", "8", "late"), ("8", "08:00", "08:00")] {
        save(from, until).await.says(422, &format!("value=\"{wrong}\" aria-invalid"));
    }
    save("10 pm", "7.30").await.says(200, "have been saved");

    let hours = watcher.get("/v1/people/ada").await.ok()["quiet_hours"].take();
    assert_eq!(hours, json!({"from": "22:00:00", "until": "07:30:00"}));
}

#[tokio::test]
async fn the_operator_sees_why_an_address_gets_nothing_and_mends_it_with_a_button() {
    for (is_confirmed, refusal, cause) in [
        (true, "5.1.1 no such mailbox", "is dead"),
        (false, "5.1.1 no such mailbox", "is dead"),
        (false, "5.3.4 message too big", "its confirmation mail is failed"),
    ] {
        let watcher = Watcher::alone(Mode::InProcess).await;
        let address = "other.sample@example.org";
        match refusal.starts_with("5.1") {
            true => watcher.relay.refuse_recipients(550, refusal),
            false => watcher.relay.refuse_messages(552, refusal),
        }
        watcher.add_contact("bo", json!({"email": address, "confirmed": is_confirmed})).await.ok();
        watcher.tell("bo", "Sample").await;
        let explained =
            async || Some(answer(&watcher, address).await).filter(|it| it.contains(refusal));
        eventually("the cause", explained).await;
        watcher.relay.take_all();

        let page = look_up(&watcher, &[("who", address)]).await;
        let mend = page.says(200, cause).says(200, refusal).value_of("mend");
        look_up(&watcher, &[("who", address), ("mend", &mend)]).await.says(200, "is on its way");

        let subject = if is_confirmed { "Sample" } else { "Confirm your email address" };
        assert_eq!(watcher.relay.nth(0).await.subject, subject);
    }
}

#[tokio::test]
async fn a_suppression_that_has_outlasted_its_person_is_found_too() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.tell("ada", "Sample").await;
    Page::post(&watcher.relay.nth(0).await.link("/unsubscribe/"), &[]).await;
    send(watcher.request(Method::DELETE, "/v1/people/ada")).await.ok();

    look_up(&watcher, &[("who", ADDRESS)]).await.says(200, "the person unsubscribed");
    assert_mentions(watcher.cli(&["why", ADDRESS]).await.stdout, "lasthop unsuppress");
}

#[tokio::test]
async fn reminders_stop_once_the_citizen_has_read_the_decision_at_the_office() {
    let mut town = Town::start().await;
    town.sign_up(ADDRESS).await;
    let read = town.apply_again().await;
    town.signup_page().await;
    for application in [&read, &town.application] {
        town.office.ask_for_a_plan(application).await;
    }
    town.watcher.relay.expect::<3>().await;
    town.until_the_office_knows("sent").await;
    town.office.page(&read, "").await;

    for (days, mails) in [(2, 4), (3, 5)] {
        town.watcher.clock.advance(DAY * days);
        let reminder = town.watcher.relay.nth(mails - 1).await;
        assert!(reminder.subject.starts_with("Reminder"));
        assert_mentions(reminder.subject, &town.application.reference);
        let recorded = async || {
            let story = town.watcher.why(&town.application.reference).await;
            let states = each(&story[0]["notices"][0]["deliveries"], "/state");
            (states == json!(vec!["sent"; mails - 2])).then_some(())
        };
        eventually("its record", recorded).await;
    }
    let of_the_read = town.watcher.why(&read.reference).await;
    assert_mentions(&of_the_read[0]["answer"], "They saw it");
    assert_eq!(each(&of_the_read[0]["notices"][0]["deliveries"], "/reminder"), json!([0]));
}

#[tokio::test]
async fn behind_a_relay_that_is_down_every_notice_is_unreachable_after_a_day() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.relay.stop().await;
    for number in 0..100 {
        watcher.tell("ada", &format!("Sample {number}")).await;
    }

    watcher.clock.advance(DAY);

    eventually("every receipt", async || {
        let states = each(&watcher.get("/v1/people/ada/notices").await.ok()["notices"], "/state");
        (states == json!(vec!["unreachable"; 100])).then_some(())
    })
    .await;
}
