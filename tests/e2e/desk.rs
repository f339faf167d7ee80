//! The clerks' desk: the queue, unseen decisions and their letters, a case's forms, and closures.

use jiff::{SignedDuration, Timestamp, civil::Date};
use reqwest::Method;

use crate::support::*;

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// Gives the page that the form is refused with, or else the one that it leads to.
async fn post(office: &Office, token: &str, path: &str, fields: &[(&str, &str)]) -> Page {
    let url = office.url(path);
    let answer = send(request(Method::POST, &url).bearer_auth(token).form(fields)).await;
    match answer.headers.get("location") {
        Some(to) => office.open_as_clerk(to.to_str().unwrap()).await,
        None => Page { status: answer.status, url, html: answer.text },
    }
}

/// Sends a form of a case page that has just been opened.
async fn act(office: &Office, case: &Application, form: &str, fields: &[(&str, &str)]) -> Page {
    let revision = office.status(case).await["revision"].to_string();
    let fields = [fields, &[("revision", &revision)]].concat();
    post(office, &office.clerk, &format!("/desk/{}{form}", case.id), &fields).await
}

fn references(page: &Page) -> Vec<String> {
    assert_eq!(page.status, 200);
    let links = page.html.split("<dt><a ").skip(1);
    links.map(|rest| rest.split(['>', '<']).nth(1).unwrap().to_owned()).collect()
}

async fn assert_lists(office: &Office, path: &str, expected: &[&Application]) {
    let expected = Vec::from_iter(expected.iter().map(|it| it.reference.clone()));
    assert_eq!(references(&office.open_as_clerk(path).await), expected, "{path}");
}

fn day(days_ahead: i32) -> Date {
    (Timestamp::now() + DAY * days_ahead).strftime("%F").to_string().parse().unwrap()
}

/// For a festival, unless `plan` says otherwise. Gives the result of `commit_location`.
async fn commit(assistant: &Assistant, days_ahead: i32, place: &str, mut plan: Value) -> Value {
    let day = day(days_ahead);
    (plan["starts_at"], plan["ends_at"]) =
        (format!("{day}T14:00").into(), format!("{day}T22:00").into());
    let mut festival = assistant.festival();
    festival.as_object_mut().unwrap().append(plan.as_object_mut().unwrap());
    assistant.succeed("select_permit_type", festival).await;
    assistant.call("commit_location", assistant.parcel(place).await).await
}

async fn apply(assistant: &Assistant, days_ahead: i32, place: &str, plan: Value) -> Application {
    Application::of(&commit(assistant, days_ahead, place, plan).await)
}

async fn complete(assistant: &Assistant, application: &Application) {
    assistant.file(application, &["IDENTITY", "SITE_PLAN", "INSURANCE"]).await;
    assistant.succeed("acknowledge_fees", json!({"application_id": application.id})).await;
    assert_eq!(assistant.pay(application, "sandbox_ok").await["paid"], true);
}

async fn in_review(office: &Office, days_ahead: i32, plan: Value) -> Application {
    let assistant = office.assistant().await;
    let application = apply(&assistant, days_ahead, "Riverside Meadow", plan).await;
    complete(&assistant, &application).await;
    application
}

async fn report(office: &Office, application: &Application, sequence: u32, state: &str) {
    let arguments = json!({"application_id": application.id, "include_current": true});
    let poll = json!({"name": "permit.decision", "arguments": arguments});
    let event_id =
        &office.rpc(&office.watcher, "events/poll", poll).await["result"]["events"][0]["eventId"];
    let receipt = json!({"notice": "sample", "sequence": sequence, "state": state, "at": Timestamp::now(), "event_id": event_id});
    let url = office.url("/v1/receipts");
    send(request(Method::POST, url).bearer_auth(&office.watcher).json(&receipt)).await.ok();
}

#[tokio::test]
async fn the_queue_is_in_the_order_of_deadlines_and_marks_what_is_overdue() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let paid_last = apply(&assistant, 200, "Riverside Meadow", json!({})).await;
    let paid_first = in_review(&office, 201, json!({})).await;
    let approved = in_review(&office, 202, json!({})).await;
    office.approve(&approved).await;
    office.clock.advance(DAY * 2);
    complete(&assistant, &paid_last).await;
    let unpaid = apply(&assistant, 203, "Riverside Meadow", json!({})).await;

    assert_lists(&office, "/desk", &[&paid_first, &paid_last, &unpaid, &approved]).await;
    assert_lists(&office, "/desk?stage=ChecklistIssued&overdue=&q=", &[&unpaid]).await;
    assert_lists(&office, "/desk?overdue=on", &[]).await;
    assert!(!office.open_as_clerk("/desk").await.html.contains(">Overdue</strong>"));

    office.clock.advance(DAY * 100);
    assert_lists(&office, "/desk?stage=UnderReview&overdue=on", &[&paid_first, &paid_last]).await;
    assert_lists(&office, "/desk?stage=Approved&overdue=on", &[]).await;
    let queue = office.open_as_clerk("/desk").await;
    queue.says(200, ">Overdue</strong>").says(200, "<strong>2</strong> <span>Decisions overdue");
}

