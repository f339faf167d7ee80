//! Signing in with a token, and signing out.

use std::sync::Arc;

use axum::{
    Form,
    extract::{Query, RawQuery, State},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::CookieJar;
use lasthop_serve::{problem::Problem, tokens::Token};
use serde::Deserialize;
use serde_json::json;

use super::{
    cookies::{session, signed_out, start_session},
    form::{Unsent, form, role_for},
};
use crate::{
    model::principal::Role,
    web::{
        links::{back_to, link_back},
        shared::Shared,
        state::SignInHandles,
        visit::Visit,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Onward {
    next: String,
}

/// Redirects to `next`. That page shows the sign-in form if the visitor has no session.
pub async fn show(
    State(shared): State<Arc<Shared>>,
    Query(Onward { next }): Query<Onward>,
) -> Redirect {
    back_to(&shared, if next.starts_with("/sign-") { "/" } else { &next })
}

pub async fn sign_in(
    State(handles): State<Arc<SignInHandles>>,
    visit: Visit,
    jar: CookieJar,
    Form(fields): Form<Vec<(String, String)>>,
) -> Result<Response, Problem> {
    let field =
        |name: &str| fields.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value);
    let (token, next) = (Token::from(field("token").to_owned()), field("next"));
    let (shared, unsent) = (&visit.shared, Unsent::carried_by(&visit.shared, &fields));
    let holder = handles.tokens.holder_of(&token).await.map_err(Problem::unavailable)?;
    let Some(principal) = holder.filter(|principal| principal.role == role_for(next)) else {
        return Ok(form(&visit, next, true, unsent.as_ref()));
    };
    let jar = start_session(shared, jar, &principal, Some(&token)).await?;
    let Some(unsent) = unsent else { return Ok((jar, back_to(shared, next)).into_response()) };
    let view = json!({"unsent": unsent, "back": link_back(shared, next), "home": home_of(next)});
    Ok((jar, visit.page(StatusCode::OK, "send-again.html", view)).into_response())
}

pub async fn sign_out(
    State(shared): State<Arc<Shared>>,
    mut jar: CookieJar,
    RawQuery(from): RawQuery,
) -> Result<(CookieJar, Redirect), Problem> {
    for role in [Role::Citizen, Role::Clerk] {
        if let Some(session) = session(&jar, role) {
            shared.sign_in.sessions.end(&session).await.map_err(Problem::unavailable)?;
        }
        jar = jar.add(signed_out(&shared, role));
    }
    Ok((jar, back_to(&shared, if from.as_deref() == Some("desk") { "/desk" } else { "/" })))
}

fn home_of(path: &str) -> &'static str {
    if role_for(path) == Role::Clerk { "/desk" } else { "/" }
}
