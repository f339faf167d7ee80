//! Money that moved at Stripe between a backup and its restore.

use jiff::SignedDuration;
use lasthop_db::sql;
use reqwest::Method;

use crate::{backups::Backup, support::*};

const FEES: i64 = 47_000;
const MINUTE: SignedDuration = SignedDuration::from_mins(1);

pub async fn until_settled(office: &Office) {
    let database = office.open_database().await;
    eventually("the payments to be settled", async || {
        (!sql("SELECT * FROM restores").exists(&database).await.unwrap()).then_some(())
    })
    .await;
    database.close().await;
}

async fn restore(backup: &Backup, office: &mut Office) {
    backup.restore_office(office).await;
    office.resume().await;
    until_settled(office).await;
}

async fn deny(office: &Office, application: &Application) {
    let denial = json!({"decision": "DENIED", "detail": "Birds nest there."});
    office.decide(application, denial).await.ok();
}

async fn discrepancies(office: &Office, flags: &[&str]) -> Value {
    let listed = office.cli(&[&["discrepancies", "--json"], flags].concat()).await;
    serde_json::from_str(&listed.stdout).unwrap()
}

async fn desk(office: &Office, page: &str) -> Page {
    let url = office.url(&format!("/desk{page}"));
    Page::load(request(Method::GET, url).bearer_auth(&office.clerk)).await
}

#[tokio::test]
async fn until_stripe_has_answered_nobody_pays_and_no_hold_lapses_and_then_the_payment_counts() {
    let (stripe, mut office) = Stripe::with_office(Mode::InProcess).await;
    let assistant = office.assistant().await;
    let (application, unpaid) = (assistant.apply_and_agree().await, assistant.apply().await);
    let backup = Backup::of(&office).await;
    assistant.pay(&application, "pm_ok").await;
    // Other people's payments push ours off the first page of the list.
    (0..5).for_each(|_| drop(stripe.books().add_intent("succeeded", json!({"amount": 1}))));
    stripe.books().is_down = true;

    backup.restore_office(&mut office).await;
    office.clock.advance(MINUTE * 60 * 24 * 30);
    office.resume().await;

    let assistant = office.assistant().await;
    assert_mentions(&assistant.pay(&application, "pm_ok").await["reason"], "in a few minutes");
    stripe.books().is_down = false;
    eventually("the unpaid hold to lapse", async || {
        office.clock.advance(MINUTE);
        (office.status(&unpaid).await["status"] == "Expired").then_some(())
    })
    .await;
    assert_eq!(office.status(&application).await["status"], "UnderReview");
    assert_eq!(assistant.pay(&application, "pm_ok").await["paid"], true);
    assert_eq!(stripe.moved(), [vec![FEES, 1, 1, 1, 1, 1], vec![]]);
    assert_eq!(discrepancies(&office, &[]).await, json!([]));
}

#[tokio::test]
async fn a_checkout_that_was_paid_brings_its_consent_back_and_one_still_open_is_closed() {
    let (stripe, mut office) = Stripe::with_office(Mode::InProcess).await;
    let assistant = office.assistant().await;
    let (paid, open) = (assistant.apply_and_file().await, assistant.apply_and_agree().await);
    let backup = Backup::of(&office).await;
    assistant.succeed("acknowledge_fees", json!({"application_id": paid.id})).await;
    stripe.pay_at(&office.check_out(&paid).await.unwrap()).unwrap();
    let forgotten_page = office.check_out(&open).await.unwrap();

    restore(&backup, &mut office).await;

    assert_eq!(office.status(&paid).await["status"], "UnderReview");
    desk(&office, &format!("/{}", paid.id)).await.says(200, "as the payment shows");
    assert_eq!(stripe.pay_at(&forgotten_page), None);
    assert_eq!(office.assistant().await.pay(&open, "pm_ok").await["paid"], true);
    assert_eq!(stripe.moved().map(|amounts| amounts.len()), [2, 0]);
}

#[tokio::test]
async fn a_debit_that_is_still_under_way_is_followed_and_not_asked_for_again() {
    let (stripe, mut office) = Stripe::with_office(Mode::InProcess).await;
    let application = office.assistant().await.apply_and_agree().await;
    let backup = Backup::of(&office).await;
    office.assistant().await.pay(&application, "pm_slow").await;

    restore(&backup, &mut office).await;

    let assistant = office.assistant().await;
    assert_eq!(assistant.pay(&application, "pm_ok").await["retry"], "same_call");
    stripe.books().intents[0]["status"] = json!("succeeded");
    assert_eq!(assistant.pay(&application, "pm_ok").await["paid"], true);
    assert_eq!(stripe.moved(), [vec![FEES], vec![]]);
}

#[tokio::test]
async fn a_denial_that_is_repeated_before_or_after_the_settling_refunds_once() {
    for is_before in [true, false] {
        let (stripe, mut office) = Stripe::with_office(Mode::InProcess).await;
        let assistant = office.assistant().await;
        let application = assistant.apply_and_agree().await;
        assistant.pay(&application, "pm_ok").await;
        let backup = Backup::of(&office).await;
        deny(&office, &application).await;
        let refunded = office.until_refunds(&application, json!(["succeeded"])).await;
        let ids = async |office: &Office| each(&office.show(&application).await["refunds"], "/id");
        let ids_before = ids(&office).await;

        backup.restore_office(&mut office).await;
        if is_before {
            let deny = ["decide", &application.id, "deny", "--detail", "Birds nest there."];
            assert!(office.cli(&deny).await.succeeded);
        }
        office.resume().await;
        until_settled(&office).await;
        if !is_before {
            desk(&office, "").await.says(200, "was refunded for a step that has been lost");
            deny(&office, &application).await;
        }

        assert_eq!(ids(&office).await, ids_before);
        assert_eq!(json!(stripe.moved()[1]), refunded);
        assert_eq!(discrepancies(&office, &[]).await, json!([]));
    }
}

#[tokio::test]
async fn money_for_a_bill_that_was_lost_goes_back_and_for_an_application_that_was_lost_is_listed() {
    let (stripe, mut office) = Stripe::with_office(Mode::InProcess).await;
    let assistant = office.assistant().await;
    let reassessed = assistant.apply_and_agree().await;
    let backup = Backup::of(&office).await;
    office.reassess(&reassessed, 50_000).await.ok();
    assistant.succeed("acknowledge_fees", json!({})).await;
    assistant.pay(&reassessed, "pm_ok").await;
    let lost = assistant.apply_and_agree().await;
    assistant.pay(&lost, "pm_ok").await;

    restore(&backup, &mut office).await;

    assert_eq!(office.until_refunds(&reassessed, json!(["succeeded"])).await, json!([50_000]));
    let listed = discrepancies(&office, &[]).await;
    assert_eq!(each(&listed, "/amount_minor"), json!([stripe.moved()[0][1]]));
    desk(&office, "").await.says(200, &lost.reference);
    assert_eq!(discrepancies(&office, &["--clear", &text(&listed[0]["id"])]).await, json!([]));
}
