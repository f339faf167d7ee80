//! The office's tools.

use futures_util::future::join_all;
use jiff::SignedDuration;
use reqwest::Method;

use crate::support::*;

async fn walk_the_errand(assistant: Assistant, era: Era) {
    let revision = assistant.conversation.0.peer_info().unwrap().protocol_version.clone();
    assert_eq!(revision.has_initialize(), matches!(era, Era::Legacy), "{revision}");
    let types = assistant.succeed("list_permit_types", json!({})).await;
    assert_eq!(
        types["permit_types"][0]["documents"],
        json!(["IDENTITY", "SITE_PLAN", "INSURANCE"])
    );
    assert_eq!(assistant.call("select_permit_type", assistant.festival()).await["selected"], true);
    let parcel = assistant.parcel("riverside").await;
    assert_eq!(assistant.call("check_eligibility", parcel.clone()).await["eligible"], true);
    assert_eq!(assistant.call("commit_location", parcel).await["status"], "ChecklistIssued");

    let filed = ["IDENTITY", "SITE_PLAN", "INSURANCE"]
        .map(|kind| json!({"kind": kind, "text": "A sample."}));
    assert_eq!(assistant.call("submit_documents", json!({"filed": filed})).await["accepted"], true);
    let bill = assistant.call("get_fee_schedule", json!({})).await;
    assert_eq!(
        (each(&bill["lines"], "/amount_eur"), &bill["total_eur"]),
        (json!([120, 250, 100]), &json!(470))
    );
    assert_eq!(assistant.call("acknowledge_fees", json!({})).await["status"], "AwaitingPayment");
    assert_eq!(assistant.call("pay", json!({"method_token": "sandbox_ok"})).await["paid"], true);

    let status = assistant.status().await;
    assert_eq!([&status["status"], &status["decision"]], ["UnderReview", "PENDING"]);
    assistant.close().await;
}

#[tokio::test]
async fn the_errand_runs_over_http_in_both_eras() {
    for era in BOTH_ERAS {
        let office = Office::start().await;
        walk_the_errand(office.connect(Host::agreeing(), era, &office.citizen).await, era).await;
    }
}

#[tokio::test]
async fn the_errand_runs_over_stdio_in_both_eras_and_is_the_same_citizens_over_http() {
    for era in BOTH_ERAS {
        let office = Office::start().await;
        walk_the_errand(office.connect_by_stdio(Host::agreeing(), era).await, era).await;
        assert_eq!(office.assistant().await.status().await["status"], "UnderReview");
    }
}

#[tokio::test]
async fn the_tools_have_schemas_and_say_which_only_read() {
    let office = Office::start().await;
    let tools =
        office.rpc(&office.citizen, "tools/list", json!({})).await["result"]["tools"].take();

    let reading =
        tools.as_array().unwrap().iter().filter(|tool| tool["annotations"]["readOnlyHint"] == true);
    let reading: Vec<_> = reading.map(|tool| text(&tool["name"])).collect();
    assert_eq!(
        reading,
        [
            "list_permit_types",
            "search_location",
            "check_eligibility",
            "get_fee_schedule",
            "check_status",
            "notify_me",
            "list_applications"
        ]
    );
    assert_eq!(each(&tools, "/outputSchema/required"), json!(vec![["reasons", "next"]; 14]));
}

#[tokio::test]
async fn a_draft_and_an_application_outlast_the_connection_and_the_office() {
    let mut office = Office::start().await;
    let first = office.assistant().await;
    first.succeed("select_permit_type", first.festival()).await;
    office.restart().await;
    let second = office.assistant().await;
    let committed = second.succeed("commit_location", second.parcel("Mill Common").await).await;
    office.restart().await;

    let status = office.assistant().await.status().await;

    assert_eq!(
        [&status["application_id"], &status["needs"]],
        [&committed["application_id"], &committed["checklist"]]
    );
}

#[tokio::test]
async fn a_step_out_of_order_is_refused_and_changes_nothing() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let parcel = assistant.parcel("Mill Common").await;
    assert_mentions(assistant.call("check_status", json!({})).await, "no application yet");
    assert_mentions(
        assistant.call("commit_location", parcel.clone()).await,
        "select_permit_type first",
    );
    let application = assistant.apply().await;

    assert_eq!(assistant.call("commit_location", parcel).await["committed"], false);
    assert_mentions(assistant.call("get_fee_schedule", json!({})).await, "waiting for documents");
    assert_mentions(assistant.call("acknowledge_fees", json!({})).await, "waiting for documents");
    assert_mentions(
        &assistant.pay(&application, "sandbox_ok").await["reason"],
        "waiting for documents",
    );

    let shown = office.show(&application).await;
    assert_eq!([&shown["revision"], &shown["payments"]], [&json!(1), &json!([])]);
}

