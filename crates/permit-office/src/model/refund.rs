//! Money that goes back, each time to the payment that brought it.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Column, FromRow};
use permit_providers::RefundAnswer;
use permit_rules::Cents;
use serde::Serialize;

use crate::model::{
    ids::{PaymentId, RefundId},
    payment::Payment,
    split::Split,
};

/// How each refund's key starts.
pub const KEY_PREFIX: &str = "refund";
/// A shorter outage needs nobody's attention.
const STUCK_AFTER: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Column, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RefundState {
    Unresolved,
    Succeeded,
    /// No provider can send it, so a clerk must.
    Owed,
    Repaid,
    /// The citizen may have the money already, so nobody sends it. It is a discrepancy.
    Held,
    /// A clerk has found that nothing more is to be sent.
    Settled,
    /// It was offset against what is due, or replaced, or its payment was reversed.
    Cancelled,
}

impl RefundState {
    /// The state in which a refund of `payment` starts.
    pub fn first(payment: &Payment) -> Self {
        if payment.provider.is_by_hand() { Self::Owed } else { Self::Unresolved }
    }

    pub fn is_sent(self) -> bool {
        matches!(self, Self::Succeeded | Self::Repaid)
    }
}

#[derive(Serialize, FromRow)]
pub struct Refund {
    #[serde(rename = "id")]
    #[row(rename = "idempotency_key")]
    pub key: RefundId,
    pub payment: PaymentId,
    #[serde(skip)]
    #[row(flatten)]
    pub split: Split,
    #[row(from = i64)]
    pub amount_minor: Cents,
    pub state: RefundState,
    pub created_at: Timestamp,
}

/// What a provider's answer does to a refund.
#[derive(Debug, PartialEq, Eq)]
pub enum RefundStep {
    Nothing,
    MarkSent,
    /// List it as a discrepancy, with this cause, and keep trying.
    ListAsStuck(&'static str),
    ClearStuck,
    /// A pretend refund has failed, and nobody is to send real money in its place.
    Drop,
    LeaveToClerk,
    /// With the provider's cause.
    Hold(String),
}

impl Refund {
    /// It may have left the bank before it was cancelled here.
    pub fn may_have_been_sent(&self, payment: &Payment) -> bool {
        self.state == RefundState::Cancelled && self.payment == payment.key && !payment.pretend
    }

    /// Also true once it has succeeded, since a bank can send a refund back.
    pub fn is_with_the_provider(&self) -> bool {
        matches!(self.state, RefundState::Unresolved | RefundState::Succeeded)
    }

    pub fn step(&self, payment: &Payment, answer: RefundAnswer, now: Timestamp) -> RefundStep {
        let is_new = self.state == RefundState::Unresolved;
        match answer {
            RefundAnswer::Sent if is_new => RefundStep::MarkSent,
            RefundAnswer::UnderWay => RefundStep::ClearStuck,
            RefundAnswer::Stuck(cause) if is_new => RefundStep::ListAsStuck(cause),
            RefundAnswer::Unknown if is_new && now > self.created_at + STUCK_AFTER => {
                RefundStep::ListAsStuck("no_answer")
            }
            RefundAnswer::Failed if payment.pretend => RefundStep::Drop,
            RefundAnswer::Failed => RefundStep::LeaveToClerk,
            RefundAnswer::Refused(cause) => RefundStep::Hold(cause),
            _ => RefundStep::Nothing,
        }
    }
}

#[cfg(test)]
impl Refund {
    pub fn sample(key: &str, payment: &Payment, state: RefundState, amount: i64) -> Self {
        Self {
            key: key.into(),
            payment: payment.key.clone(),
            split: Split::default(),
            amount_minor: Cents(amount),
            state,
            created_at: Timestamp::UNIX_EPOCH,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::payment::{PaymentState, Provider};

    #[test]
    fn a_clerk_sends_a_failed_refund_only_if_the_money_was_real() {
        let real = Payment::sample("pay_1", Provider::Stripe, PaymentState::Succeeded, 500);
        let pretend = Payment { pretend: true, ..real.clone() };
        let refund = Refund::sample("refund_1", &real, RefundState::Succeeded, 500);
        let step = |payment| refund.step(payment, RefundAnswer::Failed, refund.created_at);
        assert_eq!((step(&real), step(&pretend)), (RefundStep::LeaveToClerk, RefundStep::Drop));
    }
}
