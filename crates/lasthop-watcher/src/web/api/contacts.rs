//! A host adds and removes a person's contacts.

use axum::{Json, extract::State, http::StatusCode};
use lasthop_channels::{Address, email::EmailAddress, push::PushSubscription};
use lasthop_serve::problem::{JsonBody, Problem, Segment};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    model::{admission::Farewell, ids::ContactId, person::PersonId},
    people::Contacts,
    web::{replies::Contact, schemas},
};

/// Give either `email` or `push`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewContact {
    /// At most 254 characters, 64 of them before the @.
    #[schema(value_type = Option<String>, examples("ada@example.org"))]
    email: Option<EmailAddress>,
    /// The host's word that it has verified the address. Without it, a confirmation mail goes out.
    #[serde(default)]
    confirmed: bool,
    #[schema(value_type = Option<schemas::PushSubscription>)]
    push: Option<Box<PushSubscription>>,
}

/// Add an email address or a browser
///
/// The same address twice is one contact. A person can have 100, unless the config says otherwise.
#[utoipa::path(
    post, path = "/v1/people/{id}/contacts", operation_id = "add_contact", tag = "people",
    params(("id" = schemas::PersonId, Path)),
    request_body(content = NewContact, examples(
        ("email" = (value = json!({"email": "ada@example.org", "confirmed": true}))),
        ("push" = (value = json!({"push": {"endpoint": "https://push.example.org/sample", "keys": {
            "p256dh": "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4",
            "auth": "BTBZMqHH6r4Tts7J_aSIgg"
        }}}))),
    )),
    responses(
        (status = 200, description = "The contact.", body = Contact, links(
            ("remove_contact" = (operation_id = "remove_contact", parameters(
                ("id" = "$request.path.id"), ("contact" = "$response.body#/id")
            ))),
        )),
        (status = 404, description = "There is no such person."),
        (status = 422, description = "The address is refused, or the person has too many."),
        (status = 429, description = "Too many requests, or confirmation mails to this address."),
    ),
)]
pub async fn add(
    State(contacts): State<Contacts>,
    Segment(id): Segment<PersonId>,
    JsonBody(new): JsonBody<NewContact>,
) -> Result<Json<Contact>, Problem> {
    let address = match (new.email, new.push) {
        (Some(email), None) => Address::from(email),
        (None, Some(push)) => Address::from(push),
        _ => return Err(Problem::invalid("give either `email` or `push`")),
    };
    Ok(Json(contacts.add(&id, address, new.confirmed).await?.into()))
}

/// Remove a contact
#[utoipa::path(
    delete, path = "/v1/people/{id}/contacts/{contact}", operation_id = "remove_contact", tag = "people",
    params(("id" = schemas::PersonId, Path), ("contact" = String, Path, description = "Its id.")),
    responses((status = 204, description = "It is gone, or never was there.")),
)]
pub async fn remove(
    State(contacts): State<Contacts>,
    Segment((id, contact)): Segment<(PersonId, ContactId)>,
) -> Result<StatusCode, Problem> {
    contacts.remove(&id, &contact, Farewell::None).await.map_err(Problem::unavailable)?;
    Ok(StatusCode::NO_CONTENT)
}
