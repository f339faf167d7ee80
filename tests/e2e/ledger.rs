//! The books: transfers, reversals, offsets, exports, pretend money, and what Stripe does by itself.

use jiff::SignedDuration;
use reqwest::Method;

use crate::{
    fixtures::{Fixture, service_with},
    papers::export,
    support::{service::Program, *},
};

const DAY: SignedDuration = SignedDuration::from_hours(24);

pub async fn desk(office: &Office, path: &str) -> Page {
    office.open_as_clerk(&format!("/desk{path}")).await
}

/// Sends one of the case page's forms.
pub async fn post(
    office: &Office,
    case: &Application,
    form: &str,
    fields: &[(&str, &str)],
) -> Answer {
    let url = office.url(&format!("/desk/{}/{form}", case.id));
    send(request(Method::POST, url).bearer_auth(&office.clerk).form(fields)).await
}

async fn revision(office: &Office, case: &Application) -> String {
    office.status(case).await["revision"].to_string()
}

pub async fn transfer(office: &Office, case: &Application, amount: i64, line: &str) -> Answer {
    office.as_clerk(case, "transfers", json!({"amount_minor": amount, "statement": line})).await
}

pub async fn deny(office: &Office, case: &Application) {
    office.decide(case, json!({"decision": "DENIED", "detail": "Birds nest there."})).await.ok();
}

pub async fn reverse(office: &Office, case: &Application, id: &Value) {
    office.as_clerk(case, "reversals", json!({"id": id, "detail": "A. Sample's slip"})).await.ok();
}

pub async fn agreed() -> (Stripe, Office, Application) {
    let (stripe, office) = Stripe::with_office(Mode::InProcess).await;
    let case = office.assistant().await.apply_and_agree().await;
    (stripe, office, case)
}

async fn paid_by_card() -> (Stripe, Office, Application, Value) {
    let (stripe, office, case) = agreed().await;
    office.assistant().await.pay(&case, "pm_ok").await;
    let charge = stripe.books().intents[0].clone();
    (stripe, office, case, charge)
}

pub async fn until_discrepancies(office: &Office, causes: Value) -> Value {
    eventually("the discrepancies", async || {
        let listed = office.cli(&["discrepancies", "--json"]).await.stdout;
        Some(serde_json::from_str(&listed).unwrap()).filter(|it| each(it, "/cause") == causes)
    })
    .await
}

/// In minor units.
pub fn sum<'a>(rows: impl IntoIterator<Item = &'a Value>, column: &str) -> i64 {
    rows.into_iter().map(|row| text(&row[column]).replace('.', "").parse::<i64>().unwrap()).sum()
}

pub async fn totals(office: &Office) -> [i64; 4] {
    let rows = export(office, "payments.csv").await;
    ["moved", "fees", "deposit", "unallocated"].map(|it| sum(rows.as_array().unwrap(), it))
}

#[tokio::test]
async fn a_refund_that_stripe_refuses_is_a_discrepancy_and_no_order_to_pay() {
    for code in ["charge_disputed", "charge_already_refunded"] {
        let (stripe, office, case, _) = paid_by_card().await;
        stripe.books().refund_refusal = Some((400, code));

        deny(&office, &case).await;

        let listed = until_discrepancies(&office, json!([code])).await;
        assert!(!desk(&office, "").await.says(200, code).html.contains("Refunds to send"));
        let id = text(&listed[0]["id"]);
        let fields = [("discrepancy", &*id), ("shown", "35000"), ("reason", "The bank has it")];
        for _ in 0..2 {
            let url = office.url("/desk/discrepancies");
            let settling = request(Method::POST, url).bearer_auth(&office.clerk).form(&fields);
            assert_eq!(send(settling).await.status, 303);
        }
        assert!(!desk(&office, "").await.html.contains("Refunds to send"));
        until_discrepancies(&office, json!([])).await;
        desk(&office, &format!("/{}", case.id)).await.says(200, "The bank has it");
    }
}

