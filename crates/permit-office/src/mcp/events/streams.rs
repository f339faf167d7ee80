//! Translates `events/stream`.

use std::time::Duration;

use lasthop_serve::tokens::Token;
use lasthop_wire::{
    codes,
    events::{ACTIVE, EVENT, HEARTBEAT, STREAM_ID, StreamParams, TERMINATED},
};
use rmcp::{
    ErrorData,
    model::{CustomNotification, ServerNotification},
};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use crate::{
    mcp::{
        context::{Context, http_request},
        handles::EventHandles,
    },
    model::principal::{Principal, Role},
};

const USUAL_HEARTBEAT_MS: u64 = 30_000;
/// Proxies close a connection that is silent for longer.
const SLOWEST_HEARTBEAT_MS: u64 = 55_000;
const QUICKEST_HEARTBEAT_MS: u64 = 1000;

/// Runs until the client cancels it.
pub async fn serve(
    handles: &EventHandles,
    caller: &Principal,
    request: StreamParams,
    context: &Context,
) -> Result<Value, ErrorData> {
    let mut stream = handles.events.open_stream(caller, &request).await?;
    let heartbeat_ms = request
        .heartbeat_ms
        .unwrap_or(USUAL_HEARTBEAT_MS)
        .clamp(QUICKEST_HEARTBEAT_MS, SLOWEST_HEARTBEAT_MS);
    let meta = json!({STREAM_ID: context.id});
    // Gives the time of the next heartbeat.
    let send = async |method: &str, mut params: Value| {
        params["_meta"] = meta.clone();
        let notification = CustomNotification::new(method, Some(params));
        match context
            .peer
            .send_notification(ServerNotification::CustomNotification(notification))
            .await
        {
            Ok(()) => Ok(Instant::now() + Duration::from_millis(heartbeat_ms)),
            Err(_) => Err(ErrorData::internal_error("the client has gone", None)),
        }
    };
    let streaming = async {
        let active = json!({"cursor": stream.cursor(), "truncated": stream.is_truncated(), "heartbeatMs": heartbeat_ms});
        let mut beat_at = send(ACTIVE, active).await?;
        loop {
            let events = stream.next_page().await?;
            if has_lost_access(handles, context).await {
                let error =
                    json!({"code": codes::FORBIDDEN, "message": "the token is no longer valid"});
                return send(TERMINATED, json!({"error": error}))
                    .await
                    .map(|_| json!({"_meta": meta}));
            }
            for event in &events {
                beat_at = send(EVENT, json!(event)).await?;
            }
            if events.is_empty() && timeout_at(beat_at, stream.woken()).await.is_err() {
                beat_at = send(HEARTBEAT, json!({"cursor": stream.cursor()})).await?;
            }
        }
    };
    context.ct.run_until_cancelled(streaming).await.unwrap_or_else(|| Ok(json!({"_meta": meta})))
}

/// Whether the stream's token has been revoked or has expired. An outage does not end a stream.
async fn has_lost_access(handles: &EventHandles, context: &Context) -> bool {
    let token = http_request(context).and_then(|parts| Token::bearer(&parts.headers));
    let Some(token) = token else { return false };
    matches!(handles.authenticator.authenticate(&token, Role::Citizen).await, Ok(None))
}
