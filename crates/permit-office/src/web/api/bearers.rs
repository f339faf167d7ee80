//! Callers that show a bearer token, and how a caller without a token learns where to get one (RFC
//! 9728).

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{FromRequestParts, Request, State},
    http::{HeaderValue, StatusCode, header, request::Parts},
    middleware,
    response::{IntoResponse, Response},
    routing::get,
};
use lasthop_serve::{metrics::Scrape, problem::Problem, tokens::Token};
use lasthop_signin::{RESOURCE_METADATA, resource_metadata};
use serde_json::json;
use tower_http::cors::{AllowHeaders, CorsLayer};

use crate::{
    identity::Rejected,
    model::principal::{Principal, Role},
    web::{
        shared::Shared,
        state::{ApiHandles, Web},
    },
};

/// A caller at `/mcp`, in any role.
struct Caller(Principal);

pub struct Clerk(pub Principal);

pub struct Watcher(pub Principal);

/// A problem, with its `WWW-Authenticate` header if a bare `Bearer` is not enough (RFC 6750).
pub struct Refusal(Problem, Option<HeaderValue>);

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self(problem, None)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.1.map(|challenge| [(header::WWW_AUTHENTICATE, challenge)]), self.0).into_response()
    }
}

async fn bearer(parts: &Parts, shared: &Shared, wanted: Role) -> Result<Principal, Refusal> {
    let verdict = match Token::bearer(&parts.headers) {
        Some(token) => {
            shared.sign_in.authenticator.verify(&token, wanted).await.map_err(Problem::from)?
        }
        None => Err(Rejected::Invalid),
    };
    let caller = verdict.map_err(|rejected| refuse(parts, shared, wanted, rejected))?;
    shared.rates.admit(caller.to_string())?;
    Ok(caller)
}

fn refuse(parts: &Parts, shared: &Shared, wanted: Role, rejected: Rejected) -> Refusal {
    let issuer = shared.sign_in.issuers.of(wanted);
    if issuer.is_none() && wanted != Role::Citizen {
        let advice = "send `Authorization: Bearer` with a token from `permit-office token create`";
        return shared.rates.refuse(parts, Problem::unauthorized(advice)).into();
    }
    let scopes = issuer.map(|issuer| issuer.scopes().join(" ")).unwrap_or_default();
    let (problem, error) = match rejected {
        Rejected::Invalid => {
            let advice = "send `Authorization: Bearer` with a live access token that is meant for this office, or a token from `permit-office token create`";
            let has_tried = parts.headers.contains_key(header::AUTHORIZATION);
            (Problem::unauthorized(advice), has_tried.then_some("invalid_token"))
        }
        Rejected::LacksScope => {
            let advice = format!("ask the provider for an access token with the scope `{scopes}`");
            (Problem::new(StatusCode::FORBIDDEN, advice), Some("insufficient_scope"))
        }
    };
    let metadata = shared.public_url.join(RESOURCE_METADATA);
    let parameters = [
        (wanted == Role::Citizen).then(|| format!(r#"resource_metadata="{metadata}""#)),
        (!scopes.is_empty()).then(|| format!(r#"scope="{scopes}""#)),
        error.map(|error| format!(r#"error="{error}""#)),
    ];
    let challenge =
        format!("Bearer {}", Vec::from_iter(parameters.into_iter().flatten()).join(", "));
    Refusal(shared.rates.refuse(parts, problem), challenge.trim_end().try_into().ok())
}

async fn in_role(parts: &Parts, shared: &Shared, role: Role) -> Result<Principal, Refusal> {
    let refusal =
        || Problem::new(StatusCode::FORBIDDEN, format!("only a {role}'s token can do this")).into();
    Some(bearer(parts, shared, role).await?)
        .filter(|caller| caller.role == role)
        .ok_or_else(refusal)
}

impl FromRequestParts<Web> for Clerk {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Refusal> {
        in_role(parts, &web.shared, Role::Clerk).await.map(Self)
    }
}

impl FromRequestParts<Web> for Watcher {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Refusal> {
        in_role(parts, &web.shared, Role::Watcher).await.map(Self)
    }
}

pub async fn metrics(
    State(shared): State<Arc<Shared>>,
    State(handles): State<Arc<ApiHandles>>,
    parts: Parts,
) -> Result<Scrape, Refusal> {
    in_role(&parts, &shared, Role::Metrics).await?;
    Ok(handles.metrics.scrape().await.map_err(Problem::unavailable)?)
}

impl FromRequestParts<Web> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Refusal> {
        bearer(parts, &web.shared, Role::Citizen).await.map(Self)
    }
}

/// Refuses a request that has no valid token, and puts the `Principal` in the extensions of any
/// other request.
pub fn authenticate(web: &Web, routes: Router) -> Router {
    let name_the_caller = async |Caller(caller): Caller, mut request: Request| {
        request.extensions_mut().insert(caller);
        request
    };
    routes.route_layer(middleware::map_request_with_state(web.clone(), name_the_caller))
}

/// Where a client learns how to get a token: from the citizens' provider, or else from us.
pub fn discovery(web: &Web) -> Router<Web> {
    let Shared { pages, public_url, rates, .. } = &*web.shared;
    let Some(provider) = &web.api.providers.citizens else {
        return web.sign_in.connections.authority.routes(pages, rates);
    };
    let mut metadata = resource_metadata(public_url, &pages.site.name, &provider.issuer);
    if !provider.scopes.is_empty() {
        metadata["scopes_supported"] = json!(provider.scopes);
    }
    Router::new()
        .route("/.well-known/oauth-protected-resource", get(Json(metadata.clone())).options(()))
        .route(RESOURCE_METADATA, get(Json(metadata)).options(()))
        // Any page may read it. Clients send their protocol version, which takes a preflight.
        .layer(CorsLayer::permissive().allow_headers(AllowHeaders::mirror_request()))
}
