//! Stripe's webhook, which shows a signature in place of a bearer token.

use std::sync::Arc;

use axum::{
    extract::State,
    http::{HeaderMap, StatusCode},
};
use lasthop_serve::problem::{Problem, RawBody};

use crate::web::state::ApiHandles;

pub async fn webhook(
    State(handles): State<Arc<ApiHandles>>,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Result<StatusCode, Problem> {
    let stripe = handles.payments.stripe();
    let stripe = stripe.ok_or_else(|| Problem::not_found("this office does not use Stripe"))?;
    let signature = headers.get("stripe-signature").and_then(|value| value.to_str().ok());
    if !stripe.has_signed(&body, signature.unwrap_or_default(), handles.cases.clock.now()) {
        let advice = "Stripe-Signature is stale, or does not fit payments.stripe.webhook_secret";
        return Err(Problem::new(StatusCode::BAD_REQUEST, advice));
    }
    if let Some(hint) = stripe.hint_in(&body) {
        handles.payments.follow_hint(hint).await.map_err(Problem::unavailable)?;
    }
    Ok(StatusCode::OK)
}
