//! A clerk decides.

use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn more_info_folds_back_to_the_checklist_and_then_straight_to_review() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply_and_pay().await;

    let needs = ["--need", "SITE_PLAN", "--need", "NOISE_PLAN"];
    let decide =
        [&["decide", &application.reference, "more-info", "--detail", "Two things."][..], &needs]
            .concat();
    assert!(office.cli(&decide).await.succeeded);

    let status = assistant.status().await;
    assert_eq!(
        [&status["status"], &status["decision"], &status["detail"]],
        ["ChecklistIssued", "MORE_INFO", "Two things."]
    );
    assert_eq!(
        assistant.file(&application, &["SITE_PLAN"]).await["missing"],
        json!(["NOISE_PLAN"])
    );
    assert_eq!(assistant.file(&application, &["NOISE_PLAN"]).await["status"], "UnderReview");
    assert_eq!(assistant.status().await["decision"], "PENDING");
    assert_eq!(each(&office.show(&application).await["payments"], "/state"), json!(["succeeded"]));
}

#[tokio::test]
async fn a_question_that_names_no_document_is_answered_by_filing_any() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let question = json!({"decision": "MORE_INFO", "detail": "Where will the stage be?"});
    office.decide(&application, question).await.ok();

    office.assistant().await.file(&application, &["SITE_PLAN"]).await;

    assert_eq!(office.show(&application).await["status"], "UnderReview");
}

#[tokio::test]
async fn of_two_decisions_at_once_one_stands_and_has_the_only_event() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let poll = async |cursor: &Value| {
        let params = json!({"name": "permit.decision", "arguments": {"application_id": application.id}, "cursor": cursor});
        office.rpc(&office.watcher, "events/poll", params).await["result"].take()
    };
    let cursor = poll(&Value::Null).await["cursor"].take();

    let decide =
        |decision| office.decide(&application, json!({"decision": decision, "detail": "Because."}));
    let (one, other) = tokio::join!(decide("APPROVED"), decide("DENIED"));

    let (winner, loser) = if one.status == 200 { (one, other) } else { (other, one) };
    loser.is_problem(409, "No decision can be made");
    let mut events = each(&poll(&cursor).await["events"], "/data");
    // Only an event has these, and of the two only the denial's.
    events[0].as_object_mut().unwrap().remove("translations");
    assert_eq!(events, json!([winner.ok()]));
}

#[tokio::test]
async fn a_decision_that_cannot_stand_says_why() {
    let office = Office::start().await;
    let unpaid = office.assistant().await.apply().await;
    let application = office.application_under_review().await;
    let missing = Application { id: "app_none".into(), reference: String::new() };

    office
        .decide(&unpaid, json!({"decision": "APPROVED"}))
        .await
        .is_problem(409, "waiting for documents");
    office
        .decide(&missing, json!({"decision": "APPROVED"}))
        .await
        .is_problem(404, "no application");
    for (body, advice) in [
        (json!({"decision": "approve"}), "`APPROVED`"),
        (json!({"decision": "PENDING"}), "must be APPROVED, DENIED or MORE_INFO"),
        (json!({"decision": "DENIED", "detail": " "}), "Give the reason"),
        (json!({"decision": "MORE_INFO", "detail": "x", "needs": ["MAP"]}), "Use one of"),
        (json!({"decision": "APPROVED", "detail": "x".repeat(20_001)}), "at most 20000"),
    ] {
        office.decide(&application, body).await.is_problem(422, advice);
    }
    assert_eq!(office.show(&application).await["status"], "UnderReview");
}

#[tokio::test]
async fn only_a_clerk_decides() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let url = office.url(&format!("/v1/applications/{}/decision", application.id));

    for (token, status) in [(office.citizen.as_str(), 403), (&office.watcher, 403), ("", 401)] {
        let approve =
            request(Method::POST, &url).bearer_auth(token).json(&json!({"decision": "APPROVED"}));
        send(approve).await.is_problem(status, "token");
    }
    assert_eq!(office.show(&application).await["decision"], "PENDING");
}
