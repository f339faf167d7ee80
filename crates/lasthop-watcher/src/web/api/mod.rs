//! The API for hosts, browsers and sources. A route is added with its description, or not at all.

mod document;
mod notices;
mod people;
mod probes;
mod problems;
mod push;
mod watches;

use axum::{Router, middleware};
use lasthop_serve::rates::Rates;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{Shared, Web, hooks, keys::HostKey};

/// The descriptions are dropped here. `document` makes them again if someone asks.
pub fn routes(web: &Web) -> Router<Web> {
    let by_key = middleware::from_extractor_with_state::<HostKey, _>(web.clone());
    let by_address = middleware::map_request_with_state(web.rates.clone(), Rates::by_address);
    let without_a_key = Router::from(without_a_key()).route_layer(by_address);
    Router::from(with_a_key()).route_layer(by_key).merge(without_a_key)
}

fn with_a_key() -> OpenApiRouter<Web> {
    OpenApiRouter::default()
        .routes(routes!(people::put, people::show, people::erase))
        .routes(routes!(people::add_contact))
        .routes(routes!(people::remove_contact))
        .routes(routes!(people::replace_key))
        .routes(routes!(people::signup_link))
        .routes(routes!(notices::create, notices::list))
        .routes(routes!(notices::show))
        .routes(routes!(watches::sources))
        .routes(routes!(watches::list))
        .routes(routes!(watches::create))
        .routes(routes!(watches::show, watches::stop))
        .routes(routes!(watches::replace_token))
}

fn without_a_key() -> OpenApiRouter<Web> {
    OpenApiRouter::default()
        .routes(routes!(hooks::receive))
        .routes(routes!(push::key))
        .routes(routes!(push::renew))
        .routes(routes!(document::show))
}
