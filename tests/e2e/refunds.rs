//! Reassessed fees, withdrawal, denial, free permits and bank transfers.

use jiff::{SignedDuration, Timestamp};
use reqwest::Method;

use crate::support::*;

async fn charged(office: &Office, application: &Application) -> Value {
    each(&office.show(application).await["payments"], "/amount_minor")
}

#[tokio::test]
async fn higher_fees_need_a_new_yes_are_told_and_only_the_difference_is_charged() {
    let town = Town::start().await;
    let Town { office, watcher, application } = &town;
    watcher.add_email("ada", ADDRESS).await;
    let watch = watcher.watch_application("ada", application).await;
    let host = Host::agreeing();
    let assistant = office.connect(host.clone(), Era::Stateless, &office.citizen).await;

    assert_eq!(office.reassess(application, 50_000).await.ok()["status"], "FeesAssessed");

    let mail = watcher.relay.nth(0).await;
    assert!(
        mail.subject.starts_with("Fees to agree") && mail.text.contains("The stage is larger.")
    );
    assert_eq!(assistant.pay(application, "sandbox_ok").await["paid"], false);
    office
        .decide(application, json!({"decision": "APPROVED"}))
        .await
        .is_problem(409, "FeesAssessed");
    assistant.succeed("acknowledge_fees", json!({})).await;
    assert_mentions(&host.questions()[0]["message"], "Do you agree to pay €30.00 more?");
    assert_eq!(assistant.pay(application, "sandbox_ok").await["paid"], true);
    assert_eq!(charged(office, application).await, json!([47_000, 3000]));

    office.reassess(application, 45_000).await.ok();
    let mut refunded = office.until_refunds(application, json!(["succeeded", "succeeded"])).await;
    refunded.as_array_mut().unwrap().sort_by_key(Value::as_i64);
    assert_eq!(refunded, json!([2000, 3000]));
    assert_eq!(office.status(application).await["status"], "UnderReview");
    assert_eq!(watcher.show(&watch).await["notices"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_changed_bill_voids_a_yes_that_was_given_or_is_on_its_way() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply_and_agree().await;

    office.reassess(&application, 10_000).await.ok();

    assert_mentions(
        &assistant.pay(&application, "sandbox_ok").await["reason"],
        "agree to the fees",
    );
    send(office.visit(Method::POST, &application, "/consent").form(&[("bill_version", "1")])).await;
    office.page(&application, "").await.says(200, "Agree to pay €100.00");
    office.reassess(&application, 10_000).await.is_problem(422, "stand already");
    office.reassess(&application, -1).await.is_problem(422, "cannot be more than the fees");
    office.reassess(&application, 100_000_001).await.is_problem(422, "Each amount is from 0");
}

#[tokio::test]
async fn denial_and_withdrawal_refund_by_the_terms_that_the_citizen_agreed_to() {
    let mut office = Office::start().await;
    let mut applications = Vec::new();
    for _ in 0..4 {
        applications.push(office.application_under_review().await);
    }
    let [denied, withdrawn, given_back, begun] = &applications[..] else { unreachable!() };
    let catalogue = permit_office::SAMPLE_CATALOGUE
        .replace("denied = 100, withdrawn = 100", "denied = 0, withdrawn = 0");
    std::fs::write(office.folder.path().join("catalogue.toml"), catalogue).unwrap();
    office.restart().await;
    let assistant = office.assistant().await;
    let withdraw = async |it: &Application| {
        assistant.call("withdraw_application", json!({"application_id": it.id})).await
    };

    office.decide(denied, json!({"decision": "DENIED", "detail": "No."})).await.ok();
    office.page(withdrawn, "/withdraw").await.says(200, "You will get back €350.00 of the €470.00");
    assert_eq!(
        [&withdraw(withdrawn).await["refund_eur"], &withdraw(withdrawn).await["refund_eur"]],
        [350, 0]
    );
    office.approve(given_back).await;
    withdraw(given_back).await;
    office.approve(begun).await;
    let start: Timestamp = text(&office.status(begun).await["starts_at"]).parse().unwrap();
    office.clock.advance(start.duration_since(office.clock.now()));

    for (application, refund) in [(denied, 35_000), (withdrawn, 35_000), (given_back, 17_500)] {
        assert_eq!(office.until_refunds(application, json!(["succeeded"])).await, json!([refund]));
        assert_eq!(assistant.pay(application, "sandbox_ok").await["paid"], false);
    }
    assert_mentions(&withdraw(begun).await["reasons"], "has begun");
    assert_mentions(&withdraw(denied).await["reasons"], "has been denied");
    let listed = assistant.succeed("list_applications", json!({})).await;
    assert_eq!(
        each(&listed["applications"], "/status"),
        json!(["Approved", "Withdrawn", "Withdrawn", "Denied"])
    );
}

#[tokio::test]
async fn a_withdrawal_is_told() {
    let Town { office, watcher, application } = Town::start().await;
    watcher.add_email("ada", ADDRESS).await;
    watcher.watch_application("ada", &application).await;

    send(office.visit(Method::POST, &application, "/withdraw")).await;

    assert_mentions(watcher.relay.nth(0).await.subject, "Withdrawn:");
}

#[tokio::test]
async fn a_free_permit_goes_straight_to_review() {
    let mut office = Office::start().await;
    let free = ["120", "250", "0.50"]
        .iter()
        .fold(permit_office::SAMPLE_CATALOGUE.to_owned(), |catalogue, price| {
            catalogue.replace(&format!("amount = {price}"), "amount = 0")
        });
    std::fs::write(office.folder.path().join("catalogue.toml"), free).unwrap();
    office.restart().await;
    let assistant = office.connect(Host::default(), Era::Stateless, &office.citizen).await;

    let application = assistant.apply_and_file().await;

    assert_eq!(assistant.status().await["status"], "UnderReview");
    assert_eq!(assistant.pay(&application, "sandbox_ok").await["paid"], true);
    assert_eq!(charged(&office, &application).await, json!([]));
}

#[tokio::test]
async fn the_sweep_settles_a_lost_reply_on_the_sandbox_which_says_that_it_is_one() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply_and_agree().await;
    office.page(&application, "/pay").await.says(200, "Sandbox: no real money moves");
    assert_eq!(assistant.pay(&application, "sandbox_timeout").await["sandbox"], true);

    office.clock.advance(SignedDuration::from_secs(10));

    office.until_status(&application, "UnderReview").await;
    office.page(&application, "").await.says(200, "sandbox, no real money");
}

#[tokio::test]
async fn transfers_add_up_count_once_close_the_checkout_and_leave_a_surplus_for_the_clerk() {
    let (stripe, office) = Stripe::with_office(Mode::InProcess).await;
    let application = office.assistant().await.apply_and_agree().await;
    office
        .page(&application, "/pay")
        .await
        .says(200, "DE00 SAMPLE")
        .says(200, &application.reference);
    office.check_out(&application).await.unwrap();
    let transfer = async |amount, line| {
        office
            .cli(&["transfer", &application.reference, "--amount", amount, "--statement", line])
            .await
    };

    assert_mentions(transfer("1.200", "line 1").await.stderr, "at most two decimals");
    assert_mentions(transfer("400,00", "line 1").await.stdout, "€400.00 paid, €70.00 due");
    assert_mentions(transfer("400", "line 1").await.stdout, "€400.00 paid, €70.00 due");
    assert_mentions(transfer("70", "line 1").await.stderr, "recorded already");
    assert_mentions(transfer("100", "line 2").await.stdout, "UnderReview, €470.00 paid");

    eventually("its end", async || {
        (stripe.books().sessions[0]["status"] == "expired").then_some(())
    })
    .await;
    assert_eq!(office.until_refunds(&application, json!(["owed"])).await, json!([3000]));
    let refund = text(&office.show(&application).await["refunds"][0]["id"]);
    assert!(office.cli(&["repaid", &application.id, &refund]).await.succeeded);
    assert!(!office.cli(&["repaid", &application.id, &refund]).await.succeeded);
    office.page(&application, "").await.says(200, "€30.00 refunded by the office");
}

#[tokio::test]
async fn the_desk_reassesses_and_keeps_what_was_typed_if_it_is_wrong() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let post = async |amount| {
        let form = [
            ("description", "Land <b>"),
            ("amount", amount),
            ("kind", "kept"),
            ("description", ""),
            ("amount", ""),
            ("reason", "Smaller"),
        ];
        let url = office.url(&format!("/desk/{}/fees", application.id));
        send(request(Method::POST, url).bearer_auth(&office.clerk).form(&form)).await
    };

    let refused = post("lots").await;
    assert_eq!((refused.status, post("70,50").await.status), (422, 303));

    assert_mentions(refused.text, r#"value="Land &lt;b&gt;""#);
    let lines = json!([{"description": "Land <b>", "amount_minor": 7050, "kind": "kept"}]);
    assert_eq!(office.show(&application).await["bill"]["lines"], lines);
    assert_eq!(office.until_refunds(&application, json!(["succeeded"])).await, json!([39_950]));
}

#[tokio::test]
async fn a_fee_is_kept_as_not_refundable_only_if_the_citizen_agreed_to_that() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let reassess = ["reassess", &application.id, "--kept-fee", "All fees=870", "--detail", "Why"];
    assert_mentions(office.cli(&reassess).await.stdout, "€470.00 paid, €400.00 due");

    let withdrawn = office.assistant().await.succeed("withdraw_application", json!({})).await;

    assert_eq!(withdrawn["refund_eur"], 350);
}

