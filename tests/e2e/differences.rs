//! What a person is told of a tool's result, with no field of the watch set but a pointer.

use wiremock::ResponseTemplate;

use crate::support::{polling::*, *};

fn rows(ids: impl Iterator<Item = u32>) -> Value {
    let row = |id| json!({"id": id, "title": format!("Sample row {id}"), "body": "x".repeat(200)});
    in_text(Value::from_iter(ids.map(row)))
}

#[tokio::test]
async fn json_in_a_wrapped_text_is_watched_and_a_wrapped_value_meets_until() {
    let wrapped = |text: &str| structured(json!({"result": text}));
    let wish = json!({"pointer": "/state", "until": 100});
    let (source, watcher, watch) = watched(wrapped(r#"{"state": 99}"#), wish).await;

    source.script().tool_result = wrapped(r#"{"state": 100.0}"#);
    source.clock.advance(SECOND * 2);

    let ended = watcher.until_state(&watch, "done").await;
    assert_eq!(ended["ended_because"], "a value in `until` was reached");
    let [mail] = told(&watcher, &watch).await;
    assert_eq!(mail.subject, "state is now 100.0 (source)");
    assert_mentions(mail.text, "state: 99 → 100.0");
    source.script().tool_result = wrapped("shipped");
    let at_once = watcher.post_watch(on_the_tool(json!({"until": "shipped"}))).await.ok();
    assert_eq!([&at_once["state"], &at_once["reading"]], ["done", "shipped"]);
}

#[tokio::test]
async fn only_the_new_row_is_told_and_another_order_is_no_change() {
    let (source, watcher, watch) = watched(rows(1..=40), json!({})).await;

    show(&source, rows((1..=40).rev())).await;
    show(&source, rows(1..=41)).await;
    show(&source, rows(2..=41)).await;

    let [added, removed] = told(&watcher, &watch).await;
    assert_eq!(added.subject, "added Sample row 41 (source)");
    assert!(!added.text.contains("row 40"), "{}", added.text);
    assert_eq!(removed.subject, "removed Sample row 1 (source)");
}

#[tokio::test]
async fn the_line_that_a_long_text_gains_leads_the_subject_the_body_and_the_push() {
    let log = String::from_iter((0..700).map(|step| format!("step {step} of the build is done\n")));
    let (source, watcher, watch) = watched(in_text(&log), json!({})).await;
    let browser = watcher.add_browser("ada", ResponseTemplate::new(201)).await;

    show(&source, in_text(log + "BUILD FAILED <b>")).await;

    let ([mail], [push]) = (told(&watcher, &watch).await, browser.expect().await);
    assert_eq!(mail.subject, "added BUILD FAILED <b> (source)");
    assert!(!mail.text.contains("step 1"), "{}", mail.text);
    assert_mentions(mail.html, "- added BUILD FAILED &lt;b&gt;");
    assert_eq!(push.message["notification"]["body"], "added BUILD FAILED <b>");
}

#[tokio::test]
async fn a_changed_field_is_told_from_old_to_new_with_every_digit() {
    let ticket =
        |total: &str| in_text(format!(r#"{{"id": 7, "owner": "sample", "total": {total}}}"#));
    let (source, watcher, watch) = watched(ticket("12345678901234567890.10"), json!({})).await;

    show(&source, ticket("12345678901234567890.1")).await;
    show(&source, ticket("12345678901234567891.1")).await;

    let [mail] = told(&watcher, &watch).await;
    assert_eq!(
        mail.subject,
        "total is now 12345678901234567891.1, was 12345678901234567890.10 (source)"
    );
    assert!(!mail.text.contains("owner"), "{}", mail.text);
}

#[tokio::test]
async fn a_block_of_prose_beside_the_json_and_another_image_are_changes() {
    let blocks = |blocks: &[&Value]| json!({"content": blocks});
    let text = |text: &str| json!({"type": "text", "text": text});
    let image = |data| json!({"type": "image", "mimeType": "image/png", "data": data});
    let (packing, shipped) = (text(r#"{"state": "packing"}"#), text(r#"{"state": "shipped"}"#));
    let (source, watcher, watch) = watched(blocks(&[&packing]), json!({"pointer": "/state"})).await;
    show(&source, blocks(&[&text("Your order has left."), &shipped])).await;
    assert_eq!(subjects(&watcher, &watch).await, ["state is now shipped (source)"]);

    let (source, watcher, watch) = watched(blocks(&[&image("AAAA")]), json!({})).await;
    show(&source, blocks(&[&image("AAAB")])).await;
    let [mail] = told(&watcher, &watch).await;
    assert_mentions(mail.subject, "image/png");
}

#[tokio::test]
async fn an_error_that_is_not_flagged_is_no_news_and_is_trouble_if_it_lasts() {
    let (order, error) =
        (in_text(json!({"state": "packing"})), json!({"error": "upstream answered 504"}));
    let (source, watcher, watch) = watched(order.clone(), json!({})).await;

    for result in [in_text(&error), order.clone(), in_text(""), order] {
        show(&source, result).await;
    }
    told::<0>(&watcher, &watch).await;

    source.script().tool_result = in_text(error);
    source.let_calls_pass(CALL, 13, HOUR * 5).await;
    assert_mentions(
        &watcher.until_state(&watch, "failed").await["reason"],
        "upstream answered 504",
    );
    assert_eq!(subjects(&watcher, &watch).await, ["We cannot watch this for you: status (source)"]);
}

#[tokio::test]
async fn an_empty_text_is_believed_when_it_comes_twice_running() {
    let (source, watcher, watch) = watched(in_text("a.pdf\nb.pdf"), json!({})).await;

    show(&source, in_text("")).await;
    show(&source, in_text("")).await;

    assert_eq!(subjects(&watcher, &watch).await, ["removed a.pdf; removed b.pdf (source)"]);
}

#[tokio::test]
async fn an_error_at_the_first_call_is_refused_in_the_sources_words_unless_it_may_pass() {
    let error = |words| json!({"isError": true, "content": [{"type": "text", "text": words}]});
    let source = Source::start().await;
    let watcher = source.watcher("default").await;

    source.script().tool_result = error("There is no order 24");
    watcher.post_watch(on_the_tool(json!({}))).await.is_problem(422, "There is no order 24");
    source.script().tool_result = error("429 Too Many Requests");
    let waiting = watcher.post_watch(on_the_tool(json!({"arguments": {"order": 42}}))).await.ok();

    assert_eq!(waiting["state"], "pending");
}

#[tokio::test]
async fn text_that_is_not_quite_valid_is_read_by_json_and_by_stream() {
    for by_stream in [false, true] {
        let result = |state| structured(json!({"state": state, "note": "cut BROKEN"}));
        let (source, watcher, watch) =
            watched(result("packing"), json!({"pointer": "/state"})).await;
        source.script().answers_by_stream = by_stream;
        source.script().in_place_of_broken = b"\\ud83d \xff";

        show(&source, result("shipped")).await;

        assert_eq!(subjects(&watcher, &watch).await, ["state is now shipped (source)"]);
    }
}

#[tokio::test]
async fn an_event_whose_data_is_nested_is_told_with_its_details() {
    let (source, watcher, _) = Source::watched("default").await;

    source.tell("evt_1", json!({"build": {"branch": "main", "steps": [{"ok": false}]}})).await;

    let mail = watcher.relay.nth(0).await;
    assert_mentions(&mail.text, "build.branch: main");
    assert_mentions(&mail.text, "build.steps.1.ok: false");
}

#[tokio::test]
async fn what_is_stored_and_told_of_a_large_result_is_bounded_and_says_what_is_left_out() {
    let (source, watcher, watch) = watched(rows(1..=3000), json!({})).await;

    show(&source, rows(1..=3001)).await;
    show(&source, rows(1..=4001)).await;

    let [one, many] = told(&watcher, &watch).await;
    assert_eq!(one.subject, "added Sample row 3001 (source)");
    let shown = many.text.matches("- added ").count();
    assert_mentions(&many.text, &format!("Left out for lack of room: {} more.", 1000 - shown));
    let large = "SELECT COUNT(*) AS large FROM snapshots WHERE LENGTH(value) > 262144";
    assert_eq!(count(&watcher.open_database().await, large).await, 0);
}

#[tokio::test]
async fn a_reading_of_the_first_release_gives_a_notice_only_if_it_has_changed_since() {
    for (state, notices) in [("packing", 0), ("shipped", 1)] {
        let order = |state| structured(json!({"state": state}));
        let (source, mut watcher, watch) =
            watched(order("packing"), json!({"pointer": "/state"})).await;
        watcher.stop().await;
        let as_it_was_stored = [
            // The SHA-256 of "packing", with its quotation marks.
            "UPDATE watches SET last_value = NULL, round = 0, reading = '6f776e41eae52757dd0da194201d65712c562b8c03bd066d39da223699e61ec4'",
            "UPDATE subscriptions SET memory = NULL, result_hash = NULL, round = 0",
            "DELETE FROM snapshots",
        ];
        execute(&watcher.open_database().await, &as_it_was_stored).await;
        source.script().tool_result = order(state);

        watcher.resume().await;
        show(&source, order(state)).await;

        let shown = watcher.show(&watch).await;
        assert_eq!(
            (&shown["last_value"], shown["notices"].as_array().unwrap().len()),
            (&json!(state), notices)
        );
    }
}
