//! The cookies of a sign-in.

use std::fmt::Display;

use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use lasthop_serve::{problem::Problem, tokens::Token};

use crate::{
    model::principal::{Principal, Role},
    web::state::{Web, link},
};

/// In place of a session, so that the next sign-in does not pass as the same person unasked.
const SIGNED_OUT: &str = "signed-out";

pub async fn start_session(
    web: &Web,
    jar: CookieJar,
    principal: &Principal,
    with: Option<&Token>,
) -> Result<CookieJar, Problem> {
    let session = web.sessions.start(principal, with).await;
    let cookie = cookie(web, principal.role, session.map_err(Problem::unavailable)?.reveal());
    Ok(jar.add(cookie))
}

pub fn signed_out(web: &Web, role: Role) -> Cookie<'static> {
    cookie(web, role, SIGNED_OUT)
}

pub fn has_signed_out(jar: &CookieJar, role: Role) -> bool {
    session(jar, role).is_some_and(|session| session.reveal() == SIGNED_OUT)
}

/// A cookie for each role, because a clerk can be a citizen too.
pub fn session(jar: &CookieJar, role: Role) -> Option<Token> {
    Some(jar.get(&format!("permit_{role}"))?.value().to_owned().into())
}

pub fn cookie(web: &Web, name: impl Display, value: &str) -> Cookie<'static> {
    Cookie::build((format!("permit_{name}"), value.to_owned()))
        .path(link(web, "/"))
        .http_only(true)
        // Not Strict, or the link in a mail would always lead to the sign-in form.
        .same_site(SameSite::Lax)
        .secure(web.public_url.url().scheme() == "https")
        .build()
}
