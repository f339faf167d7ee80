use super::*;

fn reading(result: impl ToString, fields: Value) -> String {
    Looks::new(fields).at(result).unwrap().0.brief()
}

#[test]
fn a_pointer_finds_its_value_however_the_server_wraps_it() {
    let state = r#"{"state": "packing"}"#;
    let block = |text: &str| json!({"type": "text", "text": text});
    for result in [
        in_text(state),
        structured(json!({"result": state})),
        structured(json!({"order": {"state": "packing"}})),
        structured(json!({"content": format!("Your order:\n{state}")})),
        in_text(format!("Here it is\n```json\n{state}\n```\nAnything else?")),
        in_text(format!("\u{feff}{state}\r\n")),
        json!({"content": [block("Found it."), block(state)]}),
        json!({"content": [block(state), block(r#"{"took_ms": 3}"#)]}),
        json!({"content": [{"type": "resource", "resource": {"uri": "a:b", "text": state}}]}),
    ] {
        assert_eq!(reading(&result, json!({"pointer": "/state"})), r#""packing""#, "{result}");
    }
    let wrapped = structured(json!({"result": state}));
    assert_eq!(reading(wrapped, json!({"pointer": "/result/state"})), r#""packing""#);
}

#[test]
fn text_that_only_looks_like_json_stays_text() {
    for text in ["[FILE] a.txt\n[DIR] b", "[1] started\n[2] done", "started\n{\"step\": 1}"] {
        assert_eq!(reading(in_text(text), json!({})), json!(text).to_string());
    }
}

#[test]
fn half_a_surrogate_pair_spoils_nothing() {
    let result = r#"{"structuredContent": {"state": "open", "note": "cut \ud83d", "\udc00": 1}}"#;
    assert_eq!(reading(result, json!({"pointer": "/state"})), r#""open""#);
    assert!(reading(result, json!({"pointer": "/note"})).starts_with("\"cut \u{fffd}"));
}

#[test]
fn a_value_may_nest_to_any_depth() {
    let deep = |n| in_text(format!("{}{n}{}", "[".repeat(50_000), "]".repeat(50_000)));
    assert!(!between(deep(1), deep(2), json!({})).is_empty());
}

#[test]
fn a_long_value_is_shown_as_valid_json_that_says_how_much_is_left_out() {
    let shown = reading(in_text(json!({"rows": Vec::from_iter(0..5000), "more": 1})), json!({}));
    assert!(shown.len() < 2100 && shown.contains("… [+4"), "{shown}");
    assert!(serde_json::from_str::<Value>(&shown).is_ok());
    let digits = "12345678901234567890123.5";
    assert_eq!(reading(in_text(digits), json!({})), format!("\"{digits}\""));
}

#[test]
fn an_error_is_no_news_whether_it_is_flagged_or_not() {
    let page =
        json!({"object": "page", "id": "1", "url": "u", "request_id": "r", "properties": {}});
    let limited =
        json!({"object": "error", "status": 429, "code": "rate_limited", "request_id": "r"});
    let order = json!({"order": 42, "state": "packing"});
    for (last, error) in [
        (page, limited.clone()),
        (order.clone(), json!({"error": "upstream answered 504"})),
        (order.clone(), json!({"order": 42, "error": "upstream answered 504"})),
        (order.clone(), json!({"message": "Bad gateway"})),
        (order.clone(), json!("Busy, try later")),
        (order, json!("")),
        (json!({"data": {"a": 1}, "errors": null}), json!({"data": null, "errors": ["no"]})),
        (json!({"status": "ok", "price": 5}), json!({"status": "error", "message": "no"})),
        (json!([1, 2]), json!({"detail": "Not found"})),
        (json!([1, 2]), json!("No credentials found")),
        (json!([{"id": 1}]), json!([{"error": "no"}])),
        (json!({"data": {"state": "open"}}), json!({"data": {"error": "no"}})),
        (json!({"status": "running", "n": 4}), json!({"status": "error", "message": "HTTP 503"})),
        (json!({"data": [], "errors": []}), json!({"data": [], "errors": ["timed out"]})),
        (json!("packing"), json!("❌ Error: request timed out")),
        (json!("packing"), json!("Failed to list issues: 502 Bad Gateway")),
        (json!("packing"), limited),
        (json!("packing"), json!("Error: upstream answered 504")),
        (json!("packing"), json!("503 Service Unavailable")),
    ] {
        let as_result = |it: &Value| in_text(it.as_str().map_or(it.to_string(), String::from));
        let mut looks = Looks::after(as_result(&last), json!({}));
        for _ in 0..3 {
            assert!(matches!(looks.fault(as_result(&error)), Fault::Failed(_)), "{error}");
        }
        assert_eq!(looks.changes(as_result(&last)), NONE);
    }
}

#[test]
fn the_failure_of_what_is_watched_is_news() {
    let running = in_text(json!({"state": "running", "percent": 50, "eta": "soon"}));
    let failed = in_text(json!({"error": "disk full", "state": "failed"}));
    assert!(between(running, failed, json!({})).contains(&"state: running > failed".into()));
    assert_eq!(between(in_text("ok"), in_text("error"), json!({})), ["ok > error"]);
    assert_eq!(
        between(in_text(r#"{"ok":true}"#), in_text(r#"{"ok":false}"#), json!({})),
        ["ok: true > false"]
    );
    let mut looks = Looks::after(in_text("fine"), json!({"when": {"contains": "error"}}));
    assert!(looks.holds(in_text("Error: disk full")));

    let [running, failed] =
        [json!({"status": "running", "n": 4}), json!({"status": "error", "message": "disk full"})];
    let changes = between(in_text(running), in_text(failed), json!({}));
    assert!(changes.contains(&"status: running > error".into()));
    let lint = |errors: &[&str]| in_text(json!({"errors": errors, "warnings": []}));
    assert_eq!(between(lint(&[]), lint(&["no semicolon"]), json!({})), ["errors: + no semicolon"]);
    let mut looks = Looks::after(in_text(r#"{"ok":true}"#), json!({"when": {"contains": "lag"}}));
    assert!(looks.holds(in_text(r#"{"error":"replica lag"}"#)));
    let mut log = Looks::after(in_text(""), json!({"when": {"added": true}}));
    assert_eq!(log.changes(in_text("ERROR: disk full")), ["+ ERROR: disk full"]);
}

#[test]
fn a_sentence_that_nothing_was_found_is_an_empty_list() {
    let list = || in_text(json!([{"id": 1, "title": "Printer"}]));
    let mut looks = Looks::after(in_text("No results found."), json!({}));
    assert_eq!(looks.changes(list()), ["+ 1 Printer"]);
    assert!(matches!(looks.fault(in_text("No open issues")), Fault::Doubtful(_)));
    assert_eq!(looks.changes(in_text("No open issues")), ["- 1 Printer"]);
    assert_eq!(looks.changes(list()), ["+ 1 Printer"]);

    let added = json!({"when": {"added": true}});
    assert_eq!(between(in_text("a.txt"), in_text("No files found."), added.clone()), NONE);
    let [none, one] = [json!({"message": "No results"}), json!({"count": 1, "results": ["a"]})];
    assert_eq!(between(in_text(none), in_text(one), added), ["results: + a"]);
}

#[test]
fn a_mere_message_has_no_shape_to_lose() {
    let [waiting, found] = [json!({"message": "Not there yet"}), json!({"n": 4, "state": "sent"})];
    assert!(
        between(in_text(waiting), in_text(found), json!({})).contains(&"state:  > sent".into())
    );
}

#[test]
fn a_pointer_that_several_items_have_is_trouble() {
    let tickets = |count| in_text(json!(vec![json!({"status": "open", "n": 1}); count]));
    let fault = Looks::after(tickets(1), json!({"pointer": "/status"})).fault(tickets(2));
    assert!(matches!(fault, Fault::Unreadable(words) if words.contains("several items")));
}

#[test]
fn an_empty_text_is_believed_when_it_comes_twice_running() {
    let mut looks = Looks::after(in_text("a.txt\nb.txt"), json!({}));
    assert!(matches!(looks.fault(in_text("")), Fault::Doubtful(_)));
    assert_eq!(looks.changes(in_text("a.txt\nb.txt")), NONE);
    assert!(matches!(looks.fault(in_text(" ")), Fault::Doubtful(_)));
    assert_eq!(looks.changes(in_text("")), ["- a.txt", "- b.txt"]);
    assert_eq!(looks.changes(in_text("c.txt")), ["+ c.txt"]);
}

#[test]
fn a_first_error_is_refused_in_the_sources_words_unless_it_may_pass() {
    let error =
        |words: &str| json!({"isError": true, "content": [{"type": "text", "text": words}]});
    let refusal = Looks::new(json!({})).fault(error("There is no order 500."));
    assert!(matches!(refusal, Fault::Refused(words) if words.contains("There is no order 500.")));
    for passing in
        [error("HTTP 429"), error("Request timed out"), in_text(r#"{"status":503,"message":"x"}"#)]
    {
        assert!(matches!(Looks::new(json!({})).fault(passing), Fault::Failed(_)));
    }
}
