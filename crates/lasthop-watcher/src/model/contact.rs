//! A contact is one way to reach a person, and the only place where an address is kept.

use jiff::{SignedDuration, Timestamp};
use lasthop_channels::Address;
use lasthop_db::Column;
use serde::Serialize;

use super::{ids::ContactId, person::PersonId};

/// Only an active contact gets notices. Adding a contact again lifts no suppression.
#[derive(Clone, Copy, PartialEq, Eq, Column, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ContactState {
    /// Its owner has yet to confirm it, or another of the person's contacts to approve it.
    Unconfirmed,
    Active,
    /// The person stopped our mails, or marked one as spam.
    Unsubscribed,
    /// The relay or push service said that the address does not exist.
    Dead,
}

#[derive(Clone, Copy, PartialEq, Eq, Column, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum AddedBy {
    /// By the API or the command line.
    Host,
    /// On the pages, by someone who had shown that they are the person.
    Owner,
    /// On the pages, by anyone else.
    Guest,
}

pub struct Contact {
    pub id: ContactId,
    pub person: PersonId,
    pub address: Address,
    pub state: ContactState,
    pub is_confirmed: bool,
    pub awaits_approval: bool,
    pub added_by: AddedBy,
    pub created_at: Timestamp,
    /// When the link in its confirmation mail was used.
    pub confirmed_at: Option<Timestamp>,
    pub turn: Option<Turn>,
}

/// In its person's order.
#[derive(Clone, Copy)]
pub struct Turn {
    /// From 1. Contacts may share one.
    pub place: u32,
    pub next_after: SignedDuration,
}

impl ContactState {
    /// The state of a contact whose address is not suppressed.
    pub fn unsuppressed(is_confirmed: bool, awaits_approval: bool) -> Self {
        if is_confirmed && !awaits_approval { Self::Active } else { Self::Unconfirmed }
    }
}

impl Contact {
    /// Whether it is known to be the person's, even if nothing can be sent to it at present.
    pub fn is_theirs(&self) -> bool {
        self.is_confirmed && !self.awaits_approval
    }

    /// While the person has such a contact, a guest's addition needs approval.
    pub fn can_approve(&self) -> bool {
        self.is_theirs() && self.state != ContactState::Dead
    }
}
