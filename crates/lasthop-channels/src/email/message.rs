//! Assembles the MIME message.

use std::{fmt::Write, time::SystemTime};

use email_encoding::body::base64;
use lettre::{
    Address,
    message::{
        Mailbox, Mailboxes,
        header::{self, Headers},
    },
};

use super::{address::EmailAddress, config::EmailConfig, quoted_printable};
use crate::channel::{Full, Signature};

/// Neither quoted-printable nor base64 can hold `=_`, so no part can hold the boundary.
const BOUNDARY: &str = "=_alternative";

/// What is the same in every mail, encoded once.
pub(super) struct Letterhead {
    /// `From`, and `Reply-To` if there is one.
    senders: String,
    domain: String,
    address: Address,
}

impl Letterhead {
    pub fn new(EmailConfig { from, reply_to, .. }: &EmailConfig) -> Self {
        let mut senders = Headers::new();
        senders.set(header::From::from(Mailboxes::from(from.0.clone())));
        if let Some(reply_to) = reply_to {
            senders.set(header::ReplyTo::from(Mailboxes::from(reply_to.0.clone())));
        }
        Self {
            senders: senders.to_string(),
            domain: from.domain().to_owned(),
            address: from.address().clone(),
        }
    }

    /// It has no `Reply-To`, which would lead one town's citizens to another's office.
    fn sender_for(&self, Signature { name, from }: &Signature) -> String {
        let (named, address) = match from {
            Some(mailbox) => (mailbox.name.as_ref(), &mailbox.email),
            None => (None, &self.address),
        };
        let mut headers = Headers::new();
        headers.set(header::From::from(Mailboxes::from(Mailbox::new(
            Some(named.unwrap_or(name).clone()),
            address.clone(),
        ))));
        headers.to_string()
    }

    /// Of the headers, only the subject may hold a stranger's words. An address, the id and our URL
    /// are printable ASCII, and are neither encoded nor folded, however long.
    pub fn write(&self, mail: &Full, to: &EmailAddress) -> String {
        let (Self { domain, .. }, Full { id, unsubscribe_url, .. }) = (self, mail);
        let own = mail.signature.as_ref().map(|it| self.sender_for(it));
        let senders = own.as_ref().unwrap_or(&self.senders);
        // A mail program would decode `=?...?=` in a subject into other text.
        let subject = mail.subject.replace(char::is_control, " ").replace("=?", "= ?");
        let mut encoded = Headers::with_capacity(2);
        encoded.set(header::Subject::from(subject));
        encoded.set(header::Date::new(mail.date.try_into().unwrap_or_else(|_| SystemTime::now())));

        let (to, text, html) = (to.as_lettre(), sanitize(&mail.text), sanitize(&mail.html));
        let mut message = String::with_capacity(1024 + (text.len() + html.len()) * 3 / 2);
        let written = write!(
            message,
            "{senders}To: {to}\r\n{encoded}\
             Message-ID: <{id}@{domain}>\r\n\
             Auto-Submitted: auto-generated\r\n\
             List-Unsubscribe: <{unsubscribe_url}>\r\n\
             List-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n\
             MIME-Version: 1.0\r\n\
             Content-Type: multipart/alternative; boundary=\"{BOUNDARY}\"\r\n"
        );
        written.expect("a string takes any text");
        begin_part(&mut message, "text/plain", "quoted-printable");
        quoted_printable::encode(&text, &mut message);
        begin_part(&mut message, "text/html", "base64");
        base64::encode(html.as_bytes(), &mut message).expect("a string takes any text");
        message.extend(["\r\n--", BOUNDARY, "--\r\n"]);
        message
    }
}

fn begin_part(message: &mut String, media_type: &str, encoding: &str) {
    message.extend(["\r\n--", BOUNDARY, "\r\nContent-Type: ", media_type, "; charset=utf-8\r\n"]);
    message.extend(["Content-Transfer-Encoding: ", encoding, "\r\n\r\n"]);
}

/// Some relays refuse a bare CR or a NUL, and some take a CR for the end of a line of SMTP.
fn sanitize(body: &str) -> String {
    // In UTF-8 the control characters above ASCII begin with 0xC2. With no early exit, the compiler
    // tests many bytes at once.
    let may_be_control = |byte| matches!(byte, 0..=8 | 11..=31 | 0x7f | 0xc2);
    if !body.bytes().fold(false, |found, byte| found | may_be_control(byte)) {
        return body.replace('\n', "\r\n");
    }
    let body = body.replace("\r\n", "\n").replace('\r', "\n");
    body.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ").replace('\n', "\r\n")
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use mail_parser::MessageParser;
    use serde_json::json;

    use super::*;

    #[test]
    fn every_line_ends_in_crlf_and_of_other_control_characters_only_a_tab_stays() {
        assert_eq!(
            sanitize("a\r\nb\rc\nd\r\r\n\té\0f\u{85}g\r"),
            "a\r\nb\r\nc\r\nd\r\n\r\n\té f g\r\n"
        );
        for control in ('\0'..'\u{100}').filter(|c| c.is_control() && !"\r\n\t".contains(*c)) {
            assert_eq!(sanitize(&format!("a{control}\n")), "a \r\n");
        }
    }

    #[test]
    fn any_words_come_back_from_a_parser_and_none_can_add_a_header_or_a_part() {
        let config = json!({
            "smtp_url": "smtp://127.0.0.1", "from": "\"Amt, Köln\" <a@example.org>",
            "reply_to": "desk@example.org",
        });
        let letterhead = Letterhead::new(&serde_json::from_value(config).unwrap());
        let intruder = format!("a\r\n--{BOUNDARY}\r\nBcc: c@example.org\r\n\r\n--{BOUNDARY}--");
        let long = ["word ", "é", "=", "许可 "].map(|piece| piece.repeat(60) + "end");
        for words in [intruder, "a \r\nb\t\r\n.\r\n=3D".into()].into_iter().chain(long) {
            let mail = Full {
                signature: None,
                id: "0a1b".into(),
                date: Timestamp::UNIX_EPOCH,
                subject: words.clone(),
                text: words.clone(),
                html: words.clone(),
                unsubscribe_url: "https://example.org/u".into(),
            };
            let raw = letterhead.write(&mail, &"b@example.org".parse().unwrap());

            assert!(raw.is_ascii(), "{raw}");
            let parsed = MessageParser::new().parse(&raw).unwrap();
            assert_eq!((parsed.headers().len(), parsed.parts.len()), (11, 3), "{raw}");
            assert_eq!(parsed.from().unwrap().first().unwrap().name(), Some("Amt, Köln"));
            assert_eq!(parsed.message_id(), Some("0a1b@example.org"));
            assert!(parsed.subject().unwrap().ends_with(&words[words.len() - 2..]), "{raw}");
            assert_eq!(parsed.body_text(0).unwrap(), words);
            assert_eq!(parsed.body_html(0).unwrap(), words);
        }
    }
}
