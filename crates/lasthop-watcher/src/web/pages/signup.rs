//! From a source's ticket, or a host's link, to the page where a person adds their contacts.

use axum::{
    Form,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use lasthop_serve::problem::Problem;
use lasthop_wire::handoff::Redemption;
use serde::Deserialize;
use serde_json::json;

use super::{view, visit::Visit, visitor::Visitor};
use crate::{
    model::{signer::Purpose, ticket::RedeemError},
    people::Tickets,
};

#[derive(Deserialize)]
pub struct Ticket {
    source: String,
    /// That of the source's page.
    locale: Option<String>,
    #[serde(flatten)]
    redemption: Redemption,
}

pub async fn redeem(
    State(tickets): State<Tickets>,
    visit: Visit,
    Form(Ticket { source, locale, redemption }): Form<Ticket>,
) -> Response {
    let language = visit.language_named(locale.as_deref()).tag;
    match tickets.redeem(&source, &redemption, language).await {
        Ok(pass) => Redirect::to(&visit.link(&visit.links.path_with(Purpose::Signup, &pass)))
            .into_response(),
        Err(RedeemError::Refused) => visit.say(StatusCode::GONE, None, "ticket-refused"),
        Err(RedeemError::Used) => visit.say(StatusCode::CONFLICT, None, "ticket-used"),
        Err(RedeemError::Unsure(cause)) => {
            tracing::error!(source, cause, "cannot redeem a ticket");
            let form = json!({"source": source, "locale": language, "redemption": redemption});
            visit.page(StatusCode::SERVICE_UNAVAILABLE, None, "ticket-unsure.html", form)
        }
    }
}

pub async fn show(visitor: Visitor) -> Result<Response, Problem> {
    view::page(&visitor, StatusCode::OK, "signup.html", json!({})).await
}
