//! What a model learns from the tools' results, with no page to look at.

use crate::support::*;

#[tokio::test]
async fn the_list_of_permits_has_the_rules_the_fees_and_the_documents_titles() {
    let office = Office::start().await;
    let listed = office.assistant().await.succeed("list_permit_types", json!({})).await;
    let all = listed["permit_types"].as_array().unwrap();
    let [stand, terrace] =
        ["street_use", "terrace"].map(|id| all.iter().find(|it| it["id"] == id).unwrap());

    assert_eq!((&stand["shared"], &stand["rules"]["min_notice_days"]), (&json!(true), &json!(3)));
    assert_eq!(stand["must_state"], json!(["area_m2"]));
    assert_eq!(stand["document_titles"]["CHARITY_PROOF"], "Proof of charitable status");
    assert_eq!(stand["claims"][0]["id"], "non_profit");
    for words in ["€0.90 per m² and day", "50% off", "€20.00"] {
        assert_mentions(&stand["fees"], words);
    }
    assert_mentions(&terrace["fees"], "plus 19% VAT");
}

#[tokio::test]
async fn a_place_is_found_by_its_address_or_district_and_an_empty_search_says_how_to_widen_it() {
    let office = Office::start().await;
    let register = "name,Street,District,lat,lon,area_m2\nPitch 1,Mill Lane,Harbour,51.1,10.1,30\nHarbour Steps,Quay,Old Town,51.2,10.1,20\n";
    assert!(office.import(register, &[]).await.succeeded);
    let assistant = office.assistant().await;
    let search = async |arguments| assistant.succeed("search_location", arguments).await;

    let by_street = search(json!({"query": "mill lane"})).await;
    assert_eq!(
        [&by_street["locations"][0]["name"], &by_street["locations"][0]["address"]],
        ["Pitch 1", "Mill Lane, Harbour"]
    );
    let by_district = search(json!({"query": "harbour"})).await;
    assert_eq!(each(&by_district["locations"], "/name"), json!(["Harbour Steps", "Pitch 1"]));

    let none = search(json!({"query": "harbour", "min_area_m2": 500})).await;
    assert_eq!(none["locations"], json!([]));
    assert_mentions(&none["next"], "lower min_area_m2");
}

#[tokio::test]
async fn one_refused_document_does_not_undo_the_others() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply().await;
    let filed = json!([
        {"kind": "IDENTITY", "text": "A sample."},
        {"kind": "SITE_PLAN", "text": " "},
        {"kind": "INSURENCE", "text": "A sample."},
    ]);

    let review = assistant.call("submit_documents", json!({"filed": filed})).await;

    assert_mentions(&review["reasons"], "INSURENCE");
    assert_eq!(office.status(&application).await["needs"], json!(["SITE_PLAN", "INSURANCE"]));
}

#[tokio::test]
async fn what_is_due_is_in_the_status_and_the_bank_details_are_in_pay() {
    let account =
        "payments.transfer = { holder = 'Sample Town', iban = 'DE62 3704 0044 0532 0130 01' }";
    let office = Office::start_with(Mode::InProcess, account).await;
    let assistant = office.assistant().await;
    let application = assistant.apply_and_agree().await;
    let transfer = json!({"amount_minor": 20_000, "statement": "Line 1", "confirmed": true});
    office.as_clerk(&application, "transfers", transfer).await.ok();

    let status = assistant.status().await;
    assert_eq!((&status["due_minor"], &status["due"]), (&json!(27_000), &json!("€270.00")));
    let details = assistant.pay(&application, "sandbox_declined").await["bank_transfer"].take();
    assert_eq!(
        (&details["amount_minor"], &details["reference"]),
        (&json!(27_000), &json!(application.reference))
    );
    assert_mentions(&details["iban"], "DE62");
}
