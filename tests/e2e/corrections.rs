//! Putting the books right: money that has really moved stays in the balance.

use lasthop_db::sql;

use crate::{
    closed_places::close_the_meadow,
    ledger::{agreed, deny, desk, post, reverse, sum, totals, transfer, until_discrepancies},
    papers::export,
    support::*,
};

async fn reverse_the_first_payment(office: &Office, case: &Application) {
    reverse(office, case, &office.show(case).await["payments"][0]["id"]).await;
}

/// Gives its id.
async fn send_the_refund(office: &Office, case: &Application) -> String {
    let refund = office.at_the_desk(case, "").await.value_of("refund");
    assert_eq!(post(office, case, "repaid", &[("refund", &refund)]).await.status, 303);
    refund
}

async fn reopen(office: &Office, case: &Application) {
    office.as_clerk(case, "reopening", json!({"detail": "On appeal"})).await.ok();
}

async fn owed(office: &Office, case: &Application) -> i64 {
    let shown = office.show(case).await;
    let owed = shown["refunds"].as_array().unwrap().iter().filter(|it| it["state"] == "owed");
    owed.map(|it| it["amount_minor"].as_i64().unwrap()).sum()
}

/// Real, then pretend.
async fn fee_lines(office: &Office) -> [i64; 2] {
    let rows = export(office, "fees.csv").await;
    ["false", "true"].map(|mark| {
        sum(rows.as_array().unwrap().iter().filter(|it| it["pretend"] == mark), "amount")
    })
}

async fn denied() -> (Stripe, Office, Application) {
    let (stripe, office, case) = agreed().await;
    transfer(&office, &case, 47_000, "line 1").await.ok();
    deny(&office, &case).await;
    (stripe, office, case)
}

/// Of its 470, a deposit is 100, and the town keeps 245 if it is withdrawn.
async fn permit_without_its_transfer() -> (Stripe, Office, Application) {
    let (stripe, office, case) = agreed().await;
    let bill = ["--kept-fee", "Handling=120", "--fee", "Land=250", "--deposit", "Lawn=100"];
    office.cli(&[&["reassess", &case.id, "--detail", "Why"], &bill[..]].concat()).await;
    office.assistant().await.succeed("acknowledge_fees", json!({})).await;
    transfer(&office, &case, 47_000, "line 1").await.ok();
    office.approve(&case).await;
    reverse_the_first_payment(&office, &case).await;
    (stripe, office, case)
}

async fn withdraw(office: &Office, case: &Application) -> Value {
    let assistant = office.assistant().await;
    assistant.succeed("withdraw_application", json!({"application_id": case.id})).await
}

#[tokio::test]
async fn a_corrected_transfer_is_not_refunded_twice() {
    for (amount, is_denied, kept) in [(47_000, true, 12_000), (50_000, false, 47_000)] {
        let (_stripe, office, case) = agreed().await;
        transfer(&office, &case, amount, "line 1").await.ok();
        if is_denied {
            deny(&office, &case).await;
        }
        send_the_refund(&office, &case).await;
        reverse_the_first_payment(&office, &case).await;
        desk(&office, "/discrepancies").await.says(200, "no payment covers");

        let again = [("amount", &*(amount / 100).to_string()), ("statement", "line 2")];
        assert_eq!(post(&office, &case, "transfer", &again).await.status, 303);

        assert_eq!(owed(&office, &case).await, 0);
        until_discrepancies(&office, json!([])).await;
        assert_eq!(totals(&office).await, [kept, kept, 0, 0]);
        assert_eq!(fee_lines(&office).await, [kept, 0]);
    }
}

#[tokio::test]
async fn a_refund_without_a_payment_that_is_settled_does_not_come_off_the_next_transfer() {
    let (_stripe, office, case) = agreed().await;
    transfer(&office, &case, 50_000, "line 1").await.ok();
    let refund = send_the_refund(&office, &case).await;
    reverse_the_first_payment(&office, &case).await;
    assert!(office.cli(&["discrepancies", "--clear", &refund]).await.succeeded);

    assert_eq!(transfer(&office, &case, 47_000, "line 2").await.ok()["status"], "UnderReview");

    until_discrepancies(&office, json!([])).await;
}

