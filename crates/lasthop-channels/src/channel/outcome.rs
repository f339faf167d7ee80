//! What came of sending one message.

use jiff::Timestamp;
use lasthop_net::SendError;
use reqwest::header::{HeaderMap, RETRY_AFTER};

use super::keys::KeyId;

pub struct Attempt {
    pub outcome: Outcome,
    /// The key that the address turned out to be tied to, if that is not the key on record.
    pub other_key: Option<KeyId>,
}

impl From<Outcome> for Attempt {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, other_key: None }
    }
}

/// What came of one attempt. A reason never holds an address or a secret, so it is safe to log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Sent,
    /// It may work later.
    Retry {
        reason: String,
        scope: Scope,
        not_before: Option<Timestamp>,
        /// Our relay failed, and not for the recipient's sake. If that lasts, our set-up is wrong.
        is_ours: bool,
    },
    /// The service will never accept this message, but it might accept another.
    Refused(String),
    /// The contact no longer exists.
    Dead(String),
    /// The person has told the service that they want no more.
    Unsubscribed(String),
    /// Our own set-up is wrong, which is no fault of the contact or the message.
    Misconfigured {
        reason: String,
        scope: Scope,
    },
}

/// How far a fault reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Message,
    Unclear,
    /// Any message to this relay or push service would have met the fault.
    Destination,
}

impl Outcome {
    /// The message could not be written, for a fault in the config or in a profile.
    pub fn unwritable(reason: String) -> Self {
        Self::Misconfigured { reason, scope: Scope::Message }
    }

    /// A request to the `service` got no answer.
    pub(crate) fn unanswered(service: &str, error: impl Into<SendError>) -> Self {
        let error = error.into();
        let reason = format!("{service}: {error}");
        let scope = match error {
            SendError::Timeout | SendError::Broken => Scope::Unclear,
            _ => Scope::Destination,
        };
        match error {
            SendError::Refused(_) => Self::Misconfigured { reason, scope },
            _ => Self::Retry { reason, scope, not_before: None, is_ours: false },
        }
    }

    /// It heeds the answer's `Retry-After`.
    pub(crate) fn retry(reason: String, scope: Scope, headers: &HeaderMap, now: Timestamp) -> Self {
        let wait = headers.get(RETRY_AFTER).and_then(|it| it.to_str().ok());
        let not_before = wait.and_then(|it| lasthop_net::retry_after(it, now));
        Self::Retry { reason, scope, not_before, is_ours: false }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Sent => None,
            Self::Retry { reason, .. }
            | Self::Refused(reason)
            | Self::Dead(reason)
            | Self::Unsubscribed(reason)
            | Self::Misconfigured { reason, .. } => Some(reason),
        }
    }

    /// Also if the service may have taken it, and we got no answer.
    pub fn may_have_gone_out(&self) -> bool {
        matches!(self, Self::Sent | Self::Retry { scope: Scope::Unclear, .. })
    }

    pub fn scope(&self) -> Scope {
        match self {
            Self::Retry { scope, .. } | Self::Misconfigured { scope, .. } => *scope,
            _ => Scope::Message,
        }
    }
}