#[tokio::test]
async fn withdrawing_twice_with_no_id_does_not_give_up_a_permit() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let (unfinished, permit) = (assistant.apply().await, assistant.apply_and_pay().await);
    office.approve(&permit).await;

    let first = assistant.succeed("withdraw_application", json!({})).await;
    let second = assistant.call("withdraw_application", json!({})).await;

    assert_eq!(first["reference"], unfinished.reference);
    assert_mentions(&second["reasons"], &permit.id);
    assert_eq!(office.status(&permit).await["status"], "Approved");
}

#[tokio::test]
async fn a_transfer_pays_one_application_and_only_agreed_fees_and_what_is_owed_heads_the_desk() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let (first, second) = (assistant.apply_and_file().await, assistant.apply_and_agree().await);
    let transfer = json!({"amount_minor": 50_000, "statement": "line 1"});

    office
        .as_clerk(&first, "transfers", transfer.clone())
        .await
        .is_problem(409, "once the citizen has agreed");
    office.as_clerk(&second, "transfers", transfer.clone()).await.ok();
    office.as_clerk(&first, "transfers", transfer).await.is_problem(409, &second.reference);

    let desk =
        Page::load(request(Method::GET, office.url("/desk")).bearer_auth(&office.clerk)).await;
    desk.says(200, "€30.00 is to be refunded");
}
