//! The requests, results and webhook bodies of MCP Events (SEP-3415).

use std::mem;

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::signing::WebhookSecret;

pub const EXTENSION: &str = "io.modelcontextprotocol/events";
/// The capability key that servers and clients used before the extension had a name.
pub const EARLY_CAPABILITY: &str = "events";
/// The first MCP revision that can carry the extension.
pub const REVISION: &str = "2026-07-28";

pub const LIST: &str = "events/list";
pub const POLL: &str = "events/poll";
pub const SUBSCRIBE: &str = "events/subscribe";
pub const UNSUBSCRIBE: &str = "events/unsubscribe";
pub const STREAM: &str = "events/stream";

pub const ACTIVE: &str = "notifications/events/active";
pub const EVENT: &str = "notifications/events/event";
pub const HEARTBEAT: &str = "notifications/events/heartbeat";
pub const ERROR: &str = "notifications/events/error";
pub const TERMINATED: &str = "notifications/events/terminated";
/// The key in a notification's `_meta` that holds the id of its stream's request.
pub const STREAM_ID: &str = "io.modelcontextprotocol/subscriptionId";

pub type Object = Map<String, Value>;

/// One text for all the ways to order an object's keys, so that equal arguments compare equal.
pub fn canonical(arguments: &Object) -> String {
    serde_json::to_string(&Sorted(arguments)).expect("a JSON object serialises")
}

/// Serialises with each object's keys in order, and copies nothing.
struct Sorted<'a, T>(&'a T);

impl Serialize for Sorted<'_, Object> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = Vec::from_iter(self.0);
        fields.sort_unstable_by_key(|(key, _)| *key);
        serializer.collect_map(fields.into_iter().map(|(key, value)| (key, Sorted(value))))
    }
}

impl Serialize for Sorted<'_, Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Object(fields) => Sorted(fields).serialize(serializer),
            Value::Array(items) => serializer.collect_seq(items.iter().map(Sorted)),
            plain => plain.serialize(serializer),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Poll,
    Push,
    Webhook,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EventType {
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub delivery: Vec<Mode>,
    #[serde(default)]
    pub input_schema: Value,
    #[serde(default)]
    pub payload_schema: Value,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListResult {
    pub events: Vec<EventType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Occurrence {
    pub event_id: String,
    pub name: String,
    /// Kept as written: ISO 8601 has more forms than are worth losing an event over.
    pub timestamp: String,
    pub data: Object,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PollParams {
    pub name: String,
    #[serde(default)]
    pub arguments: Object,
    pub cursor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_age_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_events: Option<u32>,
}

/// A reader can take `Event` as raw JSON, so that one bad event does not spoil the page.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PollResult<Event = Occurrence> {
    pub events: Vec<Event>,
    pub cursor: Option<String>,
    #[serde(default)]
    pub truncated: bool,
    #[serde(default)]
    pub has_more: bool,
    pub next_poll_ms: Option<u64>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StreamParams {
    pub name: String,
    #[serde(default)]
    pub arguments: Object,
    pub cursor: Option<String>,
    pub max_age_ms: Option<u64>,
    pub heartbeat_ms: Option<u64>,
}

/// The params of [`ACTIVE`] and of [`HEARTBEAT`].
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StreamPosition {
    pub cursor: Option<String>,
    pub truncated: bool,
    pub heartbeat_ms: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SubscribeParams {
    pub name: String,
    #[serde(default)]
    pub arguments: Object,
    pub delivery: Callback,
    pub cursor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_age_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ttl_ms: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Callback {
    #[serde(default = "webhook")]
    pub mode: Mode,
    pub url: String,
    pub secret: WebhookSecret,
}

fn webhook() -> Mode {
    Mode::Webhook
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SubscribeResult {
    pub id: String,
    pub refresh_before: Option<Timestamp>,
    pub cursor: Option<String>,
    #[serde(default)]
    pub truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivery_status: Option<Value>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct UnsubscribeParams {
    pub name: String,
    #[serde(default)]
    pub arguments: Object,
    pub delivery: CallbackUrl,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CallbackUrl {
    pub url: String,
}

/// A webhook body that is not an event.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Control {
    Verification {
        challenge: String,
    },
    Gap,
    Terminated(Termination),
    #[serde(other)]
    Unknown,
}

/// Also the params of [`TERMINATED`].
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Termination {
    pub error: Value,
}

/// What a receiver answers to [`Control::Verification`].
#[derive(Debug, Serialize, Deserialize)]
pub struct ChallengeEcho {
    pub challenge: String,
}

#[derive(Debug)]
pub enum WebhookBody {
    Control(Control),
    Event(Occurrence),
}

impl WebhookBody {
    pub fn parse(body: &[u8]) -> serde_json::Result<Self> {
        let mut body: Value = serde_json::from_slice(body)?;
        if body.get("type").is_some() {
            return serde_json::from_value(body).map(Self::Control);
        }
        // The data is moved across, because `from_value` would build all of it a second time.
        let data = body.get_mut("data").and_then(Value::as_object_mut).map(mem::take);
        let event: Occurrence = serde_json::from_value(body)?;
        Ok(Self::Event(Occurrence { data: data.unwrap_or(event.data), ..event }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_order_does_not_change_canonical_arguments() {
        let one = serde_json::from_str(r#"{"b": {"y": 1, "x": 2}, "a": true}"#).unwrap();
        assert_eq!(canonical(&one), r#"{"a":true,"b":{"x":2,"y":1}}"#);
    }

    #[test]
    fn a_body_with_a_type_is_a_control_message_whatever_else_it_holds() {
        let gap = WebhookBody::parse(br#"{"type": "gap", "cursor": "9"}"#).unwrap();
        assert!(matches!(gap, WebhookBody::Control(Control::Gap)));
        let future = WebhookBody::parse(br#"{"type": "paused"}"#).unwrap();
        assert!(matches!(future, WebhookBody::Control(Control::Unknown)));
    }

    #[test]
    fn an_event_needs_no_cursor_but_needs_an_id() {
        let event = br#"{"eventId": "e1", "name": "n", "timestamp": "t", "data": {"type": 1}}"#;
        let Ok(WebhookBody::Event(event)) = WebhookBody::parse(event) else { panic!("no event") };
        assert_eq!(event.data["type"], 1);
        let error = WebhookBody::parse(br#"{"name": "n", "timestamp": "t", "data": {}}"#);
        assert!(error.unwrap_err().to_string().contains("eventId"));
    }
}
