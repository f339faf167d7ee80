//! A person and their contacts.

use lasthop_channels::Kind;
use lasthop_profiles::QuietHours;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    model::{
        contact,
        ids::ContactId,
        person::{self, PersonId},
    },
    web::schemas,
};

#[derive(Serialize, ToSchema)]
pub struct Person {
    #[schema(value_type = schemas::PersonId)]
    id: PersonId,
    #[schema(required)]
    locale: Option<String>,
    #[schema(required)]
    time_zone: Option<String>,
    #[schema(value_type = Option<schemas::QuietHours>, required)]
    quiet_hours: Option<QuietHours>,
}

#[derive(Serialize, ToSchema)]
pub struct Contact {
    #[schema(value_type = String)]
    id: ContactId,
    /// The API takes addresses, and never gives one back.
    #[schema(value_type = schemas::ContactKind)]
    kind: Kind,
    state: ContactState,
    /// In the person's order, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    place: Option<u32>,
}

/// Only an `active` contact gets notices. Posting it again lifts neither `unsubscribed` nor `dead`.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ContactState {
    Unconfirmed,
    Active,
    Unsubscribed,
    Dead,
}

impl From<person::Person> for Person {
    fn from(person::Person { id, locale, time_zone, quiet_hours, .. }: person::Person) -> Self {
        Self { id, locale, time_zone, quiet_hours }
    }
}

impl From<contact::Contact> for Contact {
    fn from(contact::Contact { id, address, state, turn, .. }: contact::Contact) -> Self {
        Self { id, kind: address.kind(), state: state.into(), place: turn.map(|it| it.place) }
    }
}

impl From<contact::ContactState> for ContactState {
    fn from(state: contact::ContactState) -> Self {
        match state {
            contact::ContactState::Unconfirmed => Self::Unconfirmed,
            contact::ContactState::Active => Self::Active,
            contact::ContactState::Unsubscribed => Self::Unsubscribed,
            contact::ContactState::Dead => Self::Dead,
        }
    }
}
