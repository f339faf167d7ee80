//! A host adds, orders and removes a person's contacts.

use axum::{Json, extract::State, http::StatusCode};
use lasthop_channels::{
    Address, command::CommandAddress, email::EmailAddress, push::PushSubscription,
    webhook::Endpoint,
};
use lasthop_profiles::Period;
use lasthop_serve::problem::{JsonBody, Problem, Segment};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    model::{
        admission::Farewell,
        ids::ContactId,
        order::{self, USUAL_WAIT},
        person::PersonId,
    },
    people::{Contacts, People},
    web::{replies::Contact, schemas},
};

/// Give one of `email`, `push`, `ntfy`, `sms`, `webhook` and `command`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewContact {
    /// At most 254 characters, 64 of them before the @.
    #[schema(value_type = Option<String>, examples("ada@example.org"))]
    email: Option<EmailAddress>,
    /// The host's word that it has verified the address. Without it, an email address or a number is asked to confirm.
    #[serde(default)]
    confirmed: bool,
    #[schema(value_type = Option<schemas::PushSubscription>)]
    push: Option<Box<PushSubscription>>,
    ntfy: Option<NtfyContact>,
    /// A mobile number in a country that the config names, as people write it.
    #[schema(examples("+4915112345678"))]
    sms: Option<String>,
    #[schema(value_type = Option<schemas::WebhookContact>)]
    webhook: Option<Endpoint>,
    #[schema(value_type = Option<schemas::CommandContact>)]
    command: Option<CommandAddress>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NtfyContact {
    /// Whoever knows it can read and answer the notices. Without it, one is made that nobody can guess.
    #[schema(pattern = "^[-_A-Za-z0-9]{1,64}$")]
    topic: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct AddedContact {
    #[serde(flatten)]
    contact: Contact,
    /// Only if a topic was made for this contact.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    topic: Option<String>,
    /// With `topic`: where the person subscribes to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    url: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Order {
    /// Their ids. Those that are left out come last. With none, all are told at once.
    #[schema(value_type = Vec<String>)]
    contacts: Vec<ContactId>,
    /// The next is used if the notice is unseen after this. By default 15m.
    #[schema(value_type = Option<String>, examples("15m"))]
    next_after: Option<Period>,
}

/// Add a way to reach the person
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
        (status = 200, description = "The contact.", body = AddedContact, links(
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
) -> Result<Json<AddedContact>, Problem> {
    let NewContact { email, confirmed, push, ntfy, sms, webhook, command } = new;
    let (channels, mut made) = (&contacts.channels, None);
    let topic = match ntfy.map(|it| it.topic) {
        Some(Some(name)) => {
            Some(name.parse().map_err(|why| Problem::invalid(format!("ntfy.topic: {why}")))?)
        }
        Some(None) => Some(made.insert(contacts.topic_for(&id).await?).clone()),
        None => None,
    };
    let number =
        |typed: String| channels.sms()?.number(&typed).map_err(|why| format!("sms: {why}"));
    let given = [
        email.map(Address::from),
        push.map(Address::from),
        topic.map(Address::from),
        sms.map(number).transpose().map_err(Problem::invalid)?.map(Address::from),
        webhook.map(Address::from),
        command.map(Address::from),
    ];
    let [address] = Vec::from_iter(given.into_iter().flatten()).try_into().map_err(|_| {
        Problem::invalid("give one of `email`, `push`, `ntfy`, `sms`, `webhook` and `command`")
    })?;
    Ok(Json(AddedContact {
        contact: contacts.add(&id, address, confirmed).await?.into(),
        url: made.as_ref().and_then(|topic| Some(channels.ntfy().ok()?.link_to(topic))),
        topic: made.map(|it| it.as_str().to_owned()),
    }))
}

/// Put a person's contacts in order
///
/// The next is used if a notice is unseen after a while, or at once if those before it have failed.
#[utoipa::path(
    put, path = "/v1/people/{id}/order", operation_id = "order_contacts", tag = "people",
    params(("id" = schemas::PersonId, Path)),
    request_body(content = Order, example = json!({"contacts": []})),
    responses(
        (status = 204, description = "It counts for the notices from now on."),
        (status = 404, description = "There is no such person."),
        (status = 422, description = "A contact is not theirs, or comes twice."),
    ),
)]
pub async fn put_order(
    State(people): State<People>,
    Segment(id): Segment<PersonId>,
    JsonBody(Order { contacts, next_after }): JsonBody<Order>,
) -> Result<StatusCode, Problem> {
    let (places, next_after) =
        (contacts.into_iter().zip(1..).collect(), next_after.map_or(USUAL_WAIT, |it| it.0));
    people.put_in_order(&id, &order::Order { places, next_after }).await?;
    Ok(StatusCode::NO_CONTENT)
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
