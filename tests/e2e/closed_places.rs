//! A place that the town closes costs the citizen nothing.

use jiff::Timestamp;
use reqwest::Method;

use crate::{forms::DAY, support::*};

/// The meadow, over the usual festival.
async fn close(office: &Office) -> Output {
    let parcel = text(&office.assistant().await.parcel("Riverside Meadow").await["parcel_id"]);
    let [from, until] =
        [59, 61].map(|days| (Timestamp::now() + DAY * days).strftime("%F").to_string());
    let close =
        ["calendar", "close", &parcel, "--from", &from, "--until", &until, "--reason", "Turf"];
    office.cli(&close).await
}

/// Gives the closure's id.
pub async fn close_the_meadow(office: &Office) -> String {
    let closed = close(office).await;
    assert!(closed.succeeded, "{}", closed.stderr);
    closed.stdout.split_whitespace().find(|word| word.starts_with("closure_")).unwrap().into()
}

async fn lift(office: &Office, closure: &str) {
    let form =
        request(Method::POST, office.url("/desk/parcels/any/lift")).form(&[("closure", closure)]);
    assert_eq!(send(form.bearer_auth(&office.clerk)).await.status, 303);
}

#[tokio::test]
async fn no_money_is_asked_for_a_closed_place_and_a_clerk_can_deny_it_unpaid() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply_and_agree().await;
    let pay_page = office.page(&application, "/pay").await;
    close_the_meadow(&office).await;

    office.page(&application, "").await.says(200, "Pay nothing now").lacks("/pay\"");
    assert_mentions(
        &assistant.pay(&application, "sandbox_ok").await["reasons"],
        "has closed this place",
    );
    assert_mentions(&office.status(&application).await["next"], "closed");
    let pressed = pay_page.submit_as(&office.citizen, "/pay", &[]).await;
    assert_mentions(&pressed.html, "The town has closed this place");
    assert_eq!(office.show(&application).await["payments"], json!([]));

    let case = office.at_the_desk(&application, "").await;
    case.submit_as(
        &office.clerk,
        &application.id,
        &[("decision", "DENIED"), ("detail", "Closed.")],
    )
    .await;
    assert_eq!(office.status(&application).await["status"], "Denied");
}

#[tokio::test]
async fn all_comes_back_however_a_booking_in_a_closure_ends() {
    for ending in ["denied", "withdrawn", "revoked"] {
        let office = Office::start().await;
        let application = office.application_under_review().await;
        if ending == "revoked" {
            office.approve(&application).await;
        }
        close_the_meadow(&office).await;

        match ending {
            "denied" => {
                office
                    .decide(&application, json!({"decision": "DENIED", "detail": "Closed."}))
                    .await
                    .ok();
            }
            "revoked" => {
                office
                    .as_clerk(&application, "revocation", json!({"detail": "Closed."}))
                    .await
                    .ok();
            }
            _ => {
                let page = office.page(&application, "/withdraw").await;
                page.says(200, "€470.00 of the €470.00")
                    .submit_as(&office.citizen, "/withdraw", &[])
                    .await;
            }
        }

        let refunds = office.until_refunds(&application, json!(["succeeded"])).await;
        assert_eq!(refunds, json!([47000]), "{ending}");
        office.page(&application, "").await.lacks("Cancelled by the town");
    }
}

#[tokio::test]
async fn the_town_cancels_a_permit_with_a_full_refund_and_says_that_it_did() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    office.approve(&application).await;

    let case = office.at_the_desk(&application, "").await;
    case.submit_as(&office.clerk, "/cancel", &[("reason", "The bridge is down.")]).await;

    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([47000]));
    assert_eq!(office.status(&application).await["cancelled"], true);
    office
        .page(&application, "")
        .await
        .says(200, "Cancelled by the town")
        .says(200, "The bridge is down.");
    office
        .at_the_desk(&application, "/letter")
        .await
        .says(200, "Cancelled by the town")
        .lacks("revoked");
}

