//! What the office really has for a case, by the money that has moved.

use lasthop_db::{Reader, Result, sql};
use permit_rules::Cents;

use super::{
    Payment, PaymentState, Provider,
    refunds::{self, Refund, RefundState},
};
use crate::applications::Application;

pub(super) struct Holdings {
    /// Each payment that has arrived, with what is left of it.
    pub remainders: Vec<(Payment, Cents)>,
    /// Each refund that a clerk has sent, with the part of it that no payment covers.
    pub uncovered: Vec<(Refund, Cents)>,
    /// The same of those that are owed again, since a `repaid` has been reversed.
    overpromised: Cents,
}

impl Holdings {
    /// What a clerk has sent beyond its payment, as when that is reversed, comes off the case's
    /// transfers, unless a clerk has settled it.
    pub async fn of(reader: &Reader, application: &Application) -> Result<Self> {
        let settled: Vec<(String, Cents)> = sql("SELECT subject, amount_minor FROM ledger
             WHERE application_id = $1 AND kind = 'settlement' AND state = 'refund_without_payment'")
        .bind(&application.id)
        .all(reader, |row| Ok((row.get("subject")?, Cents(row.get("amount_minor")?))))
        .await?;
        let unsettled = |refund: &Refund| {
            let of_it = settled.iter().filter(|(key, _)| *key == refund.key);
            refund.amount_minor - of_it.map(|(_, amount)| *amount).sum()
        };
        let mut refunds = refunds::of(reader, application).await?;
        refunds.retain(|it| it.state != RefundState::Cancelled);
        let (mut remainders, mut uncovered, mut overpromised) =
            (Vec::new(), Vec::new(), Cents::ZERO);
        for payment in super::of(reader, application).await? {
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
            if payment.provider == Provider::Transfer {
                overpromised = overpromised + promised;
            }
            for refund in repaid {
                let mut sent = unsettled(&refund);
                cancel_out(&mut sent, &mut rest);
                uncovered.push((refund, sent));
            }
            remainders.push((payment, rest));
        }
        for (_, rest) in remainders.iter_mut().filter(|(it, _)| it.provider == Provider::Transfer) {
            uncovered.iter_mut().for_each(|(_, sent)| cancel_out(sent, rest));
            cancel_out(&mut overpromised, rest);
        }
        Ok(Self { remainders, uncovered, overpromised })
    }

    pub fn held(&self) -> Cents {
        self.remainders.iter().map(|(_, rest)| *rest).sum()
    }

    pub fn held_in_real_money(&self) -> Cents {
        self.remainders.iter().filter(|(it, _)| !it.pretend).map(|(_, rest)| *rest).sum()
    }

    /// By how much the refunds exceed what has come.
    pub fn deficit(&self) -> Cents {
        self.overpromised + self.uncovered.iter().map(|(_, sent)| *sent).sum()
    }
}

fn cancel_out(one: &mut Cents, other: &mut Cents) {
    (*one, *other) = (*one - *other, *other - *one);
}

/// What the case counts as paid and the office lacks. No refund can include it.
pub async fn missing(reader: &Reader, application: &Application) -> Result<Cents> {
    Ok(application.case.paid() - Holdings::of(reader, application).await?.held())
}
