//! Translates the `events/*` methods.

use axum::http::request::Parts;
use lasthop_serve::schemas;
use lasthop_wire::{
    codes,
    events::{EventType, LIST, ListResult, Mode, POLL, REVISION, STREAM, SUBSCRIBE, UNSUBSCRIBE},
    headers,
};
use rmcp::{
    ErrorData,
    model::{CustomRequest, ErrorCode},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Context, Server, is_legacy, streams, unavailable};
use crate::{
    events::{Arguments, EventsError, NAME},
    reports::Report,
};

pub async fn answer(
    server: &Server,
    request: CustomRequest,
    context: &Context,
) -> Result<Value, ErrorData> {
    let (caller, params) = (server.caller(context)?, request.params.unwrap_or_else(|| json!({})));
    let mut result = match request.method.as_str() {
        LIST | POLL | STREAM | SUBSCRIBE | UNSUBSCRIBE if is_legacy(context) => {
            return Err(error(
                codes::METHOD_NOT_FOUND,
                format!("MCP Events needs protocol revision {REVISION}"),
                None,
            ));
        }
        LIST => json!(ListResult { events: vec![event_type()], next_cursor: None }),
        POLL => json!(server.office.poll(&caller, read(params, context)?).await?),
        STREAM => streams::serve(server, &caller, read(params, context)?, context).await?,
        SUBSCRIBE => json!(server.callbacks.subscribe(&caller, read(params, context)?).await?),
        UNSUBSCRIBE => server
            .callbacks
            .unsubscribe(&caller, read(params, context)?)
            .await
            .map(|()| json!({}))?,
        other => {
            return Err(error(
                codes::METHOD_NOT_FOUND,
                format!("there is no method {other}"),
                None,
            ));
        }
    };
    result["resultType"] = "complete".into();
    Ok(result)
}

fn event_type() -> EventType {
    EventType {
        name: NAME.to_owned(),
        description: "Fires when the decision on one application changes.".to_owned(),
        delivery: vec![Mode::Webhook, Mode::Push, Mode::Poll],
        input_schema: schemas::of_input::<Arguments>().into(),
        payload_schema: schemas::of_output::<Report>().into(),
    }
}

/// rmcp checks `Mcp-Name` only for the methods that it knows.
fn read<T: DeserializeOwned>(params: Value, context: &Context) -> Result<T, ErrorData> {
    if let (Some(http), Some(name)) = (context.extensions.get::<Parts>(), params["name"].as_str()) {
        let header =
            http.headers.get(headers::NAME).and_then(|value| headers::decode(value.to_str().ok()?));
        if header.as_deref() != Some(name) {
            return Err(error(
                codes::HEADER_MISMATCH,
                "the Mcp-Name header must hold params.name".into(),
                None,
            ));
        }
    }
    serde_path_to_error::deserialize(params)
        .map_err(|fault| EventsError::Invalid(fault.to_string()).into())
}

fn error(code: i32, message: String, data: Option<Value>) -> ErrorData {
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