#[tokio::test]
async fn approving_inside_a_closure_asks_first_even_if_it_came_after_the_page() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let before = office.at_the_desk(&application, "").await;
    close_the_meadow(&office).await;
    let approval = [("decision", "APPROVED"), ("detail", "Keep off the turf.")];

    let asked = before.submit_as(&office.clerk, &application.id, &approval).await;
    asked.says(409, "The town has closed this place").says(409, "Keep off the turf.</textarea>");
    let by_api =
        office.decide(&application, json!({"decision": "APPROVED", "detail": "Yes."})).await;
    by_api.is_problem(409, "despite the closure");

    let despite = asked.value_of("despite");
    asked
        .submit_as(
            &office.clerk,
            &application.id,
            &[approval[0], approval[1], ("despite", &despite)],
        )
        .await;
    office.page(&application, "").await.says(200, "/permit.pdf").lacks("has closed this place");
    assert_eq!(office.cli(&["calendar", "clashes"]).await.stdout, "");
}

#[tokio::test]
async fn a_denial_that_promised_a_full_refund_asks_again_once_the_closure_is_lifted() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let closure = close_the_meadow(&office).await;
    let case = office.at_the_desk(&application, "").await;
    lift(&office, &closure).await;

    let denial = [("decision", "DENIED"), ("detail", "Closed.")];
    case.submit_as(&office.clerk, &application.id, &denial)
        .await
        .says(409, "The place is open again");
    assert_eq!(office.status(&application).await["status"], "UnderReview");
}

#[tokio::test]
async fn a_citizen_who_is_told_to_wait_does_not_expire_for_it() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let (waiting, elsewhere) = (assistant.apply_and_agree().await, assistant.apply().await);
    let closure = close_the_meadow(&office).await;

    office.clock.advance(DAY * 20);
    office.until_status(&elsewhere, "Expired").await;
    lift(&office, &closure).await;
    let pay_by: Timestamp = text(&office.status(&waiting).await["pay_by"]).parse().unwrap();
    assert!(pay_by > office.clock.now() + DAY * 6);

    close_the_meadow(&office).await;
    office.clock.advance(DAY * 41);
    office.until_status(&waiting, "Denied").await;
    office.page(&waiting, "").await.says(200, "Cancelled by the town");
}

#[tokio::test]
async fn a_permit_for_a_closed_place_can_be_refunded_after_its_day() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    office.approve(&application).await;
    close_the_meadow(&office).await;

    office.clock.advance(DAY * 62);

    office.page(&application, "").await.says(200, "for your money back").lacks("or withdraw");
    office.as_clerk(&application, "cancellation", json!({"detail": "It was closed."})).await.ok();
    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([47000]));
}

#[tokio::test]
async fn an_absent_citizen_hears_that_the_place_is_open_again_and_not_that_fees_changed() {
    let Town { office, watcher, application } = Town::start().await;
    office.reassess(&application, 50_000).await.ok();
    watcher.add_email("ada", ADDRESS).await;
    watcher.watch_application("ada", &application).await;
    assert_mentions(watcher.relay.nth(0).await.subject, "Fees to agree");

    lift(&office, &close_the_meadow(&office).await).await;
    assert_mentions(watcher.relay.nth(1).await.subject, "The place is open again");

    office.as_clerk(&application, "cancellation", json!({"detail": "Flooded."})).await.ok();
    assert_mentions(watcher.relay.nth(2).await.subject, "Cancelled by the town");
}

#[tokio::test]
async fn a_closure_with_more_bookings_than_one_transaction_changes_is_refused() {
    let office = Office::start().await;
    office.application_under_review().await;
    let copies = [
        "CREATE TABLE copies AS
         WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000)
         SELECT applications.*, n FROM applications, numbers",
        "UPDATE copies SET id = id || n, number = number + n, changed = changed + n,
             reference = reference || n, code = code || n",
        "ALTER TABLE copies DROP COLUMN n",
        "INSERT INTO applications SELECT * FROM copies",
        "INSERT INTO bookings (id, parcel_id, starts_at, ends_at, application_id)
         SELECT copies.id, bookings.parcel_id, bookings.starts_at, bookings.ends_at, copies.id FROM bookings, copies",
    ];
    execute(&office.open_database().await, &copies).await;

    let refused = close(&office).await;

    assert!(!refused.succeeded);
    assert_mentions(&refused.stderr, "1001 bookings, and one closure takes at most 1000");
}
