//! What the result of a polled tool says about the value that a watch points at.

use serde_json::Value;

use super::{
    reading::{Reading, Significance, as_text, content_of, fields_of, text_of},
    topic::PolledTool,
};

/// Why a result gives no reading.
pub enum ToolFault {
    /// The tool cannot give what the watch asks for.
    Lacks(String),
    /// The tool reported an error, with this text.
    Failed(String),
    Unreadable(String),
}

/// `is_first` if the tool has never answered for this subscription.
pub fn read(
    polled: &PolledTool,
    output_schema: &Value,
    result: &Value,
    is_first: bool,
) -> Result<Reading, ToolFault> {
    if result["resultType"].as_str().is_some_and(|kind| kind != "complete") {
        let fault = "tool: it asks for input, and nobody is there to give it";
        return Err(ToolFault::Lacks(fault.into()));
    }
    if result["isError"] == true {
        return Err(ToolFault::Failed(text_of(result)));
    }
    let (content, pointer) = (content_of(result), &polled.pointer);
    let has_nothing = result["content"].is_null() && result["structuredContent"].is_null();
    if has_nothing || (content.is_string() && output_schema["type"] == "object") {
        return Err(ToolFault::Unreadable("the tool's result is not what it declares".into()));
    }
    let may_be_absent = !is_first || is_declared(output_schema, pointer);
    let watched = match content.pointer(pointer) {
        Some(value) => value,
        None if may_be_absent && (content.is_object() || content.is_array()) => &Value::Null,
        None if may_be_absent => return Err(ToolFault::Unreadable(nothing_at(pointer, &content))),
        None => return Err(ToolFault::Lacks(nothing_at(pointer, &content))),
    };
    Ok(reading_of(polled, &content, watched))
}

fn reading_of(polled: &PolledTool, content: &Value, watched: &Value) -> Reading {
    // As text, because a command line and a model may both give "3" for 3.
    let is_met = |last: &Value| as_text(last).eq_ignore_ascii_case(as_text(watched).trim());
    let significance = if polled.until.iter().any(is_met) {
        Significance::Final
    } else {
        Significance::NewsIfChanged
    };
    let parent = polled.pointer.rsplit_once('/').and_then(|(parent, _)| content.pointer(parent));
    let around = [Some(content), parent].into_iter().flatten().filter_map(Value::as_object);
    let name = if polled.pointer.is_empty() { "result".into() } else { polled.field() };
    let data = around.flat_map(Clone::clone).chain(fields_of(&name, watched)).collect();
    Reading::new(watched, significance, data)
}

/// A field that the tool's schema names may simply not be there yet.
fn is_declared(output_schema: &Value, pointer: &str) -> bool {
    !pointer.is_empty() && output_schema.pointer(&pointer.replace('/', "/properties/")).is_some()
}

fn nothing_at(pointer: &str, content: &Value) -> String {
    let fields = content.as_object().into_iter().flatten().map(|(name, _)| format!("/{name}"));
    let has = match content {
        Value::Object(_) => format!("it has [{}]", Vec::from_iter(fields).join(", ")),
        _ => "it is no JSON object, so leave the pointer out".into(),
    };
    format!("pointer: the tool's result has nothing at {pointer}; {has}")
}
