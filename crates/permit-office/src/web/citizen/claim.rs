//! A citizen types the code from their slip, and takes over the case that was opened at the counter.

use std::sync::Arc;

use axum::{
    Form,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use lasthop_serve::{problem::Problem, tokens::PaperCode};
use serde::Deserialize;
use serde_json::json;

use crate::web::{
    access::visitors::InPerson, links::back_to, problems::explained, state::CitizenHandles,
    visit::Visit,
};

pub async fn show(visit: Visit, _: InPerson) -> Response {
    visit.page(StatusCode::OK, "claim.html", json!({"code": ""}))
}

#[derive(Deserialize)]
pub struct Typed {
    code: String,
}

pub async fn take_over(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    InPerson(person, _): InPerson,
    Form(Typed { code }): Form<Typed>,
) -> Result<Response, Problem> {
    let citizen = person.into_citizen().expect("the role was checked");
    match handles.slips.claim(&citizen, &PaperCode::typed(&code), &visit.language).await {
        Ok(application) => Ok(back_to(&visit.shared, &application.path()).into_response()),
        Err(error) => {
            let view = json!({"code": code, "error": true, "reasons": explained(&visit, error)?.1});
            Ok(visit.page(StatusCode::UNPROCESSABLE_ENTITY, "claim.html", view))
        }
    }
}
