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

use crate::{
    Office, Role,
    identity::{Rejected, Unsure},
    principals::Principal,
};

pub const METADATA: &str = "/.well-known/oauth-protected-resource/mcp";

/// At `/mcp`, in any role.
pub struct Caller(pub Principal);

pub struct Clerk(pub Principal);

pub struct Watcher(pub Principal);

/// A problem, and what its `WWW-Authenticate` says if that is more than `Bearer` (RFC 6750).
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

async fn bearer(parts: &Parts, office: &Office, wanted: Role) -> Result<Principal, Refusal> {
    let verdict = match Token::bearer(&parts.headers) {
        Some(token) => office.judge_token(&token, wanted).await.map_err(Problem::from)?,
        None => Err(Rejected::Invalid),
    };
    let caller = verdict.map_err(|rejected| refuse(parts, office, wanted, rejected))?;
    office.rates.admit(caller.to_string())?;
    Ok(caller)
}

fn refuse(parts: &Parts, office: &Office, wanted: Role, rejected: Rejected) -> Refusal {
    let Some(issuer) = office.issuers.of(wanted) else {
        let advice = "send `Authorization: Bearer` with a token from `permit-office token create`";
        return office.rates.refuse(parts, Problem::unauthorized(advice)).into();
    };
    let scopes = issuer.scopes().join(" ");
    let (problem, error) = match rejected {
        Rejected::Invalid => {
            let advice = "send `Authorization: Bearer` with a live access token that is meant for this office";
            let has_tried = parts.headers.contains_key(header::AUTHORIZATION);
            (Problem::unauthorized(advice), has_tried.then_some("invalid_token"))
        }
        Rejected::LacksScope => {
            let advice = format!("ask the provider for an access token with the scope `{scopes}`");
            (Problem::new(StatusCode::FORBIDDEN, advice), Some("insufficient_scope"))
        }
    };
    let metadata = office.settings.public_url.join(METADATA);
    let parameters = [
        (wanted == Role::Citizen).then(|| format!(r#"resource_metadata="{metadata}""#)),
        (!scopes.is_empty()).then(|| format!(r#"scope="{scopes}""#)),
        error.map(|error| format!(r#"error="{error}""#)),
    ];
    let challenge =
        format!("Bearer {}", Vec::from_iter(parameters.into_iter().flatten()).join(", "));
    Refusal(office.rates.refuse(parts, problem), challenge.trim_end().try_into().ok())
}

async fn in_role(parts: &Parts, office: &Office, role: Role) -> Result<Principal, Refusal> {
    let refusal =
        || Problem::new(StatusCode::FORBIDDEN, format!("only a {role}'s token can do this")).into();
    Some(bearer(parts, office, role).await?)
        .filter(|caller| caller.role == role)
        .ok_or_else(refusal)
}

impl FromRequestParts<Arc<Office>> for Clerk {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, office: &Arc<Office>) -> Result<Self, Refusal> {
        in_role(parts, office, Role::Clerk).await.map(Self)
    }
}

impl FromRequestParts<Arc<Office>> for Watcher {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, office: &Arc<Office>) -> Result<Self, Refusal> {
        in_role(parts, office, Role::Watcher).await.map(Self)
    }
}

pub async fn metrics(State(office): State<Arc<Office>>, parts: Parts) -> Result<Scrape, Refusal> {
    in_role(&parts, &office, Role::Metrics).await?;
    Ok(office.scrape().await.map_err(Problem::unavailable)?)
}

impl FromRequestParts<Arc<Office>> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, office: &Arc<Office>) -> Result<Self, Refusal> {
        bearer(parts, office, Role::Citizen).await.map(Self)
    }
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
