//! Who is at the browser: a citizen, or at the desk a clerk.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use axum_extra::extract::CookieJar;
use lasthop_serve::{
    problem::{Problem, Segment},
    tokens::Token,
};
use serde::Deserialize;
use serde_json::json;

use super::{cookies::session, form::form};
use crate::{
    cases::lookup,
    model::{
        application::Application,
        ids::ApplicationRef,
        principal::{Citizen, Principal, Role},
    },
    web::{problems::unless_refused, shared::Shared, state::Web, visit::Visit},
};

/// The citizen at the browser. Anyone else gets the sign-in form, which leads back here.
pub struct SignedIn(pub Citizen);

/// The clerk at the browser. Anyone else gets the sign-in form.
pub struct AtTheDesk(pub Principal);

impl FromRequestParts<Web> for SignedIn {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let principal = visitor(parts, &web.shared, Role::Citizen).await?;
        Ok(Self(principal.into_citizen().expect("the role was checked")))
    }
}

impl FromRequestParts<Web> for AtTheDesk {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        visitor(parts, &web.shared, Role::Clerk).await.map(Self)
    }
}

async fn visitor(parts: &Parts, shared: &Arc<Shared>, role: Role) -> Result<Principal, Response> {
    let principal = principal(parts, shared, role).await.map_err(IntoResponse::into_response)?;
    principal
        .ok_or_else(|| form(&Visit::new(shared, &parts.headers), parts.uri.path(), false, None))
}

pub async fn principal(
    parts: &Parts,
    shared: &Shared,
    role: Role,
) -> Result<Option<Principal>, Problem> {
    let jar = CookieJar::from_headers(&parts.headers);
    let principal = match (Token::bearer(&parts.headers), session(&jar, role)) {
        (Some(token), _) => shared.sign_in.authenticator.authenticate(&token, role).await,
        (None, Some(session)) => {
            shared.sign_in.sessions.principal(&session).await.map_err(Into::into)
        }
        (None, None) => Ok(None),
    };
    Ok(principal?.filter(|principal| principal.role == role))
}

/// The signed-in citizen, and their application that the path names. Any other gets a 404.
pub struct Own(pub Citizen, pub Application);

#[derive(Deserialize)]
struct Named {
    id: ApplicationRef,
}

impl FromRequestParts<Web> for Own {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let SignedIn(citizen) = SignedIn::from_request_parts(parts, web).await?;
        let found = async {
            let Segment(Named { id }) = Segment::from_request_parts(parts, web).await?;
            unless_refused(lookup::owned(&web.citizen.database, &citizen, &id).await)
        };
        match found.await.map_err(IntoResponse::into_response)? {
            Some(application) => Ok(Self(citizen, application)),
            None => Err(Visit::new(&web.shared, &parts.headers).page(
                StatusCode::NOT_FOUND,
                "not-found.html",
                json!({}),
            )),
        }
    }
}
