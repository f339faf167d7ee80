//! Takes out of the books what was recorded by mistake.

use jiff::Timestamp;
use lasthop_db::Transaction;
use permit_rules::read_reason;

use super::handle::Bookkeeping;
use crate::{
    cases::{locking, money},
    model::{
        application::Application,
        discrepancy::REVERSED,
        error::{Error, Result},
        history::Change,
        ids::{ApplicationRef, PaymentOrRefundId},
        ledger::{Entry, Note, Subject},
        payment::Payment,
        principal::Principal,
        reversal::{self, Reversal},
    },
    store::{discrepancies, ledger, payments, refunds},
};

impl Bookkeeping {
    /// `key` names a transfer, a pretend payment, or a refund that was marked as sent. Safe to repeat.
    /// `revision` is the application's, when the clerk looked at it.
    pub async fn reverse(
        &self,
        clerk: &Principal,
        id: &ApplicationRef,
        revision: Option<i64>,
        key: &PaymentOrRefundId,
        reason: &str,
    ) -> Result<Application> {
        let reason = read_reason(reason).map_err(Error::Invalid)?;
        let (transaction, now) = (self.database.write().await?, self.cases.clock.now());
        let application = locking::named(&transaction, id).await?;
        application.refuse_if_erased()?;
        let note = Note { by: Some(clerk), words: &reason, value_date: None };
        let payments = payments::of(&transaction, &application.id).await?;
        let refunds = refunds::of(&transaction, &application.id).await?;
        let is_stale = revision.is_some_and(|seen| seen != application.revision);
        let amount_minor = match Reversal::of(key, &payments, &refunds, is_stale)? {
            Reversal::AlreadyDone => {
                return Ok(transaction.commit().await.map(|()| application)?);
            }
            Reversal::Payment(payment) => {
                reverse_payment(&transaction, payment, note, now).await?;
                payment.amount_minor
            }
            Reversal::Refund(refund, state) => {
                money::move_refund(&transaction, refund, state, note, now).await?;
                refund.amount_minor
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
    let subject = Subject::Payment(payment.key.clone());
    let arrival = ledger::last_movement(transaction, payment, &subject).await?;
    ledger::add(transaction, payment, Entry::payment_reversed(payment, &arrival, note), now)
        .await?;

    for refund in refunds::of(transaction, &payment.application_id).await? {
        if reversal::cancels(payment, &refund) {
            money::cancel_refund(transaction, &refund, now).await?;
        }
    }
    Ok(())
}
