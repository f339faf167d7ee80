//! Permits that take only a part of a parcel, on some dates.

use jiff::ToSpan;
use reqwest::Method;

use crate::{
    land::{LAWN, PARK, import},
    support::*,
};

fn gathering(weeks: i32) -> Value {
    merged(market_hours(saturday(weeks)), json!({"permit_type": "gathering", "attendees": 10}))
}

#[tokio::test]
async fn stands_share_a_square_until_it_is_full_and_the_dates_that_are_taken_can_be_left_out() {
    let office = Office::start().await;
    let (ada, ben) =
        (Trader::at(&office, &office.citizen).await, Trader::at(&office, &office.neighbour).await);
    ada.book(stand(250.0, 1..4)).await;
    let second = ada.book(stand(100.5, 2..6)).await;

    assert_eq!(ben.ask(stand(49.5, 0..8)).await["eligible"], true);
    let that_day = json!({"query": "market", "free_from": saturday(2), "free_until": saturday(2)});
    assert_eq!(ben.succeed("search_location", that_day).await["locations"][0]["eligible"], true);
    assert_mentions(&ben.ask(stand(50.0, 2..3)).await["reasons"], "Only 49.5 m²");
    let refused = ben.ask(stand(50.0, 0..8)).await;
    for (weeks, is_named) in [(1, false), (2, true), (3, true), (4, false)] {
        assert_eq!(refused["reasons"].to_string().contains(&saturday(weeks).to_string()), is_named);
    }
    let without = merged(stand(50.0, 0..8), json!({"leave_out": [saturday(2), saturday(3)]}));
    assert_eq!(ben.ask(without).await["quote_minor"], 50 * 6 * 90);

    ada.about(&second, "withdraw_application", json!({})).await;
    assert_eq!(ben.ask(stand(150.0, 0..8)).await["eligible"], true);
}

#[tokio::test]
async fn a_whole_parcel_and_a_stand_exclude_each_other_on_overlapping_land_too() {
    let office = Office::start().await;
    import(&office, &[PARK, LAWN]).await;
    let trader = Trader::at(&office, &office.citizen).await;
    let stall = |weeks| {
        merged(
            market_hours(saturday(weeks)),
            json!({"permit_type": "market_stall", "attendees": 2}),
        )
    };
    let commit = async |plan, parcel| {
        trader.succeed("select_permit_type", plan).await;
        trader.call("commit_location", json!({"parcel_id": parcel})).await["committed"] == true
    };

    assert!(
        commit(stall(0), "lawn").await
            && commit(stall(0), "lawn").await
            && commit(stall(0), "park").await
    );
    assert!(!commit(gathering(0), "park").await && !commit(gathering(0), "lawn").await);
    assert!(commit(gathering(1), "park").await);
    assert!(!commit(stall(1), "lawn").await && !commit(stall(1), "park").await);
}

#[tokio::test]
async fn a_closure_cancels_and_refunds_only_the_dates_in_it() {
    let office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    watcher.add_email("ada", ADDRESS).await;
    let trader = Trader::at(&office, &office.citizen).await;
    let application = trader.get_permit(&office, stand(12.0, 0..6)).await;
    let square = office.url(&format!("/desk/parcels/{}", text(&trader.square["parcel_id"])));
    let [from, until] = [saturday(2) - 1.day(), saturday(3)].map(|day| day.to_string());
    watcher.watch_application("ada", &application).await;

    let closure = [("from", &*from), ("until", &until), ("reason", "Paving")];
    let closed = Page::load_as(&office.clerk, request(Method::POST, square).form(&closure)).await;
    office.page(&application, "").await.says(200, "Your other dates stand");
    let path = format!("/desk/clashes/{}", closed.value_of("closure"));
    let offer = office.open_as_clerk(&path).await;
    offer.says(200, "€21.60");
    for _ in 0..2 {
        let typed = [("cancel", &*application.id), ("reason", "New paving.")];
        offer.submit_as(&office.clerk, &path, &typed).await;
    }

    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([2160]));
    let status = office.status(&application).await;
    assert_eq!([&status["status"], &status["change"]], ["Approved", "dates_cancelled"]);
    let days = status["occasions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| text(&it["starts_at"])[..10].to_owned());
    assert_eq!(Vec::from_iter(days), [0, 1, 4, 5].map(|weeks| saturday(weeks).to_string()));
    let told = eventually("the mail", async || {
        let mails = watcher.relay.taken(Mail::clone);
        mails.into_iter().find(|it| it.subject.starts_with("Dates cancelled by the town"))
    })
    .await;
    assert_mentions(told.text, "New paving.");
}

#[tokio::test]
async fn a_retired_parcel_keeps_its_bookings_and_takes_no_more() {
    let office = Office::start().await;
    let trader = Trader::at(&office, &office.citizen).await;
    let application = trader.get_permit(&office, stand(12.0, 0..2)).await;
    let id = text(&trader.square["parcel_id"]);
    let found = async || {
        trader.succeed("search_location", json!({"query": "Market Square"})).await["locations"][0]["parcel_id"]
            == id
    };

    assert!(office.cli(&["parcels", "retire", &id]).await.succeeded);
    assert!(office.import(permit_office::SAMPLE_PARCELS, &[]).await.succeeded);
    assert!(!found().await);
    assert_mentions(&trader.ask(stand(12.0, 0..2)).await["reasons"], "no longer gives permits");
    let smaller = trader.change(&application, json!({"leave_out": [saturday(1)]})).await;
    assert_eq!(smaller["changed"], true, "{smaller}");

    assert!(office.cli(&["parcels", "reinstate", &id]).await.succeeded);
    assert!(found().await);
    assert!(!office.cli(&["parcels", "retire", "nowhere"]).await.succeeded);
}

#[tokio::test]
async fn a_stand_is_not_reopened_on_a_square_that_has_become_too_small() {
    let office = Office::start().await;
    let trader = Trader::at(&office, &office.citizen).await;
    let application = trader.book(stand(300.0, 0..1)).await;
    trader.about(&application, "withdraw_application", json!({})).await;
    let smaller = permit_office::SAMPLE_PARCELS.replace("\"usable_m2\": 400", "\"usable_m2\": 100");
    assert!(office.import(smaller, &[]).await.succeeded);

    let reopening = office.as_clerk(&application, "reopening", json!({"detail": "Why"})).await;

    reopening.is_problem(409, "100 m² that can be used");
}