#[tokio::test]
async fn a_search_finds_the_beginnings_of_words_in_any_order_case_or_spelling_of_accents() {
    let office = Office::start().await;
    let neighbour = office.connect(Host::agreeing(), Era::Stateless, &office.neighbour).await;
    let holder = json!({"holder": "Zoë <b>Muñoz</b> (sample)"});
    let zoe = apply(&office.assistant().await, 60, "Riverside Meadow", holder).await;
    let stall = json!({"permit_type": "market_stall", "attendees": 2});
    let stall = apply(&neighbour, 60, "Mill Common", stall).await;

    for (query, expected) in [
        ("q=MUNOZ+zo%C3%AB", &[&zoe][..]),
        ("q=meadow+mu+m", &[&zoe]),
        ("q=neighbour", &[&stall]),
        (&format!("q={}", zoe.reference.to_lowercase()), &[&zoe]),
        ("q=1", &[&zoe]),
        ("q=zoe+mill", &[]),
        ("q=%25", &[]),
        ("permit_type=market_stall", &[&stall]),
        ("permit_type=market_stall&q=zoe", &[]),
    ] {
        assert_lists(&office, &format!("/desk?{query}"), expected).await;
    }
    office.open_as_clerk("/desk?q=%22%3E").await.says(200, r#"value="&quot;&gt;""#);
    office.open_as_clerk("/desk").await.says(200, "Zoë &lt;b&gt;Muñoz");
    assert_eq!(office.open_as_clerk("/desk?stage=Lost").await.status, 422);
}

#[tokio::test]
async fn the_next_page_keeps_the_filter_and_skips_nothing_when_a_case_leaves() {
    let mut office = Office::start().await;
    office.allow_unpaid_holds(27).await;
    let assistant = office.assistant().await;
    let mut all = Vec::new();
    for days_ahead in 60..87 {
        all.push(apply(&assistant, days_ahead, "Riverside Meadow", json!({})).await);
    }
    let first = office.open_as_clerk("/desk?stage=ChecklistIssued").await;
    assert_eq!(references(&first).len(), 25);

    assistant.succeed("withdraw_application", json!({"application_id": all[0].id})).await;

    let link = first.html.split("\" rel=\"next\"").next().unwrap().rsplit('"').next().unwrap();
    let next = format!("/desk{}", link.replace("&amp;", "&"));
    assert_lists(&office, &next, &[&all[25], &all[26]]).await;
    assert!(!office.open_as_clerk(&next).await.html.contains("rel=\"next\""));
}

#[tokio::test]
async fn the_queue_shows_at_once_what_another_process_has_decided() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    assert_lists(&office, "/desk?stage=UnderReview", &[&application]).await;

    assert!(
        office.cli(&["decide", &application.id, "approve", "--detail", "Yes."]).await.succeeded
    );

    assert_lists(&office, "/desk?stage=UnderReview", &[]).await;
    assert_lists(&office, "/desk?stage=Approved", &[&application]).await;
}

#[tokio::test]
async fn a_decision_is_unseen_until_the_citizen_has_seen_it() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    assert_lists(&office, "/desk/unseen", &[]).await;

    office.approve(&application).await;
    assert_lists(&office, "/desk/unseen?told=nobody", &[&application]).await;
    report(&office, &application, 1, "unreachable").await;
    assert_lists(&office, "/desk/unseen?told=nobody", &[]).await;
    assert_lists(&office, "/desk/unseen?told=unreachable", &[&application]).await;
    report(&office, &application, 2, "sent").await;
    assert_lists(&office, "/desk/unseen?told=sent&q=riverside", &[&application]).await;
    office.open_as_clerk("/desk").await.says(200, "<strong>1</strong> <span>Decisions not seen");

    office.page(&application, "").await;
    assert_lists(&office, "/desk/unseen", &[]).await;
    office.open_as_clerk("/desk").await.says(200, "<strong>0</strong> <span>Decisions not seen");
}

