//! Holds, closures, and what time does to an application.

use futures_util::future::join_all;
use jiff::{SignedDuration, ToSpan, civil::Date};
use lasthop::conversation::Conversation;

use crate::support::*;

fn days(count: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * count)
}

/// The usual festival's day, or one that is `later`.
fn day(assistant: &Assistant, later: i32) -> Date {
    text(&assistant.festival()["starts_at"]).parse::<Date>().unwrap() + later.days()
}

fn festival_at(assistant: &Assistant, later: i32, [from, until]: [&str; 2]) -> Value {
    let (mut plan, day) = (assistant.festival(), day(assistant, later));
    (plan["starts_at"], plan["ends_at"]) =
        (json!(format!("{day}T{from}")), json!(format!("{day}T{until}")));
    plan
}

async fn neighbour(office: &Office) -> Assistant {
    office.connect(Host::agreeing(), Era::Stateless, &office.neighbour).await
}

#[tokio::test]
async fn of_many_who_commit_the_same_place_and_hour_at_two_nodes_one_gets_it() {
    let office = Office::start().await;
    let other = office.another_node().await;
    let mut callers = Vec::new();
    for (number, node) in [&*office, &other].repeat(4).into_iter().enumerate() {
        let token = office
            .cli(&["token", "create", &format!("sample-{number}"), "--role", "citizen"])
            .await;
        let url = node.url("/mcp");
        let conversation =
            Conversation::over_http(Host::agreeing(), Era::Stateless, &url, token.stdout.trim());
        let assistant = Assistant::new(conversation.await.unwrap());
        assistant.succeed("select_permit_type", assistant.festival()).await;
        callers.push(assistant);
    }
    let parcel = callers[0].parcel("Riverside Meadow").await;

    let results =
        join_all(callers.iter().map(|it| it.call("commit_location", parcel.clone()))).await;

    let (won, lost): (Vec<_>, Vec<_>) = results.iter().partition(|it| it["committed"] == true);
    assert_eq!((won.len(), lost.len()), (1, 7));
    lost.into_iter().for_each(|result| assert_mentions(result, "This place is taken from"));
}

#[tokio::test]
async fn a_place_is_held_for_its_hours_and_a_refusal_gives_the_nearest_free_dates() {
    let office = Office::start().await;
    let (first, second) = (office.assistant().await, neighbour(&office).await);
    first.apply().await;
    Application::of(&first.commit(festival_at(&first, 1, ["10:00", "15:00"])).await);

    let refused = second.commit(festival_at(&second, 0, ["14:30", "15:30"])).await;

    let [before, earlier, today, after] = [-2, -1, 0, 2].map(|later| day(&first, later));
    assert_eq!(
        refused["reasons"],
        json!([
            format!("This place is taken from {today} 14:00 until {today} 22:00."),
            format!(
                "The nearest free dates to start on, at the same hours, are: {before}, {earlier}, {after}."
            ),
        ])
    );
    let elsewhere = second.parcel("Mill Common").await;
    assert_eq!(second.call("check_eligibility", elsewhere).await["eligible"], true);
    Application::of(&second.commit(festival_at(&second, 0, ["08:00", "14:00"])).await);
}

#[tokio::test]
async fn days_for_setting_up_are_held_and_billed() {
    let office = Office::start().await;
    let (first, second) = (office.assistant().await, neighbour(&office).await);
    let mut plan = first.festival();
    (plan["setup_days"], plan["takedown_days"]) = (json!(2), json!(1));
    let application = Application::of(&first.commit(plan).await);

    let mut taken = Vec::new();
    for (later, hours) in [
        (-3, ["23:00", "23:59"]),
        (-2, ["00:00", "01:00"]),
        (1, ["23:00", "23:59"]),
        (2, ["00:00", "01:00"]),
    ] {
        taken.push(second.commit(festival_at(&second, later, hours)).await["committed"] == false);
    }

    assert_eq!(taken, [false, true, true, false]);
    first.file(&application, &["IDENTITY", "SITE_PLAN", "INSURANCE"]).await;
    assert_eq!(first.succeed("get_fee_schedule", json!({})).await["total_eur"], 470 + 3 * 80);
}

#[tokio::test]
async fn a_hold_on_which_payment_was_never_attempted_expires_frees_the_place_and_is_told() {
    let office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    let assistant = office.assistant().await;
    let (unpaid, paid) = (assistant.apply().await, assistant.apply_and_pay().await);
    watcher.add_email("ada", ADDRESS).await;
    watcher.watch_application("ada", &unpaid).await;
    let pay_by: jiff::Timestamp = text(&office.status(&unpaid).await["pay_by"]).parse().unwrap();
    assert!((167..=193).contains(&pay_by.duration_since(office.clock.now()).as_hours()));

    office.clock.advance(pay_by.duration_since(office.clock.now()));

    office.until_status(&unpaid, "Expired").await;
    let [mail] = watcher.relay.expect().await;
    assert_mentions(
        mail.subject,
        &format!("Expired: your permit application {}", unpaid.reference),
    );
    assert_eq!(office.status(&paid).await["status"], "UnderReview");
    Application::of(&neighbour(&office).await.commit(assistant.festival()).await);
}

#[tokio::test]
async fn an_expired_application_is_reopened_only_while_its_slot_is_free() {
    let office = Office::start().await;
    let (assistant, neighbour) = (office.assistant().await, neighbour(&office).await);
    let expired = assistant.apply_and_agree().await;
    office.clock.advance(days(9));
    office.until_status(&expired, "Expired").await;
    let reopen = async || {
        office.as_clerk(&expired, "reopening", json!({"detail": "The bank was late."})).await
    };

    neighbour.apply().await;
    reopen().await.is_problem(409, "This place is taken from");
    assert_eq!(office.status(&expired).await["status"], "Expired");

    neighbour.succeed("withdraw_application", json!({})).await;
    assert_eq!(reopen().await.ok()["status"], "FeesAssessed");
    assert_eq!(neighbour.commit(neighbour.festival()).await["committed"], false);
    office.clock.advance(days(9));
    office.until_status(&expired, "Expired").await;
}

