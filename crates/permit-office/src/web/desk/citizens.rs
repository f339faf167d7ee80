//! A citizen's request for their data, or for its erasure.

use std::sync::Arc;

use axum::{
    Form,
    extract::{Query, State},
    http::StatusCode,
    response::{Redirect, Response},
};
use lasthop_serve::{problem::Problem, public_url::escape};
use permit_rules::Refusal;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    model::error::Error,
    store::applications,
    web::{
        access::visitors::AtTheDesk,
        links::link,
        problems::{explained, unless_refused},
        state::DeskHandles,
        views,
        visit::Visit,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    name: String,
    erased: Option<String>,
}

pub async fn show(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Query(Asked { name, erased }): Query<Asked>,
) -> Result<Response, Problem> {
    let mut view = json!({"name": name, "is_erased": erased.is_some()});
    if !name.trim().is_empty() {
        match found(&handles, &visit, &name).await {
            Ok(found) => view["found"] = found,
            Err(error) => {
                (view["error"], view["reasons"]) = (true.into(), explained(&visit, error)?.1.into())
            }
        }
    }
    Ok(visit.page(StatusCode::OK, "desk/citizens.html", view))
}

async fn found(handles: &DeskHandles, visit: &Visit, name: &str) -> Result<Value, Error> {
    // A citizen quotes a reference, and seldom knows the name that we have for them.
    let of_a_case =
        applications::find(&handles.database, &name.into()).await?.filter(|it| !it.is_erased());
    let citizen = handles.citizens.named(of_a_case.as_ref().map_or(name, |it| &it.citizen)).await?;
    let all = handles.citizens.applications(&citizen).await?;
    let obstacles = Refusal { reasons: handles.citizens.obstacles(&all).await? };
    Ok(json!({
        "name": citizen.name(),
        "query": escape(citizen.name()),
        "applications": Value::from_iter(all.iter().map(|it| views::headline(visit, &handles.catalogue, it))),
        "obstacles": visit.reasons(&obstacles),
    }))
}

pub async fn erase(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Form(Asked { name, .. }): Form<Asked>,
) -> Result<Redirect, Problem> {
    // After a second click nothing is left under the name.
    let must_wait = match unless_refused(handles.citizens.named(&name).await)? {
        Some(citizen) => unless_refused(handles.citizens.erase(&clerk, &citizen).await)?.is_none(),
        None => false,
    };
    let query = if must_wait { format!("name={}", escape(&name)) } else { "erased".to_owned() };
    Ok(Redirect::to(&link(&visit.shared, &format!("/desk/citizens?{query}"))))
}
