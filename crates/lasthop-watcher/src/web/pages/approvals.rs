//! The two ways in for a contact that waits: approval, and starting afresh.

use axum::{Form, extract::State, http::StatusCode, response::Response};
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::json;

use super::{view, visitor::Visitor};
use crate::{
    model::{error::Error, ids::ContactId},
    people::Contacts,
};

#[derive(Deserialize)]
pub struct Approval {
    contact: ContactId,
}

/// The ids of the contacts that the page showed, with spaces between. So a second tap drops no more.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Afresh {
    old: String,
    new: String,
}

fn allow(is_allowed: bool) -> Result<(), Problem> {
    is_allowed.then_some(()).ok_or_else(|| Problem::not_found("this link does not lead here"))
}

pub async fn ask_to_approve(visitor: Visitor) -> Result<Response, Problem> {
    if !visitor.authority.may_approve() {
        return Ok(visitor.back("waiting"));
    }
    view::page(&visitor, StatusCode::OK, "approve.html", json!({})).await
}

pub async fn approve(
    State(contacts): State<Contacts>,
    visitor: Visitor,
    Form(form): Form<Approval>,
) -> Result<Response, Problem> {
    allow(visitor.authority.may_approve())?;
    match contacts.approve(&visitor.person.id, &form.contact).await {
        Ok(Some(contact)) => {
            Ok(visitor.back(if contact.is_confirmed { "added" } else { "approved" }))
        }
        Ok(None) => Ok(visitor.back("removed")),
        Err(Error::TooMany(_)) => Ok(too_many(&visitor)),
        Err(other) => Err(other.into()),
    }
}

pub async fn ask_to_start_afresh(visitor: Visitor) -> Result<Response, Problem> {
    allow(visitor.authority.may_start_afresh())?;
    view::page(&visitor, StatusCode::OK, "afresh.html", json!({})).await
}

pub async fn start_afresh(
    State(contacts): State<Contacts>,
    visitor: Visitor,
    Form(form): Form<Afresh>,
) -> Result<Response, Problem> {
    allow(visitor.authority.may_start_afresh())?;
    let [old, new] = [&form.old, &form.new]
        .map(|ids| Vec::from_iter(ids.split_whitespace().map(ContactId::from)));
    match contacts.start_afresh(&visitor.person.id, &old, &new).await {
        Ok(()) => Ok(visitor.back("afresh")),
        Err(Error::TooMany(_)) => Ok(too_many(&visitor)),
        Err(other) => Err(other.into()),
    }
}

fn too_many(visitor: &Visitor) -> Response {
    visitor.visit.say(StatusCode::TOO_MANY_REQUESTS, Some(&visitor.person), "too-many-mails")
}