#[tokio::test]
async fn money_that_was_taken_in_time_saves_the_hold_though_its_reply_was_lost() {
    let mut office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply_and_agree().await;
    assert_eq!(assistant.pay(&application, "sandbox_timeout").await["paid"], false);

    office.stop().await;
    office.clock.advance(days(9));
    office.resume().await;

    office.until_status(&application, "UnderReview").await;
    assert_eq!(office.show(&application).await["refunds"], json!([]));
}

#[tokio::test]
async fn a_request_for_documents_runs_to_the_clerks_date_and_then_expires_with_a_refund() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let ask = |by: Date| json!({"decision": "MORE_INFO", "detail": "No exits.", "needs": ["SITE_PLAN"], "respond_by": by});
    let assistant = office.assistant().await;
    office.decide(&application, ask(day(&assistant, -62))).await.is_problem(422, "after today");

    let asked = office.decide(&application, ask(day(&assistant, -57))).await.ok();
    assert_mentions(&asked["respond_by"], &format!("{}T23:59:59", day(&assistant, -57)));
    office.clock.advance(days(5));

    office.until_status(&application, "Expired").await;
    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([35_000]));
}

#[tokio::test]
async fn a_closure_keeps_others_out_until_it_is_lifted_and_names_the_holds_in_its_way() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let held = assistant.apply().await;
    let parcel = text(&assistant.parcel("Riverside Meadow").await["parcel_id"]);
    let [from, until] = [0, 3].map(|later| day(&assistant, later).to_string());

    let closing =
        ["calendar", "close", &parcel, "--from", &from, "--until", &until, "--reason", "Reseeding"];
    let closed = office.cli(&closing).await.stdout;

    assert_mentions(&closed, &held.reference);
    assert_mentions(office.cli(&["calendar", "show", &parcel]).await.stdout, "Reseeding");
    let on_the_last_day = festival_at(&assistant, 3, ["22:00", "23:00"]);
    let refused = assistant.commit(on_the_last_day.clone()).await.to_string();
    assert!(
        refused.contains("This place is closed from") && !refused.contains("Reseeding"),
        "{refused}"
    );

    assert!(!office.cli(&["calendar", "lift", &held.id]).await.succeeded);
    assert!(office.cli(&["calendar", "lift", closed.lines().next().unwrap()]).await.succeeded);
    Application::of(&assistant.commit(on_the_last_day).await);
}

#[tokio::test]
async fn a_revocation_frees_the_place_and_says_how_to_appeal() {
    let office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    let application = office.application_under_review().await;
    let revoke = ["revoke", &application.reference, "--detail", "The meadow is flooded."];
    assert_mentions(office.cli(&revoke).await.stderr, "There is no permit to revoke");
    office.approve(&application).await;
    assert_mentions(&office.status(&application).await["permit_url"], "/permit.pdf");

    assert_mentions(office.cli(&revoke).await.stdout, "Revoked, €120.00 paid");

    let status = office.status(&application).await;
    assert_eq!([&status["decision"], &status["permit_url"]], [&json!("DENIED"), &Value::Null]);
    watcher.add_email("ada", ADDRESS).await;
    watcher.watch_application("ada", &application).await;
    let [mail] = watcher.relay.expect().await;
    for part in ["The meadow is flooded.", "Riverton Appeals Board", "You can appeal until"] {
        assert_mentions(&mail.text, part);
    }
    let neighbour = neighbour(&office).await;
    Application::of(&neighbour.commit(neighbour.festival()).await);
}

#[tokio::test]
async fn a_clerk_who_has_seen_an_older_revision_overwrites_nothing() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let seen = office.status(&application).await["revision"].take();
    office.reassess(&application, 100).await.ok();

    let late = office.decide(&application, json!({"decision": "APPROVED", "revision": seen})).await;

    late.is_problem(409, "has changed since it was shown");
    assert_eq!(office.status(&application).await["status"], "UnderReview");
}

#[tokio::test]
async fn a_reopening_is_told_even_months_after_the_end() {
    let office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    let assistant = office.assistant().await;
    let application =
        Application::of(&assistant.commit(festival_at(&assistant, 200, ["14:00", "22:00"])).await);
    watcher.add_email("ada", ADDRESS).await;
    watcher.watch_application("ada", &application).await;
    assistant.succeed("withdraw_application", json!({})).await;
    watcher.relay.nth(0).await;
    office.clock.advance(days(100));

    office.as_clerk(&application, "reopening", json!({"detail": "As you asked."})).await.ok();

    let mail = watcher.relay.nth(1).await;
    assert_mentions(mail.subject, "Reopened");
    for part in ["As you asked.", "Pay by", "Site plan"] {
        assert_mentions(&mail.text, part);
    }
}

#[tokio::test]
async fn no_request_and_no_approval_outlasts_the_event() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply_and_pay().await;
    let ask =
        json!({"decision": "MORE_INFO", "detail": "No exits.", "respond_by": day(&assistant, 30)});

    let asked = office.decide(&application, ask.clone()).await.ok();

    assert_eq!(asked["respond_by"], asked["starts_at"]);
    assistant.file(&application, &["SITE_PLAN"]).await;
    office.clock.advance(days(62));
    office.decide(&application, ask).await.is_problem(409, "has begun");
    office.decide(&application, json!({"decision": "APPROVED"})).await.is_problem(409, "is over");
}
