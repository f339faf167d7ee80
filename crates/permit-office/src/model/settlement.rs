//! What follows when a clerk settles a discrepancy.

use permit_rules::{Cents, phrase, refusal};

use crate::model::{
    application::Application,
    discrepancy::{Discrepancy, DiscrepancyKind},
    error::{Error, Result, refuse},
    refund::{Refund, RefundState},
};

pub struct Settlement {
    /// The held refund that the discrepancy is about, which is cancelled.
    pub held: Option<Refund>,
    /// The refunds that replace `held`: what the clerk is to send, and the rest.
    pub replacements: [(Cents, RefundState); 2],
    pub written_off: Cents,
}

impl Settlement {
    /// `shown` is the discrepancy as the clerk saw it. `refund` is the refund with its id, if any.
    pub fn of(
        listed: &Discrepancy,
        shown: &Discrepancy,
        refund: Option<Refund>,
        to_send: Cents,
    ) -> Result<Self> {
        let Discrepancy { kind, amount_minor, currency, .. } = *listed;
        if (kind, amount_minor) != (shown.kind, shown.amount_minor) {
            return Err(Error::Stale);
        }
        if kind == DiscrepancyKind::RefundStuck {
            return refuse(phrase!("refusal.refund-still-tried"));
        }
        let held = refund.filter(|it| it.state == RefundState::Held);
        let most = held.as_ref().map_or(Cents::ZERO, |it| it.amount_minor);
        if to_send > most {
            return Err(Error::Invalid(refusal!(
                "refusal.refund-too-large",
                most = currency.of(most)
            )));
        }
        Ok(Self {
            held,
            replacements: [(to_send, RefundState::Owed), (most - to_send, RefundState::Settled)],
            written_off: if kind == DiscrepancyKind::Shortfall {
                amount_minor
            } else {
                Cents::ZERO
            },
        })
    }
}

/// An erased application keeps no reason: erasure runs only once, so the clerk's words would stay
/// for good.
pub fn reason_to_store(application: &Application, reason: String) -> String {
    if application.is_erased() { String::new() } else { reason }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{
        fixtures::under_review,
        payment::{Payment, PaymentState, Provider},
    };

    #[test]
    fn a_clerk_sends_at_most_what_was_held_and_the_rest_is_settled() {
        let payment = Payment::sample("pay_1", Provider::Stripe, PaymentState::Succeeded, 500);
        let kind = DiscrepancyKind::RefundHeld;
        let listed = Discrepancy::of(&under_review(), "refund_1", kind, "", Cents(500));
        let settle = |to_send| {
            let held = Refund::sample("refund_1", &payment, RefundState::Held, 500);
            Settlement::of(&listed, &listed, Some(held), Cents(to_send))
        };
        let expected = [(Cents(200), RefundState::Owed), (Cents(300), RefundState::Settled)];
        assert!(settle(200).is_ok_and(|it| it.replacements == expected));
        assert!(matches!(settle(501), Err(Error::Invalid(_))));
    }
}
