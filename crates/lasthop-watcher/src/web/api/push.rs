//! What a browser calls, with no key.

use axum::{Json, extract::State, http::StatusCode};
use lasthop_channels::push::PushSubscription;
use lasthop_serve::problem::{JsonBody, Problem};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{people::Contacts, web::schemas, workers::push_keys::PushKeys};

#[derive(Serialize, ToSchema)]
pub struct PublicKey {
    /// An uncompressed P-256 point in base64url.
    public_key: String,
}

/// Get the key to subscribe a browser with
#[utoipa::path(
    get, path = "/v1/push/key", operation_id = "get_push_key", tag = "push",
    responses(
        (status = 200, description = "The `applicationServerKey`.", body = PublicKey),
        (status = 503, description = "The database cannot be used just now."),
    ),
)]
pub async fn key(State(push_keys): State<PushKeys>) -> Result<Json<PublicKey>, Problem> {
    let key = push_keys.public_key().await;
    Ok(Json(PublicKey { public_key: key.map_err(Problem::unavailable)? }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Renewal {
    #[schema(value_type = schemas::PushSubscription)]
    old: Box<PushSubscription>,
    #[schema(value_type = schemas::PushSubscription)]
    new: Box<PushSubscription>,
}

/// Replace a browser's subscription
///
/// For a service worker's `pushsubscriptionchange`. Knowing the old one's secret is the proof.
#[utoipa::path(
    post, path = "/v1/push/renew", operation_id = "renew_push", tag = "push",
    request_body = Renewal,
    responses(
        (status = 204, description = "The same whether or not the old one is known."),
        (status = 422, description = "A subscription is malformed, or the new endpoint is refused."),
        (status = 503, description = "The database cannot be used just now."),
    ),
)]
pub async fn renew(
    State(contacts): State<Contacts>,
    JsonBody(Renewal { old, new }): JsonBody<Renewal>,
) -> Result<StatusCode, Problem> {
    contacts.renew(old.into(), new.into()).await?;
    Ok(StatusCode::NO_CONTENT)
}
