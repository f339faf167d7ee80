//! What a source calls, with a signature in place of a key.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::{Problem, RawBody, Segment};
use lasthop_wire::{
    headers::{SUBSCRIPTION_ID, WEBHOOK_ID, WEBHOOK_SIGNATURE, WEBHOOK_TIMESTAMP},
    signing::Signed,
};

use crate::{
    watching::{Incoming, Webhooks},
    web::schemas,
};

/// Take a source's webhook
///
/// It is signed as Standard Webhooks says, with the secret that the watcher subscribed with.
#[utoipa::path(
    post, path = "/hooks/{source}", operation_id = "receive_webhook", tag = "hooks",
    params(
        ("source" = String, Path, description = "Its name in the config.", example = "office"),
        ("webhook-id" = String, Header),
        ("webhook-timestamp" = String, Header, description = "Unix seconds, within five minutes of now."),
        ("webhook-signature" = String, Header, description = "One or more of `v1,BASE64`, with spaces between."),
        ("X-MCP-Subscription-Id" = Option<String>, Header, nullable = false,
            description = "Only a challenge may come without it."),
    ),
    request_body = schemas::WebhookBody,
    responses(
        (status = 200, description = "It is stored. Only a challenge is answered with a body.", body = schemas::ChallengeEcho),
        (status = 400, description = "The body is not an MCP event, or not the one subscribed to."),
        (status = 401, description = "The signature is missing, wrong or stale."),
        (status = 404, description = "There is no such source."),
        (status = 503, description = "The subscription is not known yet, or the database cannot be used."),
    ),
)]
pub async fn receive(
    State(webhooks): State<Webhooks>,
    Segment(source): Segment<String>,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Result<Response, Problem> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let required = |name| {
        header(name)
            .ok_or_else(|| Problem::unauthorized(format_args!("the {name} header is missing")))
    };
    let incoming = Incoming {
        source: &source,
        remote_id: header(SUBSCRIPTION_ID).unwrap_or_default().into(),
        message: Signed {
            id: required(WEBHOOK_ID)?,
            timestamp: required(WEBHOOK_TIMESTAMP)?,
            body: &body,
        },
        signatures: required(WEBHOOK_SIGNATURE)?,
    };
    Ok(match webhooks.receive(&incoming).await? {
        Some(echo) => Json(echo).into_response(),
        None => StatusCode::OK.into_response(),
    })
}