#[tokio::test]
async fn commit_checks_again_what_check_eligibility_once_allowed() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    assistant.succeed("select_permit_type", assistant.festival()).await;
    let (meadow, square) =
        (assistant.parcel("Riverside Meadow").await, assistant.parcel("Market Square").await);
    assistant.succeed("check_eligibility", meadow.clone()).await;

    assert_mentions(assistant.call("commit_location", square).await, "at least 10000 m²");
    office.clock.advance(SignedDuration::from_hours(40 * 24));
    assert_mentions(assistant.call("commit_location", meadow).await, "28 days' notice");
}

#[tokio::test]
async fn a_wrong_argument_gets_a_refusal_that_says_what_to_change() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    for (field, value, advice) in [
        ("permit_type", json!("parade"), "Choose one of: festival, market_stall, gathering"),
        ("starts_at", json!("next Tuesday"), "starts_at is not a date and time"),
        ("starts_at", json!("-009999-01-01T00:00Z"), "starts_at is not a date and time"),
        ("starts_at", json!("06/12/2027"), "Write it like 2027-06-12T14:00"),
        ("ends_at", json!("2020-01-01"), "ends_at must be later"),
        ("attendees", json!(-1), "attendees must be a number from 1"),
        ("attendees", json!("many"), "attendees: invalid type"),
        ("email", json!("x"), "unknown field `email`"),
    ] {
        let mut arguments = assistant.festival();
        arguments[field] = value;
        let refusal = assistant.call("select_permit_type", arguments).await;
        assert_eq!(refusal["selected"], false);
        assert_mentions(&refusal["reasons"], advice);
    }
    let application = assistant.apply().await;
    assert_mentions(
        assistant.file(&application, &["PASSPORT"]).await,
        "Use one of: CHARITY_PROOF, IDENTITY",
    );
    assert_mentions(assistant.file(&application, &[]).await, "Nothing was filed");
}

#[tokio::test]
async fn a_refused_choice_leaves_no_older_draft_to_commit_by_mistake() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let parcel = assistant.parcel("Mill Common").await;
    let select = async |attendees: Value| {
        let mut plan = assistant.festival();
        plan["attendees"] = attendees;
        assistant.call("select_permit_type", plan).await["selected"].take()
    };
    for wrong in [json!(0), json!("20"), json!(20.5)] {
        assert_eq!(select(json!(200.0)).await, true);
        assert_eq!(select(wrong).await, false);
        assert_mentions(assistant.call("commit_location", parcel.clone()).await, "no draft");
    }
}

#[tokio::test]
async fn documents_add_up_over_several_calls() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply().await;

    let first = assistant.file(&application, &["identity", "site plan"]).await;
    let second = assistant.file(&application, &["INSURANCE"]).await;

    assert_eq!([&first["accepted"], &first["missing"]], [&json!(false), &json!(["INSURANCE"])]);
    assert_eq!([&second["accepted"], &second["missing"]], [&json!(true), &json!([])]);
}

#[tokio::test]
async fn the_hosts_model_screens_the_site_plan_and_only_a_no_sends_it_back() {
    let office = Office::start().await;
    for era in BOTH_ERAS {
        for (answer, missing) in [
            ("NO. It has no boundaries.", json!(["SITE_PLAN"])),
            ("YES", json!([])),
            ("Not sure", json!([])),
            ("Nothing is missing", json!([])),
        ] {
            let host = Host { model_answers: Some(answer), ..Host::default() };
            let assistant = office.connect(host.clone(), era, &office.citizen).await;

            let result = assistant
                .file(&assistant.apply().await, &["IDENTITY", "SITE_PLAN", "INSURANCE"])
                .await;

            assert_eq!(result["missing"], missing, "{era:?} {answer}");
            let [prompt] = host.questions().try_into().unwrap();
            assert_mentions(prompt, "A sample SITE_PLAN.");
        }
    }
}

#[tokio::test]
async fn paying_many_times_at_once_takes_the_money_once() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply_and_agree().await;

    let results = join_all((0..20).map(|_| assistant.pay(&application, "sandbox_ok"))).await;

    assert_eq!(each(&results.into(), "/paid"), json!(vec![true; 20]));
    let payments = &office.show(&application).await["payments"];
    assert_eq!(
        [each(payments, "/state"), each(payments, "/amount_minor")],
        [json!(["succeeded"]), json!([47_000])]
    );
}

