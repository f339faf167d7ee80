//! A watch on the scripted source's tool, and the results that the tool gives.

use jiff::SignedDuration;

use super::*;

pub const CALL: &str = "tools/call";
pub const SECOND: SignedDuration = SignedDuration::from_secs(1);
pub const HOUR: SignedDuration = SignedDuration::from_hours(1);

pub fn structured(content: Value) -> Value {
    json!({"structuredContent": content, "content": [{"type": "text", "text": "not this"}]})
}

pub fn in_text(text: impl ToString) -> Value {
    json!({"content": [{"type": "text", "text": text.to_string()}]})
}

pub fn on_the_tool(mut wish: Value) -> Value {
    (wish["tool"], wish["every"]) = (json!("status"), json!("1s"));
    wish
}

pub async fn watched(first: Value, wish: Value) -> (Source, Watcher, String) {
    let source = Source::start().await;
    source.script().tool_result = first;
    let watcher = source.watcher("default").await;
    let watch = text(&watcher.post_watch(on_the_tool(wish)).await.ok()["id"]);
    (source, watcher, watch)
}

/// Returns once the watcher has dealt with the result. It is for a watcher with one subscription.
pub async fn show(source: &Source, result: Value) {
    source.script().tool_result = result;
    source.let_calls_pass(CALL, 2, SECOND * 2).await;
}

/// The mails of a watch that has had exactly this many notices.
pub async fn told<const N: usize>(watcher: &Watcher, watch: &str) -> [Mail; N] {
    assert_eq!(watcher.show(watch).await["notices"].as_array().unwrap().len(), N);
    watcher.relay.expect().await
}

pub async fn subjects<const N: usize>(watcher: &Watcher, watch: &str) -> [String; N] {
    told(watcher, watch).await.map(|mail| mail.subject)
}
