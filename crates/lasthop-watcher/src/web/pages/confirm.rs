//! The page that a confirmation mail links to.

use std::sync::Arc;

use axum::{extract::State, http::StatusCode, response::Response};
use lasthop_db::{Clock, Database};
use lasthop_serve::problem::{Problem, Segment};
use serde_json::json;

use super::visit::Visit;
use crate::{
    model::{
        confirmation::leads_to_manage,
        contact::{Contact, ContactState},
        error::{Error, Result},
        person::Person,
        signer::Purpose,
    },
    people::Contacts,
    store::{confirmations, contacts, people},
};

/// Mail scanners open every link, so this changes nothing, and shows no way to the manage page.
pub async fn show(
    State(database): State<Arc<Database>>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Response, Problem> {
    let (contact, person) = contact_of(&database, &visit, &token).await?;
    let request = confirmations::request_to(&database, &contact).await;
    if request.map_err(Error::from)?.is_none() || contact.state == ContactState::Active {
        return outcome(&database, &visit, &contact, &person, false).await;
    }
    let view = json!({"token": token, "address": contact.address.as_typed(), "is_a_number": contact.address.policy().is_short});
    Ok(visit.page(StatusCode::OK, Some(&person), "confirm.html", view))
}

pub async fn confirm(
    State(database): State<Arc<Database>>,
    State(contacts): State<Contacts>,
    State(clock): State<Clock>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Response, Problem> {
    contacts.confirm(&contact_of(&database, &visit, &token).await?.0).await?;
    let (contact, person) = contact_of(&database, &visit, &token).await?;
    let is_recent = leads_to_manage(&contact, clock.now());
    outcome(&database, &visit, &contact, &person, is_recent).await
}

async fn outcome(
    database: &Database,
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
    let manage_path = visit.link(&visit.links.manage_path_by_contact(&contact.id));
    // A browser may have been allowed before there was an address to tell of it.
    let active = contacts::active_of(database, &contact.person).await;
    let has_browser = leads_on
        && active.map_err(Error::from)?.iter().any(|it| it.address.policy().lives_in_browser);
    let view = json!({"manage_path": leads_on.then_some(manage_path), "has_browser": has_browser, "is_a_number": contact.address.policy().is_short});
    Ok(visit.page(StatusCode::OK, Some(person), "confirm.html", view))
}

async fn contact_of(database: &Database, visit: &Visit, token: &str) -> Result<(Contact, Person)> {
    let id = visit.links.contact_in(Purpose::Confirm, token).await?;
    let contact = contacts::find(database, &id).await?.ok_or(Error::NoSuchPerson)?;
    let person = people::require(database, &contact.person).await?;
    Ok((contact, person))
}
