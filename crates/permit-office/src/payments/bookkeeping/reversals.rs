//! Takes out of the books what was recorded by mistake.

use jiff::Timestamp;
use lasthop_db::Transaction;
use permit_rules::read_reason;

use super::handle::Bookkeeping;
use crate::{
    cases::{lookup, money},
    model::{
        application::Application,
        discrepancy::REVERSED,
        error::{Error, Result, refuse},
        history::Change,
        ledger::{Entry, Note},
        payment::{Payment, PaymentState},
        principal::Principal,
        refund::{Refund, RefundState},
    },
    store::{discrepancies, ledger, payments, refunds},
};

impl Bookkeeping {
    /// `key` names a transfer, a pretend payment, or a refund that was marked as sent. Safe to repeat.
    /// `revision` is the application's, when the clerk looked at it.
    pub async fn reverse(
        &self,
        clerk: &Principal,
        id: &str,
        revision: Option<i64>,
        key: &str,
        reason: &str,
    ) -> Result<Application> {
        let reason = read_reason(reason).map_err(Error::Invalid)?;
        let (transaction, now) = (self.database.write().await?, self.cases.clock.now());
        let application = lookup::named(&transaction, id).await?;
        application.refuse_if_erased()?;
        let note = Note { by: Some(clerk), words: &reason, value_date: None };
        let payments = payments::of(&transaction, &application.id).await?;
        let payment = payments.into_iter().find(|it| it.key.as_str() == key);
        let refunds = refunds::of(&transaction, &application.id).await?;
        let refund = refunds.into_iter().find(|it| it.key.as_str() == key);
        let is_stale = revision.is_some_and(|seen| seen != application.revision);
        let amount_minor = match (payment, refund) {
            (Some(Payment { state: PaymentState::Reversed, .. }), _)
            | (_, Some(Refund { state: RefundState::Owed | RefundState::Cancelled, .. })) => {
                return Ok(transaction.commit().await.map(|()| application)?);
            }
            _ if is_stale => return Err(Error::Stale),
            (Some(payment), _) if payment.is_reversible() => {
                reverse_payment(&transaction, &payment, note, now).await?;
                payment.amount_minor
            }
            (_, Some(refund)) if refund.state == RefundState::Repaid => {
                let payment = payments::existing(&transaction, &refund.payment).await?;
                let stands = payment.state == PaymentState::Succeeded;
                let state = if stands { RefundState::Owed } else { RefundState::Cancelled };
                money::move_refund(&transaction, &refund, state, note, now).await?;
                refund.amount_minor
            }
            _ => {
                return refuse(
                    "Give the id of one of this application's bank transfers or pretend payments, or of a refund that a clerk has marked as sent.",
                );
            }
        };
        let case = money::cover_loss(&transaction, &application, REVERSED, now).await?;
        let change = Change::Reversed { amount_minor, reason };
        let application =
            self.cases.advance(&transaction, application, case, clerk, change).await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }
}

async fn reverse_payment(
    transaction: &Transaction,
    payment: &Payment,
    note: Note<'_>,
    now: Timestamp,
) -> Result<()> {
    payments::mark_reversed(transaction, &payment.key).await?;
    discrepancies::remove(transaction, &(&payment.key).into()).await?;
    let arrival = ledger::last_movement(transaction, payment, payment.key.as_str()).await?;
    ledger::add(transaction, payment, Entry::payment_reversed(payment, &arrival, note), now)
        .await?;

    for refund in refunds::of(transaction, &payment.application_id).await? {
        let is_unsent = matches!(refund.state, RefundState::Owed | RefundState::Held);
        if is_unsent && refund.payment == payment.key {
            money::cancel_refund(transaction, &refund, now).await?;
        }
    }
    Ok(())
}
