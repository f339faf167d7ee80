//! The page on which a citizen agrees to connect an assistant.

use std::sync::Arc;

use axum::{
    Form,
    extract::{FromRequestParts, State},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::{Problem, Segment};
use lasthop_signin::ConnectionRequest;
use serde::Deserialize;

use super::{form::form, visitors::InPerson};
use crate::web::{
    links::link,
    state::{SignInHandles, Web},
    visit::Visit,
};

/// A request that is still open. It comes before the sign-in, so nobody makes an account in vain.
pub struct Connecting {
    request: ConnectionRequest,
    path: String,
}

impl FromRequestParts<Web> for Connecting {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let named = Segment::<String>::from_request_parts(parts, web).await;
        let Segment(sealed) = named.map_err(IntoResponse::into_response)?;
        match web.sign_in.connections.authority.request_at(&sealed).await {
            Ok(Some(request)) => Ok(Self { request, path: parts.uri.path().to_owned() }),
            Ok(None) => {
                Err(Visit::new(&web.shared, parts).say(StatusCode::GONE, "connect-expired"))
            }
            Err(cause) => Err(Problem::unavailable(cause).into_response()),
        }
    }
}

pub async fn ask(Connecting { request, path }: Connecting, visit: Visit, _: InPerson) -> Response {
    request.page(|mut view| {
        view["action"] = link(&visit.shared, &path).into();
        visit.page(StatusCode::OK, "connect-assistant.html", view)
    })
}

#[derive(Deserialize)]
pub struct Answer {
    answer: String,
}

pub async fn answer(
    State(handles): State<Arc<SignInHandles>>,
    Connecting { request, path }: Connecting,
    visit: Visit,
    InPerson(principal, session): InPerson,
    Form(Answer { answer }): Form<Answer>,
) -> Result<Response, Problem> {
    let connections = &handles.connections;
    let Some(citizen) = principal.into_citizen().filter(|_| answer == "allow") else {
        return Ok(connections.authority.deny(&request).into_response());
    };
    let allowed = connections.allow(&citizen, &session, &request, &visit.language).await;
    Ok(match allowed.map_err(Problem::unavailable)? {
        Some(back) => back.into_response(),
        None => form(&visit, &path, None, None),
    })
}
