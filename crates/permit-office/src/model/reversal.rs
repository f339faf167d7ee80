//! What it means to reverse a payment or a refund that was recorded by mistake.

use permit_rules::phrase;

use crate::model::{
    error::{Error, Result, refuse},
    ids::PaymentOrRefundId,
    payment::{Payment, PaymentState},
    refund::{Refund, RefundState},
};

pub enum Reversal<'a> {
    /// As after a second click.
    AlreadyDone,
    Payment(&'a Payment),
    /// With the refund's new state: owed again, or cancelled if its payment no longer stands.
    Refund(&'a Refund, RefundState),
}

impl<'a> Reversal<'a> {
    /// `payments` and `refunds` are the application's. `is_stale` says that the application has
    /// changed since the clerk looked at it.
    pub fn of(
        id: &PaymentOrRefundId,
        payments: &'a [Payment],
        refunds: &'a [Refund],
        is_stale: bool,
    ) -> Result<Self> {
        let payment = payments.iter().find(|it| it.key.as_str() == id.as_str());
        let refund = refunds.iter().find(|it| it.key.as_str() == id.as_str());
        match (payment, refund) {
            (Some(Payment { state: PaymentState::Reversed, .. }), _)
            | (_, Some(Refund { state: RefundState::Owed | RefundState::Cancelled, .. })) => {
                Ok(Self::AlreadyDone)
            }
            _ if is_stale => Err(Error::Stale),
            (Some(payment), _) if payment.is_reversible() => Ok(Self::Payment(payment)),
            (_, Some(refund)) if refund.state == RefundState::Repaid => {
                let payment_stands = payments
                    .iter()
                    .any(|it| it.key == refund.payment && it.state == PaymentState::Succeeded);
                let state = if payment_stands { RefundState::Owed } else { RefundState::Cancelled };
                Ok(Self::Refund(refund, state))
            }
            _ => refuse(phrase!("refusal.not-reversible")),
        }
    }
}

/// Whether reversing `payment` cancels `refund`. A refund that has been sent stays.
pub fn cancels(payment: &Payment, refund: &Refund) -> bool {
    refund.payment == payment.key && matches!(refund.state, RefundState::Owed | RefundState::Held)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::payment::Provider;

    #[test]
    fn a_reversed_refund_is_owed_again_only_while_its_payment_stands() {
        for (payment_state, expected) in [
            (PaymentState::Succeeded, RefundState::Owed),
            (PaymentState::Reversed, RefundState::Cancelled),
        ] {
            let payments = [Payment::sample("pay_1", Provider::Transfer, payment_state, 500)];
            let refunds = [Refund::sample("refund_1", &payments[0], RefundState::Repaid, 500)];
            let reversal = Reversal::of(&"refund_1".into(), &payments, &refunds, false);
            assert!(matches!(reversal, Ok(Reversal::Refund(_, state)) if state == expected));
        }
    }
}
