//! The API for hosts, and the callback for sources.

mod hooks;
mod people;
mod watches;

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{FromRequestParts, State},
    http::request::Parts,
    middleware,
    routing::{get, post, put},
};
use lasthop_serve::{problem::Problem, tokens::Token};
use serde_json::{Value, json};

use crate::{api_keys, error::Error, watcher::Watcher};

/// Where a push leads when its event has no link.
const FRONT_PAGE: &str = "This service tells you when something that you asked about has happened. \
    For the details, see your email or ask your assistant.\n";

type Shared = State<Arc<Watcher>>;

pub fn routes(watcher: Arc<Watcher>) -> Router {
    Router::new()
        .route("/v1/people/{id}", put(people::put).get(people::show))
        .route("/v1/people/{id}/contacts", post(people::add_contact))
        .route("/v1/people/{id}/watches", get(watches::list))
        .route("/v1/watches", post(watches::create))
        .route("/v1/watches/{id}", get(watches::show).delete(watches::stop))
        .route_layer(middleware::from_extractor_with_state::<ApiKey, _>(watcher.clone()))
        .route("/v1/push/key", get(push_key))
        .route("/hooks/{source}", post(hooks::receive))
        .route("/", get(FRONT_PAGE))
        .with_state(watcher)
}

async fn push_key(State(watcher): Shared) -> Json<Value> {
    Json(json!({"public_key": watcher.pusher.public_key()}))
}

struct ApiKey;

impl FromRequestParts<Arc<Watcher>> for ApiKey {
    type Rejection = Problem;

    async fn from_request_parts(
        parts: &mut Parts,
        watcher: &Arc<Watcher>,
    ) -> Result<Self, Problem> {
        let refusal = || {
            Problem::unauthorized(
                "send `Authorization: Bearer` with a key from `lasthop key create`",
            )
        };
        let key = Token::bearer(&parts.headers).ok_or_else(refusal)?;
        let is_known =
            api_keys::is_known(&watcher.database, &key).await.map_err(Problem::unavailable)?;
        is_known.then_some(Self).ok_or_else(refusal)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(_) => Self::invalid(error),
            Error::NoSuchPerson | Error::NoSuchWatch => Self::not_found(error),
            Error::Database(_) => Self::unavailable(error),
        }
    }
}
