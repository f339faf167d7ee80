//! One-click unsubscribe (RFC 8058). The link is the proof, so no cookie and no body is read. The link
//! stands for the address, and so outlasts the contact's removal.

use std::sync::Arc;

use axum::{extract::State, http::StatusCode, response::Response};
use lasthop_db::Database;
use lasthop_serve::problem::{Problem, Segment};
use serde_json::json;

use super::visit::Visit;
use crate::{
    model::{
        contact::ContactState,
        error::{Error, Result},
        ids::{AddressHash, ContactId},
        person::PersonId,
        signer::Purpose,
    },
    people::Suppressions,
    store::{contacts, people, suppressions},
};

struct Recipient {
    contact_id: ContactId,
    person: PersonId,
    address: AddressHash,
}

/// Mail scanners open every link, so this changes nothing.
pub async fn show(
    State(database): State<Arc<Database>>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Response, Problem> {
    Ok(page(&database, &visit, &token, "asking").await?)
}

pub async fn stop(
    State(database): State<Arc<Database>>,
    State(suppressions): State<Suppressions>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Response, Problem> {
    let address = recipient(&database, &visit, &token).await?.address;
    suppressions.unsubscribe(&address).await.map_err(Error::from)?;
    Ok(page(&database, &visit, &token, "asking").await?)
}

pub async fn undo(
    State(database): State<Arc<Database>>,
    State(suppressions): State<Suppressions>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Response, Problem> {
    let address = recipient(&database, &visit, &token).await?.address;
    suppressions.lift(&address).await.map_err(Error::from)?;
    show_undone(State(database), visit, Segment(token)).await
}

pub async fn show_undone(
    State(database): State<Arc<Database>>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Response, Problem> {
    Ok(page(&database, &visit, &token, "resumed").await?)
}

async fn recipient(database: &Database, visit: &Visit, token: &str) -> Result<Recipient> {
    let contact_id = visit.links.contact_in(Purpose::Unsubscribe, token).await?;
    let traced = contacts::trace(database, &contact_id).await?;
    let (person, address) = traced.ok_or(Error::NoSuchPerson)?;
    Ok(Recipient { contact_id, person, address })
}

async fn page(
    database: &Database,
    visit: &Visit,
    token: &str,
    unless_stopped: &str,
) -> Result<Response> {
    let Recipient { contact_id, person, address } = recipient(database, visit, token).await?;
    let step = match suppressions::find(database, &address).await? {
        Some(it) if it.state == ContactState::Unsubscribed => "stopped",
        // Nothing is sent to a removed contact again, so the page must not promise that.
        _ if contacts::find(database, &contact_id).await?.is_none() => "asking",
        _ => unless_stopped,
    };
    let (person, view) =
        (people::require(database, &person).await?, json!({"step": step, "token": token}));
    Ok(visit.page(StatusCode::OK, Some(&person), "unsubscribe.html", view))
}
