//! The forms in which an address is stored: whole, masked or hashed.

use lasthop_channels::{Address, Kind, Masked};
use lasthop_db::{Column, Error, FromRow, Result, Row};
use lasthop_serve::tokens::sha256_hex;

use super::ids::AddressHash;

impl AddressHash {
    pub fn of(address: &Address) -> Self {
        sha256_hex(address.canonical()).into()
    }

    /// The same for addresses that most likely reach one recipient, as `ada+1@` and `ada+2@` do.
    pub fn of_recipient(address: &Address) -> Self {
        sha256_hex(address.recipient()).into()
    }

    /// What to lock for the address: its suppression is under one hash, and its quota under the other.
    pub fn locks_of(address: &Address) -> [Self; 2] {
        [Self::of(address), Self::of_recipient(address)]
    }
}

/// How far the removal of a contact has got.
#[derive(Clone, Copy, PartialEq, Eq, Column, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Removal {
    /// The address is kept until the farewell has gone out.
    Leaving,
    Masked,
}

/// From a contact's `address` and `removal`, whether or not the contact has been removed.
pub enum StoredAddress {
    Whole(Address),
    Masked(Masked),
}

#[derive(FromRow)]
struct AddressRow {
    /// JSON, whose type depends on `removal`.
    address: String,
    removal: Option<Removal>,
}

impl StoredAddress {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Whole(address) => address.kind(),
            Self::Masked(masked) => masked.kind(),
        }
    }

    pub fn whole(&self) -> Option<&Address> {
        match self {
            Self::Whole(address) => Some(address),
            Self::Masked(_) => None,
        }
    }

    pub fn into_masked_text(self) -> String {
        match self {
            Self::Whole(address) => address.masked(),
            Self::Masked(masked) => masked.into_text(),
        }
    }
}

impl FromRow for StoredAddress {
    fn from_row(row: &Row) -> Result<Self> {
        let AddressRow { address, removal } = AddressRow::from_row(row)?;
        let stored = match removal {
            Some(Removal::Masked) => serde_json::from_str(&address).map(Self::Masked),
            Some(Removal::Leaving) | None => serde_json::from_str(&address).map(Self::Whole),
        };
        stored.map_err(|error| Error::Unreadable {
            column: "address".into(),
            reason: error.to_string(),
        })
    }
}
