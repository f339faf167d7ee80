//! Assembles the MIME message.

use std::time::SystemTime;

use email_encoding::body::base64;
use lettre::{
    Message,
    address::Envelope,
    message::{
        Body, MultiPart, SinglePart,
        header::{ContentTransferEncoding, HeaderName, HeaderValue},
    },
};

use super::{address::EmailAddress, config::EmailConfig};
use crate::channel::Full;

pub(super) fn build(
    mail: Full,
    EmailConfig { from, reply_to, .. }: &EmailConfig,
    to: &EmailAddress,
) -> Result<Message, lettre::error::Error> {
    // A mail program would decode `=?...?=` in a subject into other text.
    let subject = mail.subject.replace(char::is_control, " ").replace("=?", "= ?");
    let mut builder = Message::builder()
        // Without an envelope, lettre would parse the addresses back out of the headers.
        .envelope(Envelope::new(None, vec![to.as_lettre().clone()])?)
        .from(from.0.clone())
        .to(to.as_lettre().clone().into())
        .subject(subject)
        .date(mail.date.try_into().unwrap_or_else(|_| SystemTime::now()))
        .message_id(Some(format!("<{}@{}>", mail.id, from.domain())))
        .raw_header(verbatim("Auto-Submitted", "auto-generated"))
        .raw_header(verbatim("List-Unsubscribe", &format!("<{}>", mail.unsubscribe_url)))
        .raw_header(verbatim("List-Unsubscribe-Post", "List-Unsubscribe=One-Click"));
    if let Some(reply_to) = reply_to {
        builder = builder.reply_to(reply_to.0.clone());
    }
    let (text, html) = (SinglePart::plain(sanitize(&mail.text)), in_base64(&sanitize(&mail.html)));
    builder.multipart(MultiPart::alternative().singlepart(text).singlepart(SinglePart::html(html)))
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
fn sanitize(body: &str) -> String {
    let (mut sanitized, mut copied) = (String::with_capacity(body.len() + body.len() / 16), 0);
    for (position, control) in body.match_indices(char::is_control) {
        sanitized.push_str(&body[copied..position]);
        copied = position + control.len();
        sanitized.push_str(match control {
            "\r" if body[copied..].starts_with('\n') => "",
            "\r" | "\n" => "\r\n",
            "\t" => control,
            _ => " ",
        });
    }
    sanitized + &body[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ends_in_crlf_and_of_other_control_characters_only_a_tab_stays() {
        assert_eq!(
            sanitize("a\r\nb\rc\nd\r\r\n\té\0f\u{85}g\r"),
            "a\r\nb\r\nc\r\nd\r\n\r\n\té f g\r\n"
        );
    }
}
