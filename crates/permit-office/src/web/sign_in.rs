//! Signing in to the pages with a citizen's token.

use axum::{
    Form,
    extract::{FromRequestParts, State},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use lasthop_serve::{problem::Problem, tokens::Token};
use serde::Deserialize;
use serde_json::json;

use super::Web;
use crate::{
    principals::{Citizen, Principal},
    sessions,
};

const COOKIE: &str = "permit_session";

/// The citizen at the browser. Anyone else gets the sign-in form, which leads back here.
pub struct SignedIn(pub Citizen);

impl FromRequestParts<Web> for SignedIn {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let office = &web.office;
        let principal = match (
            Token::bearer(&parts.headers),
            session(&CookieJar::from_headers(&parts.headers)),
        ) {
            (Some(token), _) => office.authenticate(&token).await,
            (None, Some(session)) => {
                sessions::principal(&office.database, &session, office.clock.now()).await
            }
            (None, None) => Ok(None),
        };
        let principal = principal.map_err(|cause| Problem::unavailable(cause).into_response())?;
        let application = parts.uri.path().split('/').nth(2).unwrap_or_default();
        principal
            .and_then(Principal::into_citizen)
            .map(Self)
            .ok_or_else(|| form(web, application, false))
    }
}

#[derive(Deserialize)]
pub struct SignIn {
    token: Token,
    #[serde(default)]
    application: String,
}

pub async fn sign_in(
    State(web): State<Web>,
    jar: CookieJar,
    Form(given): Form<SignIn>,
) -> Result<Response, Problem> {
    let office = &web.office;
    let principal = office.authenticate(&given.token).await.map_err(Problem::unavailable)?;
    if principal.and_then(Principal::into_citizen).is_none() {
        return Ok(form(&web, &given.application, true));
    }
    let session = sessions::start(&office.database, &given.token, office.clock.now())
        .await
        .map_err(Problem::unavailable)?;
    Ok((jar.add(cookie(&web, session.reveal())), back_to(&web, &given.application)).into_response())
}

pub async fn sign_out(
    State(web): State<Web>,
    jar: CookieJar,
) -> Result<(CookieJar, Redirect), Problem> {
    if let Some(session) = session(&jar) {
        sessions::end(&web.office.database, &session).await.map_err(Problem::unavailable)?;
    }
    Ok((jar.remove(cookie(&web, "")), back_to(&web, "")))
}

/// The visitor chooses only an id, never a URL, so this cannot lead off the site.
pub fn back_to(web: &Web, application: &str) -> Redirect {
    let is_id = !application.is_empty()
        && application.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    Redirect::to(&web.link(&if is_id {
        format!("/applications/{application}")
    } else {
        "/".into()
    }))
}

fn form(web: &Web, application: &str, failed: bool) -> Response {
    let status = if failed { StatusCode::FORBIDDEN } else { StatusCode::OK };
    web.pages.render(status, "sign-in.html", json!({"application": application, "failed": failed}))
}

fn session(jar: &CookieJar) -> Option<Token> {
    Some(jar.get(COOKIE)?.value().to_owned().into())
}

fn cookie(web: &Web, value: &str) -> Cookie<'static> {
    Cookie::build((COOKIE, value.to_owned()))
        .path(web.link("/"))
        .http_only(true)
        // Not Strict, or the link in a mail would always lead to the sign-in form.
        .same_site(SameSite::Lax)
        .secure(web.office.settings.public_url.url().scheme() == "https")
        .build()
}
