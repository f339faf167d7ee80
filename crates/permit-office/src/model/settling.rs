//! The jobs of the `settling` queue.

use crate::model::{
    ids::{PaymentId, RefundId},
    refund,
};

const RECOVERY: &str = "recovery";
const CHARGE_PREFIX: &str = "charge:";

pub enum SettlingJob {
    /// Find out what has become of an attempt to pay.
    Attempt(PaymentId),
    /// Send a refund, or find out what has become of it.
    Refund(RefundId),
    /// Book the disputes and dashboard refunds of a payment.
    Outflows(PaymentId),
    /// Catch up with the provider after a restore.
    Recovery,
}

impl SettlingJob {
    /// For the idempotency key of an attempt or a refund.
    pub fn for_key(key: &str) -> Self {
        if key.starts_with(refund::KEY_PREFIX) {
            Self::Refund(key.into())
        } else {
            Self::Attempt(key.into())
        }
    }

    pub fn from_subject(subject: &str) -> Self {
        match subject.strip_prefix(CHARGE_PREFIX) {
            Some(key) => Self::Outflows(key.into()),
            None if subject == RECOVERY => Self::Recovery,
            None => Self::for_key(subject),
        }
    }

    pub fn subject(&self) -> String {
        match self {
            Self::Attempt(key) => key.to_string(),
            Self::Refund(key) => key.to_string(),
            Self::Outflows(key) => format!("{CHARGE_PREFIX}{key}"),
            Self::Recovery => RECOVERY.into(),
        }
    }

    pub fn lane(&self) -> &'static str {
        match self {
            Self::Attempt(_) => "payments",
            Self::Refund(_) | Self::Outflows(_) => "refunds",
            Self::Recovery => RECOVERY,
        }
    }
}