#[tokio::test]
async fn a_decline_frees_the_next_method_and_a_lost_reply_is_not_charged_again() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply_and_agree().await;

    assert_mentions(&assistant.pay(&application, "sandbox_declined").await["reason"], "declined");
    assert_mentions(&assistant.pay(&application, "sandbox_timeout").await["reason"], "Retry");
    let states = async || each(&office.show(&application).await["payments"], "/state");
    assert_eq!(states().await, json!(["declined", "succeeded"]));
    assert_eq!(assistant.pay(&application, "sandbox_ok").await["paid"], true);

    assert_eq!(states().await, json!(["declined", "succeeded"]));
    assert_eq!(assistant.status().await["status"], "UnderReview");
}

#[tokio::test]
async fn with_several_unfinished_applications_a_tool_asks_which() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let (first, second) = (assistant.apply_and_pay().await, assistant.apply().await);

    let refusal = assistant.call("check_status", json!({})).await;
    assert_mentions(&refusal["reasons"], &first.id);
    assert_mentions(&refusal["reasons"], &second.id);

    office.approve(&first).await;
    assert_eq!(assistant.status().await["application_id"], second.id);
}

#[tokio::test]
async fn another_citizens_application_looks_like_none_at_all() {
    let office = Office::start().await;
    let application = office.assistant().await.apply_and_agree().await;
    for era in BOTH_ERAS {
        let neighbour = office.connect(Host::agreeing(), era, &office.neighbour).await;
        for (tool, mut arguments) in [
            ("check_status", json!({})),
            ("get_fee_schedule", json!({})),
            ("withdraw_application", json!({})),
            ("acknowledge_fees", json!({})),
            ("pay", json!({"method_token": "sandbox_ok"})),
            ("submit_documents", json!({"filed": [{"kind": "IDENTITY", "text": "x"}]})),
        ] {
            let mut answers = Vec::new();
            for id in [&application.id, &application.reference, "app_none"] {
                arguments["application_id"] = id.into();
                answers.push(neighbour.call(tool, arguments.clone()).await);
            }
            assert_mentions(&answers[0], "You have no application with that");
            assert!(answers.iter().all(|answer| *answer == answers[0]), "{answers:?}");
        }
    }
}

#[tokio::test]
async fn a_legacy_session_answers_only_the_citizen_who_opened_it() {
    let office = Office::start().await;
    let mcp = |method, token: &str| {
        let request = request(method, office.url("/mcp")).bearer_auth(token);
        request.header("accept", "application/json, text/event-stream")
    };
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    let initialize = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello});
    let opened = send(mcp(Method::POST, &office.citizen).json(&initialize)).await;
    let session = opened.headers["mcp-session-id"].to_str().unwrap();
    let message = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let status = async |method, token, id: &str| {
        let request = mcp(method, token).header("mcp-session-id", id).json(&message);
        request.send().await.unwrap().status()
    };

    for id in [session, session.split('.').next().unwrap()] {
        for method in [Method::GET, Method::POST, Method::DELETE] {
            assert_eq!(status(method, &office.neighbour, id).await, 404);
        }
    }
    assert_eq!(status(Method::POST, &office.citizen, session).await, 202);
    assert_eq!(status(Method::DELETE, &office.citizen, session).await, 204);
}

#[tokio::test]
async fn only_a_citizens_token_uses_tools_and_no_token_is_stored() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    for token in [&office.clerk, &office.watcher] {
        let call = json!({"name": "check_status", "arguments": {"application_id": application.id}});
        let result =
            office.rpc(token, "tools/call", call).await["result"]["structuredContent"].take();
        assert_eq!(result["reasons"], json!(["Only a citizen's token can use tools."]));
        assert_eq!(Vec::from_iter(result.as_object().unwrap().keys()), ["next", "reasons"]);
    }
    send(request(Method::POST, office.url("/mcp")).json(&json!({})))
        .await
        .is_problem(401, "token create");
    send(office.rpc_request("tools/list", json!({})).bearer_auth("po_wrong"))
        .await
        .is_problem(401, "token create");
    let from_elsewhere =
        office.rpc_request("tools/list", json!({})).header("origin", "https://other.example");
    assert_eq!(send(from_elsewhere.bearer_auth(&office.citizen)).await.status, 403);
    assert!(office.stores("sample-citizen").await && !office.stores(&office.citizen).await);
}
