//! The permit, its public validity page, and the exports. What a PDF says is read in `outside`.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::sql;
use reqwest::Method;

use crate::support::*;

const HOLDER: &str = "Zoë Sample";
const PURPOSE: &str = "A sample fête";
const HOUR: SignedDuration = SignedDuration::from_hours(1);

/// A festival that is paid for, with these arguments on top of the usual ones.
async fn under_review(office: &Office, more: Value) -> Application {
    let assistant = office.assistant().await;
    let mut plan = assistant.festival();
    plan.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    assistant.succeed("select_permit_type", plan).await;
    let made =
        assistant.succeed("commit_location", assistant.parcel("Riverside Meadow").await).await;
    let application =
        Application { id: text(&made["application_id"]), reference: text(&made["reference"]) };
    assistant.file(&application, &["IDENTITY", "SITE_PLAN", "INSURANCE"]).await;
    assistant.succeed("acknowledge_fees", json!({})).await;
    assert_eq!(assistant.pay(&application, "sandbox_ok").await["paid"], true);
    assistant.close().await;
    application
}

async fn approved(office: &Office) -> Application {
    let stated = json!({"holder": HOLDER, "purpose": PURPOSE, "postal_address": "1 Sample Lane"});
    let application = under_review(office, stated).await;
    office.approve(&application).await;
    application
}

/// Only the paper has it, and reading that takes a scanner.
pub async fn validity_url(office: &Office, application: &Application) -> String {
    let query = sql("SELECT code FROM applications WHERE id = $1").bind(&application.id);
    let database = office.open_database().await;
    let code: String = query.one(&database).await.unwrap();
    office.url(&format!("/permits/{code}"))
}

async fn pdf(office: &Office, token: &str, page: &str) -> Vec<u8> {
    let url = office.url(&format!("{page}/permit.pdf"));
    let response = request(Method::GET, url).bearer_auth(token).send().await.unwrap();
    assert_eq!(response.headers()["content-type"], "application/pdf");
    assert_eq!(response.headers()["cache-control"], "no-store");
    response.bytes().await.unwrap().into()
}

async fn time_of(office: &Office, application: &Application, field: &str) -> Timestamp {
    text(&office.show(application).await[field]).parse().unwrap()
}

pub fn move_to(office: &Office, time: Timestamp) {
    office.clock.advance(time.duration_since(office.clock.now()));
}

async fn download(office: &Office, file: &str) -> reqwest::Response {
    let url = office.url(&format!("/desk/export/{file}"));
    request(Method::GET, url).bearer_auth(&office.clerk).send().await.unwrap()
}

/// Each row as an object, by the names in the header.
pub async fn export(office: &Office, file: &str) -> Value {
    let response = download(office, file).await;
    assert_eq!(response.headers()["content-type"], "text/csv; charset=utf-8");
    let bytes = response.bytes().await.unwrap();
    let mut reader = csv::Reader::from_reader(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap());
    let names = reader.headers().unwrap().clone();
    reader.records().map(|row| Value::from_iter(names.iter().zip(&row.unwrap()))).collect()
}

#[tokio::test]
async fn the_citizen_the_clerk_and_the_command_get_the_same_permit_on_any_day() {
    let office = Office::start().await;
    let application = approved(&office).await;
    let file = office.folder.path().join("permit.pdf");

    let own = pdf(&office, &office.citizen, &format!("/applications/{}", application.id)).await;
    office.clock.advance(HOUR * 72);
    let at_the_desk = pdf(&office, &office.clerk, &format!("/desk/{}", application.id)).await;
    let written = office.cli(&["permit", &application.reference, file.to_str().unwrap()]).await;

    assert!(own.starts_with(b"%PDF-") && written.succeeded);
    assert!(own == at_the_desk && own == std::fs::read(file).unwrap());
}

#[tokio::test]
async fn nobody_else_gets_the_permit_or_an_export() {
    let office = Office::start().await;
    let application = approved(&office).await;
    let own = format!("/applications/{}/permit.pdf", application.id);
    let open = async |path: &str, token| {
        Page::load(request(Method::GET, office.url(path)).bearer_auth(token)).await
    };

    open(&own, &office.neighbour).await.says(404, "Application not found");
    Page::open(&office.url(&own)).await.says(200, "<h1>Sign in");
    let at_the_desk = format!("/desk/{}/permit.pdf", application.id);
    for path in [&at_the_desk, "/desk/export/cases.csv", "/desk/export/payments.csv"] {
        Page::open(&office.url(path)).await.says(200, "<h1>Sign in");
        open(path, &office.citizen).await.says(200, "<h1>Sign in");
        open(path, &office.watcher).await.says(200, "<h1>Sign in");
    }
}

