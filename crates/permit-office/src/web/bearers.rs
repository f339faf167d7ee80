//! Callers that show a bearer token, and how one that has none finds out where to get it (RFC 9728).

use std::sync::Arc;

use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::{HeaderValue, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use lasthop_serve::{metrics::Scrape, problem::Problem, tokens::Token};
use serde_json::json;

use crate::{Office, Role, identity::Unsure, principals::Principal};

pub const METADATA: &str = "/.well-known/oauth-protected-resource/mcp";

/// At `/mcp`, in any role.
pub struct Caller(pub Principal);

pub struct Clerk(pub Principal);

pub struct Watcher(pub Principal);

async fn bearer(parts: &Parts, office: &Office, wanted: Role) -> Result<Principal, Problem> {
    let refusal = || {
        let advice = match office.issuers.of(wanted) {
            Some(_) => {
                "send `Authorization: Bearer` with a live access token that is meant for this office"
            }
            None => "send `Authorization: Bearer` with a token from `permit-office token create`",
        };
        office.rates.refuse(parts, Problem::unauthorized(advice))
    };
    let token = Token::bearer(&parts.headers).ok_or_else(refusal)?;
    let caller = office.authenticate(&token, wanted).await?.ok_or_else(refusal)?;
    office.rates.admit(caller.to_string()).map(|()| caller)
}

async fn in_role(parts: &Parts, office: &Office, role: Role) -> Result<Principal, Problem> {
    let refusal =
        || Problem::new(StatusCode::FORBIDDEN, format!("only a {role}'s token can do this"));
    Some(bearer(parts, office, role).await?)
        .filter(|caller| caller.role == role)
        .ok_or_else(refusal)
}

impl FromRequestParts<Arc<Office>> for Clerk {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, office: &Arc<Office>) -> Result<Self, Problem> {
        in_role(parts, office, Role::Clerk).await.map(Self)
    }
}

impl FromRequestParts<Arc<Office>> for Watcher {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, office: &Arc<Office>) -> Result<Self, Problem> {
        in_role(parts, office, Role::Watcher).await.map(Self)
    }
}

pub async fn metrics(State(office): State<Arc<Office>>, parts: Parts) -> Result<Scrape, Problem> {
    in_role(&parts, &office, Role::Metrics).await?;
    office.scrape().await.map_err(Problem::unavailable)
}

impl FromRequestParts<Arc<Office>> for Caller {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, office: &Arc<Office>) -> Result<Self, Response> {
        bearer(parts, office, Role::Citizen).await.map(Self).map_err(|problem| {
            let mut response = problem.into_response();
            if let Some(plain) = response.headers_mut().get_mut(header::WWW_AUTHENTICATE) {
                *plain = challenge(office, parts).unwrap_or(plain.clone());
            }
            response
        })
    }
}

fn challenge(Office { settings, .. }: &Office, parts: &Parts) -> Option<HeaderValue> {
    let scopes = &settings.sign_in.citizens.as_ref()?.scopes;
    let mut challenge =
        format!(r#"Bearer resource_metadata="{}""#, settings.public_url.join(METADATA));
    if !scopes.is_empty() {
        challenge += &format!(r#", scope="{}""#, scopes.join(" "));
    }
    if parts.headers.contains_key(header::AUTHORIZATION) {
        challenge += r#", error="invalid_token""#;
    }
    challenge.try_into().ok()
}

pub async fn metadata(State(office): State<Arc<Office>>) -> Result<Response, Problem> {
    let provider = office.settings.sign_in.citizens.as_ref();
    let provider =
        provider.ok_or_else(|| Problem::not_found("this office has no identity provider"))?;
    let mut metadata = json!({
        "resource": office.settings.public_url.join("/mcp"),
        "resource_name": office.site.name,
        "authorization_servers": [provider.issuer],
        "bearer_methods_supported": ["header"],
    });
    if !provider.scopes.is_empty() {
        metadata["scopes_supported"] = json!(provider.scopes);
    }
    Ok(([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], Json(metadata)).into_response())
}

impl From<Unsure> for Problem {
    fn from(fault: Unsure) -> Self {
        match fault {
            Unsure::Issuer(_) => Self::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "the identity provider cannot be reached just now: try again",
            ),
            Unsure::Database(cause) => Self::unavailable(cause),
        }
    }
}
