//! `acknowledge_fees`: only the citizen's own yes counts.

use crate::support::*;

#[tokio::test]
async fn accept_decline_and_cancel_are_three_outcomes_and_only_a_yes_allows_payment() {
    let office = Office::start().await;
    for era in BOTH_ERAS {
        for (answer, outcome, status) in [
            (
                json!({"action": "accept", "content": {"agreed": true}}),
                "accepted",
                "AwaitingPayment",
            ),
            (json!({"action": "accept", "content": {"agreed": false}}), "declined", "FeesAssessed"),
            (json!({"action": "decline"}), "declined", "FeesAssessed"),
            (json!({"action": "cancel"}), "cancelled", "FeesAssessed"),
            (
                json!({"action": "accept", "content": {"agreed": "true"}}),
                "unavailable",
                "FeesAssessed",
            ),
        ] {
            let host = Host::answering(answer);
            let assistant = office.connect(host.clone(), era, &office.citizen).await;
            let application = assistant.apply_and_file().await;

            let result =
                assistant.call("acknowledge_fees", json!({"application_id": application.id})).await;

            assert_eq!([&result["outcome"], &result["status"]], [outcome, status], "{era:?}");
            assert_eq!(
                assistant.pay(&application, "sandbox_ok").await["paid"],
                outcome == "accepted"
            );
            let [question] = host.questions().try_into().unwrap();
            assert_mentions(&question["message"], "The fees come to €470.00");
        }
    }
}

#[tokio::test]
async fn a_host_that_cannot_ask_gets_the_page_and_its_model_cannot_agree() {
    for era in BOTH_ERAS {
        let office = Office::start().await;
        let assistant = office.connect(Host::default(), era, &office.citizen).await;
        assistant.apply_and_file().await;

        let result = assistant.call("acknowledge_fees", json!({})).await;
        assistant.call("acknowledge_fees", json!({"agreed": true})).await;

        let status = assistant.status().await;
        assert_eq!(
            [&result["consent_url"], &status["status"]],
            [&status["status_url"], &json!("FeesAssessed")]
        );
    }
}

#[tokio::test]
async fn an_answer_counts_only_for_the_question_that_was_asked() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let (asked, other) = (assistant.apply_and_file().await, assistant.apply_and_file().await);
    let answer = async |application: &Application, state: &Value| {
        let mut params = json!({
            "name": "acknowledge_fees",
            "arguments": {"application_id": application.id},
            "inputResponses": {"consent": {"action": "accept", "content": {"agreed": true}}},
        });
        if !state.is_null() {
            params["requestState"] = state.clone();
        }
        office.rpc(&office.citizen, "tools/call", params).await["result"].take()
    };

    let question = answer(&asked, &Value::Null).await;
    assert_eq!(question["resultType"], "input_required");
    assert_eq!(answer(&asked, &json!("made up")).await["resultType"], "input_required");
    assert_eq!(answer(&other, &question["requestState"]).await["resultType"], "input_required");

    assert_eq!(
        answer(&asked, &question["requestState"]).await["structuredContent"]["status"],
        "AwaitingPayment"
    );
    assert_eq!(office.show(&other).await["status"], "FeesAssessed");
}
