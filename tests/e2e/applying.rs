//! Applying with no assistant: at `/apply`, and at the counter.

use jiff::{SignedDuration, Timestamp};
use reqwest::Method;

use crate::support::*;

fn day(days_ahead: i64) -> String {
    (Timestamp::now() + SignedDuration::from_hours(days_ahead * 24)).strftime("%F").to_string()
}

/// From the question about the permit to the summary.
async fn answer_all(tab: &Tab, mut page: Page) -> Page {
    let day = day(30);
    for typed in [
        &[("permit_type", "gathering")][..],
        &[("first_day", &day), ("from", "14:00"), ("until", "18:00")],
        &[("attendees", " 40 ")],
        &[("holder", "Sample <Club>")],
        &[("purpose", "A sample picnic.")],
        &[("postal_address", "Sample Street 1\r\nRiverton")],
    ] {
        page = tab.answer(&page, typed).await;
        assert_eq!(page.status, 200, "{page:?}");
    }
    let places = tab.open(&format!("{}?q=riverside+meadow", page.url)).await;
    tab.answer(&places, &[("parcel_id", &places.value_of("parcel_id"))]).await
}

/// Gives the case's page, with its documents filed.
async fn open_at_the_counter(office: &Office, language: &str) -> (Tab, Page) {
    let (clerk, first) = Tab::signed_in(office, "/desk/counter", &office.clerk).await;
    let summary = answer_all(&clerk, clerk.answer(&first, &[("language", language)]).await).await;
    let documents = clerk.answer(&summary, &[]).await;
    let part = |name, value| {
        format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
    };
    let form = part("kind", "IDENTITY") + &part("text", "Seen at the counter.") + "--cut--\r\n";
    let upload = request(Method::POST, &documents.url)
        .header("content-type", "multipart/form-data; boundary=cut");
    clerk.load(upload.body(form)).await;
    let case = clerk.press(&clerk.open(&documents.url).await, "/send", &[]).await;
    (clerk, case)
}

fn application_at(case: &Page) -> Application {
    Application { id: case.url.rsplit('/').next().unwrap().into(), reference: String::new() }
}

#[tokio::test]
async fn the_front_page_has_the_prices_and_both_ways_in_before_any_sign_in() {
    let office = Office::start().await;
    let front = Page::open(&office.url("/")).await;
    for words in [
        "Market stall",
        "€35.00 per day",
        "€300.00 to €1,100.00 per day",
        &office.url("/mcp"),
        "href=\"/apply\"",
    ] {
        front.says(200, words);
    }
    let mistyped = request(Method::GET, office.url("/clam"))
        .header("accept", "text/html,application/xhtml+xml");
    Page::load(mistyped.header("accept-language", "de")).await.says(404, "Seite nicht gefunden");
    let tab = Tab::default();
    let german = tab.press(&front, "/language", &[("locale", "de")]).await;
    german.says(200, "Marktstand").says(200, "1.100,00\u{a0}€").lacks("Liability");
    let elsewhere = [("locale", "fr"), ("next", "//thief.example/")];
    assert_eq!(tab.press(&front, "/language", &elsewhere).await.url, office.url("/"));
}

#[tokio::test]
async fn a_citizen_mends_a_wrong_answer_comes_back_later_and_taps_twice() {
    let office = Office::start().await;
    let (tab, code) = Tab::of_a_new_citizen(&office).await;
    let first = tab.open(&office.url("/apply/check")).await;
    let dates = tab.answer(&first, &[("permit_type", "festival")]).await;
    tab.answer(&dates, &[("first_day", &day(2))])
        .await
        .says(422, "28 days")
        .says(422, &day(2))
        .lacks("starts_at");

    let summary = answer_all(&tab, first).await;
    summary.says(200, "Sample &lt;Club&gt;").says(200, "€25.00");
    let (later, again) = Tab::signed_in(&office, "/apply", &code).await;
    assert_eq!(again.url, summary.url);
    later.answer(&later.open(&office.url("/apply/people")).await, &[("attendees", "41")]).await;
    tab.answer(&summary, &[]).await.says(409, "Check your answers");

    let summary = tab.open(&summary.url).await;
    let (one, two) = (tab.answer(&summary, &[]).await, tab.answer(&summary, &[]).await);
    one.says(200, "Proof of identity");
    assert_eq!(one.url, two.url);
    assert_eq!(count(&office.open_database().await, "SELECT COUNT(*) FROM applications").await, 1);
}

