//! Watches on a tool and on a task.

use wiremock::ResponseTemplate;

use crate::support::{polling::*, *};

#[tokio::test]
async fn each_change_at_the_pointer_is_told_even_back_to_an_earlier_value_and_nothing_else_is() {
    let order = |state, at| json!({"checked_at": at, "order": {"state": state, "note": "Fragile"}});
    let (source, watcher, watch) =
        watched(structured(order("packing", 1)), json!({"pointer": "/order/state"})).await;

    show(&source, structured(order("packing", 2))).await;
    show(&source, json!({"isError": true, "structuredContent": order("lost", 3)})).await;
    assert_mentions(&watcher.show(&watch).await["reason"], "the source gave an error");
    show(&source, in_text("Busy, try later")).await;
    show(&source, json!({})).await;
    show(&source, in_text(order("shipped", 4))).await;
    show(&source, structured(order("packing", 5))).await;

    watcher.until_deliveries(&watch, json!([["sent"], ["sent"]])).await;
    let [shipped, packing] = watcher.relay.expect().await;
    assert_eq!(shipped.subject, "state is now shipped (source)");
    assert_mentions(&shipped.text, "note: Fragile");
    assert_eq!(packing.subject, "state is now packing (source)");
}

#[tokio::test]
async fn a_pointer_must_lead_somewhere_unless_the_tools_schema_has_that_field() {
    let (source, watcher, _) =
        watched(structured(json!({"state": 1})), json!({"pointer": "/parcel"})).await;
    let misspelt = watcher.post_watch(json!({"tool": "status", "pointer": "/stat"})).await;
    misspelt.is_problem(422, "nothing at /stat; it has [/state]");

    show(&source, structured(json!({"state": 2, "parcel": "P-7"}))).await;

    assert_eq!(watcher.relay.nth(0).await.subject, "parcel is now P-7 (source)");
    show(&source, structured(json!({"state": "collected"}))).await;
    assert_eq!(watcher.relay.nth(1).await.subject, "parcel is gone, was P-7 (source)");
}

#[tokio::test]
async fn a_first_reading_that_meets_until_is_told_once_even_to_a_contact_that_comes_later() {
    let wish =
        json!({"tool": "status", "every": "1s", "pointer": "/step", "until": ["3", "failed"]});
    let (_source, watcher, watch) = watched(structured(json!({"step": 3})), wish.clone()).await;

    let again = watcher.post_watch(wish).await.ok();
    watcher.add_email("ada", "sample.other@example.org").await;

    assert_eq!([&again["id"], &again["state"]], [&watch, "done"]);
    watcher.until_deliveries(&watch, json!([["sent", "sent"]])).await;
    assert_eq!(watcher.relay.nth(1).await.subject, "step is now 3 (source)");
}

#[tokio::test]
async fn people_share_the_calls_but_each_has_a_baseline_of_their_own() {
    let source = Source::start().await;
    source.script().tool_result = in_text("one");
    let watcher = source.watcher("default").await;
    watcher.add_email("ben", "sample.neighbour@example.org").await;
    let wish = |person| json!({"person": person, "tool": "status", "every": "3000d"});
    let first = text(&watcher.post_watch(wish("ada")).await.ok()["id"]);
    source.script().tool_result = in_text("two");

    let second = text(&watcher.post_watch(wish("ben")).await.ok()["id"]);

    watcher.until_deliveries(&first, json!([["sent"]])).await;
    assert_eq!(watcher.show(&second).await["notices"], json!([]));
    assert_eq!(source.requests(CALL).await.len(), 2);
}

#[tokio::test]
async fn a_tool_that_may_write_is_called_only_for_as_long_as_the_config_lists_it() {
    let source = Source::start().await;
    source.script().tool_result = in_text("one");
    let mut watcher = source.watcher_with(Mode::InProcess, "tools = ['pay']").await;
    let watch = watcher.post_watch(json!({"tool": "pay", "every": "1s"})).await.ok();
    assert_eq!([&watch["state"], &watch["mode"]], ["active", "tool"]);

    watcher.reconfigure("['pay']", "[]").await;
    let calls = source.requests(CALL).await.len();

    let failed = watcher.until_state(&text(&watch["id"]), "failed").await;
    assert_mentions(&failed["reason"], "pay is not marked readOnlyHint");
    assert_eq!(source.requests(CALL).await.len(), calls);
}

#[tokio::test]
async fn retry_after_gives_the_whole_source_a_rest() {
    let (source, watcher, first) = watched(in_text("one"), json!({})).await;
    source.script().http_refusal =
        Some(ResponseTemplate::new(429).insert_header("retry-after", "600"));
    watcher.until(&first, |watch| watch["reason"].is_string()).await;
    source.script().http_refusal = None;
    let calls = source.requests(CALL).await.len();

    let second =
        watcher.post_watch(json!({"tool": "status", "arguments": {"order": 2}})).await.ok();

    assert_mentions(&second["reason"], "429");
    assert_eq!(source.requests(CALL).await.len(), calls);
    source.clock.advance(SECOND * 600);
    watcher.until_state(&text(&second["id"]), "active").await;
}

#[tokio::test]
async fn a_cap_holds_for_all_of_a_sources_watches_together() {
    let source = Source::start().await;
    source.script().tool_result = in_text("one");
    let watcher = source.watcher_with(Mode::InProcess, "max_per_minute = 1").await;
    let make = async |order| {
        watcher
            .post_watch(json!({"tool": "status", "arguments": {"order": order}, "every": "3000d"}))
            .await
            .ok()
    };

    let (first, second) = (make(1).await, make(2).await);

    assert_eq!([&first["state"], &second["state"]], ["active", "pending"]);
    source.clock.advance(SECOND * 60);
    watcher.until_state(&text(&second["id"]), "active").await;
}

#[tokio::test]
async fn a_task_is_told_when_it_needs_input_and_when_it_ends() {
    let source = Source::start().await;
    let set = |mut task: Value| {
        task["pollIntervalMs"] = 1.into();
        source.script().task = task;
    };
    set(json!({"status": "working"}));
    let watcher = source.watcher("default").await;
    let watch = text(&watcher.post_watch(json!({"task": "job-7"})).await.ok()["id"]);
    let question = json!({"method": "elicitation/create", "params": {"message": "Which paper?"}});

    set(json!({"status": "input_required", "inputRequests": {"paper": question}}));
    source.let_calls_pass("tasks/get", 3, SECOND * 2).await;
    set(json!({"status": "working", "statusMessage": "Printing"}));
    source.let_calls_pass("tasks/get", 2, SECOND * 2).await;
    set(json!({"status": "failed", "error": {"code": -32603, "message": "Out of ink"}}));

    watcher.until_state(&watch, "done").await;
    let [asked, failed] = watcher.relay.expect().await;
    assert_eq!(asked.subject, "Your task needs your answer (source)");
    assert_mentions(&asked.text, "question: Which paper?");
    assert_eq!(failed.subject, "Your task has failed (source)");
    assert_mentions(&failed.text, "error: Out of ink");
    assert_eq!(source.requests("tasks/get").await[0].headers["mcp-name"], "job-7");
}