#[tokio::test]
async fn signing_in_leads_back_to_the_permit_and_never_up_a_folder() {
    let office = Office::start().await;
    let permit = "/applications/app_1/permit.pdf";

    for (next, location) in [(permit, permit), ("/../other", "/"), ("/.//other.example", "/")] {
        let form = [("token", office.citizen.as_str()), ("next", next)];
        let answer = send(request(Method::POST, office.url("/sign-in")).form(&form)).await;
        assert_eq!(answer.headers["location"], location);
    }
}

#[tokio::test]
async fn there_is_no_permit_before_the_approval_or_after_a_withdrawal() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let (url, file) = (validity_url(&office, &application).await, office.folder.path().join("no"));

    office.page(&application, "/permit.pdf").await.says(404, "There is no permit");
    Page::open(&url).await.says(404, "No valid permit has this code");
    let refused = office.cli(&["permit", &application.id, file.to_str().unwrap()]).await;
    assert_mentions(refused.stderr, "has no permit: it is UnderReview");
    assert!(!refused.succeeded && !file.exists());

    office.approve(&application).await;
    send(office.visit(Method::POST, &application, "/withdraw")).await;
    office.page(&application, "/permit.pdf").await.says(404, "There is no permit");
    Page::open(&url).await.says(200, "<h1>This permit has been withdrawn");
}

#[tokio::test]
async fn the_validity_page_follows_the_clock() {
    let office = Office::start().await;
    let application = under_review(&office, json!({"setup_days": 1, "takedown_days": 1})).await;
    office.approve(&application).await;
    let url = validity_url(&office, &application).await;
    let starts_at = time_of(&office, &application, "starts_at").await;
    let ends_at = time_of(&office, &application, "ends_at").await;

    for (time, verdict) in [
        (starts_at - HOUR * 48, "is not valid yet"),
        (starts_at - HOUR * 24, "is valid now for setting up"),
        (starts_at, "is valid now"),
        (ends_at - HOUR, "is valid now"),
        (ends_at, "is valid now for taking down"),
        (ends_at + HOUR * 48, "is no longer valid"),
    ] {
        move_to(&office, time);
        Page::open(&url).await.says(200, &format!("<h1>This permit {verdict}</h1>"));
    }
}

#[tokio::test]
async fn the_validity_page_needs_no_sign_in_and_names_nobody() {
    let office = Office::start().await;
    let application = approved(&office).await;

    let page = send(request(Method::GET, validity_url(&office, &application).await)).await;

    assert_eq!(page.headers["cache-control"], "no-store");
    for shown in [&application.reference, "Festival", "Riverside Meadow", "14:00", "noindex"] {
        assert_mentions(&page.text, shown);
    }
    for private in [HOLDER, PURPOSE, "Sample Lane", "sample-c", "Music", &application.id] {
        assert!(!page.text.contains(private), "it shows {private}");
    }
    for guess in [&application.id, &application.reference] {
        let page = Page::open(&office.url(&format!("/permits/{guess}"))).await;
        page.says(404, "No valid permit has this code");
    }
}

#[tokio::test]
async fn someone_who_guesses_codes_is_slowed_down() {
    let office = Office::start_with(Mode::InProcess, "limits.requests_per_second = 1").await;
    let guess = async || Page::open(&office.url("/permits/guess")).await.status;

    eventually("a refusal", async || (guess().await == 429).then_some(())).await;
}

#[tokio::test]
async fn a_revoked_paper_says_so_and_does_not_come_back_with_a_new_approval() {
    let office = Office::start().await;
    let application = approved(&office).await;
    let old = validity_url(&office, &application).await;

    office.as_clerk(&application, "revocation", json!({"detail": "A sample flood."})).await.ok();
    let page = Page::open(&old).await;
    assert!(!page.says(200, "<h1>This permit has been revoked").html.contains("flood"));
    office.page(&application, "/permit.pdf").await.says(404, "There is no permit");

    office.as_clerk(&application, "reopening", json!({"detail": "It has dried."})).await.ok();
    let assistant = office.assistant().await;
    assistant.succeed("acknowledge_fees", json!({})).await;
    assistant.pay(&application, "sandbox_ok").await;
    office.approve(&application).await;
    Page::open(&old).await.says(404, "No valid permit has this code");
    Page::open(&validity_url(&office, &application).await).await.says(200, "is not valid yet");
}

#[tokio::test]
async fn an_erased_case_has_no_permit_and_its_export_names_nobody() {
    let mut office = Office::start().await;
    let application = approved(&office).await;

    office.clock.advance(HOUR * 24 * 366 * 20);
    office.restart().await;
    let erased =
        async || Some(export(&office, "cases.csv").await).filter(|it| it[0]["erased"] == "true");
    let cases = eventually("the erasure", erased).await;

    for column in ["citizen", "holder", "purpose", "postal_address", "detail"] {
        assert_eq!(cases[0][column], "", "{column}");
    }
    let url = office.url(&format!("/desk/{}/permit.pdf", application.id));
    let page = Page::load(request(Method::GET, url).bearer_auth(&office.clerk)).await;
    page.says(404, "There is no permit");
    Page::open(&validity_url(&office, &application).await).await.says(200, "no longer valid");
}

