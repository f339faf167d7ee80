use jiff::Timestamp;

/// What came of one attempt. A reason never holds an address, so it is safe to log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Sent,
    /// It may work later.
    Retry {
        reason: String,
        not_before: Option<Timestamp>,
    },
    /// This message will never be taken, but another might.
    Refused(String),
    /// The contact no longer exists.
    Dead(String),
    /// Our own set-up is wrong, which is no fault of the contact or the message.
    Misconfigured(String),
}

impl Outcome {
    pub(crate) fn retry(reason: impl ToString) -> Self {
        Self::Retry { reason: reason.to_string(), not_before: None }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Sent => None,
            Self::Retry { reason, .. }
            | Self::Refused(reason)
            | Self::Dead(reason)
            | Self::Misconfigured(reason) => Some(reason),
        }
    }
}
