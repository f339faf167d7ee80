//! One-click unsubscribe (RFC 8058). The link is the proof, so no cookie and no body is read. It
//! is of the address, and so outlasts the contact's removal.

use axum::{http::StatusCode, response::Response};
use lasthop_serve::problem::{Problem, Segment};
use serde_json::json;

use super::Visit;
use crate::{
    contacts::{self, ContactState},
    error::{Error, Result},
    links, people,
    signer::Purpose,
    suppressions,
};

struct Recipient {
    contact_id: String,
    person: String,
    identity: String,
}

/// Mail scanners open every link, so this changes nothing.
pub async fn show(visit: Visit, Segment(token): Segment<String>) -> Result<Response, Problem> {
    Ok(page(&visit, &token, "asking").await?)
}

pub async fn stop(visit: Visit, Segment(token): Segment<String>) -> Result<Response, Problem> {
    let identity = recipient(&visit, &token).await?.identity;
    visit.watcher().unsubscribe(&identity).await.map_err(Error::from)?;
    Ok(page(&visit, &token, "asking").await?)
}

pub async fn undo(visit: Visit, Segment(token): Segment<String>) -> Result<Response, Problem> {
    let identity = recipient(&visit, &token).await?.identity;
    visit.watcher().lift_suppression(&identity).await.map_err(Error::from)?;
    show_undone(visit, Segment(token)).await
}

pub async fn show_undone(
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Response, Problem> {
    Ok(page(&visit, &token, "resumed").await?)
}

async fn recipient(visit: &Visit, token: &str) -> Result<Recipient> {
    let watcher = visit.watcher();
    let id = watcher.signer.verify(Purpose::Unsubscribe, token).ok_or(Error::NoSuchPerson)?;
    let contact_id = links::unalias(&watcher.database, id).await?;
    let traced = contacts::trace(&watcher.database, &contact_id).await?;
    let (person, identity) = traced.ok_or(Error::NoSuchPerson)?;
    Ok(Recipient { contact_id, person, identity })
}

async fn page(visit: &Visit, token: &str, unless_stopped: &str) -> Result<Response> {
    let database = &visit.watcher().database;
    let Recipient { contact_id, person, identity } = recipient(visit, token).await?;
    let step = match suppressions::find(database, &identity).await? {
        Some(it) if it.state == ContactState::Unsubscribed => "stopped",
        // Nothing is sent to a removed contact again, so the page must not promise that.
        _ if contacts::find(database, &contact_id).await?.is_none() => "asking",
        _ => unless_stopped,
    };
    let (person, view) =
        (people::find(database, &person).await?, json!({"step": step, "token": token}));
    Ok(visit.page(StatusCode::OK, Some(&person), "unsubscribe.html", view))
}
