//! A change of plan, before and after the approval.

use crate::{papers::move_to, support::*, traders::at_hour};

async fn with_a_permit(area_m2: f64) -> (Office, Trader, Application) {
    let office = Office::start().await;
    let trader = Trader::at(&office, &office.citizen).await;
    let application = trader.get_permit(&office, stand(area_m2, 0..4)).await;
    (office, trader, application)
}

async fn payments(office: &Office, application: &Application) -> Value {
    each(&office.show(application).await["payments"], "/amount_minor")
}

#[tokio::test]
async fn an_event_moves_by_an_hour_at_no_cost_and_its_own_booking_is_not_in_the_way() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let trader = Trader::at(&office, &office.citizen).await;
    let later = |field: &str, from, to| text(&trader.festival()[field]).replace(from, to);
    let times = json!({"starts_at": later("starts_at", "T14", "T15"), "ends_at": later("ends_at", "T22", "T23")});

    let changed = trader.change(&application, times).await;

    assert_eq!(
        [&changed["status"], &changed["reference"]],
        ["UnderReview", &application.reference]
    );
    assert_mentions(&changed["starts_at"], "T15:00");
    assert_eq!((&changed["due_minor"], &changed["needs"]), (&json!(0), &Value::Null));
    let crowd = trader.change(&application, json!({"attendees": 2100})).await;
    assert_eq!(
        (&crowd["difference_minor"], &crowd["needs"]),
        (&json!(95_000), &json!(["NOISE_PLAN"]))
    );
    let back = trader.change(&application, json!({"attendees": 100})).await;
    assert_eq!((&back["status"], &back["needs"]), (&json!("UnderReview"), &Value::Null));
    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([5000]));
}

#[tokio::test]
async fn the_old_permit_and_the_new_plan_both_hold_their_place_until_a_clerk_decides() {
    let (office, trader, application) = with_a_permit(300.0).await;
    let rival = Trader::at(&office, &office.neighbour).await;
    let has_room =
        async |weeks: i32| rival.ask(stand(200.0, weeks..weeks + 1)).await["eligible"] == true;
    let moved = merged(market_hours(saturday(5)), json!({"occasion": saturday(1)}));

    trader.change(&application, moved.clone()).await;
    assert_eq!([has_room(1).await, has_room(5).await], [false, false]);
    office
        .decide(&application, json!({"decision": "DENIED", "detail": "The fair is on."}))
        .await
        .ok();
    assert_eq!([has_room(1).await, has_room(5).await], [false, true]);
    let status = office.status(&application).await;
    assert_eq!(
        [&status["status"], &status["decision"], &status["change"]],
        ["Approved", "APPROVED", "denied"]
    );
    assert_eq!(
        [&status["detail"], &status["change_reason"]],
        ["Music ends at 22:00.", "The fair is on."]
    );
    office.page(&application, "").await.says(200, "The fair is on.");

    trader.change(&application, moved).await;
    office.approve(&application).await;
    assert_eq!([has_room(1).await, has_room(5).await], [true, false]);
}

#[tokio::test]
async fn only_the_difference_is_charged_and_comes_back_if_the_change_is_denied() {
    let (office, trader, application) = with_a_permit(10.0).await;
    let dry = trader.change(&application, json!({"area_m2": 15, "dry_run": true})).await;
    assert_eq!(
        (&dry["changed"], &dry["difference_minor"], &dry["change"]),
        (&json!(false), &json!(1800), &Value::Null)
    );

    let asked = trader.change(&application, json!({"area_m2": 15})).await;
    assert_eq!(
        (&asked["change"], &asked["due_minor"], &asked["area_m2"]),
        (&json!("needs_payment"), &json!(1800), &json!(10.0))
    );
    trader.settle(&application).await;
    office.decide(&application, json!({"decision": "DENIED", "detail": "Too wide."})).await.ok();

    assert_eq!(payments(&office, &application).await, json!([3600, 1800]));
    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([1800]));
    assert_eq!(office.status(&application).await["area_m2"], 10.0);
}

