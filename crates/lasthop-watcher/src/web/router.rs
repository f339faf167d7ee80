//! Puts all routes together, and has `/mcp` ask for a person's key.

use std::sync::Arc;

use axum::{
    Router,
    extract::{FromRef, Request},
    middleware,
};
use lasthop_serve::{pages::Pages, rates::Rates};

use super::{
    api,
    keys::PersonKey,
    operator, pages,
    state::{Services, Web},
    twilio,
};

/// A request reaches `mcp` with its `Caller` among its extensions.
pub fn routes(services: Services, mcp: Router) -> anyhow::Result<(Router, Arc<Pages>)> {
    let pages = Arc::new(pages::load(&services.site, &services.public_url)?);
    let authority = services.connections.authority.clone();
    let web = Web::new(services, pages.clone());
    let name_the_person = async |PersonKey(person): PersonKey, mut request: Request| {
        request.extensions_mut().insert(person);
        request
    };
    let mcp = mcp.route_layer(middleware::map_request_with_state(web.clone(), name_the_person));
    let routes = api::routes(&web)
        .merge(pages::routes(&web)?)
        .merge(operator::routes(&web)?)
        .merge(twilio::routes(&web))
        .merge(authority.routes(&pages, &Rates::from_ref(&web)))
        .with_state(web)
        .merge(mcp);
    Ok((routes, pages))
}
