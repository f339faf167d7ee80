//! A host adds, reads and erases a person, and makes their link and their key.

use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use lasthop_db::Database;
use lasthop_serve::problem::{JsonBody, Problem, Segment};
use serde::Serialize;
use utoipa::ToSchema;

use super::requests::Preferences;
use crate::{
    model::person::PersonId,
    people::{Links, People, keys},
    store::{contacts, people},
    web::{
        replies::{Contact, Person},
        schemas,
    },
};

#[derive(Serialize, ToSchema)]
#[schema(as = PersonWithContacts)]
pub struct WithContacts {
    #[serde(flatten)]
    person: Person,
    contacts: Vec<Contact>,
}

/// Add or change a person
///
/// A field that is left out stays as it is, and `null` clears it.
#[utoipa::path(
    put, path = "/v1/people/{id}", operation_id = "put_person", tag = "people",
    params(("id" = schemas::PersonId, Path)),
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
    State(people): State<People>,
    database: State<Arc<Database>>,
    id: Segment<PersonId>,
    JsonBody(preferences): JsonBody<Preferences>,
) -> Result<Json<WithContacts>, Problem> {
    people.put(&id.0, preferences.into()).await?;
    show(database, id).await
}

/// Get a person and their contacts
#[utoipa::path(
    get, path = "/v1/people/{id}", operation_id = "get_person", tag = "people",
    params(("id" = schemas::PersonId, Path)),
    responses(
        (status = 200, description = "The person.", body = WithContacts),
        (status = 404, description = "There is no such person."),
    ),
)]
pub async fn show(
    State(database): State<Arc<Database>>,
    Segment(id): Segment<PersonId>,
) -> Result<Json<WithContacts>, Problem> {
    let person = people::require(&database, &id).await?;
    let contacts = contacts::of(&database, &id).await.map_err(Problem::unavailable)?;
    let contacts = contacts.into_iter().map(Contact::from).collect();
    Ok(Json(WithContacts { person: person.into(), contacts }))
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
    params(("id" = schemas::PersonId, Path)),
    responses(
        (status = 200, description = "The link.", body = SignupLink),
        (status = 404, description = "There is no such person."),
    ),
)]
pub async fn signup_link(
    State(database): State<Arc<Database>>,
    State(links): State<Links>,
    Segment(id): Segment<PersonId>,
) -> Result<Json<SignupLink>, Problem> {
    let person = people::require(&database, &id).await?;
    Ok(Json(SignupLink { url: links.signup_url(&person) }))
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
    params(("id" = schemas::PersonId, Path)),
    responses(
        (status = 200, description = "The key.", body = AssistantKey),
        (status = 404, description = "There is no such person."),
    ),
)]
pub async fn replace_key(
    State(database): State<Arc<Database>>,
    Segment(id): Segment<PersonId>,
) -> Result<Json<AssistantKey>, Problem> {
    let key = keys::replace_for_person(&database, &id, "assistant").await?;
    Ok(Json(AssistantKey { key: key.reveal().to_owned() }))
}

/// Erase a person
///
/// Their contacts, watches and notices go with them.
#[utoipa::path(
    delete, path = "/v1/people/{id}", operation_id = "erase_person", tag = "people",
    params(("id" = schemas::PersonId, Path)),
    responses((status = 204, description = "They are gone, or never were there.")),
)]
pub async fn erase(
    State(people): State<People>,
    Segment(id): Segment<PersonId>,
) -> Result<StatusCode, Problem> {
    people.erase(&id).await.map_err(Problem::unavailable)?;
    Ok(StatusCode::NO_CONTENT)
}