#[tokio::test]
async fn a_cheaper_plan_is_refunded_only_once_it_is_approved() {
    let (office, trader, application) = with_a_permit(30.0).await;
    let elsewhere = trader.parcel("Station Green").await;

    assert_eq!(
        trader.change(&application, elsewhere).await["difference_minor"],
        30 * 4 * (35 - 90)
    );
    assert_eq!(office.show(&application).await["refunds"], json!([]));
    office.approve(&application).await;

    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([6600]));
    assert_eq!(office.status(&application).await["place"], "Station Green");
}

#[tokio::test]
async fn a_change_that_nobody_decides_lapses_and_the_permit_stays() {
    let (office, trader, application) = with_a_permit(10.0).await;
    trader.change(&application, json!({"area_m2": 15})).await;
    trader.settle(&application).await;

    move_to(&office, at_hour(saturday(0), 9));

    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([1800]));
    let status = office.status(&application).await;
    assert_eq!([&status["status"], &status["change"]], ["Approved", "lapsed"]);
}

#[tokio::test]
async fn a_change_that_breaks_a_rule_or_is_not_ones_own_changes_nothing() {
    let (office, trader, application) = with_a_permit(10.0).await;
    Trader::at(&office, &office.neighbour).await.book(stand(385.0, 3..4)).await;
    let before = office.status(&application).await;

    for (arguments, cause) in [
        (json!({}), "Give at least one"),
        (json!({"area_m2": 20}), "taken, full or closed"),
        (json!({"leave_out": [saturday(1).tomorrow().unwrap()]}), "not one of the dates"),
        (json!({"occasion": saturday(1), "area_m2": 5}), "hold for every date"),
        (json!({"area_m2": -1}), "more than 0"),
        (json!({"parcel_id": "nowhere"}), "no such parcel_id"),
        (json!({"starts_at": saturday(-4)}), "still to come"),
        (merged(market_hours(saturday(2)), json!({"occasion": saturday(1)})), "would overlap"),
    ] {
        let refused = trader.change(&application, arguments).await;
        assert_eq!(refused["changed"], false);
        assert_mentions(&refused["reasons"], cause);
    }
    let stranger = Trader::at(&office, &office.neighbour).await;
    assert_eq!(stranger.change(&application, json!({"area_m2": 5})).await["changed"], false);
    assert_eq!(office.status(&application).await, before);
}

#[tokio::test]
async fn a_citizen_sees_the_price_on_the_page_taps_twice_and_takes_the_change_back() {
    let (office, _, application) = with_a_permit(10.0).await;
    let (citizen, form) = (&office.citizen, office.page(&application, "/change").await);
    form.submit_as(citizen, "/change", &[("area_m2", "10")]).await.says(422, "as it stands");

    let check = form.submit_as(citizen, "/change", &[("area_m2", "12,5")]).await;
    check.says(200, "12.5 m², instead of 10 m²").says(200, "€9.00 will be left to pay");
    assert_eq!(office.status(&application).await["change"], Value::Null);
    let (first, second) = tokio::join!(
        check.submit_as(citizen, "/change", &[]),
        check.submit_as(citizen, "/change", &[])
    );
    for page in [&first, &second] {
        page.says(200, "A change is asked for").lacks("role=\"alert\"");
    }

    first.submit_as(citizen, "/keep", &[]).await.says(200, "This change was taken back");
    assert_eq!(office.status(&application).await["due_minor"], 0);
}

#[tokio::test]
async fn a_clerks_own_change_needs_no_decision_but_the_citizens_consent_to_pay_more() {
    let (office, trader, application) = with_a_permit(10.0).await;
    let form = office.at_the_desk(&application, "/change").await;
    let typed = [("occasion", "all"), ("from", "09:00"), ("area_m2", "10")];
    let check = form.submit_as(&office.clerk, "/change", &typed).await;
    check.submit_as(&office.clerk, "/change", &[]).await.says(200, "The plan has changed");
    let starts = each(&office.status(&application).await["occasions"], "/starts_at");
    assert_eq!(starts.to_string().matches("T09:00").count(), 4);

    let larger = office.as_clerk(&application, "change", json!({"area_m2": 20})).await.ok();
    assert_eq!(
        (&larger["change"], &larger["change_approved"]),
        (&json!("needs_payment"), &json!(true))
    );
    trader.settle(&application).await;

    let status = office.status(&application).await;
    assert_eq!((&status["change"], &status["area_m2"]), (&json!("made"), &json!(20.0)));
    assert_eq!(payments(&office, &application).await, json!([3600, 3600]));
}

