//! The cookies of a sign-in.

use std::fmt::Display;

use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use lasthop_serve::{problem::Problem, tokens::Token};

use crate::{
    model::principal::{Principal, Role},
    web::{links::link, shared::Shared},
};

/// Stored in place of a session, so that the identity provider asks again at the next sign-in and
/// does not let the same person straight back in.
const SIGNED_OUT: &str = "signed-out";

pub async fn start_session(
    shared: &Shared,
    jar: CookieJar,
    principal: &Principal,
    with: Option<&Token>,
) -> Result<CookieJar, Problem> {
    let session = shared.sign_in.sessions.start(principal, with).await;
    let cookie = cookie(shared, principal.role, session.map_err(Problem::unavailable)?.reveal());
    Ok(jar.add(cookie))
}

/// `None` if the account has just been removed.
pub async fn start_member_session(
    shared: &Shared,
    jar: CookieJar,
    member: &Principal,
) -> Result<Option<CookieJar>, Problem> {
    let session =
        shared.sign_in.sessions.start_for_member(member).await.map_err(Problem::unavailable)?;
    Ok(session.map(|session| jar.add(cookie(shared, member.role, session.reveal()))))
}

pub fn signed_out(shared: &Shared, role: Role) -> Cookie<'static> {
    cookie(shared, role, SIGNED_OUT)
}

pub fn has_signed_out(jar: &CookieJar, role: Role) -> bool {
    session(jar, role).is_some_and(|session| session.reveal() == SIGNED_OUT)
}

/// A cookie for each role, because a clerk can be a citizen too.
pub fn session(jar: &CookieJar, role: Role) -> Option<Token> {
    Some(jar.get(&format!("permit_{role}"))?.value().to_owned().into())
}

pub fn cookie(shared: &Shared, name: impl Display, value: &str) -> Cookie<'static> {
    Cookie::build((format!("permit_{name}"), value.to_owned()))
        .path(link(shared, "/"))
        .http_only(true)
        // With `Strict`, the link in a mail would always lead to the sign-in form.
        .same_site(SameSite::Lax)
        .secure(shared.public_url.url().scheme() == "https")
        .build()
}
