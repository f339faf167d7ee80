use std::time::SystemTime;

use email_encoding::body::base64;
use jiff::Timestamp;
use lettre::{
    Address, Message,
    address::Envelope,
    message::{
        Body, Mailbox, MultiPart, SinglePart,
        header::{ContentTransferEncoding, HeaderName, HeaderValue},
    },
};
use serde::Deserialize;

use super::{EmailAddress, EmailConfig};

const TOKEN: &str = "{token}";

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
        let sample = text.replace(TOKEN, &"0".repeat(Mail::ID_LENGTH));
        sample.parse::<EmailAddress>().map(|_| Self(text)).map_err(|error| error.to_string())
    }
}

pub struct Mail {
    /// Hexadecimal digits, which become the `Message-ID` and are the token that a bounce must
    /// carry. With `date`, it is the same on every attempt.
    pub id: String,
    pub date: Timestamp,
    pub subject: String,
    pub text: String,
    pub html: String,
    pub unsubscribe_url: String,
}

impl Mail {
    pub const ID_LENGTH: usize = 32;

    pub(super) fn build(
        self,
        EmailConfig { from, reply_to, .. }: &EmailConfig,
        to: &EmailAddress,
    ) -> Result<Message, lettre::error::Error> {
        // A mail program would decode `=?...?=` in a subject into other text.
        let subject = self.subject.replace(char::is_control, " ").replace("=?", "= ?");
        let mut builder = Message::builder()
            // Or lettre would parse it back out of the headers.
            .envelope(Envelope::new(None, vec![to.as_lettre().clone()])?)
            .from(from.0.clone())
            .to(to.as_lettre().clone().into())
            .subject(subject)
            .date(self.date.try_into().unwrap_or_else(|_| SystemTime::now()))
            .message_id(Some(format!("<{}@{}>", self.id, from.domain())))
            .raw_header(verbatim("Auto-Submitted", "auto-generated"))
            .raw_header(verbatim("List-Unsubscribe", &format!("<{}>", self.unsubscribe_url)))
            .raw_header(verbatim("List-Unsubscribe-Post", "List-Unsubscribe=One-Click"));
        if let Some(reply_to) = reply_to {
            builder = builder.reply_to(reply_to.0.clone());
        }
        let (text, html) = (SinglePart::plain(tame(&self.text)), in_base64(&tame(&self.html)));
        builder
            .multipart(MultiPart::alternative().singlepart(text).singlepart(SinglePart::html(html)))
    }
}

/// Quoted-printable, which lettre would choose, takes several times as long.
fn in_base64(text: &str) -> Body {
    let mut encoded = String::with_capacity(base64::encoded_len(text.len()));
    base64::encode(text.as_bytes(), &mut encoded).expect("a string takes any text");
    Body::dangerous_pre_encoded(encoded.into_bytes(), ContentTransferEncoding::Base64)
}

/// Neither encoded nor folded, however long. `value` is ours, and printable ASCII.
fn verbatim(name: &'static str, value: &str) -> HeaderValue {
    let name = HeaderName::new_from_ascii_str(name);
    HeaderValue::dangerous_new_pre_encoded(name, value.to_owned(), value.to_owned())
}

/// Some relays refuse a bare CR or a NUL, and some take a CR for the end of a line of SMTP.
fn tame(body: &str) -> String {
    let (mut tamed, mut copied) = (String::with_capacity(body.len() + body.len() / 16), 0);
    for (position, control) in body.match_indices(char::is_control) {
        tamed.push_str(&body[copied..position]);
        copied = position + control.len();
        tamed.push_str(match control {
            "\r" if body[copied..].starts_with('\n') => "",
            "\r" | "\n" => "\r\n",
            "\t" => control,
            _ => " ",
        });
    }
    tamed + &body[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ends_in_crlf_and_of_other_control_characters_only_a_tab_stays() {
        assert_eq!(
            tame("a\r\nb\rc\nd\r\r\n\té\0f\u{85}g\r"),
            "a\r\nb\r\nc\r\nd\r\n\r\n\té f g\r\n"
        );
    }
}
