use std::time::SystemTime;

use jiff::Timestamp;
use lettre::{
    Address, Message,
    message::{
        Mailbox, MultiPart,
        header::{HeaderName, HeaderValue},
    },
};
use serde::Deserialize;

use super::EmailAddress;

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Sender(Mailbox);

impl Sender {
    pub fn name(&self) -> &str {
        self.0.name.as_deref().unwrap_or(self.domain())
    }

    pub(super) fn address(&self) -> &Address {
        &self.0.email
    }

    pub(super) fn domain(&self) -> &str {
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

pub struct Mail {
    /// Becomes the `Message-ID`. With `date`, it is the same on every attempt.
    pub id: String,
    pub date: Timestamp,
    pub subject: String,
    pub text: String,
    pub html: String,
}

impl Mail {
    pub(super) fn format(
        self,
        from: &Sender,
        to: &EmailAddress,
    ) -> Result<Vec<u8>, lettre::error::Error> {
        let automatic = HeaderValue::new(
            HeaderName::new_from_ascii_str("Auto-Submitted"),
            "auto-generated".into(),
        );
        // A mail program would decode `=?...?=` in a subject into other text.
        let subject = self.subject.replace(char::is_control, " ").replace("=?", "= ?");
        let message = Message::builder()
            .from(from.0.clone())
            .to(to.as_lettre().clone().into())
            .subject(subject)
            .date(self.date.try_into().unwrap_or_else(|_| SystemTime::now()))
            .message_id(Some(format!("<{}@{}>", self.id, from.domain())))
            .raw_header(automatic)
            .multipart(MultiPart::alternative_plain_html(self.text, self.html))?;
        Ok(message.formatted())
    }
}
