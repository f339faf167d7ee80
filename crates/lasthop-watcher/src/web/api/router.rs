//! Guards the API's routes: by key, or else by a rate for each address.

use axum::{Router, extract::FromRef, middleware};
use lasthop_serve::rates::Rates;

use super::{document, table};
use crate::web::{keys::HostKey, state::Web};

/// The descriptions are dropped here. `document` makes them again if someone asks.
pub fn routes(web: &Web) -> Router<Web> {
    let by_key = middleware::from_extractor_with_state::<HostKey, _>(web.clone());
    let by_address = middleware::map_request_with_state(Rates::from_ref(web), Rates::by_address);
    let without_a_key =
        Router::from(table::without_a_key().merge(document::route())).route_layer(by_address);
    Router::from(table::with_a_key()).route_layer(by_key).merge(without_a_key)
}