#[tokio::test]
async fn a_dispute_holds_the_refund_back_until_it_is_won() {
    let (stripe, office, case, charge) = paid_by_card().await;

    stripe.dispute(&office, &charge, "needs_response").await;

    until_discrepancies(&office, json!(["fraudulent, needs_response"])).await;
    assert_eq!(totals(&office).await, [0, 47_000, 0, -47_000]);
    deny(&office, &case).await;
    office.until_refunds(&case, json!(["held"])).await;
    stripe.dispute(&office, &charge, "won").await;
    eventually("the refund", async || (totals(&office).await[0] == 12_000).then_some(())).await;
    until_discrepancies(&office, json!([])).await;
    assert_eq!(stripe.moved()[1], [35_000]);
    assert!(!office.stores(ADDRESS).await);
}

#[tokio::test]
async fn a_refund_in_the_dashboard_is_not_made_again_though_no_webhook_told_of_it() {
    let (stripe, office, case, charge) = paid_by_card().await;
    stripe.refund_by_hand(&charge, 10_000);

    deny(&office, &case).await;

    let listed =
        until_discrepancies(&office, json!(["succeeded", "returned_outside_the_office"])).await;
    let id = text(&listed[1]["id"]);
    assert!(office.cli(&["discrepancies", "--clear", &id, "--refund", "250"]).await.succeeded);
    desk(&office, "").await.says(200, "€250.00 is to be refunded");
    assert_eq!(stripe.moved()[1], [10_000]);
    assert_eq!(totals(&office).await, [37_000, 37_000, 0, 0]);
}

#[tokio::test]
async fn a_refund_that_the_key_may_not_make_is_listed_and_counted_until_it_goes() {
    let (stripe, office, case, _) = paid_by_card().await;
    stripe.books().refund_refusal = Some((403, ""));

    deny(&office, &case).await;

    until_discrepancies(&office, json!(["key_refused"])).await;
    let token = office.cli(&["token", "create", "scraper", "--role", "metrics"]).await.stdout;
    let scraped = send(request(Method::GET, office.url("/metrics")).bearer_auth(token.trim()));
    assert_mentions(scraped.await.text, "permit_office_discrepancies 1");
    stripe.books().refund_refusal = None;
    eventually("the refund", async || {
        office.clock.advance(SignedDuration::from_mins(1));
        (stripe.moved()[1] == [35_000]).then_some(())
    })
    .await;
    until_discrepancies(&office, json!([])).await;
}

#[tokio::test]
async fn a_checkout_whose_end_is_not_known_is_being_confirmed_and_the_hold_waits() {
    for is_down in [false, true] {
        let (stripe, office, case) = agreed().await;
        let unpaid = office.assistant().await.apply().await;
        stripe.pay_at(&office.check_out(&case).await.unwrap()).unwrap();
        stripe.books().sessions[0]["payment_intent"]["status"] = json!("requires_action");
        stripe.books().is_down = is_down;

        office.page(&case, "/paid").await;

        office.page(&case, "").await.says(200, "being confirmed");
        assert_eq!(send(office.visit(Method::POST, &case, "/pay")).await.status, 303);
        office.clock.advance(DAY * 30);
        office.until_status(&unpaid, "Expired").await;
        stripe.books().sessions[0]["payment_intent"]["status"] = json!("succeeded");
        stripe.books().is_down = false;
        assert_eq!(office.show(&case).await["status"], "UnderReview");
    }
}

#[tokio::test]
async fn money_from_a_test_key_stays_pretend_after_the_town_goes_live() {
    let (stripe, mut office, case) = agreed().await;
    office.reconfigure("sk_sample", "sk_test_sample").await;
    assert_eq!(office.assistant().await.pay(&case, "pm_ok").await["sandbox"], true);

    office.reconfigure("sk_test_sample", "sk_sample").await;

    until_discrepancies(&office, json!(["stripe"])).await;
    office.page(&case, "").await.says(200, "no real money");
    office.reassess(&case, 50_000).await.ok();
    assert!(!office.page(&case, "").await.html.contains("no real money moves"));
    stripe.books().refund_refusal = Some((400, "resource_missing"));
    deny(&office, &case).await;
    office.until_refunds(&case, json!(["succeeded"])).await;
    assert_eq!(each(&export(&office, "payments.csv").await, "/pretend"), json!(["true", "true"]));
    assert_eq!(export(&office, "cases.csv").await[0]["pretend"], "true");
}

