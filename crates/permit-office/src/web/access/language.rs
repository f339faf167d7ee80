//! The language switch at the foot of every page.

use std::sync::Arc;

use axum::{Form, extract::State, http::uri::PathAndQuery, response::Redirect};
use axum_extra::extract::CookieJar;
use lasthop_serve::problem::Problem;
use serde::Deserialize;

use super::cookies::{cookie, session};
use crate::{
    model::principal::{Principal, Role},
    web::{
        links::{is_at_the_desk, link},
        shared::Shared,
        state::SignInHandles,
    },
};

pub const COOKIE: &str = "permit_language";

#[derive(Deserialize)]
pub struct Choice {
    locale: String,
    next: String,
}

/// A citizen who is signed in also gets their letters in it, and their assistant its bills.
pub async fn switch(
    State(shared): State<Arc<Shared>>,
    State(handles): State<Arc<SignInHandles>>,
    jar: CookieJar,
    Form(Choice { locale, next }): Form<Choice>,
) -> Result<(CookieJar, Redirect), Problem> {
    let language = shared.pages.site.wording.choose([&*locale]);
    if let Some(session) = session(&jar, Role::Citizen).filter(|_| !is_at_the_desk(&next)) {
        let principal =
            shared.sign_in.sessions.principal(&session).await.map_err(Problem::unavailable)?;
        if let Some(citizen) = principal.and_then(Principal::into_citizen) {
            handles.languages.choose(&citizen, language).await.map_err(Problem::unavailable)?;
        }
    }
    let mut chosen = cookie(&shared, "language", language.tag);
    chosen.make_permanent();
    // A browser takes `//host` and `/\host` for another site.
    let is_ours = next.starts_with('/')
        && !next[1..].starts_with(['/', '\\'])
        && next.parse::<PathAndQuery>().is_ok();
    Ok((jar.add(chosen), Redirect::to(&link(&shared, if is_ours { &next } else { "/" }))))
}
