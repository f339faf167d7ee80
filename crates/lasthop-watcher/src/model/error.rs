//! Why a use case refuses or fails.

use lasthop_wire::events::Object;
use serde::de::DeserializeOwned;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Says what to change.
    #[error("{0}")]
    Invalid(String),
    #[error(
        "there is no person with this id: create one with PUT /v1/people/{{id}}, or `lasthop person set`"
    )]
    NoSuchPerson,
    #[error("there is no watch with this id")]
    NoSuchWatch,
    #[error("there is no notice with this id")]
    NoSuchNotice,
    #[error("{0}")]
    TooMany(&'static str),
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}

pub fn invalid<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(reason.into()))
}

/// The error names the field that is wrong.
pub fn read_fields<T: DeserializeOwned>(fields: Object) -> Result<T> {
    serde_path_to_error::deserialize(fields).or_else(|fault| invalid(fault.to_string()))
}