#[tokio::test]
async fn an_old_reverse_form_asks_again_and_a_second_click_is_the_first() {
    let (_stripe, office, case) = denied().await;
    let refund = send_the_refund(&office, &case).await;
    let typed = [("entry", &*refund), ("reason", "Not sent yet")];
    let page = office.at_the_desk(&case, "").await;
    for _ in 0..2 {
        assert_eq!(page.submit_as(&office.clerk, "/reverse", &typed).await.status, 200);
    }
    send_the_refund(&office, &case).await;

    let asked = page.submit_as(&office.clerk, "/reverse", &typed).await;

    asked.says(409, "changed while you were working").says(409, "value=\"Not sent yet\"");
    let stale = json!({"id": refund, "detail": "Why", "revision": 1});
    assert_eq!(office.as_clerk(&case, "reversals", stale).await.status, 409);
    office.until_refunds(&case, json!(["repaid"])).await;
    asked.submit_as(&office.clerk, "/reverse", &typed).await;
    office.until_refunds(&case, json!(["owed"])).await;
}

#[tokio::test]
async fn a_refund_that_was_sent_before_it_was_offset_is_booked_and_due_again() {
    let (_stripe, office, case) = denied().await;
    let page = office.at_the_desk(&case, "").await;
    reopen(&office, &case).await;

    let asked = page.submit_as(&office.clerk, "/repaid", &[]).await;

    asked.says(409, "If you have sent it already").says(409, "<details open>");
    assert_eq!(totals(&office).await[0], 47_000);
    for _ in 0..2 {
        assert_eq!(asked.submit_as(&office.clerk, "/repaid", &[]).await.status, 200);
    }
    assert_eq!(office.status(&case).await["status"], "FeesAssessed");
    deny(&office, &case).await;
    assert_eq!(owed(&office, &case).await, 0);
    assert_eq!(totals(&office).await, [12_000, 12_000, 0, 0]);
}

#[tokio::test]
async fn an_offset_refund_that_is_booked_after_the_next_decision_replaces_its_refund_or_is_missing()
{
    for (decision, causes) in
        [("DENIED", json!([])), ("APPROVED", json!(["cancelled_refund_sent"]))]
    {
        let (_stripe, office, case) = denied().await;
        let refund = office.at_the_desk(&case, "").await.value_of("refund");
        reopen(&office, &case).await;
        office.decide(&case, json!({"decision": decision, "detail": "Why"})).await.ok();

        assert!(office.cli(&["repaid", &case.id, &refund]).await.succeeded);

        assert_eq!(owed(&office, &case).await, 0);
        until_discrepancies(&office, causes).await;
        assert_eq!(fee_lines(&office).await, [12_000, 0]);
    }
}

#[tokio::test]
async fn refunds_that_together_exceed_their_transfer_are_owed_once_when_they_are_reversed() {
    let (_stripe, office, case) = denied().await;
    let first = office.at_the_desk(&case, "").await.value_of("refund");
    reopen(&office, &case).await;
    deny(&office, &case).await;
    let shown = office.show(&case).await;
    let second = shown["refunds"].as_array().unwrap().iter().find(|it| it["state"] == "owed");
    let refunds = [text(&second.unwrap()["id"]), first];
    for refund in &refunds {
        assert!(office.cli(&["repaid", &case.id, refund]).await.succeeded);
    }
    transfer(&office, &case, 35_000, "line 2").await.ok();
    until_discrepancies(&office, json!([])).await;

    for refund in refunds {
        reverse(&office, &case, &json!(refund)).await;
    }

    assert_eq!(owed(&office, &case).await, 47_000 + 35_000 - 12_000);
}

#[tokio::test]
async fn a_case_that_an_earlier_version_left_due_and_owed_is_offset_at_the_start() {
    let (_stripe, mut office, case) = denied().await;
    office.stop().await;
    let database = office.open_database().await;
    let stored = sql("SELECT state FROM applications").one(&database);
    let lasthop_db::Json::<Value>(mut state) = stored.await.unwrap();
    (state["status"], state["ruling"]) = (json!("AwaitingPayment"), Value::Null);
    let transaction = database.write().await.unwrap();
    let reopening = sql("UPDATE applications SET state = $1, finished = 0, closed_at = NULL");
    reopening.bind_json(&state).run(&transaction).await.unwrap();
    transaction.commit().await.unwrap();

    office.resume().await;

    assert_eq!(office.status(&case).await["status"], "UnderReview");
    assert_eq!(owed(&office, &case).await, 0);
    office.page(&case, "").await.says(200, "Refund offset against the fees");
}

