//! Signing in with a token, a recovery code or a passkey, and signing out.

use std::sync::Arc;

use axum::{
    Form, Json,
    extract::{Query, RawQuery, State},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::CookieJar;
use lasthop_serve::{problem::Problem, tokens::Token};
use lasthop_signin::{Ceremony, Signed};
use serde::Deserialize;
use serde_json::json;

use super::{
    cookies::{session, signed_out, start_member_session, start_session},
    form::{Unsent, form, role_for},
};
use crate::{
    model::principal::Role,
    web::{
        links::{back_to, link_back},
        problems::account_problem,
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
    let (role, members) = (role_for(next), &shared.sign_in.members);
    let signed =
        Signed { ceremony: field("ceremony").into(), credential: field("credential").into() };
    let jar = match holder.filter(|principal| principal.role == role) {
        Some(holder) => Some(start_session(shared, jar, &holder, Some(&token)).await?),
        None => match members
            .identify(&signed, token.reveal(), role)
            .await
            .map_err(Problem::unavailable)?
        {
            Some(member) => start_member_session(shared, jar, &member).await?,
            None => None,
        },
    };
    let Some(jar) = jar else {
        let error = match signed.credential.as_str() {
            "" => &format!("failed-{role}"),
            _ => "failed-passkey",
        };
        return Ok(form(&visit, next, Some(error), unsent.as_ref()));
    };
    let Some(unsent) = unsent else { return Ok((jar, back_to(shared, next)).into_response()) };
    let view = json!({"unsent": unsent, "back": link_back(shared, next)});
    Ok((jar, visit.leading_to(next).page(StatusCode::OK, "send-again.html", view)).into_response())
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

pub async fn begin_passkey(State(shared): State<Arc<Shared>>) -> Result<Json<Ceremony>, Problem> {
    shared.sign_in.members.accounts.begin_using().await.map(Json).map_err(account_problem)
}
