//! Who is at the browser: a citizen, or at the desk a clerk. And signing in with a token.

use std::fmt::Display;

use axum::{
    Form,
    extract::{FromRequestParts, State},
    http::{Method, StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use lasthop_serve::{problem::Problem, tokens::Token};
use serde::Deserialize;
use serde_json::json;
use url::form_urlencoded::byte_serialize;

use super::{Visit, Web};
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
    let principal = principal.map_err(|fault| Problem::from(fault).into_response())?;
    principal.filter(|principal| principal.role == role).ok_or_else(|| {
        // A form's own route cannot be opened, so its page is the way back.
        let path = parts.uri.path();
        let third_slash = path.match_indices('/').nth(2).filter(|_| parts.method == Method::POST);
        let next = third_slash.map_or(path, |(at, _)| &path[..at]);
        form(&Visit::new(web, &parts.headers), next, false)
    })
}

#[derive(Deserialize)]
pub struct SignIn {
    token: Token,
    #[serde(default)]
    next: String,
}

pub async fn sign_in(
    visit: Visit,
    jar: CookieJar,
    Form(SignIn { token, next }): Form<SignIn>,
) -> Result<Response, Problem> {
    let (office, role) = (&visit.web.office, role_for(&next));
    match office.holder_of(&token).await.map_err(Problem::unavailable)? {
        Some(principal) if principal.role == role => {
            admit(&visit.web, jar, &principal, Some(&token), &next).await
        }
        _ => Ok(form(&visit, &next, true)),
    }
}

pub async fn admit(
    web: &Web,
    jar: CookieJar,
    principal: &Principal,
    with: Option<&Token>,
    next: &str,
) -> Result<Response, Problem> {
    let session =
        sessions::start(&web.office.database, principal, with, web.office.clock.now()).await;
    let cookie = cookie(web, principal.role, session.map_err(Problem::unavailable)?.reveal());
    Ok((jar.add(cookie), back_to(web, next)).into_response())
}

pub async fn sign_out(
    State(web): State<Web>,
    mut jar: CookieJar,
) -> Result<(CookieJar, Redirect), Problem> {
    for role in [Role::Citizen, Role::Clerk] {
        if let Some(session) = session(&jar, role) {
            sessions::end(&web.office.database, &session).await.map_err(Problem::unavailable)?;
        }
        jar = jar.add(signed_out(&web, role));
    }
    Ok((jar, back_to(&web, "/")))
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

fn form(visit: &Visit, next: &str, failed: bool) -> Response {
    let role = role_for(next);
    let sample = visit.web.office.sample_sign_ins.iter().find(|(sample, _)| *sample == role);
    let view = json!({
        "next": next,
        "error": failed,
        "role": role.to_string(),
        "provider_query": visit.web.office.issuers.of(role).map(|_| String::from_iter(byte_serialize(next.as_bytes()))),
        "sample_token": sample.map(|(_, token)| token),
    });
    visit.page(if failed { StatusCode::FORBIDDEN } else { StatusCode::OK }, "sign-in.html", view)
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
