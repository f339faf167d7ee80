//! A mail's sender, and the return path to which its bounces go.

use lettre::{Address, message::Mailbox};
use serde::Deserialize;

use super::address::EmailAddress;
use crate::channel::Full;

const TOKEN: &str = "{token}";

#[derive(Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Sender(pub(super) Mailbox);

impl Sender {
    pub fn name(&self) -> &str {
        self.0.name.as_deref().unwrap_or(self.domain())
    }

    pub fn mailbox(&self) -> Mailbox {
        self.0.clone()
    }

    pub fn address(&self) -> &Address {
        &self.0.email
    }

    pub fn domain(&self) -> &str {
        self.0.email.domain()
    }
}

impl TryFrom<String> for Sender {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mailbox: Mailbox = text.parse().map_err(|_| {
            "expected `Name <name@example.org>`, with the name in double quotes if it has punctuation"
        })?;
        let address =
            mailbox.email.to_string().parse::<EmailAddress>().map_err(|error| error.to_string())?;
        Ok(Self(Mailbox::new(mailbox.name, address.as_lettre().clone())))
    }
}

/// Where bounces go. `{token}` stands for the mail's id, which then comes back even from a relay
/// that replaces the `Message-ID`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct ReturnPath(String);

impl ReturnPath {
    pub(super) fn of(&self, mail_id: &str) -> Address {
        let address = self.0.replace(TOKEN, mail_id).parse::<EmailAddress>();
        address.expect("it was tried with an id of the same form").as_lettre().clone()
    }
}

impl TryFrom<String> for ReturnPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.replacen("{token}@", "", 1).contains(['{', '}']) {
            return Err(
                "expected {token} just before the @, as in bounces+{token}@example.org".into()
            );
        }
        let sample = text.replace(TOKEN, &"0".repeat(Full::ID_LENGTH));
        sample.parse::<EmailAddress>().map(|_| Self(text)).map_err(|error| error.to_string())
    }
}
