//! Adding and removing contacts, from the sign-up page or the manage page.

use axum::{
    Form,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use lasthop_channels::{Address, email::EmailAddress, push::PushSubscription};
use lasthop_db::Database;
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    manage, view,
    visit::Visit,
    visitor::{Link, Visitor},
};
use crate::{
    model::{
        admission::{Farewell, is_last_active},
        contact::{Contact, ContactState},
        error::{Error, Result},
        link::{Authority, Opened},
        person::{Person, Preferences},
        signer::Purpose,
    },
    people::{Contacts, People},
    store::{contacts, people},
};

/// `time_zone` is filled in by the page's script, if that runs.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    email: String,
    subscription: String,
    contact: String,
    time_zone: String,
    /// They have been warned that it is their last contact.
    sure: bool,
}

pub async fn add_email(
    State(people): State<People>,
    State(contacts): State<Contacts>,
    visitor: Visitor,
    Form(fields): Form<Fields>,
) -> Result<Response, Problem> {
    let refuse = async |status, message| {
        let error = json!({"message": message, "field": "email"});
        show_form_again(&visitor, status, json!({"error": error, "typed": fields.email})).await
    };
    let Ok(address) = fields.email.trim().parse::<EmailAddress>() else {
        return refuse(StatusCode::UNPROCESSABLE_ENTITY, "email.invalid").await;
    };
    match add(&people, &contacts, &visitor, address.clone().into(), &fields.time_zone).await {
        Ok(contact) if contact.state == ContactState::Active => Ok(visitor.back("added")),
        Ok(contact) if contact.awaits_approval => Ok(visitor.back("waiting")),
        // As they typed it, whoever they are, so that they can spot a typo.
        Ok(_) => {
            view::page(&visitor, StatusCode::OK, "check-email.html", json!({"address": address}))
                .await
        }
        Err(Error::TooMany(_)) => refuse(StatusCode::TOO_MANY_REQUESTS, "email.too-many").await,
        Err(Error::Invalid(_)) => refuse(StatusCode::UNPROCESSABLE_ENTITY, "email.no-room").await,
        Err(other) => Err(other.into()),
    }
}

/// "Check your email", loaded again.
pub async fn show_email(visitor: Visitor) -> Result<Response, Problem> {
    let all = contacts::of(&visitor.reads.database, &visitor.person.id).await;
    let all = all.map_err(Error::from)?;
    let Some(asked) = all
        .iter()
        .rfind(|it| !it.is_confirmed && !it.awaits_approval && !it.address.policy().is_short)
    else {
        return Ok(Redirect::to(&visitor.path).into_response());
    };
    let shown = json!({"address": view::contact(&visitor, asked)["address"]});
    view::page(&visitor, StatusCode::OK, "check-email.html", shown).await
}

pub async fn add_browser(
    State(people): State<People>,
    State(contacts): State<Contacts>,
    link: Link,
    Form(fields): Form<Fields>,
) -> Result<Response, Problem> {
    let address = serde_json::from_str::<PushSubscription>(&fields.subscription).map(Address::from);
    if let (Opened::Spent(person) | Opened::Expired(person), Ok(address)) = (&link.opened, &address)
        && let Some(known) = known_contact(&link.reads.database, person, address).await?
    {
        return Ok(Redirect::to(&own_page(&link.visit, &known)).into_response());
    }
    let visitor = match link.enter().await {
        Ok(visitor) => visitor,
        Err(page) => return Ok(page),
    };
    let added = match address {
        Ok(address) => add(&people, &contacts, &visitor, address, &fields.time_zone).await,
        Err(error) => Err(Error::Invalid(error.to_string())),
    };
    let refuse = async |status, is_dead| {
        let error = json!({"message": "push.failed", "field": "push"});
        show_form_again(&visitor, status, json!({"error": error, "is_dead": is_dead})).await
    };
    match added {
        Ok(contact) if contact.awaits_approval => Ok(visitor.back("waiting")),
        Ok(contact) if contact.state == ContactState::Active => {
            Ok(Redirect::to(&path_after_adding(&visitor, &contact).await?).into_response())
        }
        Ok(_) => refuse(StatusCode::UNPROCESSABLE_ENTITY, true).await,
        Err(Error::Invalid(_)) => refuse(StatusCode::UNPROCESSABLE_ENTITY, false).await,
        Err(Error::TooMany(_)) => refuse(StatusCode::TOO_MANY_REQUESTS, false).await,
        Err(other) => Err(other.into()),
    }
}

