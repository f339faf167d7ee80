//! Translates the `events/*` methods.

use lasthop_serve::schemas;
use lasthop_wire::{
    codes,
    events::{EventType, LIST, ListResult, Mode, POLL, REVISION, STREAM, SUBSCRIBE, UNSUBSCRIBE},
    headers,
};
use rmcp::{ErrorData, model::CustomRequest};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{errors::error, streams};
use crate::{
    mcp::{
        context::{Context, http_request, is_legacy},
        handles::EventHandles,
    },
    model::{
        event::{Arguments, EventsError, NAME},
        principal::Principal,
        report::Report,
    },
};

pub async fn answer(
    handles: &EventHandles,
    caller: &Principal,
    request: CustomRequest,
    context: &Context,
) -> Result<Value, ErrorData> {
    let params = request.params.unwrap_or_else(|| json!({}));
    let mut result = match request.method.as_str() {
        LIST | POLL | STREAM | SUBSCRIBE | UNSUBSCRIBE if is_legacy(context) => {
            return Err(error(
                codes::METHOD_NOT_FOUND,
                format!("MCP Events needs protocol revision {REVISION}"),
                None,
            ));
        }
        LIST => json!(ListResult { events: vec![event_type()], next_cursor: None }),
        POLL => json!(handles.events.poll(caller, parse(params, context)?).await?),
        STREAM => streams::serve(handles, caller, parse(params, context)?, context).await?,
        SUBSCRIBE => json!(handles.subscriptions.subscribe(caller, parse(params, context)?).await?),
        UNSUBSCRIBE => handles
            .subscriptions
            .unsubscribe(caller, parse(params, context)?)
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

/// Checks `Mcp-Name` too, which rmcp does only for the methods that it knows.
fn parse<T: DeserializeOwned>(params: Value, context: &Context) -> Result<T, ErrorData> {
    if let (Some(http), Some(name)) = (http_request(context), params["name"].as_str()) {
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