#[tokio::test]
async fn pretend_payments_are_served_in_public_only_as_a_trial() {
    let mut office = Office::start().await;
    let public = "public_url = 'https://permits.example";
    let own = format!("public_url = '{}", office.url(""));
    for cause in ["the sandbox", "secret_key is a test key"] {
        office.stop().await;
        office.edit_config(&own, public);
        let serving =
            tokio::time::timeout(std::time::Duration::from_secs(20), office.cli(&["serve"]));
        let refused = serving.await.expect("it serves");
        assert!(!refused.succeeded);
        assert_mentions(&refused.stderr, cause);
        assert_mentions(&refused.stderr, "payments.trial");

        office.edit_config("catalogue =", "payments.trial = true\ncatalogue =");
        office.resume().await;
        office.edit_config("payments.trial = true\n", "");
        office.edit_config(public, &own);
        if cause == "the sandbox" {
            Stripe::serve(&mut office).await;
            office.edit_config("sk_sample", "sk_test_sample");
        }
    }
}

#[tokio::test]
async fn check_reports_a_sample_or_mistyped_iban() {
    let (_stripe, office) = Stripe::with_office(Mode::InProcess).await;
    let mut iban = "DE00 SAMPLE";
    for (next, result) in [
        ("DE00 0000 0000 0000 0000 00", "failed"),
        ("DE89 3704 0044 0532 0130 00", "failed"),
        ("DE89 3704 0044 0532 0130 01", "failed"),
        ("de62 3704 0044 0532 0130 01", "ok"),
    ] {
        office.edit_config(std::mem::replace(&mut iban, next), next);
        let report: Value =
            serde_json::from_str(&office.cli(&["check", "--json"]).await.stdout).unwrap();
        let mut findings = report["findings"].as_array().unwrap().iter();
        let found = findings.find(|it| it["subject"] == "payments.transfer.iban").unwrap();
        assert_eq!(found["result"], result, "{next}");
    }
}

#[tokio::test]
async fn a_transfer_that_does_not_fit_is_asked_about_and_a_wrong_one_is_reversed() {
    let (_stripe, office, case) = agreed().await;
    let shown = revision(&office, &case).await;
    let slip = [("revision", &*shown), ("amount", "47000"), ("statement", "Line 1")];

    let asked = post(&office, &case, "transfer", &slip).await;

    assert_mentions(asked.text, "€46,530.00");
    transfer(&office, &case, 4_700_000, "Line 1").await.is_problem(409, "confirm");
    assert_eq!(office.status(&case).await["status"], "AwaitingPayment");
    post(&office, &case, "transfer", &[&slip[..], &[("confirmed", "on")]].concat()).await;
    let id = text(&office.show(&case).await["payments"][0]["id"]);
    for _ in 0..2 {
        let reversal = [("entry", &*id), ("reason", "Typed in cents")];
        assert_eq!(post(&office, &case, "reverse", &reversal).await.status, 303);
    }
    assert_eq!(office.status(&case).await["status"], "AwaitingPayment");
    assert!(!desk(&office, "").await.html.contains("Refunds to send"));
    transfer(&office, &case, 47_000, "Line 1").await.ok();
    assert_eq!(totals(&office).await, [47_000, 47_000, 0, 0]);
    let rows = export(&office, "payments.csv").await;
    let reversal = rows.as_array().unwrap().iter().find(|it| it["kind"] == "reversal").unwrap();
    assert_eq!(
        [&reversal["reverses"], &reversal["booked_by"], &reversal["reason"]],
        [&rows[0]["entry"], &json!("clerk:sample-clerk"), &json!("Typed in cents")]
    );
}

#[tokio::test]
async fn a_line_counts_once_however_it_is_typed_and_can_pay_several_cases() {
    let (_stripe, office, case) = agreed().await;
    let other = office.assistant().await.apply_and_agree().await;
    let shown = revision(&office, &case).await;
    let form = |line| [("revision", &*shown), ("amount", "470"), ("statement", line)];

    for line in ["No. 7, line 3", "No. 7, line 3", "no 07 / LINE 3"] {
        assert_eq!(post(&office, &case, "transfer", &form(line)).await.status, 303);
    }
    let colleagues = post(&office, &case, "transfer", &form("Third on the seventh")).await;

    assert_eq!(colleagues.status, 409);
    assert_mentions(colleagues.text, "No. 7, line 3");
    transfer(&office, &other, 47_000, "NO 7 LINE 3").await.is_problem(409, &case.reference);
    let flags = ["--amount", "470", "--statement", "No. 7, line 3", "--value-date", "2026-01-05"];
    let shared = office.cli(&[&["transfer", &other.id, "--confirm"], &flags[..]].concat()).await;
    assert_mentions(shared.stdout, "UnderReview");
    let rows = export(&office, "payments.csv").await;
    assert_eq!(each(&rows, "/moved"), json!(["470.00", "470.00"]));
    assert_eq!(rows[1]["value_date"], "2026-01-05");
}

