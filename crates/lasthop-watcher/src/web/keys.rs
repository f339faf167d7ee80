//! Who is calling, by their key.

use std::sync::Arc;

use axum::{
    extract::{FromRef, FromRequestParts},
    http::{StatusCode, header::WWW_AUTHENTICATE, request::Parts},
    response::{IntoResponse, Response},
};
use lasthop_db::Database;
use lasthop_serve::{problem::Problem, public_url::PublicUrl, rates::Rates, tokens::Token};

use super::state::Web;
use crate::{
    model::api_key::{Caller, KeyHolder, Role},
    people::Connections,
    store::api_keys,
};

pub struct HostKey;

pub struct MetricsKey;

/// A browser sends it as the password, with any user name.
pub struct OperatorKey;

/// Or an access token of one of their connections.
pub struct PersonKey(pub Caller);

async fn holder(key: Option<Token>, parts: &Parts, web: &Web) -> Result<KeyHolder, Problem> {
    let (database, rates) = (Arc::<Database>::from_ref(web), Rates::from_ref(web));
    let refusal = || {
        let advice = "send `Authorization: Bearer` with a key from `lasthop key create`";
        rates.refuse(parts, Problem::unauthorized(advice))
    };
    let key = key.ok_or_else(refusal)?;
    let holder = api_keys::holder_of(&database, &key).await;
    let holder = holder.map_err(Problem::unavailable)?.ok_or_else(refusal)?;
    rates.admit(key.hash()).map(|()| holder)
}

async fn bearer(parts: &Parts, web: &Web) -> Result<KeyHolder, Problem> {
    holder(Token::bearer(&parts.headers), parts, web).await
}

fn forbidden(advice: &str) -> Problem {
    Problem::new(StatusCode::FORBIDDEN, advice)
}

impl FromRequestParts<Web> for HostKey {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Problem> {
        match bearer(parts, web).await?.role {
            Role::Host => Ok(Self),
            Role::Person => Err(forbidden("a person's key opens only /mcp")),
            Role::Operator | Role::Metrics => {
                Err(forbidden("the API takes a key with the role host"))
            }
        }
    }
}

impl FromRequestParts<Web> for MetricsKey {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Problem> {
        let is_personal = bearer(parts, web).await?.role == Role::Person;
        if is_personal { Err(forbidden("a person's key opens only /mcp")) } else { Ok(Self) }
    }
}

impl FromRequestParts<Web> for OperatorKey {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let key = Token::bearer(&parts.headers).or_else(|| Token::password(&parts.headers));
        match holder(key, parts, web).await {
            Ok(KeyHolder { role: Role::Operator, .. }) => Ok(Self),
            Err(problem) if problem.status() != StatusCode::UNAUTHORIZED => {
                Err(problem.into_response())
            }
            // Also for another role's key, or the browser would never ask again.
            _ => {
                let advice = "give any name, and as the password a key from `lasthop key create NAME --role operator`";
                let ask = [(WWW_AUTHENTICATE, "Basic realm=\"An operator's key as the password\"")];
                Err((ask, Problem::unauthorized(advice)).into_response())
            }
        }
    }
}

impl FromRequestParts<Web> for PersonKey {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let connections = Connections::from_ref(web);
        caller(parts, web, &connections).await.map(Self).map_err(|problem| {
            if problem.status() != StatusCode::UNAUTHORIZED {
                return problem.into_response();
            }
            let error = Token::bearer(&parts.headers).map_or("", |_| r#", error="invalid_token""#);
            let challenge = lasthop_signin::challenge(&PublicUrl::from_ref(web)) + error;
            let advice = "sign in by OAuth, or send a person's key from `lasthop key create`";
            ([(WWW_AUTHENTICATE, challenge)], Problem::unauthorized(advice)).into_response()
        })
    }
}

async fn caller(parts: &Parts, web: &Web, connections: &Connections) -> Result<Caller, Problem> {
    if let Some(token) = Token::bearer(&parts.headers)
        && let Some(caller) = connections.caller(&token).await.map_err(Problem::unavailable)?
    {
        return Rates::from_ref(web).admit(format!("person {}", caller.person)).map(|()| caller);
    }
    let advice = "/mcp takes a person's key: make one with POST /v1/people/{id}/key";
    let person = bearer(parts, web).await?.person.ok_or_else(|| forbidden(advice))?;
    Ok(Caller { person, is_vouched_for: true })
}
