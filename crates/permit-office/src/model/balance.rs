//! How money that arrives, or that is still owed back, counts for a case.

use permit_rules::{Case, Cents};

use crate::model::{payment::Payment, refund::Refund};

/// The case once `payment` has arrived. `held` includes the payment. A transfer first covers what
/// was `overpaid`, that is, sent back without a payment, and then a write-off.
pub fn receive(case: &Case, payment: &Payment, held: Cents, overpaid: Cents) -> Case {
    if !payment.provider.is_by_hand() {
        return case.receive(payment.amount_minor, payment.bill_version);
    }
    let counted = payment.amount_minor - overpaid;
    let case = case.receive(counted, payment.bill_version);
    case.recover(counted.min(held - case.paid()))
}

/// The case once the `owed` refunds have paid what is due, as far as the citizen has agreed to that.
pub fn offset(case: &Case, owed: &[Refund], is_reopened: bool) -> Case {
    let is_agreed = !is_reopened || case.was_agreed_before_reopening();
    let usable = |it: &Refund| match is_agreed {
        true => it.amount_minor,
        false => Cents(it.split.fees + it.split.deposit),
    };
    case.offset(owed.iter().map(usable).sum())
}

/// Takes up to `amount` off the `owed` refunds, in their order. Gives each refund that is to be
/// cancelled, with what is still owed of it.
pub fn offset_refunds(owed: Vec<Refund>, mut amount: Cents) -> Vec<(Refund, Cents)> {
    let mut cancelled = Vec::new();
    for refund in owed {
        if amount == Cents::ZERO {
            break;
        }
        let rest = refund.amount_minor - amount;
        amount = amount - refund.amount_minor;
        cancelled.push((refund, rest));
    }
    cancelled
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{
        payment::{PaymentState, Provider},
        refund::RefundState,
    };

    #[test]
    fn only_as_many_refunds_are_cancelled_as_the_amount_needs() {
        let payment = Payment::sample("pay_1", Provider::Transfer, PaymentState::Succeeded, 900);
        let owed = ["a", "b", "c"].map(|key| Refund::sample(key, &payment, RefundState::Owed, 300));
        let cancelled = offset_refunds(owed.into(), Cents(400));
        let rests = Vec::from_iter(cancelled.iter().map(|(it, rest)| (it.key.as_str(), rest.0)));
        assert_eq!(rests, [("a", 0), ("b", 200)]);
    }
}
