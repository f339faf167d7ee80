//! What a client says of itself (RFC 7591), in a registration or in its document. We ignore what we
//! do not know, such as other grant types.

use serde::Deserialize;

use super::{
    errors::{OAuthError, refuse},
    redirects,
};
use crate::store::clients::Client;

pub const LARGEST_METADATA: usize = 16 << 10;
const LONGEST_NAME: usize = 80;
const MOST_REDIRECTS: usize = 20;

#[derive(Deserialize)]
pub struct ClientMetadata {
    pub client_id: Option<String>,
    pub token_endpoint_auth_method: Option<String>,
    client_name: Option<String>,
    redirect_uris: Option<Vec<String>>,
}

impl ClientMetadata {
    pub fn parse(json: &[u8]) -> Result<Self, OAuthError> {
        if json.len() > LARGEST_METADATA {
            return refuse("invalid_client_metadata", "the metadata is over 16 KiB");
        }
        serde_json::from_slice(json).or_else(|fault| {
            refuse("invalid_client_metadata", format!("the metadata cannot be read: {fault}"))
        })
    }

    /// A redirect that we would never use is left out, since a client may list several.
    pub fn into_client(self, id: String) -> Result<Client, OAuthError> {
        let mut redirect_uris = self.redirect_uris.unwrap_or_default();
        redirect_uris.retain(|uri| redirects::is_allowed(uri));
        if !(1..=MOST_REDIRECTS).contains(&redirect_uris.len()) {
            let why = format!(
                "give 1 to {MOST_REDIRECTS} redirect_uris with no fragment: https, http on loopback, or an app's own scheme"
            );
            return refuse("invalid_redirect_uri", why);
        }
        // These would let a name hide or reorder the words around it.
        let is_hidden = |c: &char| {
            c.is_control()
                || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        };
        let name = self.client_name.unwrap_or_default();
        let name = name.trim().chars().filter(|c| !is_hidden(c)).take(LONGEST_NAME).collect();
        Ok(Client { id, name, redirect_uris, secret_hash: None })
    }
}
