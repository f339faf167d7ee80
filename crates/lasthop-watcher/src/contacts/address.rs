//! Where a contact is reached, and what the record shows of that.

use lasthop_channels::{email::EmailAddress, push::PushSubscription};
use lasthop_db::{Result, Row};
use lasthop_serve::tokens::sha256_hex;
use serde::{Deserialize, Serialize};

pub const EMAIL_LANE: &str = "email";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Address {
    Email(EmailAddress),
    Push(Box<PushSubscription>),
}

impl Address {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Email(_) => "email",
            Self::Push(_) => "push",
        }
    }

    /// The relay and each push service have a lane of their own, so a slow one stalls no other.
    pub fn lane(&self) -> String {
        match self {
            Self::Email(_) => EMAIL_LANE.to_owned(),
            Self::Push(subscription) => subscription.origin(),
        }
    }

    /// Enough for an operator to tell it from the person's others.
    pub fn masked(&self) -> String {
        match self {
            Self::Email(address) => address.masked(),
            Self::Push(subscription) => format!("a browser at {}", subscription.origin()),
        }
    }

    pub fn identity(&self) -> String {
        match self {
            Self::Email(address) => sha256_hex(address.identity()),
            Self::Push(subscription) => sha256_hex(subscription.endpoint()),
        }
    }
}

/// What may be shown of an address. It is all that is stored of a contact that has been removed.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Masked {
    Email(String),
    Push(String),
}

impl Masked {
    pub fn of(address: &Address) -> Self {
        match address {
            Address::Email(_) => Self::Email(address.masked()),
            Address::Push(_) => Self::Push(address.masked()),
        }
    }

    /// From a contact's `address` and `removal`.
    pub fn read(row: &Row) -> Result<Self> {
        match row.optional::<String>("removal")?.as_deref() {
            Some("masked") => row.json("address"),
            _ => Ok(Self::of(&row.json("address")?)),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Email(_) => "email",
            Self::Push(_) => "push",
        }
    }

    pub fn into_text(self) -> String {
        let (Self::Email(text) | Self::Push(text)) = self;
        text
    }
}
