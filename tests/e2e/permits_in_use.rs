//! A permit of many days that is changed, closed or ended while it runs.

use jiff::ToSpan;

use crate::{papers::move_to, support::*, traders::at_hour};

/// A skip of 100 m² for 29 days, at 90.00 a day.
async fn skip() -> (Office, Trader, Application) {
    let office = Office::start().await;
    let trader = Trader::at(&office, &office.citizen).await;
    let plan = json!({"permit_type": "street_use", "area_m2": 100, "starts_at": saturday(0), "ends_at": saturday(4)});
    let application = trader.get_permit(&office, plan).await;
    (office, trader, application)
}

async fn refund(office: &Office, application: &Application) -> Value {
    office.until_refunds(application, json!(["succeeded"])).await[0].take()
}

#[tokio::test]
async fn the_days_until_a_change_is_approved_keep_the_old_price() {
    let (office, trader, application) = skip().await;
    move_to(&office, at_hour(saturday(0), 12));
    let asked = trader.change(&application, json!({"area_m2": 10})).await;
    assert_eq!(asked["difference_minor"], -28 * 8100);

    move_to(&office, at_hour(saturday(2), 12));
    office.approve(&application).await;

    assert_eq!(refund(&office, &application).await, 14 * 8100);
}

#[tokio::test]
async fn the_days_that_are_over_stay_paid_when_a_permit_is_revoked_or_cancelled() {
    for route in ["revocation", "cancellation"] {
        let (office, _, application) = skip().await;
        move_to(&office, at_hour(saturday(3), 12));
        office.as_clerk(&application, route, json!({"detail": "Why"})).await.ok();
        assert_eq!(refund(&office, &application).await, 8 * 9000, "{route}");
    }
}

#[tokio::test]
async fn a_closure_of_some_hours_takes_one_day_and_ends_an_open_change_with_a_word() {
    let (office, trader, application) = skip().await;
    trader.change(&application, json!({"area_m2": 50})).await;
    let [from, until] = ["10:00", "12:00"].map(|hour| format!("{}T{hour}", saturday(1)));
    let square = text(&trader.square["parcel_id"]);
    let close =
        ["calendar", "close", &square, "--from", &from, "--until", &until, "--reason", "Parade"];
    let offer = office.cli(&close).await.stdout;
    let shown = offer.split_whitespace().skip_while(|it| *it != "--shown").nth(1).unwrap();

    let cancel = [
        "calendar",
        "cancel",
        offer.lines().next().unwrap(),
        "--shown",
        shown,
        "--reason",
        "A parade.",
    ];
    assert!(office.cli(&cancel).await.succeeded, "{offer}");

    assert_eq!(refund(&office, &application).await, 9000);
    let status = office.status(&application).await;
    assert_mentions(&status["occasions"][0]["ends_at"], &format!("{}T00:00", saturday(1)));
    assert_mentions(
        &status["occasions"][1]["starts_at"],
        &format!("{}T00:00", saturday(1) + 1.day()),
    );
    assert_mentions(&status["what_changes"], "can be asked for again");
    assert_eq!([&status["status"], &status["change_reason"]], ["Approved", "A parade."]);
}