#[tokio::test]
async fn in_an_export_formulas_stay_text_and_refunds_stay_numbers() {
    let office = Office::start().await;
    let stated = json!({"holder": "=1+1", "purpose": "＠Zoë, \"sample\"\nline two"});
    let application = under_review(&office, stated).await;
    office.decide(&application, json!({"decision": "DENIED", "detail": "-2+3"})).await.ok();
    office.until_refunds(&application, json!(["succeeded"])).await;

    let case = export(&office, "cases.csv").await[0].take();
    let payments = export(&office, "payments.csv").await;

    assert_eq!([&case["holder"], &case["detail"]], ["'=1+1", "'-2+3"]);
    assert_eq!(case["purpose"], "'＠Zoë, \"sample\"\nline two");
    assert_eq!([&case["reference"], &case["status"]], [&application.reference, "Denied"]);
    assert_eq!([&case["currency"], &case["total"], &case["paid"]], ["EUR", "470.00", "120.00"]);
    assert!(text(&case["starts_at"]).ends_with(" 14:00:00"));
    assert_eq!(each(&payments, "/kind"), json!(["payment", "refund"]));
    assert_eq!(each(&payments, "/moved"), json!(["470.00", "-350.00"]));
    assert_eq!(payments[1]["refund_of"], payments[0]["id"]);
}

#[tokio::test]
async fn a_declined_payment_moves_nothing_and_a_spreadsheet_can_have_decimal_commas() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    assistant.pay(&assistant.apply_and_agree().await, "sandbox_declined").await;

    let served = download(&office, "payments.csv?decimal=comma").await.bytes().await.unwrap();
    let printed = office.cli(&["export", "payments", "--decimal", "comma"]).await.stdout;

    assert_mentions(&printed, r#";"declined";"EUR";"470,00";"0,00";"sandbox";"#);
    assert!(!printed.contains("sandbox_declined"));
    assert_eq!(served, printed);
}

#[tokio::test]
async fn an_export_takes_whole_days_of_the_towns_calendar() {
    let office = Office::start().await;
    let day = (office.clock.now() + HOUR * 48).strftime("%F").to_string();
    let day: jiff::civil::Date = day.parse().unwrap();
    // Still the day before in UTC.
    move_to(
        &office,
        format!("{day}T00:30[Europe/Berlin]").parse::<jiff::ZonedDateTime>().unwrap().timestamp(),
    );
    office.application_under_review().await;
    let (before, after) = (day.yesterday().unwrap(), day.tomorrow().unwrap());

    for table in ["cases", "payments"] {
        for (days, rows) in [
            ("from=&until=".to_owned(), 1),
            (format!("from={day}&until={day}"), 1),
            ("until=9999-12-31".to_owned(), 1),
            (format!("from=&until={before}"), 0),
            (format!("from={after}"), 0),
        ] {
            let found = export(&office, &format!("{table}.csv?{days}")).await;
            assert_eq!(found.as_array().unwrap().len(), rows, "{table} for {days}");
        }
    }
    for days in ["from=12.6.2027".to_owned(), format!("from={after}&until={day}")] {
        assert_eq!(download(&office, &format!("cases.csv?{days}")).await.status(), 422);
    }
    let printed = office.cli(&["export", "cases", "--until", &before.to_string()]).await;
    assert_eq!(printed.stdout.lines().count(), 1);
}

#[tokio::test]
async fn an_export_of_many_pages_has_each_case_once() {
    let office = Office::start().await;
    office.application_under_review().await;
    let database = office.open_database().await;
    let transaction = database.write().await.unwrap();
    // With a gap of more than a page before the last.
    let numbers = Vec::from_iter((2..1100_i64).chain([2501]));
    for &number in &numbers {
        let copy = sql("INSERT INTO applications (id, number, reference, code, citizen, permit_type, permit,
                 parcel_id, place, plan, statement, state, revision, opened_at, finished)
             SELECT $1, $2, $1, $1, citizen, permit_type, permit, parcel_id, place, plan, statement, state,
                 revision, opened_at, finished FROM applications WHERE number = 1");
        copy.bind(number.to_string()).bind(number).run(&transaction).await.unwrap();
    }
    transaction.commit().await.unwrap();

    let references = each(&export(&office, "cases.csv").await, "/reference");

    let copies = Vec::from_iter(numbers.iter().map(i64::to_string));
    assert_eq!(references.as_array().unwrap()[1..], copies);
}
