//! A citizen makes their account, and a clerk accepts an invitation.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Form, Json,
    extract::{ConnectInfo, FromRequestParts, State},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use axum_extra::extract::CookieJar;
use lasthop_serve::{
    problem::{Problem, Segment},
    tokens::{PaperCode, Token},
};
use lasthop_signin::{AccountError, Ceremony, Signed};
use serde::Deserialize;
use serde_json::json;

use super::{
    cookies::{session, start_member_session},
    form::form,
};
use crate::{
    identity::Members,
    model::principal::{Principal, Role},
    web::{
        links::{back_to, link_back},
        problems::account_problem,
        shared::Shared,
        state::Web,
        visit::Visit,
    },
};

#[derive(Deserialize)]
pub struct SignUp {
    #[serde(default)]
    next: String,
    #[serde(flatten)]
    signed: Signed,
}

pub async fn begin_sign_up(
    State(shared): State<Arc<Shared>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
) -> Result<Json<Ceremony>, Problem> {
    let members = open_to_citizens(&shared)?;
    members.accounts.expect_room(peer.ip()).await.map_err(account_problem)?;
    members.begin_passkey(&Principal::newcomer()).await.map(Json).map_err(account_problem)
}

pub async fn sign_up(
    visit: Visit,
    jar: CookieJar,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Form(SignUp { next, signed }): Form<SignUp>,
) -> Result<Response, Problem> {
    let shared = &visit.shared;
    // The page with the code has been loaded again, which must not replace the account.
    if let Some(session) = session(&jar, Role::Citizen)
        && shared
            .sign_in
            .sessions
            .principal(&session)
            .await
            .map_err(Problem::unavailable)?
            .is_some()
    {
        return Ok(back_to(shared, &next).into_response());
    }
    match open_to_citizens(shared)?.sign_up(&signed, peer.ip()).await {
        Ok((citizen, code)) => welcome(&visit, jar, &citizen, &code, &next).await,
        Err(AccountError::TooMany) => Ok(form(&visit, &next, Some("too-many"), None)),
        Err(AccountError::Database(cause)) => Err(Problem::unavailable(cause)),
        Err(_) => Ok(form(&visit, &next, Some("failed-new-passkey"), None)),
    }
}

fn open_to_citizens(shared: &Shared) -> Result<&Members, Problem> {
    let members = Some(&shared.sign_in.members).filter(|it| it.are_open_to(Role::Citizen));
    members.ok_or_else(|| Problem::not_found("citizens sign in at an identity provider"))
}

/// The holder of an invitation that is still open.
pub struct Invitee {
    visit: Visit,
    clerk: Principal,
    invitation: Token,
}

impl FromRequestParts<Web> for Invitee {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let named = Segment::<Token>::from_request_parts(parts, web).await;
        let (Segment(invitation), visit) =
            (named.map_err(IntoResponse::into_response)?, Visit::new(&web.shared, parts));
        match web.shared.sign_in.members.invitee(&invitation).await {
            Ok(Some(clerk)) => Ok(Self { visit, clerk, invitation }),
            Ok(None) => Err(spent(&visit)),
            Err(cause) => Err(Problem::unavailable(cause).into_response()),
        }
    }
}

fn spent(visit: &Visit) -> Response {
    let view = json!({"message": "invitation-spent", "back": link_back(&visit.shared, "/desk")});
    visit.page(StatusCode::GONE, "not-signed-in.html", view)
}

impl Invitee {
    fn page(&self, status: StatusCode) -> Response {
        let view = json!({
            "name": self.clerk.name(),
            "passkey_origin": self.visit.shared.passkey_origin(),
            "path": format!("/desk/join/{}", self.invitation.reveal()),
            "error": !status.is_success(),
        });
        self.visit.page(status, "join.html", view)
    }
}

pub async fn show_invitation(invitee: Invitee) -> Response {
    invitee.page(StatusCode::OK)
}

pub async fn begin_joining(invitee: Invitee) -> Result<Json<Ceremony>, Problem> {
    let begun = invitee.visit.shared.sign_in.members.begin_passkey(&invitee.clerk).await;
    begun.map(Json).map_err(account_problem)
}

pub async fn join(
    invitee: Invitee,
    jar: CookieJar,
    Form(signed): Form<Signed>,
) -> Result<Response, Problem> {
    let Invitee { visit, clerk, invitation } = &invitee;
    match visit.shared.sign_in.members.join(clerk, invitation, &signed).await {
        Ok(code) => welcome(visit, jar, clerk, &code, "/desk").await,
        Err(AccountError::Gone) => Ok(spent(visit)),
        Err(AccountError::Database(cause)) => Err(Problem::unavailable(cause)),
        Err(_) => Ok(invitee.page(StatusCode::UNPROCESSABLE_ENTITY)),
    }
}

async fn welcome(
    visit: &Visit,
    jar: CookieJar,
    member: &Principal,
    code: &PaperCode,
    next: &str,
) -> Result<Response, Problem> {
    let jar = start_member_session(&visit.shared, jar, member).await?;
    Ok((jar, show_code(visit, code, next)).into_response())
}

/// It has no language switch, which would lead away from the code for good.
pub fn show_code(visit: &Visit, code: &PaperCode, next: &str) -> Response {
    let view = json!({"code": code.reveal(), "back": link_back(&visit.shared, next)});
    visit.page(StatusCode::OK, "recovery-code.html", view)
}
