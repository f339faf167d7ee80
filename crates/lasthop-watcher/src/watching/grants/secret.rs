//! What a grant holds, and its encrypted form.

use lasthop_mcp_client::{Authorization, Error as ClientError};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    model::{error::Result, grant::Grant, ids::GrantId},
    watching::vault::Vault,
};

const KEY_MISSING: &str = "the sign-in was stored with another key: give every node that token_key \
    or key file, or sign in again";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Secret {
    /// A host has given it.
    Token(String),
    OAuth(Box<Authorization>),
}

impl Secret {
    pub fn of(grant: &Grant, vault: &Vault) -> Result<Self, ClientError> {
        let text = vault.unseal(grant.sealed.as_ref().ok_or(ClientError::SignedOut)?, &grant.id);
        let secret = text.and_then(|text| serde_json::from_str(text.reveal()).ok());
        secret.ok_or(ClientError::Unreachable(KEY_MISSING.into()))
    }

    pub fn sealed(&self, id: &GrantId, vault: &Vault) -> Result<Vec<u8>> {
        vault.seal(&json!(self).to_string().into(), id)
    }

    pub fn authorization(&self) -> Option<&Authorization> {
        if let Self::OAuth(authorization) = self { Some(authorization) } else { None }
    }
}
