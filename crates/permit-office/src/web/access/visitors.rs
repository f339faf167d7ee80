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

use super::{
    cookies::session,
    form::{form, role_for},
};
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
    principal.ok_or_else(|| sign_in_first(parts, shared))
}

fn sign_in_first(parts: &Parts, shared: &Arc<Shared>) -> Response {
    form(&Visit::new(shared, parts), parts.uri.path(), None, None)
}

/// A citizen, or at the desk a clerk, with their browser's session. A bearer token will not do,
/// or an assistant could let itself or another in for good.
pub struct InPerson(pub Principal, pub Token);

impl FromRequestParts<Web> for InPerson {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let (role, shared) = (role_for(parts.uri.path()), &web.shared);
        let Some(session) = session(&CookieJar::from_headers(&parts.headers), role) else {
            return Err(sign_in_first(parts, shared));
        };
        match shared.sign_in.sessions.principal(&session).await {
            Ok(Some(principal)) if principal.role == role => Ok(Self(principal, session)),
            Ok(_) => Err(sign_in_first(parts, shared)),
            Err(cause) => Err(Problem::unavailable(cause).into_response()),
        }
    }
}

pub async fn principal(
    parts: &Parts,
    shared: &Shared,
    role: Role,
) -> Result<Option<Principal>, Problem> {
    let jar = CookieJar::from_headers(&parts.headers);
    let principal = match (Token::bearer(&parts.headers), session(&jar, role)) {
        (Some(token), _) => {
            shared.sign_in.authenticator.authenticate_for_a_page(&token, role).await
        }
        (None, Some(session)) => {
            shared.sign_in.sessions.principal(&session).await.map_err(Into::into)
        }
        (None, None) => Ok(None),
    };
    Ok(principal?.filter(|principal| principal.role == role))
}

/// The signed-in citizen, and their application that the path names. Any other gets a 404. At the
/// desk it is the application's citizen, for whom the clerk acts.
pub struct Own(pub Citizen, pub Application);

#[derive(Deserialize)]
struct Named {
    id: ApplicationRef,
}

impl FromRequestParts<Web> for Own {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let visitor = visitor(parts, &web.shared, role_for(parts.uri.path())).await?;
        let (database, named) =
            (&web.citizen.database, Segment::from_request_parts(parts, web).await);
        let Segment(Named { id }) = named.map_err(IntoResponse::into_response)?;
        let found = async {
            if let Some(citizen) = visitor.clone().into_citizen() {
                return lookup::owned(database, &citizen, &id).await.map(|it| Self(citizen, it));
            }
            let application = lookup::named(database, &id).await?;
            Ok(Self(Citizen::named(&application.citizen)?.helped_by(visitor), application))
        };
        let found = unless_refused(found.await).map_err(IntoResponse::into_response)?;
        let visit = || Visit::new(&web.shared, parts);
        found.ok_or_else(|| visit().page(StatusCode::NOT_FOUND, "not-found.html", json!({})))
    }
}
