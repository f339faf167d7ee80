//! What an SMTP failure means for the delivery and for the contact.

use std::{error::Error as _, io};

use lettre::transport::smtp;

use crate::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Connect,
    Login,
    Sender,
    Recipient,
    Data,
    Message,
}

pub struct Failure {
    pub stage: Stage,
    pub cause: Cause,
}

pub enum Cause {
    Reply {
        code: u16,
        text: String,
    },
    Network(String),
    /// We and the relay cannot agree on TLS or on a way to log in.
    Setup(String),
}

impl Failure {
    pub fn outcome(self) -> Outcome {
        let (code, text) = match self.cause {
            Cause::Reply { code, text } => (code, text),
            Cause::Network(error) => {
                return Outcome::retry(format!("smtp_url: {}", redact(&error)));
            }
            Cause::Setup(error) => {
                return Outcome::Misconfigured(format!("smtp_url: {}", redact(&error)));
            }
        };
        let what = match self.stage {
            Stage::Connect => "the connection",
            Stage::Login => "the user name and password",
            Stage::Sender => "the sender",
            Stage::Recipient => "the recipient",
            Stage::Data | Stage::Message => "the message",
        };
        let reason = format!("the relay refused {what}: {code} {}", redact(&text));
        let about_us = matches!(self.stage, Stage::Connect | Stage::Login | Stage::Sender);

        match (code, enhanced_status(&text)) {
            (..500, _) | (_, Some((2, 2))) => Outcome::retry(reason),
            // 5.1.7 and 5.1.8 are about the sender's address, though some relays say so only at RCPT.
            (530 | 535, _) | (_, Some((7, _) | (1, 7 | 8))) => Outcome::Misconfigured(reason),
            _ if about_us => Outcome::Misconfigured(reason),
            (_, Some((1, _))) if self.stage == Stage::Recipient => Outcome::Dead(reason),
            _ => Outcome::Refused(reason),
        }
    }
}

/// The subject and detail of a leading RFC 3463 code: `(1, 2)` for `5.1.2`.
fn enhanced_status(text: &str) -> Option<(u16, u16)> {
    let (subject, detail) = text.split_whitespace().next()?.strip_prefix("5.")?.split_once('.')?;
    Some((subject.parse().ok()?, detail.parse().ok()?))
}

/// Relays like to quote the address.
fn redact(text: &str) -> String {
    let words = text
        .split_whitespace()
        .take(40)
        .map(|word| if word.contains('@') { "[address]" } else { word });
    words.collect::<Vec<_>>().join(" ")
}

impl From<smtp::Error> for Cause {
    fn from(error: smtp::Error) -> Self {
        let source = error.source();
        let text = source.map_or_else(|| error.to_string(), ToString::to_string);
        match error.status() {
            Some(code) => Self::Reply { code: code.into(), text },
            None if error.is_tls() || error.is_client() => Self::Setup(text),
            None if source.and_then(|source| source.downcast_ref()).is_some_and(is_tls) => {
                Self::Setup(text)
            }
            None => Self::Network(text),
        }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        if is_tls(&error) {
            Self::Setup(error.to_string())
        } else {
            Self::Network(error.to_string())
        }
    }
}

fn is_tls(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|inner| inner.is::<tokio_rustls::rustls::Error>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(stage: Stage, reply: &str) -> Outcome {
        let (code, text) = reply.split_once(' ').unwrap();
        Failure { stage, cause: Cause::Reply { code: code.parse().unwrap(), text: text.into() } }
            .outcome()
    }

    #[test]
    fn only_a_bad_destination_at_rcpt_condemns_the_contact() {
        assert!(matches!(outcome(Stage::Recipient, "550 5.1.1 unknown"), Outcome::Dead(_)));
        assert!(matches!(outcome(Stage::Recipient, "550 5.1.10 null MX"), Outcome::Dead(_)));
        assert!(matches!(outcome(Stage::Recipient, "550 no"), Outcome::Refused(_)));
        assert!(matches!(outcome(Stage::Message, "550 5.1.1 unknown"), Outcome::Refused(_)));
    }

    #[test]
    fn a_passing_fault_or_a_full_mailbox_is_retried() {
        for reply in ["450 4.1.1 later", "421 closing", "552 5.2.2 full"] {
            assert!(matches!(outcome(Stage::Recipient, reply), Outcome::Retry { .. }), "{reply}");
        }
    }

    #[test]
    fn our_own_faults_blame_nobody_else() {
        for (stage, reply) in [
            (Stage::Login, "535 wrong password"),
            (Stage::Connect, "554 go away"),
            (Stage::Sender, "550 5.1.0 sender refused"),
            (Stage::Recipient, "530 log in first"),
            (Stage::Recipient, "554 5.7.1 relay access denied"),
            (Stage::Recipient, "553 5.1.8 sender domain unknown"),
        ] {
            assert!(matches!(outcome(stage, reply), Outcome::Misconfigured(_)), "{reply}");
        }
    }

    #[test]
    fn a_reason_keeps_the_reply_but_not_the_address() {
        let outcome = outcome(Stage::Recipient, "550 5.1.1 <sample@example.org>: unknown");
        assert_eq!(
            outcome.reason(),
            Some("the relay refused the recipient: 550 5.1.1 [address] unknown")
        );
    }
}
