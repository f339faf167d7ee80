//! A citizen's or a clerk's own page: their assistants, their passkeys and their recovery code.

use std::sync::Arc;

use axum::{
    Form, Json, Router,
    extract::{FromRequestParts, Query, State},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use lasthop_serve::{problem::Problem, tokens::Token};
use lasthop_signin::{AccountError, Ceremony, Signed};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{joining::show_code, visitors::InPerson};
use crate::{
    model::principal::Principal,
    web::{
        links::link,
        problems::account_problem,
        state::{SignInHandles, Web},
        visit::Visit,
    },
};

const DONE: [&str; 4] = ["disconnected", "passkey-added", "passkey-removed", "passkey-failed"];

pub fn routes() -> Router<Web> {
    let mut routes = Router::new().route("/account/disconnect", post(disconnect));
    for page in ["/account", "/desk/account"] {
        routes = routes
            .route(page, get(show))
            .route(&format!("{page}/passkey"), post(begin_passkey))
            .route(&format!("{page}/add-passkey"), post(add_passkey))
            .route(&format!("{page}/remove-passkey"), post(remove_passkey))
            .route(&format!("{page}/code"), post(replace_code));
    }
    routes
}

fn path_of(visit: &Visit) -> &'static str {
    if visit.is_at_the_desk() { "/desk/account" } else { "/account" }
}

fn back(visit: &Visit, done: &str) -> Redirect {
    Redirect::to(&link(&visit.shared, &format!("{}?done={done}", path_of(visit))))
}

#[derive(Deserialize)]
struct Done {
    done: Option<String>,
}

async fn show(
    visit: Visit,
    InPerson(person, session): InPerson,
    Query(Done { done }): Query<Done>,
) -> Result<Response, Problem> {
    let mut view = view(&visit, &person, &session).await.map_err(Problem::unavailable)?;
    view["done"] = json!(DONE.into_iter().find(|known| Some(*known) == done.as_deref()));
    Ok(visit.page(StatusCode::OK, "account.html", view))
}

async fn view(visit: &Visit, person: &Principal, session: &Token) -> lasthop_db::Result<Value> {
    let (shared, subject) = (&visit.shared, person.to_string());
    let members = &shared.sign_in.members;
    let passkeys = lasthop_signin::passkeys_of(&members.database, &subject).await?;
    let passkeys = passkeys.iter().map(|it| {
        json!({"id": it.id, "made": visit.date_and_time(it.created_at), "used": visit.date(it.used_at)})
    });
    let connections = lasthop_signin::connections_of(&members.database, &subject).await?;
    let connections = connections.iter().map(|it| {
        let (made, used) = (visit.date_and_time(it.created_at), visit.date(it.renewed_at));
        json!({"id": it.id, "name": it.client_name, "made": made, "used": used})
    });
    let is_open = members.are_open_to(person.role);
    Ok(json!({
        "name": person.name(),
        "role": person.role.to_string(),
        "path": link(shared, path_of(visit)),
        "is_built_in": is_open,
        "has_account": members.has_opened_the_account(person, session).await?,
        "passkey_origin": shared.passkey_origin(),
        "passkeys": Value::from_iter(passkeys),
        "connections": Value::from_iter(connections),
        "mcp_url": shared.public_url.join("/mcp"),
    }))
}

#[derive(Deserialize)]
struct Chosen {
    #[serde(alias = "connection", alias = "passkey")]
    id: String,
}

async fn disconnect(
    State(handles): State<Arc<SignInHandles>>,
    visit: Visit,
    InPerson(citizen, _): InPerson,
    Form(Chosen { id }): Form<Chosen>,
) -> Result<Redirect, Problem> {
    handles.connections.end(&citizen, &id).await.map_err(Problem::unavailable)?;
    Ok(back(&visit, "disconnected"))
}

/// Someone who has signed in by a passkey or a recovery code.
struct Member(Principal, Token);

impl FromRequestParts<Web> for Member {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let InPerson(person, session) = InPerson::from_request_parts(parts, web).await?;
        match web.shared.sign_in.members.has_opened_the_account(&person, &session).await {
            Ok(true) => Ok(Self(person, session)),
            Ok(false) => Err(account_problem(AccountError::Gone).into_response()),
            Err(cause) => Err(Problem::unavailable(cause).into_response()),
        }
    }
}

async fn begin_passkey(visit: Visit, Member(member, _): Member) -> Result<Json<Ceremony>, Problem> {
    visit.shared.sign_in.members.begin_passkey(&member).await.map(Json).map_err(account_problem)
}

async fn add_passkey(
    visit: Visit,
    Member(member, _): Member,
    Form(signed): Form<Signed>,
) -> Result<Redirect, Problem> {
    match visit.shared.sign_in.members.add_passkey(&member, &signed).await {
        Ok(()) => Ok(back(&visit, "passkey-added")),
        Err(AccountError::BadPasskey) => Ok(back(&visit, "passkey-failed")),
        Err(error) => Err(account_problem(error)),
    }
}

async fn remove_passkey(
    visit: Visit,
    Member(member, session): Member,
    Form(Chosen { id }): Form<Chosen>,
) -> Result<Redirect, Problem> {
    let removed = visit.shared.sign_in.members.remove_passkey(&member, &id, &session).await;
    removed.map(|()| back(&visit, "passkey-removed")).map_err(Problem::unavailable)
}

async fn replace_code(visit: Visit, Member(member, session): Member) -> Result<Response, Problem> {
    let code = visit.shared.sign_in.members.replace_code(&member, &session).await;
    Ok(show_code(&visit, &code.map_err(account_problem)?, path_of(&visit)))
}
