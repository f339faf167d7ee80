//! Keeps what the office holds for a case equal to what the case has paid.

use lasthop_db::{Reader, Result, Transaction};
use permit_rules::{Case, Cents};

use super::{
    Payment, PaymentState, discrepancies,
    ledger::Note,
    refunds::{self, Refund, RefundState},
};
use crate::{Office, applications::Application, history::Change};

/// Each payment that has succeeded, with what is left of it after its refunds.
async fn remainders(reader: &Reader, application: &Application) -> Result<Vec<(Payment, Cents)>> {
    let mut refunds = refunds::of(reader, application).await?;
    refunds.retain(|it| it.state != RefundState::Cancelled);
    let remainder = |payment: Payment| {
        let gone = refunds.iter().filter(|it| it.payment == payment.key).map(|it| it.amount_minor);
        let rest = payment.amount_minor - gone.sum();
        (payment, rest)
    };
    let payments = super::of(reader, application).await?.into_iter();
    Ok(payments.filter(|it| it.state == PaymentState::Succeeded).map(remainder).collect())
}

/// What has been taken for it, less what is refunded.
pub(super) async fn held(reader: &Reader, application: &Application) -> Result<Cents> {
    Ok(remainders(reader, application).await?.into_iter().map(|(_, rest)| rest).sum())
}

pub(super) async fn owed(reader: &Reader, application: &Application) -> Result<Vec<Refund>> {
    let mut refunds = refunds::of(reader, application).await?;
    refunds.retain(|it| it.state == RefundState::Owed);
    Ok(refunds)
}

impl Office {
    /// Before a transition is stored: what a clerk has yet to send back pays what is due, as far
    /// as the citizen has agreed to that.
    pub(crate) async fn offset(
        &self,
        transaction: &Transaction,
        application: &Application,
        mut case: Case,
        change: &Change,
    ) -> Result<Case> {
        let is_reopened = matches!(change, Change::Reopened { .. });
        if is_reopened {
            case = case.without(case.paid() - held(transaction, application).await?);
        } else if case.bill_to_pay().is_err() {
            return Ok(case);
        }
        let is_agreed = !is_reopened || case.was_agreed_before_reopening();
        let usable = |it: &Refund| match is_agreed {
            true => it.amount_minor,
            false => Cents(it.split.fees + it.split.deposit),
        };
        let after = case.offset(owed(transaction, application).await?.iter().map(usable).sum());
        self.keep_back(transaction, application, &after, after.paid() - case.paid()).await?;
        Ok(after)
    }

    /// Takes up to `amount` off the refunds that a clerk has yet to send.
    pub(super) async fn keep_back(
        &self,
        transaction: &Transaction,
        application: &Application,
        case: &Case,
        mut amount: Cents,
    ) -> Result<()> {
        for refund in owed(transaction, application).await? {
            if amount == Cents::ZERO {
                break;
            }
            let payment = refund.payment(transaction).await?;
            self.move_refund(transaction, &refund, RefundState::Cancelled, Note::default()).await?;
            let rest = refund.amount_minor - amount;
            self.add_refund(transaction, case, &payment, rest, RefundState::Owed).await?;
            amount = amount - refund.amount_minor;
        }
        Ok(())
    }

    /// After a transition: refunds down to what the case has paid, from the latest payments first,
    /// and books what the rest is for. A step that is repeated after a restore refunds nothing twice.
    pub(crate) async fn balance(
        &self,
        transaction: &Transaction,
        before: &Case,
        after: &Application,
    ) -> Result<()> {
        let remainders = remainders(transaction, after).await?;
        let held: Cents = remainders.iter().map(|(_, rest)| *rest).sum();
        discrepancies::update_shortfall(transaction, after, after.case.paid() - held).await?;
        let mut surplus = held - after.case.paid();
        for (payment, rest) in remainders.iter().rev() {
            self.order_refund(transaction, &after.case, payment, surplus.min(*rest)).await?;
            surplus = surplus - *rest;
        }
        self.allocate(transaction, before, after).await
    }
}
