//! A bearer token that the command line has issued, as it is listed.

use jiff::Timestamp;
use serde::Serialize;

use crate::model::ids::TokenId;

#[derive(Serialize)]
pub struct IssuedToken {
    /// The start of the token's hash.
    pub id: TokenId,
    pub name: String,
    pub role: String,
    pub created_at: Timestamp,
}
