//! The routes that need no sign-in.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Json, Router,
    extract::{ConnectInfo, RawQuery, State},
    http::{HeaderMap, StatusCode, header},
    middleware,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use lasthop_serve::{
    pages::Pages,
    problem::{Problem, RawBody},
    rates::Rates,
};
use tower_http::cors::{AllowHeaders, CorsLayer};

use super::{
    authority::Authority,
    consent,
    errors::OAuthError,
    metadata::{RESOURCE_METADATA, resource_metadata, server_metadata},
    parameters::Parameters,
    registration, requests, tokens,
};

const NO_STORE: [(header::HeaderName, &str); 2] =
    [(header::CACHE_CONTROL, "no-store"), (header::PRAGMA, "no-cache")];

impl Authority {
    /// The service adds `/connect/{request}`.
    pub fn routes<S>(&self, pages: &Arc<Pages>, rates: &Rates) -> Router<S> {
        // A preflight needs a route, since the service replaces each fallback and its layers.
        let server = get(Json(server_metadata(self))).options(());
        let resource =
            get(Json(resource_metadata(&self.public_url, &pages.site.name, &self.issuer())))
                .options(());
        let server_path = "/.well-known/oauth-authorization-server";
        let mut for_programs = Router::new()
            .route("/.well-known/oauth-protected-resource", resource.clone())
            .route(RESOURCE_METADATA, resource)
            .route(server_path, server.clone())
            .route("/oauth/register", post(register).options(()))
            .route("/oauth/token", post(grant).options(()))
            .route("/oauth/revoke", post(revoke).options(()));
        // RFC 8414 puts the issuer's path last, so a proxy must pass this one on as it is.
        if !self.public_url.base_path().is_empty() {
            for_programs = for_programs.route(&format!("{server_path}/{{*issuer}}"), server);
        }
        let page = Router::new()
            .route("/oauth/authorize", get(authorize))
            .route_layer(middleware::from_fn_with_state(pages.clone(), Pages::explain))
            .with_state((self.clone(), pages.clone()));
        // None of these takes a cookie, so a client in any web page may call them.
        for_programs
            .layer(CorsLayer::permissive().allow_headers(AllowHeaders::mirror_request()))
            .merge(page)
            .route_layer(middleware::map_request_with_state(rates.clone(), Rates::by_address))
            .with_state(self.clone())
    }
}

async fn authorize(
    State((authority, pages)): State<(Authority, Arc<Pages>)>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Result<Response, Problem> {
    let asked = Parameters::parse(query.unwrap_or_default().as_bytes());
    Ok(match requests::check(&authority, &asked, peer.ip()).await {
        Ok(request) => {
            let page = consent::lead_to_the_page(&authority, request).await;
            page.map_err(Problem::unavailable)?.into_response()
        }
        Err(rejection) => {
            consent::reject(&authority, &pages, pages.language(None, &headers).tag, rejection)
        }
    })
}

async fn register(
    State(authority): State<Authority>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    RawBody(body): RawBody,
) -> Result<impl IntoResponse, OAuthError> {
    let registered = registration::register(&authority, &body, peer.ip()).await?;
    Ok((StatusCode::CREATED, NO_STORE, Json(registered)))
}

async fn grant(
    State(authority): State<Authority>,
    headers: HeaderMap,
    RawBody(form): RawBody,
) -> impl IntoResponse {
    (NO_STORE, tokens::grant(&authority, &Parameters::parse(&form), &headers).await.map(Json))
}

async fn revoke(
    State(authority): State<Authority>,
    headers: HeaderMap,
    RawBody(form): RawBody,
) -> Result<(), OAuthError> {
    tokens::revoke(&authority, &Parameters::parse(&form), &headers).await
}