#[tokio::test]
async fn a_clerk_acts_on_a_citizens_behalf_takes_cash_once_and_prints_their_letter() {
    let office = Office::start().await;
    let (clerk, case) = open_at_the_counter(&office, "de").await;
    let due = clerk.press(&case, "/consent", &[]).await;
    clerk.press(&due, "/cash", &[("amount", "30")]).await.says(422, "no more than");
    let paid = clerk.press(&due, "/cash", &[("amount", "25,00")]).await;
    paid.says(200, "Waiting for a decision").says(200, "by sample-clerk, on the citizen’s behalf");
    clerk.press(&due, "/cash", &[("amount", "25,00")]).await;
    let application = application_at(&case);
    assert_eq!(each(&office.show(&application).await["payments"], "/provider"), json!(["cash"]));

    office.approve(&application).await;
    let letter = office.at_the_desk(&application, "/letter").await;
    letter
        .says(200, "<article class=\"letter\" lang=\"de\">")
        .says(200, "Private Feier")
        .says(200, "Sample Street 1");
    letter.lacks(&format!("/applications/{}", application.id));
    office.open_as_clerk("/desk/unseen").await.says(200, &application.id);
}

#[tokio::test]
async fn only_the_latest_slip_makes_the_case_a_citizens_and_only_once() {
    let office = Office::start().await;
    let (clerk, case) = open_at_the_counter(&office, "fr").await;
    let lost = clerk.press(&case, "/slip", &[]).await.code();
    let slip = clerk.press(&case, "/slip", &[]).await;
    slip.says(200, "Suivez votre demande").says(200, &office.url("/claim"));

    let [(citizen, _), (finder, _)] =
        [Tab::of_a_new_citizen(&office).await, Tab::of_a_new_citizen(&office).await];
    let form = citizen.open(&office.url("/claim")).await;
    finder.answer(&form, &[("code", &lost)]).await.says(422, "not on any slip");
    for _ in 0..2 {
        let own = citizen.answer(&form, &[("code", &slip.code().to_lowercase())]).await;
        own.says(200, "Agree to pay €25.00")
            .says(200, "by a clerk, on your behalf")
            .lacks("sample-clerk");
    }
    finder.answer(&form, &[("code", &slip.code())]).await.says(422, "not on any slip");
    clerk.press(&case, "/slip", &[]).await.says(409, "opened at the counter");
}

#[tokio::test]
async fn the_counter_is_closed_to_a_citizen() {
    let office = Office::start().await;
    let (citizen, (_, case)) =
        (Tab::of_a_new_citizen(&office).await.0, open_at_the_counter(&office, "en").await);
    citizen.open(&office.url("/desk/counter")).await.says(200, "<h1>Sign in</h1>");
    for action in ["/consent", "/slip"] {
        citizen.press(&case, action, &[]).await.says(403, "<h1>Sign in</h1>");
    }
    assert_eq!(office.show(&application_at(&case)).await["status"], "FeesAssessed");
}

#[tokio::test]
async fn the_next_person_at_the_counter_is_never_filed_under_the_last_ones_name() {
    let office = Office::start().await;
    let (clerk, first) = Tab::signed_in(&office, "/desk/counter", &office.clerk).await;
    let summary = answer_all(&clerk, clerk.answer(&first, &[("language", "de")]).await).await;
    assert_eq!(clerk.answer(&summary, &[]).await.url, clerk.answer(&summary, &[]).await.url);
    for again in [clerk.open(&first.url).await, clerk.answer(&first, &[("language", "fr")]).await] {
        assert_ne!(again.says(200, "Which language").url, first.url);
    }
}
