//! A person gives their mobile number, and types the code that it is sent.

use axum::{
    Form,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use lasthop_channels::sms::NumberFault;
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    contacts::{add as add_contact, own_page, show_form_again},
    view,
    visitor::Visitor,
};
use crate::{
    model::{
        contact::{Contact, ContactState},
        error::{Error, Result},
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
    ask_for_the_code(&visitor, StatusCode::OK, json!({})).await
}

/// Whoever has the code has the phone, and so goes on as that contact.
pub async fn confirm(
    State(contacts): State<Contacts>,
    visitor: Visitor,
    Form(fields): Form<Fields>,
) -> Result<Response, Problem> {
    match awaited(&visitor).await? {
        Some(contact) if contacts.confirm_by_code(&contact, &fields.code).await? => {
            Ok(match visitor.is_a_contact() || contact.awaits_approval {
                true => visitor.back(if contact.awaits_approval { "waiting" } else { "added" }),
                false => Redirect::to(&own_page(&visitor.visit, &contact)).into_response(),
            })
        }
        _ => {
            ask_for_the_code(&visitor, StatusCode::UNPROCESSABLE_ENTITY, json!({"is_wrong": true}))
                .await
        }
    }
}

async fn ask_for_the_code(
    visitor: &Visitor,
    status: StatusCode,
    mut shown: Value,
) -> Result<Response, Problem> {
    let Some(contact) = awaited(visitor).await? else {
        return Ok(Redirect::to(&visitor.path).into_response());
    };
    shown["number"] = view::contact(visitor, &contact)["address"].take();
    view::page(visitor, status, "check-phone.html", shown).await
}

/// The latest number that has been sent a code.
async fn awaited(visitor: &Visitor) -> Result<Option<Contact>> {
    let database = &visitor.reads.database;
    for contact in contacts::of(database, &visitor.person.id).await?.into_iter().rev() {
        if contact.address.policy().is_short
            && confirmations::request_to(database, &contact).await?.is_some()
        {
            return Ok(Some(contact));
        }
    }
    Ok(None)
}
