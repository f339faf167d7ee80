//! What an SMTP failure means for the delivery and for the contact.

use std::{error::Error as _, io};

use lasthop_net::TokenError;
use lettre::transport::smtp;

use super::{
    blame::{Blame, Words, redact},
    status::Status,
};
use crate::channel::{Outcome, Scope};

/// How a relay says that a fault will pass by itself.
const PASSING: &[&str] =
    &["rate", "concurrent", "thread", "too many", "too much", "temporar", "try again", "later"];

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
    /// Whether the failure is clearly the fault of this recipient or this message.
    pub fn is_final(&self) -> bool {
        matches!(self.outcome("\0"), Outcome::Dead(_) | Outcome::Refused(_))
    }

    /// `local_part` is the recipient's, to be kept out of the reason.
    pub fn outcome(&self, local_part: &str) -> Outcome {
        let (stage, scope) = (self.stage, self.stage.scope());
        let of_the_url = |error| format!("smtp_url: {}", redact(error, local_part));
        match &self.cause {
            Cause::Network(error) => {
                Outcome::Retry { reason: of_the_url(error), scope, not_before: None, is_ours: true }
            }
            Cause::Setup(error) => Outcome::Misconfigured { reason: of_the_url(error), scope },
            Cause::Reply { code, text } => {
                let words = match stage {
                    // The reply's text may quote the password.
                    Stage::Login => {
                        Status::leading(text).map_or(String::new(), |it| it.to_string())
                    }
                    _ => redact(text, local_part),
                };
                let reason = format!("the relay refused {}: {code} {words}", stage.subject());
                judge(stage, *code, text, reason.trim_end().to_owned())
            }
        }
    }
}

impl Stage {
    fn subject(self) -> &'static str {
        match self {
            Self::Connect => "the connection",
            Self::Login => "the login",
            Self::Sender => "the sender",
            Self::Recipient => "the recipient",
            Self::Data | Self::Message => "the message",
        }
    }

    /// What fails before the recipient is named would fail for anyone.
    fn scope(self) -> Scope {
        match self {
            Self::Connect | Self::Login | Self::Sender => Scope::Destination,
            Self::Recipient | Self::Data | Self::Message => Scope::Unclear,
        }
    }
}

/// A refusal is blamed on our set-up, unless this recipient or this message is clearly at fault.
fn judge(stage: Stage, code: u16, text: &str, reason: String) -> Outcome {
    let (blame, words, status) = (Blame::of(text, None), Words::of(text), Status::leading(text));
    let (scope, is_rcpt) = (stage.scope(), stage == Stage::Recipient);
    let retry = |reason, scope| Outcome::Retry {
        reason,
        scope,
        not_before: None,
        is_ours: scope != Scope::Message,
    };
    // Greylisting, or a domain that cannot be found just now.
    let defers_the_recipient = is_rcpt
        && (code == 450 || matches!(status, Some(Status(_, 1 | 2, _))))
        && !words.say(&["too many", "too much"]);
    // After DATA, a mailbox that is unknown, disabled or full may well be our own.
    let names_the_recipient =
        is_rcpt || matches!(status, Some(Status(_, 1, _))) || words.say(&["recipient"]);

    match (code, blame) {
        (530 | 535, _) | (_, Blame::Account) => {
            Outcome::Misconfigured { reason, scope: Scope::Destination }
        }
        (..500, _) if is_rcpt && words.say(&["greylist", "graylist"]) => {
            retry(reason, Scope::Message)
        }
        (..500, Blame::Us) if !words.say(PASSING) => Outcome::Misconfigured { reason, scope },
        (..500, Blame::Us) => retry(reason, scope),
        (..500, _) if defers_the_recipient => retry(reason, Scope::Message),
        (_, Blame::FullMailbox) if is_rcpt => retry(reason, Scope::Message),
        (..500, _) => retry(reason, scope),
        _ if scope == Scope::Destination => Outcome::Misconfigured { reason, scope },
        (_, Blame::NoMailbox) if is_rcpt => Outcome::Dead(reason),
        (_, Blame::NoMailbox | Blame::Recipient) if names_the_recipient => Outcome::Refused(reason),
        (_, Blame::Message) => Outcome::Refused(reason),
        // A full mailbox, from a relay that has no enhanced codes.
        (552, Blame::Unclear) if is_rcpt && status.is_none() && words.say(&["full", "storage"]) => {
            retry(reason, Scope::Message)
        }
        _ => Outcome::Misconfigured { reason, scope },
    }
}

impl From<TokenError> for Cause {
    fn from(error: TokenError) -> Self {
        match error {
            TokenError::Refused { .. } => Self::Setup(format!("oauth: {error}")),
            _ => Self::Network(format!("oauth: {error}")),
        }
    }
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
            .outcome("sample")
    }

    fn verdict(outcome: &Outcome) -> &'static str {
        match (outcome, outcome.scope()) {
            (Outcome::Sent, _) => "sent",
            (Outcome::Dead(_) | Outcome::Unsubscribed(_), _) => "dead",
            (Outcome::Refused(_), _) => "refused",
            (Outcome::Misconfigured { .. }, Scope::Destination) => "paused",
            (Outcome::Misconfigured { .. }, _) => "held",
            (Outcome::Retry { .. }, Scope::Message) => "later",
            (Outcome::Retry { .. }, Scope::Unclear) => "retry",
            (Outcome::Retry { .. }, Scope::Destination) => "down",
        }
    }

    const STAGES: [Stage; 6] = [
        Stage::Connect,
        Stage::Login,
        Stage::Sender,
        Stage::Recipient,
        Stage::Data,
        Stage::Message,
    ];

    fn table() -> impl Iterator<Item = [&'static str; 3]> {
        let rows = include_str!("replies.tsv").lines().filter(|row| row.contains('\t'));
        rows.map(|row| Vec::from_iter(row.split('\t')).try_into().unwrap())
    }

    #[test]
    fn each_reply_of_the_table_gets_its_verdict() {
        let misjudged = table().filter_map(|[stage, expected, reply]| {
            let stage = STAGES.into_iter().find(|it| format!("{it:?}").to_lowercase() == stage);
            let got = verdict(&outcome(stage.unwrap(), reply));
            (got != expected).then(|| format!("{got}, not {expected}: {reply}"))
        });
        assert_eq!(Vec::from_iter(misjudged), [""; 0]);
    }

    #[test]
    fn no_reply_is_final_before_the_recipient_is_named_and_none_condemns_after_rcpt() {
        for (stage, [.., reply]) in table().flat_map(|row| STAGES.map(|stage| (stage, row))) {
            let got = verdict(&outcome(stage, reply));
            match stage {
                Stage::Recipient => {}
                Stage::Data | Stage::Message => assert_ne!(got, "dead", "{reply}"),
                _ => assert!(matches!(got, "paused" | "down"), "{stage:?}: {reply}"),
            }
        }
    }

    #[test]
    fn a_reason_keeps_the_reply_but_not_the_address_or_the_password() {
        for (stage, reply, reason) in [
            (
                Stage::Recipient,
                "550 5.1.1 <sample@example.org>: unknown",
                "the recipient: 550 5.1.1 [address] unknown",
            ),
            (Stage::Recipient, "550 no user \"Sample\"", "the recipient: 550 no user [address]"),
            (Stage::Recipient, "550 no user=sample here", "the recipient: 550 no [address] here"),
            (Stage::Login, "535 5.7.8 AHUAcA== is wrong", "the login: 535 5.7.8"),
        ] {
            assert_eq!(
                outcome(stage, reply).reason().unwrap(),
                format!("the relay refused {reason}")
            );
        }
    }
}
