use axum::{Json, extract::State, http::StatusCode};
use lasthop_channels::{email::EmailAddress, push::PushSubscription};
use lasthop_serve::problem::{JsonBody, Problem, Segment};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Shared;
use crate::{
    contacts::{self, Address, Contact, Farewell},
    people::{self, PersonId, Preferences},
    schemas,
};

#[derive(Serialize, ToSchema)]
#[schema(as = PersonWithContacts)]
pub struct WithContacts {
    #[serde(flatten)]
    person: people::Person,
    contacts: Vec<Contact>,
}

/// Add or change a person
///
/// A field that is left out stays as it is, and `null` clears it.
#[utoipa::path(
    put, path = "/v1/people/{id}", operation_id = "put_person", tag = "people",
    params(("id" = PersonId, Path)),
    request_body = Preferences,
    responses(
        (status = 200, description = "The person.", body = WithContacts, links(
            ("get_person" = (operation_id = "get_person", parameters(("id" = "$response.body#/id")))),
            ("add_contact" = (operation_id = "add_contact", parameters(("id" = "$response.body#/id")))),
            ("create_notice" = (operation_id = "create_notice", parameters(("id" = "$response.body#/id")))),
        )),
        (status = 422, description = "A field is unknown or wrong."),
    ),
)]
pub async fn put(
    watcher: Shared,
    id: Segment<PersonId>,
    JsonBody(preferences): JsonBody<Preferences>,
) -> Result<Json<WithContacts>, Problem> {
    watcher.put_person(&id.0, preferences).await?;
    show(watcher, id).await
}

/// Get a person and their contacts
#[utoipa::path(
    get, path = "/v1/people/{id}", operation_id = "get_person", tag = "people",
    params(("id" = PersonId, Path)),
    responses(
        (status = 200, description = "The person.", body = WithContacts),
        (status = 404, description = "There is no such person."),
    ),
)]
pub async fn show(
    State(watcher): Shared,
    Segment(id): Segment<PersonId>,
) -> Result<Json<WithContacts>, Problem> {
    let person = people::find(&watcher.database, id.as_str()).await?;
    let contacts =
        contacts::of(&watcher.database, id.as_str()).await.map_err(Problem::unavailable)?;
    Ok(Json(WithContacts { person, contacts }))
}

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
    params(("id" = PersonId, Path)),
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
pub async fn add_contact(
    State(watcher): Shared,
    Segment(id): Segment<PersonId>,
    JsonBody(new): JsonBody<NewContact>,
) -> Result<Json<Contact>, Problem> {
    let (address, is_confirmed) = match (new.email, new.push) {
        (Some(email), None) => (Address::Email(email), new.confirmed),
        // The person allowed it in their browser, or it would not exist.
        (None, Some(push)) => (Address::Push(push), true),
        _ => return Err(Problem::invalid("give either `email` or `push`")),
    };
    Ok(Json(watcher.add_contact(&id, address, is_confirmed).await?))
}

/// Remove a contact
#[utoipa::path(
    delete, path = "/v1/people/{id}/contacts/{contact}", operation_id = "remove_contact", tag = "people",
    params(("id" = PersonId, Path), ("contact" = String, Path, description = "Its id.")),
    responses((status = 204, description = "It is gone, or never was there.")),
)]
pub async fn remove_contact(
    State(watcher): Shared,
    Segment((id, contact)): Segment<(PersonId, String)>,
) -> Result<StatusCode, Problem> {
    watcher.remove_contact(&id, &contact, Farewell::None).await.map_err(Problem::unavailable)?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Serialize, ToSchema)]
pub struct SignupLink {
    #[schema(format = "uri")]
    url: String,
}

/// Make a link at which the person adds their own contacts
///
/// It lasts for seven days, or until a contact is confirmed. If the person has one already, that one
/// must approve any that is added.
#[utoipa::path(
    post, path = "/v1/people/{id}/signup-link", operation_id = "create_signup_link", tag = "people",
    params(("id" = PersonId, Path)),
    responses(
        (status = 200, description = "The link.", body = SignupLink),
        (status = 404, description = "There is no such person."),
    ),
)]
pub async fn signup_link(
    State(watcher): Shared,
    Segment(id): Segment<PersonId>,
) -> Result<Json<SignupLink>, Problem> {
    let person = people::find(&watcher.database, id.as_str()).await?;
    Ok(Json(SignupLink { url: watcher.signup_url(&person) }))
}

#[derive(Serialize, ToSchema)]
pub struct AssistantKey {
    /// It is shown only this once.
    key: String,
}

/// Make a key for the person's assistant
///
/// It opens only `/mcp`, and takes the place of their earlier one.
#[utoipa::path(
    post, path = "/v1/people/{id}/key", operation_id = "replace_person_key", tag = "people",
    params(("id" = PersonId, Path)),
    responses(
        (status = 200, description = "The key.", body = AssistantKey),
        (status = 404, description = "There is no such person."),
    ),
)]
pub async fn replace_key(
    State(watcher): Shared,
    Segment(id): Segment<PersonId>,
) -> Result<Json<AssistantKey>, Problem> {
    let key = watcher.replace_key_of(&id, "assistant").await?;
    Ok(Json(AssistantKey { key: key.reveal().to_owned() }))
}

/// Erase a person
///
/// Their contacts, watches and notices go with them.
#[utoipa::path(
    delete, path = "/v1/people/{id}", operation_id = "erase_person", tag = "people",
    params(("id" = PersonId, Path)),
    responses((status = 204, description = "They are gone, or never were there.")),
)]
pub async fn erase(
    State(watcher): Shared,
    Segment(id): Segment<PersonId>,
) -> Result<StatusCode, Problem> {
    watcher.erase(id.as_str()).await.map_err(Problem::unavailable)?;
    Ok(StatusCode::NO_CONTENT)
}