#[tokio::test]
async fn the_fee_lines_keep_real_and_pretend_money_apart() {
    let mut office = Office::start().await;
    let case = office.application_under_review().await;
    let _stripe = Stripe::serve(&mut office).await;
    office.restart().await;
    office.reassess(&case, 50_000).await.ok();
    office.assistant().await.succeed("acknowledge_fees", json!({})).await;
    transfer(&office, &case, 3000, "line 1").await.ok();
    assert_eq!(fee_lines(&office).await, [3000, 47_000]);

    // The migration books all of a case's lines under its last payment.
    let database = office.open_database().await;
    let transaction = database.write().await.unwrap();
    let as_migrated = sql(
        "UPDATE ledger SET payment = (SELECT idempotency_key FROM payments WHERE pretend = 0) WHERE kind = 'fee_line'",
    );
    as_migrated.run(&transaction).await.unwrap();
    transaction.commit().await.unwrap();
    office.restart().await;
    assert_eq!(fee_lines(&office).await, [3000, 47_000]);

    reverse_the_first_payment(&office, &case).await;
    assert_eq!(fee_lines(&office).await, [3000, 0]);
    transfer(&office, &case, 47_000, "line 2").await.ok();
    assert_eq!(fee_lines(&office).await, [50_000, 0]);
}

#[tokio::test]
async fn during_a_shortfall_only_what_the_office_has_is_promised_back() {
    let (_stripe, office, case) = permit_without_its_transfer().await;
    office.page(&case, "").await.says(200, "€470.00 is missing").lacks(">Paid<");
    transfer(&office, &case, 40_000, "line 2").await.ok();

    office.page(&case, "").await.says(200, "€70.00 is missing").says(200, "Paid</th><td>€400.00");
    assert_eq!(office.page(&case, "/withdraw").await.value_of("refund_minor"), "15500");
    assert_eq!(withdraw(&office, &case).await["refund_minor"], 15_500);
    assert_eq!(owed(&office, &case).await, 15_500);
}

#[tokio::test]
async fn a_closure_offers_to_refund_only_what_the_office_has() {
    let (_stripe, office, case) = permit_without_its_transfer().await;
    transfer(&office, &case, 40_000, "line 2").await.ok();
    close_the_meadow(&office).await;
    let clashes = office.cli(&["calendar", "clashes"]).await.stdout;
    let closure = clashes.split_once("falls in").unwrap().1.split_whitespace().next().unwrap();

    let offer = office.cli(&["calendar", "cancel", closure]).await.stdout;

    assert_mentions(offer, "refund €400.00");
}

#[tokio::test]
async fn a_transfer_for_a_closed_place_whose_fees_are_not_agreed_is_owed_back() {
    let (_stripe, office) = Stripe::with_office(Mode::InProcess).await;
    let case = office.assistant().await.apply_and_file().await;
    transfer(&office, &case, 47_000, "line 1").await.is_problem(409, "once the citizen has agreed");
    close_the_meadow(&office).await;
    let asked =
        post(&office, &case, "transfer", &[("amount", "470"), ("statement", "line 1")]).await;
    assert_mentions(asked.text, "The place is closed and the fees are not agreed");

    assert_eq!(transfer(&office, &case, 47_000, "line 1").await.ok()["status"], "FeesAssessed");

    assert_eq!(owed(&office, &case).await, 47_000);
}

#[tokio::test]
async fn a_late_transfer_covers_what_was_written_off() {
    for (is_withdrawn, back, deposit) in [(false, 0, 10_000), (true, 22_500, 0)] {
        let (_stripe, office, case) = permit_without_its_transfer().await;
        assert!(office.cli(&["discrepancies", "--clear", &case.id]).await.succeeded);
        if is_withdrawn {
            withdraw(&office, &case).await;
        }

        transfer(&office, &case, 47_000, "line 2").await.ok();

        assert_eq!(owed(&office, &case).await, back);
        assert_eq!(totals(&office).await, [47_000, 47_000 - deposit - back, deposit, back]);
    }
}