#[tokio::test]
async fn a_posted_letter_counts_for_its_own_decision_and_no_later_one() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let letter = format!("/desk/{}/letter", application.id);
    office.ask_for_a_plan(&application).await;
    let printed = office.status(&application).await["revision"].to_string();
    office
        .open_as_clerk(&letter)
        .await
        .says(200, "<li>Site plan</li>")
        .says(200, "write it on the lines");

    post(&office, &office.clerk, &letter, &[("revision", &printed)]).await;
    report(&office, &application, 1, "unreachable").await;
    assert_lists(&office, "/desk/unseen", &[]).await;
    let history = office.show(&application).await["history"].to_string();
    assert_mentions(history, "letter_posted");

    office.assistant().await.file(&application, &["SITE_PLAN"]).await;
    office.approve(&application).await;
    let late = post(&office, &office.clerk, &letter, &[("revision", &printed)]).await;
    late.says(409, "changed while you were working");
    assert_lists(&office, "/desk/unseen", &[&application]).await;
}

#[tokio::test]
async fn a_letter_is_in_the_towns_language_with_the_address_the_reasons_and_the_appeal() {
    let office = Office::start_with(Mode::InProcess, "site.language = 'de'").await;
    let statement = json!({"holder": "Zoë Sample", "postal_address": "1 Sample Lane\nRiverton"});
    let application = in_review(&office, 60, statement).await;
    act(&office, &application, "", &[("decision", "DENIED"), ("detail", "Too <loud>.")]).await;

    let url = office.url(&format!("/desk/{}/letter", application.id));
    let french = request(Method::GET, url).header("accept-language", "fr");
    let page = Page::load(french.bearer_auth(&office.clerk)).await;

    let (controls, letter) =
        page.html.split_once("<article class=\"letter\" lang=\"de\">").unwrap();
    assert_mentions(controls, "J’ai posté ce courrier");
    for words in [
        "Zoë Sample",
        "1 Sample Lane\nRiverton",
        "Ihr Antrag wurde abgelehnt",
        "Too &lt;loud&gt;.",
        "Rechtsbehelfsbelehrung</h3>\n  <p class=\"written\">",
        "Widerspruch einlegen",
    ] {
        assert_mentions(letter, words);
    }
}

