//! A street permit from its quote to its receipt.

use jiff::{Timestamp, ToSpan, civil::Date};

use crate::{
    papers::{move_to, validity_url},
    support::*,
};

pub fn at_hour(day: Date, hour: i8) -> Timestamp {
    day.at(hour, 0, 0, 0).in_tz("Europe/Berlin").unwrap().timestamp()
}

#[tokio::test]
async fn a_weekly_trader_goes_from_quote_to_permit_moves_one_date_and_is_told() {
    let office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    watcher.add_email("ada", ADDRESS).await;
    let trader = Trader::at(&office, &office.citizen).await;

    let quote = trader.ask(stand(12.0, 0..13)).await;
    assert_eq!(quote["quote_minor"], 14_040);
    assert_eq!(quote["quote"][0]["description"], "Town centre (12 m² × 13 days × €0.90)");
    let application = Application::of(&trader.call("commit_location", trader.square.clone()).await);
    watcher.watch_application("ada", &application).await;
    trader.settle(&application).await;
    let bill = trader.about(&application, "get_fee_schedule", json!({})).await;
    assert_eq!((&bill["lines"], &bill["amount_minor"]), (&quote["quote"], &quote["quote_minor"]));
    office.approve(&application).await;
    assert_mentions(watcher.relay.nth(0).await.text, "13 dates");

    let sunday = saturday(4) + 1.day();
    let moved = merged(market_hours(sunday), json!({"occasion": saturday(4)}));
    for _ in 0..2 {
        let asked = trader.change(&application, moved.clone()).await;
        assert_eq!((&asked["changed"], &asked["difference_minor"]), (&json!(true), &json!(0)));
        assert_eq!([&asked["status"], &asked["change"]], ["Approved", "under_review"]);
        assert_mentions(&asked["occasions"][4]["starts_at"], &saturday(4).to_string());
    }
    assert_mentions(watcher.relay.nth(1).await.subject, "Change received");
    office.open_as_clerk("/desk").await.says(200, &application.reference);
    office.decide(&application, json!({"decision": "APPROVED"})).await.ok();

    let [.., told] = watcher.relay.expect::<3>().await;
    assert_eq!(told.subject, format!("Change approved: your permit {}", application.reference));
    assert_mentions(&told.text, &sunday.strftime("%-d %B").to_string());
    let status = office.status(&application).await;
    assert_eq!(status["occasions"].as_array().unwrap().len(), 13);
    assert_eq!(
        [&status["reference"], &status["detail"]],
        [&application.reference, "Music ends at 22:00."]
    );
    assert_eq!(
        each(&office.show(&application).await["payments"], "/amount_minor"),
        json!([14_040])
    );

    let url = validity_url(&office, &application).await;
    for (day, hour, verdict, today) in [
        (saturday(0), 9, "is valid now", "Today is one"),
        (saturday(0), 15, "is not valid just now", "Today is one"),
        (saturday(4), 9, "is not valid just now", "Today is not one"),
        (sunday, 9, "is valid now", "Today is one"),
        (saturday(12), 13, "is valid now", "Today is one"),
    ] {
        move_to(&office, at_hour(day, hour));
        Page::open(&url)
            .await
            .says(200, &format!("<h1>This permit {verdict}</h1>"))
            .says(200, today);
    }
}

#[tokio::test]
async fn a_clerk_strikes_out_a_claim_and_the_citizen_pays_only_the_rest() {
    let office = Office::start().await;
    let trader = Trader::at(&office, &office.citizen).await;
    let mistyped = merged(stand(60.0, 0..1), json!({"claims": ["nonprofit"]}));
    assert_mentions(&trader.call("select_permit_type", mistyped).await["reasons"], "non_profit");
    let application =
        trader.book(merged(stand(60.0, 0..1), json!({"claims": ["non_profit"]}))).await;
    assert_eq!(office.status(&application).await["needs"], json!(["IDENTITY", "CHARITY_PROOF"]));
    trader.settle(&application).await;

    let case = office.at_the_desk(&application, "").await;
    case.says(200, "A registered charity");
    let struck = [("claim", "non_profit"), ("reason", "The club is a company.")];
    case.submit_as(&office.clerk, "/strike", &struck).await.says(200, "The club is a company.");

    let status = office.status(&application).await;
    assert_eq!((&status["status"], &status["due_minor"]), (&json!("FeesAssessed"), &json!(2700)));
    let again = json!({"claim": "non_profit", "detail": "Again."});
    assert_mentions(
        office.as_clerk(&application, "struck-claims", again).await.text,
        "does not claim",
    );
    trader.settle(&application).await;
    assert_eq!(
        each(&office.show(&application).await["payments"], "/amount_minor"),
        json!([2700, 2700])
    );
}

#[tokio::test]
async fn a_paid_bill_has_a_receipt_with_its_arithmetic_and_its_vat() {
    let office = Office::start().await;
    let trader = Trader::at(&office, &office.citizen).await;
    let days = json!({"starts_at": saturday(0), "ends_at": saturday(6)});
    let application =
        trader.book(merged(days, json!({"permit_type": "terrace", "area_m2": 20}))).await;
    office.page(&application, "/receipt").await.says(404, "There is no receipt");
    trader.settle(&application).await;

    let bill = trader.about(&application, "get_fee_schedule", json!({})).await;
    let [total, vat] =
        [&bill["amount_minor"], &bill["lines"][0]["vat_minor"]].map(|it| it.as_i64().unwrap());
    assert_eq!(vat * 119, total * 19);
    let url = text(&office.status(&application).await["receipt_url"]);
    let open = |token| Page::load_as(token, request(reqwest::Method::GET, &url));
    let receipt = open(&office.citizen).await;
    receipt
        .says(200, "20 m² × ")
        .says(200, &format!("€{}.{:02} VAT, which is 19%", vat / 100, vat % 100));
    open(&office.neighbour).await.lacks("20 m²");
    office.at_the_desk(&application, "/receipt").await.says(200, "VAT");
}

#[tokio::test]
async fn a_stand_is_applied_for_on_the_pages_without_the_dates_that_are_taken() {
    let office = Office::start().await;
    Trader::at(&office, &office.neighbour).await.book(stand(395.0, 1..2)).await;
    let (tab, mut page) = Tab::signed_in(&office, "/apply", &office.citizen).await;
    let [first, last] = [0, 3].map(|weeks| saturday(weeks).to_string());
    for typed in [
        &[("permit_type", "street_use")][..],
        &[("first_day", &first), ("from", "08:00"), ("until", "14:00"), ("repeat_until", &last)],
        &[("area_m2", "20,5")],
        &[("claims.non_profit", "on")],
    ] {
        page = tab.answer(&page, typed).await;
        assert_eq!(page.status, 200, "{page:?}");
    }
    while !page.url.ends_with("/place") {
        page = tab.answer(&page, &[("holder", "Sample Club")]).await;
    }
    let places = tab.open(&format!("{}?q=market", page.url)).await;
    let taken = tab.answer(&places, &[("parcel_id", &places.value_of("parcel_id"))]).await;
    assert_mentions(&taken.html, "You can leave them out");
    let summary = tab.answer(&taken, &[]).await;
    summary.says(200, "20.5 m² × 3 days × €0.90").says(200, "€27.67");
    tab.answer(&summary, &[]).await.says(200, "Proof of charitable status");
}
