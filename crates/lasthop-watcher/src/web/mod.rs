//! The API for hosts, the callback for sources, and the person's pages.

mod api;
mod hooks;
mod keys;
mod operator;
mod pages;

use std::sync::Arc;

use axum::{
    Router,
    extract::{FromRef, Request, State},
    http::StatusCode,
    middleware,
};
use keys::PersonKey;
use lasthop_serve::{pages::Pages, problem::Problem, rates::Rates};

use crate::{error::Error, watcher::Watcher};

#[derive(Clone)]
struct Web {
    watcher: Arc<Watcher>,
    pages: Arc<Pages>,
    rates: Rates,
}

type Shared = State<Arc<Watcher>>;

impl FromRef<Web> for Arc<Watcher> {
    fn from_ref(web: &Web) -> Self {
        web.watcher.clone()
    }
}

pub fn routes(watcher: Arc<Watcher>, mcp: Router) -> anyhow::Result<(Router, Arc<Pages>)> {
    let rates = Rates::new(watcher.settings.limits.requests_per_second);
    let web = Web { pages: Arc::new(pages::load(&watcher)?), watcher, rates };
    let name_the_person = async |PersonKey(person): PersonKey, mut request: Request| {
        request.extensions_mut().insert(person);
        request
    };
    let mcp = mcp.route_layer(middleware::map_request_with_state(web.clone(), name_the_person));
    let routes = api::routes(&web)
        .merge(pages::routes(&web)?)
        .merge(operator::routes(&web)?)
        .with_state(web.clone())
        .merge(mcp);
    Ok((routes, web.pages))
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(_) => Self::invalid(error),
            Error::NoSuchPerson | Error::NoSuchWatch => Self::not_found(error),
            Error::TooMany(_) => Self::new(StatusCode::TOO_MANY_REQUESTS, error),
            Error::Database(_) => Self::unavailable(error),
        }
    }
}
