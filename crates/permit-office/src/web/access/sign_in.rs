//! Signing in with a token, and signing out.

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
        state::{Web, back_to, link_back},
        visit::Visit,
    },
};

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
    let holder = web.tokens.holder_of(&token).await.map_err(Problem::unavailable)?;
    let Some(principal) = holder.filter(|principal| principal.role == role_for(next)) else {
        return Ok(form(&visit, next, true, unsent.as_ref()));
    };
    let jar = start_session(web, jar, &principal, Some(&token)).await?;
    let Some(unsent) = unsent else { return Ok((jar, back_to(web, next)).into_response()) };
    let view = json!({"unsent": unsent, "back": link_back(web, next), "home": home_of(next)});
    Ok((jar, visit.page(StatusCode::OK, "send-again.html", view)).into_response())
}

pub async fn sign_out(
    State(web): State<Web>,
    mut jar: CookieJar,
    RawQuery(from): RawQuery,
) -> Result<(CookieJar, Redirect), Problem> {
    for role in [Role::Citizen, Role::Clerk] {
        if let Some(session) = session(&jar, role) {
            web.sessions.end(&session).await.map_err(Problem::unavailable)?;
        }
        jar = jar.add(signed_out(&web, role));
    }
    Ok((jar, back_to(&web, if from.as_deref() == Some("desk") { "/desk" } else { "/" })))
}

fn home_of(path: &str) -> &'static str {
    if role_for(path) == Role::Clerk { "/desk" } else { "/" }
}
