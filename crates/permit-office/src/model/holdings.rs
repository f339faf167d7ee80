//! What the office really has for a case, by the money that has moved.

use lasthop_db::FromRow;
use permit_rules::Cents;

use crate::model::{
    ids::RefundId,
    payment::{Payment, PaymentState},
    refund::{Refund, RefundState},
};

/// A part of a refund that no payment covered, and that a clerk has settled.
#[derive(FromRow)]
pub struct Settled {
    #[row(rename = "subject")]
    refund: RefundId,
    #[row(rename = "amount_minor", from = i64)]
    amount: Cents,
}

pub struct Holdings {
    /// Each payment that has arrived, with what is left of it.
    pub remainders: Vec<(Payment, Cents)>,
    /// Each refund that a clerk has sent, with the part of it that no payment covers.
    pub uncovered: Vec<(Refund, Cents)>,
    /// The uncovered part of the refunds that are owed again, since their `repaid` was reversed.
    overpromised: Cents,
}

impl Holdings {
    /// What a clerk has sent beyond its payment, as when that is reversed, comes off the case's
    /// transfers, unless a clerk has settled it.
    pub fn new(payments: Vec<Payment>, mut refunds: Vec<Refund>, settled: &[Settled]) -> Self {
        let unsettled = |refund: &Refund| {
            let of_it = settled.iter().filter(|it| it.refund == refund.key);
            refund.amount_minor - of_it.map(|it| it.amount).sum()
        };
        refunds.retain(|it| it.state != RefundState::Cancelled);
        let (mut remainders, mut uncovered, mut overpromised) =
            (Vec::new(), Vec::new(), Cents::ZERO);
        for payment in payments {
            let mut rest = match payment.state {
                PaymentState::Succeeded => payment.amount_minor,
                PaymentState::Reversed => Cents::ZERO,
                _ => continue,
            };
            let (repaid, others): (Vec<_>, Vec<_>) = refunds
                .extract_if(.., |it| it.payment == payment.key)
                .partition(|it| it.state == RefundState::Repaid);
            let mut promised = others.iter().map(|it| it.amount_minor).sum();
            cancel_out(&mut promised, &mut rest);
            if payment.provider.is_by_hand() {
                overpromised = overpromised + promised;
            }
            for refund in repaid {
                let mut sent = unsettled(&refund);
                cancel_out(&mut sent, &mut rest);
                uncovered.push((refund, sent));
            }
            remainders.push((payment, rest));
        }
        for (_, rest) in remainders.iter_mut().filter(|(it, _)| it.provider.is_by_hand()) {
            uncovered.iter_mut().for_each(|(_, sent)| cancel_out(sent, rest));
            cancel_out(&mut overpromised, rest);
        }
        Self { remainders, uncovered, overpromised }
    }

    /// What has been taken, less what is refunded.
    pub fn held(&self) -> Cents {
        self.remainders.iter().map(|(_, rest)| *rest).sum()
    }

    pub fn held_in_real_money(&self) -> Cents {
        self.remainders.iter().filter(|(it, _)| !it.pretend).map(|(_, rest)| *rest).sum()
    }

    /// How much to refund of each payment so that only `paid` stays, from the latest payment first.
    pub fn surplus_over(&self, paid: Cents) -> Vec<(&Payment, Cents)> {
        let (mut surplus, mut shares) = (self.held() - paid, Vec::new());
        for (payment, rest) in self.remainders.iter().rev() {
            shares.push((payment, surplus.min(*rest)));
            surplus = surplus - *rest;
        }
        shares
    }

    /// By how much the refunds exceed what has come.
    pub fn deficit(&self) -> Cents {
        self.overpromised + self.uncovered.iter().map(|(_, sent)| *sent).sum()
    }
}

fn cancel_out(one: &mut Cents, other: &mut Cents) {
    (*one, *other) = (*one - *other, *other - *one);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::payment::Provider;

    fn transfer(key: &str, state: PaymentState, amount: i64) -> Payment {
        Payment::sample(key, Provider::Transfer, state, amount)
    }

    #[test]
    fn a_surplus_goes_back_from_the_latest_payment_first() {
        let payments = [("pay_1", 500), ("pay_2", 200)]
            .map(|(key, amount)| transfer(key, PaymentState::Succeeded, amount));
        let holdings = Holdings::new(payments.into(), Vec::new(), &[]);
        let shares = holdings.surplus_over(Cents(400));
        let shares = Vec::from_iter(shares.iter().map(|(it, share)| (it.key.as_str(), share.0)));
        assert_eq!(shares, [("pay_2", 200), ("pay_1", 100)]);
    }

    #[test]
    fn a_refund_of_a_reversed_transfer_comes_off_the_other_transfers() {
        let reversed = transfer("pay_1", PaymentState::Reversed, 500);
        let sent = Refund::sample("refund_1", &reversed, RefundState::Repaid, 300);
        let payments = vec![reversed, transfer("pay_2", PaymentState::Succeeded, 200)];
        let holdings = Holdings::new(payments, vec![sent], &[]);
        assert_eq!((holdings.held(), holdings.deficit()), (Cents::ZERO, Cents(100)));
    }
}
