//! The front page: what can be had here, at what price, and the two ways to apply.

use std::sync::Arc;

use axum::{
    extract::{Query, State},
    http::{StatusCode, request::Parts},
    response::Response,
};
use lasthop_serve::problem::Problem;
use permit_rules::{Catalogue, PermitType, Price};
use serde_json::{Value, json};

use super::application::{self, Paging};
use crate::{
    model::principal::{Principal, Role},
    web::{access::visitors::principal, state::CitizenHandles, visit::Visit},
};

/// A citizen who is signed in has their applications above it.
pub async fn show(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Query(paging): Query<Paging>,
    parts: Parts,
) -> Result<Response, Problem> {
    let citizen =
        principal(&parts, &visit.shared, Role::Citizen).await?.and_then(Principal::into_citizen);
    let (template, mut view) = match citizen {
        Some(citizen) => {
            ("applications.html", application::listing(&handles, &visit, &citizen, paging).await?)
        }
        None => ("front.html", json!({})),
    };
    view["permits"] = permits(&visit, &handles.catalogue);
    view["mcp_url"] = visit.shared.public_url.join("/mcp").into();
    Ok(visit.page(StatusCode::OK, template, view))
}

pub fn permits(visit: &Visit, catalogue: &Catalogue) -> Value {
    let language = visit.language();
    let price = |Price { description, kind, terms, .. }| json!({"description": description, "kind": kind, "terms": terms});
    let permit = |permit: &PermitType| {
        json!({
            "id": permit.id,
            "title": permit.title.of(language),
            "description": permit.description.of(language),
            "prices": Value::from_iter(permit.prices(catalogue, language, visit.shared.clock.now()).into_iter().map(price)),
            "documents": Value::from_iter(permit.documents.iter().map(|it| catalogue.document_title(it, language))),
        })
    };
    catalogue.permit_types.iter().map(permit).collect()
}
