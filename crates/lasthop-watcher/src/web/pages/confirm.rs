//! The page that a confirmation mail links to.

use axum::{http::StatusCode, response::Response};
use jiff::SignedDuration;
use lasthop_serve::problem::{Problem, Segment};
use serde_json::json;

use super::Visit;
use crate::{
    contacts::{self, Contact, ContactState, confirming},
    error::{Error, Result},
    links,
    people::{self, Person},
    signer::Purpose,
};

/// For this long a second tap gets the manage link too. After that the mail is no key to anything.
const LEADS_ON_FOR: SignedDuration = SignedDuration::from_mins(10);

/// Mail scanners open every link, so this changes nothing, and shows no way to the manage page.
pub async fn show(visit: Visit, Segment(token): Segment<String>) -> Result<Response, Problem> {
    let (contact, person) = contact_of(&visit, &token).await?;
    let request = confirming::request_to(&visit.watcher().database, &contact).await;
    if request.map_err(Error::from)?.is_none() || contact.state == ContactState::Active {
        return outcome(&visit, &contact, &person, false).await;
    }
    let view = json!({"token": token, "address": json!(contact.address)["email"]});
    Ok(visit.page(StatusCode::OK, Some(&person), "confirm.html", view))
}

pub async fn confirm(visit: Visit, Segment(token): Segment<String>) -> Result<Response, Problem> {
    visit.watcher().confirm(&contact_of(&visit, &token).await?.0).await?;
    let (contact, person) = contact_of(&visit, &token).await?;
    let is_recent = contact.confirmed_at >= Some(visit.watcher().clock.now() - LEADS_ON_FOR);
    outcome(&visit, &contact, &person, is_recent).await
}

async fn outcome(
    visit: &Visit,
    contact: &Contact,
    person: &Person,
    leads_on: bool,
) -> Result<Response, Problem> {
    if contact.is_confirmed && contact.awaits_approval {
        return Ok(visit.say(StatusCode::OK, Some(person), "confirmed-waiting"));
    }
    if contact.state != ContactState::Active {
        return Err(Error::NoSuchPerson.into());
    }
    let manage_path = visit.link(&visit.watcher().manage_path_by_contact(&contact.id));
    // A browser may have been allowed before there was an address to tell of it.
    let active = contacts::active_of(&visit.watcher().database, &contact.person).await;
    let has_browser = leads_on && active.map_err(Error::from)?.iter().any(|it| !it.is_email());
    let view = json!({"manage_path": leads_on.then_some(manage_path), "has_browser": has_browser});
    Ok(visit.page(StatusCode::OK, Some(person), "confirm.html", view))
}

async fn contact_of(visit: &Visit, token: &str) -> Result<(Contact, Person)> {
    let database = &visit.watcher().database;
    let id = visit.watcher().signer.verify(Purpose::Confirm, token).ok_or(Error::NoSuchPerson)?;
    let id = links::unalias(database, id).await?;
    let contact = contacts::find(database, &id).await?.ok_or(Error::NoSuchPerson)?;
    let person = people::find(database, &contact.person).await?;
    Ok((contact, person))
}
