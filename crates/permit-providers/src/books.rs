//! What a provider's own books show.

use jiff::Timestamp;
use permit_rules::{Cents, Currency};

/// What the office has moved through a provider. Each list has the oldest first.
#[derive(Default)]
pub struct Books {
    pub charges: Vec<Charge>,
    pub repayments: Vec<Repayment>,
}

pub struct Charge {
    pub id: String,
    pub key: String,
    pub application_id: String,
    pub bill_version: u32,
    pub purpose: String,
    pub amount: Cents,
    pub currency: Currency,
    /// If not, the debit is under way.
    pub is_taken: bool,
    pub created_at: Timestamp,
}

/// A refund that has been sent, or is on its way.
pub struct Repayment {
    pub key: String,
    pub charge_id: String,
    pub amount: Cents,
    pub created_at: Timestamp,
}

/// A dispute, or a refund that is not ours.
pub struct Outflow {
    pub id: String,
    pub is_dispute: bool,
    pub status: String,
    /// In the provider's codes.
    pub cause: String,
    pub amount: Cents,
    /// The provider has taken the money from the town.
    pub is_gone: bool,
    /// The dispute or refund has ended, and the town has the money.
    pub is_over: bool,
}
