//! A person gives their mobile number, and types the code that it is sent.

use axum::{
    Form,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use lasthop_channels::sms::NumberFault;
use lasthop_db::Database;
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::json;

use super::{
    contacts::{add as add_contact, own_page, show_form_again},
    view,
    visitor::{Link, Visitor},
};
use crate::{
    model::{
        contact::{Contact, ContactState},
        error::{Error, Result},
        link::Opened,
        person::Person,
    },
    people::{Contacts, People},
    store::{confirmations, contacts},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    phone: String,
    code: String,
    time_zone: String,
}

pub async fn add(
    State(people): State<People>,
    State(contacts): State<Contacts>,
    visitor: Visitor,
    Form(fields): Form<Fields>,
) -> Result<Response, Problem> {
    let refuse = async |status, message| {
        let error = json!({"message": message, "field": "phone"});
        show_form_again(&visitor, status, json!({"error": error, "typed_phone": fields.phone}))
            .await
    };
    let wrong = StatusCode::UNPROCESSABLE_ENTITY;
    let number = match contacts.channels.sms().map_err(Problem::not_found)?.number(&fields.phone) {
        Ok(number) => number,
        Err(NumberFault::Invalid) => return refuse(wrong, "sms.invalid").await,
        Err(NumberFault::NotMobile) => return refuse(wrong, "sms.not-mobile").await,
        Err(NumberFault::Abroad) => return refuse(wrong, "sms.abroad").await,
    };
    if !contacts.can_send_a_code(&number.clone().into()).await? {
        return refuse(StatusCode::TOO_MANY_REQUESTS, "sms.used-up").await;
    }
    match add_contact(&people, &contacts, &visitor, number.clone().into(), &fields.time_zone).await
    {
        Ok(contact) if contact.state == ContactState::Active => Ok(visitor.back("added")),
        Ok(contact) if contact.awaits_approval => Ok(visitor.back("waiting")),
        // In full, whoever they are, so that they can spot a typo.
        Ok(_) => {
            view::page(&visitor, StatusCode::OK, "check-phone.html", json!({"number": number}))
                .await
        }
        Err(Error::TooMany(_)) => refuse(StatusCode::TOO_MANY_REQUESTS, "sms.too-many").await,
        Err(Error::Invalid(_)) => refuse(wrong, "email.no-room").await,
        Err(other) => Err(other.into()),
    }
}

pub async fn show(visitor: Visitor) -> Result<Response, Problem> {
    let Some(contact) = awaited(&visitor.reads.database, &visitor.person).await? else {
        return Ok(Redirect::to(&visitor.path).into_response());
    };
    let shown = json!({"number": view::contact(&visitor, &contact)["address"]});
    view::page(&visitor, StatusCode::OK, "check-phone.html", shown).await
}

/// Whoever has the code has the phone, and so goes on as that contact, even if their link has been spent.
pub async fn confirm(
    State(contacts): State<Contacts>,
    link: Link,
    Form(fields): Form<Fields>,
) -> Result<Response, Problem> {
    let (Opened::Live { person, .. } | Opened::Spent(person)) = &link.opened else {
        return Ok(link.visit.say(StatusCode::NOT_FOUND, None, "bad-link"));
    };
    let is_by_a_contact = matches!(link.opened, Opened::Live { contact_id: Some(_), .. });
    let pending = awaited(&link.reads.database, person).await?;
    let shown = match pending {
        Some(contact) if contacts.confirm_by_code(&contact, &fields.code).await? => {
            let next = match contact.awaits_approval {
                true => format!("{}?done=waiting", link.path),
                false if is_by_a_contact => format!("{}?done=added", link.path),
                false => own_page(&link.visit, &contact),
            };
            return Ok(Redirect::to(&next).into_response());
        }
        Some(contact) => {
            json!({"number": contact.address.masked(), "is_wrong": true, "path": link.path})
        }
        // A second tap.
        None => return Ok(Redirect::to(&link.path).into_response()),
    };
    Ok(link.visit.page(StatusCode::UNPROCESSABLE_ENTITY, Some(person), "check-phone.html", shown))
}

/// The latest number that has been sent a code.
async fn awaited(database: &Database, person: &Person) -> Result<Option<Contact>> {
    for contact in contacts::of(database, &person.id).await?.into_iter().rev() {
        if contact.address.policy().is_short
            && confirmations::request_to(database, &contact).await?.is_some()
        {
            return Ok(Some(contact));
        }
    }
    Ok(None)
}
