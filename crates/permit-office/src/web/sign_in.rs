//! Who is at the browser: a citizen, or at the desk a clerk. And signing in with a token.

use std::fmt::Display;

use axum::{
    Form,
    extract::{FromRequestParts, Query, RawQuery, State},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use lasthop_serve::{problem::Problem, tokens::Token};
use serde::Deserialize;
use serde_json::json;
use url::form_urlencoded::byte_serialize;

use super::{Visit, Web, unsent::Unsent};
use crate::{
    Role,
    principals::{Citizen, Principal},
    sessions,
};

/// In place of a session, so that the next sign-in does not pass as the same person unasked.
const SIGNED_OUT: &str = "signed-out";

/// The citizen at the browser. Anyone else gets the sign-in form, which leads back here.
pub struct SignedIn(pub Citizen);

/// The same for a clerk.
pub struct AtTheDesk(pub Principal);

impl FromRequestParts<Web> for SignedIn {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let principal = visitor(parts, web, Role::Citizen).await?;
        Ok(Self(principal.into_citizen().expect("the role was checked")))
    }
}

impl FromRequestParts<Web> for AtTheDesk {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        visitor(parts, web, Role::Clerk).await.map(Self)
    }
}

async fn visitor(parts: &Parts, web: &Web, role: Role) -> Result<Principal, Response> {
    let principal = principal(parts, web, role).await.map_err(IntoResponse::into_response)?;
    principal.ok_or_else(|| form(&Visit::new(web, &parts.headers), parts.uri.path(), false, None))
}

pub async fn principal(parts: &Parts, web: &Web, role: Role) -> Result<Option<Principal>, Problem> {
    let (office, jar) = (&web.office, CookieJar::from_headers(&parts.headers));
    let principal = match (Token::bearer(&parts.headers), session(&jar, role)) {
        (Some(token), _) => office.authenticate(&token, role).await,
        (None, Some(session)) => {
            sessions::principal(&office.database, &session, office.clock.now())
                .await
                .map_err(Into::into)
        }
        (None, None) => Ok(None),
    };
    Ok(principal?.filter(|principal| principal.role == role))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Onward {
    next: String,
}

/// The page that it leads to asks for a sign-in, if there is none.
pub async fn show(State(web): State<Web>, Query(Onward { next }): Query<Onward>) -> Redirect {
    back_to(&web, if next.starts_with("/sign-") { "/" } else { &next })
}

pub async fn sign_in(
    visit: Visit,
    jar: CookieJar,
    Form(fields): Form<Vec<(String, String)>>,
) -> Result<Response, Problem> {
    let field =
        |name: &str| fields.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value);
    let (token, next) = (Token::from(field("token").to_owned()), field("next"));
    let (web, unsent) = (&visit.web, Unsent::carried_by(&visit.web, &fields));
    let holder = web.office.holder_of(&token).await.map_err(Problem::unavailable)?;
    let Some(principal) = holder.filter(|principal| principal.role == role_for(next)) else {
        return Ok(form(&visit, next, true, unsent.as_ref()));
    };
    let jar = admit(web, jar, &principal, Some(&token)).await?;
    let Some(unsent) = unsent else { return Ok((jar, back_to(web, next)).into_response()) };
    let view = json!({"unsent": unsent, "back": link_back(web, next), "home": home_of(next)});
    Ok((jar, visit.page(StatusCode::OK, "send-again.html", view)).into_response())
}

pub async fn admit(
    web: &Web,
    jar: CookieJar,
    principal: &Principal,
    with: Option<&Token>,
) -> Result<CookieJar, Problem> {
    let session =
        sessions::start(&web.office.database, principal, with, web.office.clock.now()).await;
    let cookie = cookie(web, principal.role, session.map_err(Problem::unavailable)?.reveal());
    Ok(jar.add(cookie))
}

pub async fn sign_out(
    State(web): State<Web>,
    mut jar: CookieJar,
    RawQuery(from): RawQuery,
) -> Result<(CookieJar, Redirect), Problem> {
    for role in [Role::Citizen, Role::Clerk] {
        if let Some(session) = session(&jar, role) {
            sessions::end(&web.office.database, &session).await.map_err(Problem::unavailable)?;
        }
        jar = jar.add(signed_out(&web, role));
    }
    Ok((jar, back_to(&web, if from.as_deref() == Some("desk") { "/desk" } else { "/" })))
}

pub fn back_to(web: &Web, path: &str) -> Redirect {
    Redirect::to(&link_back(web, path))
}

/// Only to a plain path, so that this cannot lead off the site.
pub fn link_back(web: &Web, path: &str) -> String {
    let is_word = |word: &str| {
        word.starts_with(|c| c != '.')
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
    };
    let is_plain = path.strip_prefix('/').is_some_and(|rest| rest.split('/').all(is_word));
    web.link(if is_plain { path } else { "/" })
}

pub fn signed_out(web: &Web, role: Role) -> Cookie<'static> {
    cookie(web, role, SIGNED_OUT)
}

pub fn has_signed_out(jar: &CookieJar, role: Role) -> bool {
    session(jar, role).is_some_and(|session| session.reveal() == SIGNED_OUT)
}

pub fn role_for(path: &str) -> Role {
    if path.starts_with("/desk") { Role::Clerk } else { Role::Citizen }
}

fn home_of(path: &str) -> &'static str {
    if role_for(path) == Role::Clerk { "/desk" } else { "/" }
}

pub fn form(visit: &Visit, next: &str, failed: bool, unsent: Option<&Unsent>) -> Response {
    let role = role_for(next);
    let sample = visit.web.office.sample_sign_ins.iter().find(|(sample, _)| *sample == role);
    let view = json!({
        "next": next,
        "error": failed,
        "unsent": unsent,
        "role": role.to_string(),
        "provider_query": visit.web.office.issuers.of(role).map(|_| String::from_iter(byte_serialize(next.as_bytes()))),
        "sample_token": sample.map(|(_, token)| token),
    });
    visit.page(
        if failed || unsent.is_some() { StatusCode::FORBIDDEN } else { StatusCode::OK },
        "sign-in.html",
        view,
    )
}

/// A cookie for each role, because a clerk can be a citizen too.
fn session(jar: &CookieJar, role: Role) -> Option<Token> {
    Some(jar.get(&format!("permit_{role}"))?.value().to_owned().into())
}

pub fn cookie(web: &Web, name: impl Display, value: &str) -> Cookie<'static> {
    Cookie::build((format!("permit_{name}"), value.to_owned()))
        .path(web.link("/"))
        .http_only(true)
        // Not Strict, or the link in a mail would always lead to the sign-in form.
        .same_site(SameSite::Lax)
        .secure(web.office.settings.public_url.url().scheme() == "https")
        .build()
}
