//! Makes a person an ntfy topic, and shows how to subscribe to it.

use axum::{
    Form,
    extract::{Query, State},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use lasthop_channels::{Address, ntfy::Topic};
use lasthop_serve::problem::Problem;
use qrcode::{QrCode, render::svg};
use serde::Deserialize;
use serde_json::json;

use super::{
    contacts::{add as add_contact, known_contact, own_page, path_after_adding, show_form_again},
    visit::Visit,
    visitor::{Link, Reads, Visitor},
};
use crate::{
    model::{contact::Contact, error::Error, ids::ContactId, link::Opened, person::Person},
    people::{Contacts, People},
    store::contacts,
};

#[derive(Deserialize)]
pub struct Fields {
    /// The page's own, so that a second tap makes no second topic.
    nonce: String,
    #[serde(default)]
    time_zone: String,
}

#[derive(Deserialize)]
pub struct Chosen {
    contact: ContactId,
}

/// Anyone who could guess a nonce could learn its topic.
const SHORTEST_NONCE: usize = 24;

pub async fn add(
    State(people): State<People>,
    State(contacts): State<Contacts>,
    link: Link,
    Form(Fields { nonce, time_zone }): Form<Fields>,
) -> Result<Response, Problem> {
    if nonce.len() < SHORTEST_NONCE {
        return Err(Problem::invalid("reload the page"));
    }
    let topic_of = |person: &Person| {
        Address::from(contacts.ledger.signer.topic(&person.handle, &format!("page {nonce}")))
    };
    if let Opened::Spent(person) = &link.opened
        && let Some(known) = known_contact(&link.reads.database, person, &topic_of(person)).await?
    {
        return page(&link.visit, &link.reads, person, &known, &own_page(&link.visit, &known));
    }
    let visitor = match link.enter().await {
        Ok(visitor) => visitor,
        Err(page) => return Ok(page),
    };
    let Visitor { visit, reads, person, .. } = &visitor;
    let status = match add_contact(&people, &contacts, &visitor, topic_of(person), &time_zone).await
    {
        Ok(contact) => {
            return page(
                visit,
                reads,
                person,
                &contact,
                &path_after_adding(&visitor, &contact).await?,
            );
        }
        Err(Error::Invalid(_)) => StatusCode::UNPROCESSABLE_ENTITY,
        Err(Error::TooMany(_)) => StatusCode::TOO_MANY_REQUESTS,
        Err(other) => return Err(other.into()),
    };
    show_form_again(
        &visitor,
        status,
        json!({"error": {"message": "email.no-room", "field": "ntfy"}}),
    )
    .await
}

/// For a second phone.
pub async fn show(visitor: Visitor, Query(chosen): Query<Chosen>) -> Result<Response, Problem> {
    let Visitor { visit, reads, person, authority, path, .. } = &visitor;
    let contact = contacts::find(&reads.database, &chosen.contact).await.map_err(Error::from)?;
    match contact.filter(|it| it.person == person.id && authority.may_read_addresses()) {
        Some(contact) => page(visit, reads, person, &contact, path),
        None => Ok(Redirect::to(path).into_response()),
    }
}

fn page(
    visit: &Visit,
    reads: &Reads,
    person: &Person,
    contact: &Contact,
    next: &str,
) -> Result<Response, Problem> {
    let ntfy = reads.channels.ntfy().map_err(Problem::not_found)?;
    let topic = Topic::try_from(contact.address.clone()).map_err(|_| Error::NoSuchPerson)?;
    let link = ntfy.link_to(&topic);
    let picture = QrCode::new(&link).map_err(Problem::unavailable)?.render::<svg::Color>().build();
    let view = json!({
        "topic": topic.as_str(), "server": ntfy.server(), "link": link, "app_link": ntfy.app_link_to(&topic),
        "picture": format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(picture)),
        "awaits_approval": contact.awaits_approval, "next": next,
    });
    Ok(visit.page(StatusCode::OK, Some(person), "topic.html", view))
}
