//! What a provider says of an attempt or a refund.

/// Why a refund is held, if we saw the money leave its charge before the provider could refuse it.
pub const RETURNED_OUTSIDE: &str = "returned_outside_the_office";

/// What a provider says of an attempt.
#[derive(Clone, PartialEq, Eq)]
pub enum Answer {
    Taken {
        charge_id: String,
    },
    /// A debit, which may take days.
    UnderWay {
        charge_id: String,
    },
    Declined,
    /// A decline that the citizen can resolve on the provider's own page.
    NeedsConfirmation,
    Open {
        checkout_id: String,
        url: String,
    },
    /// The checkout page has been closed unpaid.
    Closed,
    NeverHeardOf,
    /// The money may yet be taken, or may have been.
    Unknown,
}

/// What a provider says of a refund.
pub enum RefundAnswer {
    Sent,
    UnderWay,
    /// It has come back, and the town has the money.
    Failed,
    /// It will not be sent, and the citizen may have the money already. With the cause, as a code.
    Refused(String),
    /// It cannot go until the operator has fixed something.
    Stuck(&'static str),
    Unknown,
}
impl RefundAnswer {
    /// Whether there is no need to ask again.
    pub fn is_final(&self) -> bool {
        !matches!(self, Self::UnderWay | Self::Stuck(_) | Self::Unknown)
    }
}
