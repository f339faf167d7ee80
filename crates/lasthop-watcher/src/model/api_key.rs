//! The keys of hosts and operators, and those that open `/mcp` for one person.

use jiff::Timestamp;
use lasthop_db::{Column, FromRow};
use serde::Serialize;

use super::person::PersonId;

#[derive(Clone, Copy, PartialEq, Eq, Column, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// Calls the API, and may read `/metrics`.
    Host,
    /// Opens the page at `/operator`, and may read `/metrics`.
    Operator,
    /// Only reads `/metrics`.
    Metrics,
    /// Opens `/mcp` for one person.
    Person,
}

/// Whoever has sent a valid key.
#[derive(FromRow)]
pub struct KeyHolder {
    pub role: Role,
    #[row(rename = "person_id")]
    pub person: Option<PersonId>,
}

/// A key as it is listed. The key itself is not stored.
#[derive(Serialize)]
pub struct ApiKey {
    /// The start of the key's hash.
    pub id: String,
    pub name: String,
    pub role: Role,
    pub person: Option<PersonId>,
    pub created_at: Timestamp,
}

/// The person for whom a request at `/mcp` is made.
#[derive(Clone)]
pub struct Caller {
    pub person: PersonId,
    /// A host or the operator has made them, or given them a key. Anyone can get a source's ticket,
    /// so that alone must not lead to the access which the config gives.
    pub is_vouched_for: bool,
}