#[tokio::test]
async fn a_permit_whose_transfer_is_reversed_is_a_discrepancy_until_the_right_one_is_recorded() {
    let (_stripe, office, case) = agreed().await;
    transfer(&office, &case, 50_000, "line 1").await.ok();
    office.approve(&case).await;

    reverse(&office, &case, &office.show(&case).await["payments"][0]["id"]).await;

    until_discrepancies(&office, json!(["transfer_reversed"])).await;
    transfer(&office, &case, 47_000, "line 1").await.ok();
    until_discrepancies(&office, json!([])).await;
    office.until_refunds(&case, json!(["cancelled"])).await;
    assert_eq!(totals(&office).await, [47_000, 47_000, 0, 0]);
}

#[tokio::test]
async fn what_is_owed_and_what_is_due_offset() {
    let (_stripe, office, denied) = agreed().await;
    let expired = office.assistant().await.apply_and_agree().await;
    transfer(&office, &denied, 47_000, "line 1").await.ok();
    deny(&office, &denied).await;
    office.clock.advance(DAY * 30);
    office.until_status(&expired, "Expired").await;
    let late = [("amount", "500"), ("statement", "line 2")];
    assert_mentions(post(&office, &expired, "transfer", &late).await.text, "has ended");
    transfer(&office, &expired, 50_000, "line 2").await.ok();

    for case in [&denied, &expired] {
        let reopened = office.as_clerk(case, "reopening", json!({"detail": "On appeal"})).await;
        assert_eq!(reopened.ok()["status"], "UnderReview");
    }

    office.until_refunds(&denied, json!(["cancelled"])).await;
    desk(&office, "").await.says(200, "€30.00 is to be refunded");
    assert_eq!(totals(&office).await, [97_000, 94_000, 0, 3000]);
}

#[tokio::test]
async fn a_refund_is_booked_on_the_day_that_it_is_sent_and_a_deposit_apart_from_fees() {
    let (_stripe, office, case) = agreed().await;
    let bill = ["--kept-fee", "Handling=20", "--fee", "Land=350", "--deposit", "Lawn=100"];
    office.cli(&[&["reassess", &case.id, "--detail", "Why"], &bill[..]].concat()).await;
    office.assistant().await.succeed("acknowledge_fees", json!({})).await;
    transfer(&office, &case, 47_000, "line 1").await.ok();
    deny(&office, &case).await;
    let cut = (office.clock.now() + DAY * 4).strftime("%F").to_string();
    let before = export(&office, &format!("payments.csv?until={cut}")).await;
    office.clock.advance(DAY * 9);

    let refund = office.show(&case).await["refunds"][0]["id"].take();
    for _ in 0..2 {
        assert_eq!(post(&office, &case, "repaid", &[("refund", &text(&refund))]).await.status, 303);
    }

    assert_eq!(export(&office, &format!("payments.csv?until={cut}")).await, before);
    let after = export(&office, &format!("payments.csv?from={cut}")).await;
    let split = |row: &Value| ["moved", "fees", "deposit"].map(|it| text(&row[it]));
    assert_eq!(split(&before[0]), ["470.00", "370.00", "100.00"]);
    assert_eq!(split(&after[0]), ["-450.00", "-350.00", "-100.00"]);
    let lines = export(&office, "fees.csv").await;
    assert_eq!(each(&lines, "/description"), json!(["Handling", "Land", "Lawn", "Land", "Lawn"]));
    assert_eq!(sum(lines.as_array().unwrap(), "amount"), 2000);
    reverse(&office, &case, &refund).await;
    office.until_refunds(&case, json!(["owed"])).await;
    assert_eq!(totals(&office).await, [47_000, 37_000, 10_000, 0]);
}

