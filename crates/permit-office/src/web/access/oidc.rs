//! Signing in to the pages at an identity provider.

use axum::{
    extract::Query,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::CookieJar;
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::json;

use super::{
    cookies::{cookie, has_signed_out, signed_out, start_session},
    form::role_for,
};
use crate::{
    identity::{Login, Unsure},
    web::{
        links::{back_to, link_back},
        visit::Visit,
    },
};

const LONGEST_PATH: usize = 200;

#[derive(Deserialize)]
pub struct Start {
    #[serde(default)]
    next: String,
}

#[derive(Deserialize)]
pub struct Callback {
    state: String,
    /// There is no code if the person cancelled.
    code: Option<String>,
    iss: Option<String>,
}

/// A cookie for each sign-in that is under way, so that two tabs do not overwrite each other's
/// state.
fn cookie_name(state: &str) -> String {
    format!("login_{state:.16}")
}

pub async fn start(
    visit: Visit,
    jar: CookieJar,
    Query(Start { next }): Query<Start>,
) -> Result<Response, Problem> {
    let (role, login) = (role_for(&next), Login::begin());
    let issuer = visit.shared.sign_in.issuers.of(role);
    let issuer =
        issuer.ok_or_else(|| Problem::not_found("this office has no identity provider"))?;
    let url = issuer.login_url(&login, has_signed_out(&jar, role)).await.map_err(Unsure::from)?;
    let kept = format!("{}.{}", login.0.reveal(), hex::encode(format!("{next:.LONGEST_PATH$}")));
    let mut under_way = cookie(&visit.shared, cookie_name(&login.state()), &kept);
    under_way.set_max_age(std::time::Duration::from_hours(1).try_into().ok());
    Ok((jar.add(under_way), Redirect::to(url.as_str())).into_response())
}

pub async fn finish(
    visit: Visit,
    jar: CookieJar,
    Query(callback): Query<Callback>,
) -> Result<Response, Problem> {
    let shared = &visit.shared;
    let used = cookie(shared, cookie_name(&callback.state), "");
    let begun = jar.get(used.name()).and_then(|kept| {
        let (verifier, next) = kept.value().split_once('.')?;
        Some((Login(verifier.to_owned().into()), String::from_utf8(hex::decode(next).ok()?).ok()?))
    });
    let begun = begun.filter(|(login, _)| login.state() == callback.state);
    let Some((login, next)) = begun else { return Ok(refusal(&visit, "not-signed-in", "/")) };
    let Some((issuer, code)) = shared.sign_in.issuers.of(role_for(&next)).zip(callback.code) else {
        return Ok(refusal(&visit, "not-signed-in", &next));
    };
    match issuer.finish(&login, &code, callback.iss.as_deref()).await {
        Ok(Some(principal)) => {
            let jar = start_session(shared, jar.remove(used), &principal, None).await?;
            Ok((jar, back_to(shared, &next)).into_response())
        }
        // This account is not admitted. Mark the browser as signed out, so that the provider asks
        // again next time and does not return the same account.
        Ok(None) => Ok((
            jar.add(signed_out(shared, role_for(&next))),
            refusal(&visit, "not-admitted", &next),
        )
            .into_response()),
        Err(fault) => {
            tracing::warn!("{fault}");
            Ok(refusal(&visit, "not-signed-in", &next))
        }
    }
}

fn refusal(visit: &Visit, message: &str, next: &str) -> Response {
    let view = json!({"message": message, "back": link_back(&visit.shared, next)});
    visit.page(StatusCode::FORBIDDEN, "not-signed-in.html", view)
}
