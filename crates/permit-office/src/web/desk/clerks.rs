//! The list of clerks, on which one can be removed.

use std::sync::Arc;

use axum::{
    Form,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    identity::ListedClerk,
    model::principal::{Principal, Role},
    web::{
        access::visitors::AtTheDesk, links::back_to, problems::explained, state::DeskHandles,
        visit::Visit,
    },
};

pub async fn list(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
) -> Result<Response, Problem> {
    page(&handles, &visit, &clerk, (StatusCode::OK, Vec::new())).await
}

#[derive(Deserialize)]
pub struct Chosen {
    name: String,
}

pub async fn remove(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Form(Chosen { name }): Form<Chosen>,
) -> Result<Response, Problem> {
    match handles.clerks.remove(&clerk, &name).await {
        Ok(()) => Ok(back_to(&visit.shared, "/desk/clerks").into_response()),
        Err(error) => page(&handles, &visit, &clerk, explained(&visit, error)?).await,
    }
}

async fn page(
    handles: &DeskHandles,
    visit: &Visit,
    clerk: &Principal,
    (status, reasons): (StatusCode, Vec<String>),
) -> Result<Response, Problem> {
    let row = |listed: ListedClerk| {
        let mut row = json!(listed);
        row["joined"] = json!(listed.joined_at.map(|time| visit.date(time)));
        row
    };
    let view = json!({
        "clerks": Value::from_iter(handles.clerks.list().await.map_err(Problem::unavailable)?.into_iter().map(row)),
        "own_name": clerk.name(),
        "is_built_in": handles.clerks.members.are_open_to(Role::Clerk),
        "error": !reasons.is_empty(),
        "reasons": reasons,
    });
    Ok(visit.page(status, "desk/clerks.html", view))
}
