//! A town's own catalogue, from the tools to the money.

use std::fs;

use jiff::{SignedDuration, Timestamp};

use crate::support::*;

const KINGSTON: &str = include_str!("../../examples/kingston.toml");

async fn load(office: &mut Office, catalogue: &str) {
    fs::write(office.folder.path().join("catalogue.toml"), catalogue).unwrap();
    office.restart().await;
}

/// Two open days and two for setting up, next June, on a parcel of about a hectare.
async fn concert(assistant: &Assistant) -> (Application, Timestamp) {
    let year = Timestamp::now().strftime("%Y").to_string().parse::<i32>().unwrap() + 1;
    let [starts_at, ends_at] = [12, 13].map(|day| format!("{year}-06-{day}"));
    let plan = json!({"permit_type": "ticketed", "starts_at": starts_at, "ends_at": ends_at, "attendees": 900, "setup_days": 2});
    let selected = assistant.succeed("select_permit_type", plan).await;
    let committed = assistant.call("commit_location", assistant.parcel("Old Orchard").await).await;
    let application = Application::of(&committed);
    assistant.file(&application, &["RISK_ASSESSMENT"]).await;
    (application, text(&selected["ends_at"]).parse().unwrap())
}

#[tokio::test]
async fn a_bill_in_pounds_is_right_to_the_penny_and_outlives_its_catalogue() {
    let mut office = Office::start().await;
    load(&mut office, KINGSTON).await;
    let (application, _) = concert(&office.assistant().await).await;

    load(&mut office, &KINGSTON.replace("847", "999").replace("GBP", "EUR")).await;

    let assistant = office.assistant().await;
    let bill = assistant.succeed("get_fee_schedule", json!({})).await;
    assert_eq!(each(&bill["lines"], "/amount_minor"), json!([169_400, 84_600, 25_400, 250_000]));
    assert_eq!(
        [&bill["fees_minor"], &bill["deposit_minor"], &bill["amount_minor"]],
        [279_400, 250_000, 529_400]
    );
    assert_eq!([&bill["currency"], &bill["total"]], ["GBP", "£5,294.00"]);
    assert!(!bill.to_string().contains("_eur"), "{bill}");
    assistant.succeed("acknowledge_fees", json!({})).await;
    assistant.pay(&application, "sandbox_ok").await;
    let payment = office.show(&application).await["payments"][0].take();
    assert_eq!([&payment["currency"], &payment["amount_minor"]], [&json!("GBP"), &json!(529_400)]);
}

async fn approved_concert() -> (Office, Application, Timestamp) {
    let mut office = Office::start().await;
    load(&mut office, KINGSTON).await;
    let assistant = office.assistant().await;
    let (application, ends_at) = concert(&assistant).await;
    assistant.succeed("acknowledge_fees", json!({})).await;
    assistant.pay(&application, "sandbox_ok").await;
    office.approve(&application).await;
    (office, application, ends_at)
}

#[tokio::test]
async fn after_the_event_a_clerk_can_keep_part_of_the_deposit() {
    let (office, application, ends_at) = approved_concert().await;
    let keeping = json!({"kept_minor": 40_000, "detail": "Ruts in the lawn."});
    office
        .as_clerk(&application, "deposit", keeping.clone())
        .await
        .is_problem(409, "until the event is over");

    office.clock.advance(ends_at.duration_since(office.clock.now()));
    office.as_clerk(&application, "deposit", keeping.clone()).await.ok();

    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([210_000]));
    office.as_clerk(&application, "deposit", keeping).await.is_problem(409, "holds no deposit");
}

#[tokio::test]
async fn a_deposit_that_nobody_claims_goes_back_by_itself() {
    let (office, application, ends_at) = approved_concert().await;

    office
        .clock
        .advance(ends_at.duration_since(office.clock.now()) + SignedDuration::from_hours(16 * 24));

    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([250_000]));
    assert_eq!(office.status(&application).await["status"], "Approved");
}

#[tokio::test]
async fn one_refusal_names_what_is_not_stated_beside_what_is_wrong_with_the_plan() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let plan = json!({"permit_type": "ticketed_event", "starts_at": "2099-11-01", "ends_at": "2099-11-01",
        "attendees": 100, "setup_days": 1, "holder": "Sample Club"});

    let refused = assistant.call("select_permit_type", plan).await;

    assert_eq!(
        refused["reasons"],
        json!([
            "This permit is for events from 1 April to 15 October.",
            "This permit has no days for setting up or taking down.",
            "This permit needs the purpose: what the event is for.",
            "This permit needs the postal_address: where the office can send a letter.",
        ])
    );
}

#[tokio::test]
async fn a_town_can_limit_the_places_that_one_citizen_holds_unpaid() {
    let mut office = Office::start().await;
    load(
        &mut office,
        &permit_office::SAMPLE_CATALOGUE.replace("max_unpaid_holds = 10", "max_unpaid_holds = 1"),
    )
    .await;
    let assistant = office.assistant().await;
    assistant.apply_and_pay().await;
    assistant.apply().await;

    assistant.succeed("select_permit_type", assistant.festival()).await;
    let refused = assistant.call("commit_location", assistant.parcel("Mill Common").await).await;

    assert_mentions(&refused["reasons"], "without having paid");
}

#[tokio::test]
async fn a_closed_case_loses_its_documents_and_its_person_after_the_configured_time() {
    let mut office = Office::start_with(Mode::InProcess, "retention.closed_cases_days = 10").await;
    let assistant = office.assistant().await;
    let mut plan = assistant.festival();
    for (field, said) in [
        ("holder", "Sample Holder"),
        ("purpose", "Sample Purpose"),
        ("postal_address", "1 Sample Street"),
    ] {
        plan[field] = said.into();
    }
    let denied = Application::of(&assistant.commit(plan).await);
    assistant.file(&denied, &["IDENTITY", "SITE_PLAN", "INSURANCE"]).await;
    assistant.succeed("acknowledge_fees", json!({})).await;
    assistant.pay(&denied, "sandbox_ok").await;
    office.decide(&denied, json!({"decision": "DENIED", "detail": "Sample Grounds"})).await.ok();
    office.until_refunds(&denied, json!(["succeeded"])).await;
    let personal = [
        "Sample Holder",
        "Sample Purpose",
        "Sample Street",
        "Sample Grounds",
        "A sample IDENTITY",
        "citizen:sample",
    ];

    // The days count from the end of the 28 in which to appeal.
    office.clock.advance(SignedDuration::from_hours(37 * 24));
    office.restart().await;
    for text in personal {
        assert!(office.stores(text).await, "{text}");
    }
    office.clock.advance(SignedDuration::from_hours(3 * 24));
    office.restart().await;

    for text in personal {
        eventually(text, async || (!office.stores(text).await).then_some(())).await;
    }
    let transfer = json!({"amount_minor": 100, "statement": "Sample Payer"});
    office.as_clerk(&denied, "transfers", transfer).await.is_problem(409, "erased");
    let shown = office.show(&denied).await;
    assert_eq!(
        [&shown["status"], &shown["citizen"], &shown["reference"]],
        ["Denied", "", &denied.reference]
    );
    assert_eq!(each(&shown["payments"], "/amount_minor"), json!([47_000]));
    assert_eq!(
        office.assistant().await.succeed("list_applications", json!({})).await["applications"],
        json!([])
    );
    office
        .as_clerk(&denied, "reopening", json!({"detail": "Why not."}))
        .await
        .is_problem(409, "erased");
}
