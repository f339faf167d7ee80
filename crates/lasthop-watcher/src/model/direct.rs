//! A direct notice has no watch: the host supplies its words.

use lasthop_serve::{public_url::web_url, tokens::sha256_hex};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    error::{Result, invalid},
    person::PersonId,
};

const LONGEST_KEY: usize = 255;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DirectNotice {
    pub title: String,
    pub body: Option<String>,
    pub link: Option<String>,
}

/// A direct notice that has passed its checks.
pub struct DirectRequest<'a> {
    pub person: &'a PersonId,
    /// The host's idempotency key.
    pub key: &'a str,
    pub notice: DirectNotice,
    /// Tells a repeat of this request from another request with the same key.
    pub digest: String,
}

impl<'a> DirectRequest<'a> {
    pub fn new(person: &'a PersonId, key: &'a str, notice: DirectNotice) -> Result<Self> {
        if key.is_empty() || key.len() > LONGEST_KEY {
            return invalid(format!("Idempotency-Key: it has 1 to {LONGEST_KEY} characters"));
        }
        if notice.title.trim().is_empty() {
            return invalid("title: it must not be empty");
        }
        if notice.link.as_deref().is_some_and(|link| web_url(link).is_none()) {
            return invalid("link: expected an http or https URL");
        }
        let digest = sha256_hex(json!([person, key, notice]).to_string());
        Ok(Self { person, key, notice, digest })
    }
}