#[tokio::test]
async fn a_clerks_edit_does_not_approve_what_the_citizen_has_asked_for() {
    let (office, trader, application) = with_a_permit(10.0).await;
    trader.change(&application, trader.parcel("Station Green").await).await;

    let edit = office.cli(&["change", &application.id, "--area-m2", "8"]).await;

    assert_mentions(edit.stdout, "Station Green, instead of Market Square");
    let status = office.status(&application).await;
    assert_eq!([&status["place"], &status["change"]], ["Market Square", "under_review"]);
}

#[tokio::test]
async fn a_yes_to_a_bill_holds_for_a_cheaper_plan_and_not_for_a_dearer_one() {
    let office = Office::start().await;
    let trader = Trader::at(&office, &office.citizen).await;
    let application = trader.apply_and_agree().await;
    for (attendees, status) in [(150, "AwaitingPayment"), (151, "FeesAssessed")] {
        assert_eq!(
            trader.change(&application, json!({"attendees": attendees})).await["status"],
            status
        );
    }
}

/// The books are read after each step of seeded random series.
#[tokio::test]
async fn the_books_hold_what_the_permit_costs_through_any_series_of_changes() {
    let office = Office::start().await;
    let trader = Trader::at(&office, &office.citizen).await;
    let places = [trader.square.clone(), trader.parcel("Station Green").await];
    for seed in 0..4 {
        let (mut random, mut story) = (fastrand::Rng::with_seed(seed), Vec::new());
        let application = trader.get_permit(&office, stand(20.0, 0..6)).await;
        for _ in 0..16 {
            let choice = random.u8(..10);
            story.push(choice);
            match choice {
                0 | 1 => {
                    drop(trader.change(&application, json!({"area_m2": random.u8(1..40)})).await)
                }
                2 => drop(trader.change(&application, places[random.usize(..2)].clone()).await),
                3 => drop(
                    trader
                        .change(&application, json!({"leave_out": [saturday(random.i32(1..6))]}))
                        .await,
                ),
                4..7 => {
                    trader.about(&application, "acknowledge_fees", json!({})).await;
                    trader.pay(&application, "sandbox_ok").await;
                }
                _ => {
                    let decision = if choice == 9 { "DENIED" } else { "APPROVED" };
                    let answer = office
                        .decide(&application, json!({"decision": decision, "detail": "Why"}))
                        .await;
                    assert!(answer.status < 500, "{answer:?}");
                }
            }
            let status = office.status(&application).await;
            assert_eq!(status["status"], "Approved", "{seed} {story:?}");
            let rate = if status["place"] == "Market Square" { 90.0 } else { 35.0 };
            let dates = status["occasions"].as_array().map_or(1, Vec::len) as f64;
            let price = (status["area_m2"].as_f64().unwrap() * dates * rate).max(2000.0) as i64;
            let kept = kept(&office, &application).await;
            let is_open = ["needs_payment", "under_review"]
                .contains(&status["change"].as_str().unwrap_or(""));
            assert!(
                kept == price || (is_open && kept > price),
                "{seed} {story:?}: {kept} for {price}"
            );
        }
    }
}

/// By the payments and refunds, which the ledger's fee lines must match.
async fn kept(office: &Office, application: &Application) -> i64 {
    let query = lasthop_db::sql(
        "SELECT CAST((SELECT SUM(amount_minor) FROM payments WHERE application_id = $1 AND state = 'succeeded')
                 - (SELECT COALESCE(SUM(amount_minor), 0) FROM refunds WHERE application_id = $1) AS BIGINT) AS kept,
             (SELECT CAST(SUM(amount_minor) AS BIGINT) FROM ledger WHERE application_id = $1 AND kind = 'fee_line') AS booked",
    );
    let database = office.open_database().await;
    let (kept, booked): (i64, i64) = query.bind(&application.id).one(&database).await.unwrap();
    assert_eq!(booked, kept);
    kept
}
