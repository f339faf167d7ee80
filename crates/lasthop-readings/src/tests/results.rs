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