/// A contact that needs no confirming has spent a guest's link, so they need another to go on.
pub async fn path_after_adding(visitor: &Visitor, added: &Contact) -> Result<String> {
    let person = people::require(&visitor.reads.database, &added.person).await?;
    let is_spent = !visitor.is_a_contact() && person.link_round != visitor.person.link_round;
    Ok(match visitor.authority {
        _ if added.awaits_approval => format!("{}?done=waiting", visitor.path),
        Authority::Invitation if is_spent => own_page(&visitor.visit, added),
        Authority::Ticket if is_spent => format!("{}?done=added", visitor.renewed_path(&person)),
        _ => format!("{}?done=added", visitor.path),
    })
}

/// For an address that only the browser which added it can give.
pub async fn known_contact(
    database: &Database,
    person: &Person,
    address: &Address,
) -> Result<Option<Contact>> {
    let active = contacts::active_of(database, &person.id).await?;
    Ok(active.into_iter().find(|contact| contact.address == *address))
}

pub fn own_page(visit: &Visit, added: &Contact) -> String {
    format!("{}?done=added", visit.link(&visit.links.manage_path_by_contact(&added.id)))
}

pub async fn remove(
    State(contacts): State<Contacts>,
    link: Link,
    Form(fields): Form<Fields>,
) -> Result<Response, Problem> {
    if let Opened::Removed(person) = &link.opened {
        return Ok(link.visit.say(StatusCode::OK, Some(person), "removed"));
    }
    let visitor = match link.enter().await {
        Ok(visitor) => visitor,
        Err(page) => return Ok(page),
    };
    let person = &visitor.person;
    let all = contacts::of(&visitor.reads.database, &person.id).await.map_err(Error::from)?;
    let Some(contact) = all.iter().find(|it| it.id.as_str() == fields.contact) else {
        return Ok(visitor.back("removed"));
    };
    if !visitor.authority.may_remove(&person.id, contact) {
        return Err(Problem::new(StatusCode::FORBIDDEN, "this link cannot remove that contact"));
    }
    if !fields.sure && is_last_active(contact, &all) {
        let shown = json!({"contact": view::contact(&visitor, contact)});
        return view::page(&visitor, StatusCode::OK, "remove-last.html", shown).await;
    }
    let farewell = Farewell::for_removal_by(visitor.authority, visitor.came_by(contact));
    contacts.remove(&person.id, &contact.id, farewell).await.map_err(Error::from)?;
    Ok(match visitor.came_by(contact) {
        true => visitor.visit.say(StatusCode::OK, Some(person), "removed"),
        false => visitor.back("removed"),
    })
}

pub async fn add(
    people: &People,
    contacts: &Contacts,
    visitor: &Visitor,
    address: Address,
    time_zone: &str,
) -> Result<Contact> {
    let person = &visitor.person;
    // First, so that the message which the contact is about to get is in the right language.
    let language = visitor.visit.language(Some(person)).tag;
    let is_zone = jiff::tz::TimeZone::get(time_zone).is_ok();
    let learned = Preferences {
        locale: person.locale.is_none().then(|| Some(language.to_owned())),
        time_zone: (person.time_zone.is_none() && is_zone).then(|| Some(time_zone.to_owned())),
        quiet_hours: None,
    };
    people.change_preferences(&person.id, learned).await?;
    contacts.offer(&person.id, address, visitor.authority).await
}

pub async fn show_form_again(
    visitor: &Visitor,
    status: StatusCode,
    more: Value,
) -> Result<Response, Problem> {
    match visitor.purpose {
        Purpose::Manage => manage::page(visitor, status, more).await,
        _ => view::page(visitor, status, "signup.html", more).await,
    }
}
