//! What came of sending one message.

use jiff::Timestamp;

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

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Sent => None,
            Self::Retry { reason, .. }
            | Self::Refused(reason)
            | Self::Dead(reason)
            | Self::Misconfigured { reason, .. } => Some(reason),
        }
    }

    pub fn scope(&self) -> Scope {
        match self {
            Self::Retry { scope, .. } | Self::Misconfigured { scope, .. } => *scope,
            _ => Scope::Message,
        }
    }
}
