//! From a source's ticket, or a host's link, to the page where a person adds their contacts.

use axum::{
    Form,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use lasthop_serve::problem::Problem;
use lasthop_wire::handoff::Redemption;
use serde::Deserialize;
use serde_json::json;

use super::{view, visit::Visit, visitor::Visitor};
use crate::model::{signer::Purpose, ticket::Unredeemed};

#[derive(Deserialize)]
pub struct Ticket {
    source: String,
    #[serde(flatten)]
    redemption: Redemption,
}

pub async fn redeem(visit: Visit, Form(Ticket { source, redemption }): Form<Ticket>) -> Response {
    let services = visit.services();
    match services.tickets.redeem(&source, &redemption, visit.language(None).tag).await {
        Ok(pass) => Redirect::to(&visit.link(&services.links.path_with(Purpose::Signup, &pass)))
            .into_response(),
        Err(Unredeemed::Refused) => visit.say(StatusCode::GONE, None, "ticket-refused"),
        Err(Unredeemed::Used) => visit.say(StatusCode::CONFLICT, None, "ticket-used"),
        Err(Unredeemed::Unsure(cause)) => {
            tracing::error!(source, cause, "cannot redeem a ticket");
            let form = json!({"source": source, "redemption": redemption});
            visit.page(StatusCode::SERVICE_UNAVAILABLE, None, "ticket-unsure.html", form)
        }
    }
}

pub async fn show(visitor: Visitor) -> Result<Response, Problem> {
    view::page(&visitor, StatusCode::OK, "signup.html", json!({})).await
}