#[tokio::test]
async fn the_pay_button_takes_only_what_it_showed() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let case = assistant.apply_and_agree().await;
    let page = office.page(&case, "/pay").await;
    office.reassess(&case, 67_000).await.ok();
    assistant.succeed("acknowledge_fees", json!({})).await;
    let press = async |page: &Page| {
        let shown = ["bill_version", "amount_minor"].map(|name| (name, page.value_of(name)));
        Page::load(office.visit(Method::POST, &case, "/pay").form(&shown)).await
    };

    let asked_again = press(&page).await;

    asked_again.says(409, "Pay €670.00").says(409, "Nothing was taken");
    assert_eq!(office.show(&case).await["payments"], json!([]));
    press(&asked_again).await;
    assert_eq!(office.show(&case).await["paid_minor"], 67_000);
}

#[tokio::test]
async fn a_stale_reassessment_comes_back_with_the_colleagues_change_in_it() {
    let office = Office::start().await;
    let case = office.application_under_review().await;
    let reassess = async |fees: &[&str]| {
        office.cli(&[&["reassess", &case.id, "--detail", "Why"], fees].concat()).await
    };
    reassess(&["--fee", "Land=100", "--fee", "Water=5"]).await;
    let page = desk(&office, &format!("/{}", case.id)).await;
    reassess(&["--fee", "Land=100", "--fee", "Stewards=30"]).await;
    let (revision, shown) = (page.value_of("revision"), page.value_of("shown_lines"));
    let mut form = vec![("revision", &*revision), ("shown_lines", &*shown), ("reason", "Mine")];
    for (description, amount) in [("Land", "90"), ("Water", "5")] {
        form.extend([("description", description), ("amount", amount), ("kind", "refundable")]);
    }

    let again = post(&office, &case, "fees", &form).await;

    let has = |value| again.text.contains(&format!("value=\"{value}\""));
    assert_eq!((again.status, ["Stewards", "90", "Water"].map(has)), (409, [true, true, false]));
}

#[tokio::test]
async fn erasure_takes_a_clerks_fee_line_and_reasons_and_leaves_the_figures() {
    let (_stripe, mut office, case) = agreed().await;
    office
        .cli(&["reassess", &case.id, "--kept-fee", "Ramp for A. Sample=25", "--detail", "Why"])
        .await;
    office.assistant().await.succeed("acknowledge_fees", json!({})).await;
    transfer(&office, &case, 2500, "From A. Sample").await.ok();
    reverse(&office, &case, &office.show(&case).await["payments"][0]["id"]).await;
    transfer(&office, &case, 2500, "From A. Sample").await.ok();
    deny(&office, &case).await;

    office.clock.advance(DAY * 800);
    office.restart().await;

    eventually("the erasure", async || {
        (export(&office, "cases.csv").await[0]["erased"] == "true").then_some(())
    })
    .await;
    for words in ["A. Sample", "from a sample"] {
        eventually(words, async || (!office.stores(words).await).then_some(())).await;
    }
    assert_eq!(totals(&office).await, [2500, 2500, 0, 0]);
}

#[tokio::test]
async fn the_upgrade_builds_the_ledger_and_erases_the_fee_lines_of_erased_cases() {
    let fixture = Fixture::read("office-1-money.sql", "");
    let config = "catalogue = 'catalogue.toml'\npayments.provider = 'sandbox'";
    let office = service_with(&fixture, Program::Office, config).await;
    std::fs::write(office.folder.path().join("catalogue.toml"), permit_office::SAMPLE_CATALOGUE)
        .unwrap();
    let rows = async |table| {
        let printed = office.cli(&["export", table]).await.stdout;
        let mut reader = csv::Reader::from_reader(printed.as_bytes());
        let names = reader.headers().unwrap().clone();
        Vec::from_iter(
            reader.records().map(|row| Value::from_iter(names.iter().zip(&row.unwrap()))),
        )
    };

    let (payments, lines) = (rows("payments").await, rows("fees").await);

    let figures =
        |row: &Value| ["moved", "fees", "deposit", "unallocated"].map(|it| sum([row], it));
    assert_eq!(
        Vec::from_iter(payments.iter().map(figures)),
        [
            [13_000, 2500, 10_000, 500],
            [-500, 0, 0, -500],
            [-6000, 0, -6000, 0],
            [0, 4000, -4000, 0]
        ]
    );
    assert_eq!(each(&json!(lines), "/amount"), json!(["25.00", "40.00"]));
    let shown = office.cli(&["show", "app_1", "--json"]).await.stdout;
    assert!(shown.contains("reassessed") && !shown.contains("A. Sample"), "{shown}");
}