#[tokio::test]
async fn the_second_of_two_clerks_is_told_who_did_what_and_keeps_what_they_typed() {
    let office = Office::start().await;
    let colleague = office.cli(&["token", "create", "sample-colleague", "--role", "clerk"]).await;
    let application = office.application_under_review().await;
    let case = format!("/desk/{}", application.id);
    let deny = async |revision: &Value| {
        let revision = revision.to_string();
        let fields = [("revision", &*revision), ("decision", "DENIED"), ("detail", "My reasons.")];
        post(&office, colleague.stdout.trim(), &case, &fields).await
    };
    let shown = office.status(&application).await["revision"].take();
    office.open_as_clerk(&case).await.says(200, &format!(r#"name="revision" value="{shown}""#));

    // It is under review again, so only the revision can tell that the colleague is behind.
    office.ask_for_a_plan(&application).await;
    office.assistant().await.file(&application, &["SITE_PLAN"]).await;
    let told = deny(&shown).await;
    told.says(409, "My reasons.</textarea>").says(409, r#"value="DENIED" required checked"#);
    let problem = told.html.split("<h1>").next().unwrap();
    for words in ["More information asked for", "The plan shows no exits.", "by sample-clerk"] {
        assert_mentions(problem, words);
    }
    assert!(!problem.contains("Payment received"));

    let shown = office.status(&application).await["revision"].take();
    office.approve(&application).await;
    deny(&shown).await.says(409, "What you wrote").says(409, "My reasons.");
    assert_eq!(office.status(&application).await["status"], "Approved");
}

#[tokio::test]
async fn a_clerk_asks_for_any_kind_of_document_by_a_date() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let case = office.open_as_clerk(&format!("/desk/{}", application.id)).await;
    case.says(200, r#"name="needs" value="NOISE_PLAN""#).says(200, r#"<path class="land" d="M"#);
    let ask = async |date: &str| {
        let fields = [
            ("decision", "MORE_INFO"),
            ("detail", "Why"),
            ("needs", "NOISE_PLAN"),
            ("respond_by", date),
        ];
        act(&office, &application, "", &fields).await
    };

    ask("soon").await.says(422, "Write the date like").says(422, r#"value="NOISE_PLAN" checked"#);
    ask(&day(-3).to_string()).await.says(422, "The decision was not saved");
    ask(&day(5).to_string()).await.says(200, "More information needed");

    let status = office.status(&application).await;
    assert_eq!(status["needs"], json!(["NOISE_PLAN"]));
    assert_mentions(&status["respond_by"], &format!("{}T23:59:59", day(5)));
}

#[tokio::test]
async fn a_permit_is_revoked_and_is_reopened_only_while_its_place_is_free() {
    let office = Office::start().await;
    let application = in_review(&office, 60, json!({})).await;
    office.approve(&application).await;
    office.page(&application, "").await.says(200, "/permit.pdf");

    act(&office, &application, "/revoke", &[("reason", " ")]).await.says(422, "Give your reasons");
    act(&office, &application, "/revoke", &[("reason", "Flooded.")]).await;
    assert_lists(&office, "/desk/unseen", &[&application]).await;
    let page = office.page(&application, "").await;
    page.says(200, "Flooded.").says(200, "How to appeal").says(200, "You can appeal until");
    assert!(!page.html.contains("/permit.pdf"));

    let assistant = office.assistant().await;
    let rival = apply(&assistant, 60, "Riverside Meadow", json!({})).await;
    office.page(&rival, "").await.says(200, "The place is held for you until");
    let reopen = async || act(&office, &application, "/reopen", &[("reason", "Dry again.")]).await;
    reopen().await.says(409, "This place is taken").says(409, "Dry again.</textarea>");
    assistant.succeed("withdraw_application", json!({"application_id": rival.id})).await;
    reopen().await.says(200, "Application reopened");
}

#[tokio::test]
async fn a_deposit_survives_a_reassessment_and_is_returned_less_what_is_kept() {
    let office = Office::start().await;
    let application = in_review(&office, 60, json!({})).await;
    let line = |description, amount, kind| {
        [("description", description), ("amount", amount), ("kind", kind)]
    };
    let lines = [line("Land", "370", "refundable"), line("Lawn", "100", "deposit")].concat();
    let case =
        act(&office, &application, "/fees", &[&lines[..], &[("reason", "Why")]].concat()).await;
    case.says(200, r#"value="deposit" selected"#);
    office.approve(&application).await;
    office.page(&application, "").await.says(200, "Deposit held</th><td>€100.00");
    office.clock.advance(DAY * 62);
    let keep = async |amount| {
        act(&office, &application, "/deposit", &[("kept", amount), ("reason", "Ruts.")]).await
    };

    keep("101").await.says(422, r#"name="kept" value="101""#);
    keep("30").await.says(200, "Deposit settled (€70.00), €30.00 kept");

    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([7000]));
}

#[tokio::test]
async fn a_closure_keeps_new_bookings_out_and_marks_old_ones_until_it_is_lifted() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = apply(&assistant, 60, "Riverside Meadow", json!({})).await;
    let parcel = text(&assistant.parcel("Riverside Meadow").await["parcel_id"]);
    let path = format!("/desk/parcels/{parcel}");
    office.open_as_clerk("/desk/parcels?q=riverside").await.says(200, &path);
    office.open_as_clerk(&format!("/desk/{}", application.id)).await.says(200, &path);
    let close = async |from: Date, until: Date| {
        let (from, until) = (from.to_string(), until.to_string());
        let fields = [("from", &*from), ("until", &until), ("reason", "New <turf>")];
        post(&office, &office.clerk, &path, &fields).await
    };

    close(day(61), day(59)).await.says(422, "must be later").says(422, "New &lt;turf&gt;");
    let closed = close(day(59), day(61)).await;

    closed.says(200, "Falls in a closure").says(200, "by sample-clerk");
    assert_eq!(closed.html.matches("<td class=\"closed\">").count(), 3);
    assert_eq!(commit(&assistant, 61, "Riverside Meadow", json!({})).await["committed"], false);

    let closure = closed.html.split("name=\"closure\" value=\"").nth(1).unwrap();
    let closure = [("closure", closure.split('"').next().unwrap())];
    let lifted = post(&office, &office.clerk, &format!("{path}/lift"), &closure).await;
    assert_eq!(lifted.html.matches("<td class=\"held\">").count(), 1);
    assert_eq!(commit(&assistant, 61, "Riverside Meadow", json!({})).await["committed"], true);
}

#[tokio::test]
async fn every_page_and_form_of_the_desk_is_for_clerks_only() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let case = |form| format!("/{}/{form}", application.id);
    let pages = [
        "".into(),
        "/unseen".into(),
        "/parcels".into(),
        "/parcels/any".into(),
        "/clashes".into(),
        "/clashes/any".into(),
        case("letter"),
    ];
    let forms =
        ["cancel", "deposit", "fees", "letter", "reopen", "repaid", "revoke", "transfer"].map(case);
    let forms = forms.into_iter().chain([
        "/parcels/any".into(),
        "/parcels/any/lift".into(),
        "/clashes/any".into(),
    ]);

    let pages = pages.into_iter().map(|path| (Method::GET, path));
    for (method, path) in pages.chain(forms.map(|path| (Method::POST, path))) {
        let status = if method == Method::GET { 200 } else { 403 };
        let as_citizen =
            request(method, office.url(&format!("/desk{path}"))).bearer_auth(&office.citizen);
        Page::load(as_citizen).await.says(status, "Sign in to work on applications");
    }
}
