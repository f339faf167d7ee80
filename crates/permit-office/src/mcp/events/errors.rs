//! The JSON-RPC code and data of each way in which an `events/*` call fails.

use lasthop_wire::codes;
use rmcp::{ErrorData, model::ErrorCode};
use serde_json::{Value, json};

use crate::{mcp::outages::unavailable, model::event::EventsError};

pub fn error(code: i32, message: String, data: Option<Value>) -> ErrorData {
    ErrorData::new(ErrorCode(code), message, data)
}

impl From<EventsError> for ErrorData {
    fn from(fault: EventsError) -> Self {
        let (code, data) = match &fault {
            EventsError::Invalid(_) => (codes::INVALID_PARAMS, None),
            EventsError::NoSuchEvent => (codes::NOT_FOUND, Some(json!({"kind": "event"}))),
            EventsError::NoSuchSubscription => {
                (codes::NOT_FOUND, Some(json!({"kind": "subscription"})))
            }
            EventsError::Forbidden => (codes::FORBIDDEN, None),
            EventsError::TooManySubscriptions(most) => {
                (codes::EXHAUSTED, Some(json!({"limit": "subscriptions", "max": most})))
            }
            EventsError::TooManyChallenges => {
                (codes::EXHAUSTED, Some(json!({"limit": "verification", "retryAfterMs": 60_000})))
            }
            EventsError::UnsupportedMode => {
                (codes::UNSUPPORTED, Some(json!({"feature": "deliveryMode"})))
            }
            EventsError::Callback(reason) => (codes::CALLBACK, Some(json!({"reason": reason}))),
            EventsError::Database(cause) => return unavailable(cause),
        };
        error(code, fault.to_string(), data)
    }
}
