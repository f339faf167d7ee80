//! Money that leaves a charge at Stripe with no order of ours: a dispute, or a refund in the dashboard.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, Work, sql};

use super::{
    Payment, Settling,
    discrepancies::{self, Discrepancy, Kind},
    ledger::{self, Entry, Note},
    refunds::{self, RefundState},
    stripe::{Outflow, RETURNED_OUTSIDE},
};
use crate::{Office, applications::Application};

/// Before a payment's key, in the subject of the job that follows its charge.
pub(super) const JOB: &str = "charge:";

pub(super) async fn follow(
    transaction: &Transaction,
    payment: &Payment,
    now: Timestamp,
) -> Result<()> {
    Settling::QUEUE.add(transaction, "refunds", &format!("{JOB}{}", payment.key), now).await
}

/// Each entry about it: the provider's id, and what it has moved.
async fn booked(reader: &Reader, payment: &Payment) -> Result<Vec<(String, i64)>> {
    sql("SELECT subject, moved_minor FROM ledger
         WHERE application_id = $1 AND payment = $2 AND kind IN ('dispute', 'outside_refund')")
    .bind(&payment.application_id)
    .bind(&payment.key)
    .all(reader, |row| Ok((row.get("subject")?, row.get("moved_minor")?)))
    .await
}

pub(super) async fn has_left(reader: &Reader, payment: &Payment) -> Result<bool> {
    Ok(booked(reader, payment).await?.iter().map(|(_, moved)| moved).sum::<i64>() < 0)
}

impl Office {
    /// Stripe has news of a dispute or a refund of this charge, which may not be ours.
    pub(crate) async fn look_at_charge(&self, charge_id: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        let ours = sql("SELECT * FROM payments WHERE charge_id = $1").bind(charge_id);
        if let Some(payment) = ours.optional(&transaction, Payment::read).await? {
            follow(&transaction, &payment, self.clock.now()).await?;
        }
        transaction.commit().await
    }

    /// Says whether Stripe has told all.
    pub(super) async fn follow_charge(&self, key: &str) -> Result<bool> {
        let payment = Payment::find(&self.database, key).await?;
        let (Some(stripe), Some(payment)) = (&self.providers.stripe, payment) else {
            return Ok(true);
        };
        let (outflows, is_complete) = stripe.outflows(&payment).await;
        let transaction = self.database.write().await?;
        let application = Application::existing(&transaction, &payment.application_id).await?;
        let had_left = has_left(&transaction, &payment).await?;
        for outflow in &outflows {
            self.book_outflow(&transaction, &application, &payment, outflow).await?;
        }
        let has_left = has_left(&transaction, &payment).await?;
        for refund in refunds::of(&transaction, &application).await? {
            match refund.state {
                _ if refund.payment != payment.key => {}
                RefundState::Owed if has_left && !had_left => {
                    self.hold_refund(&transaction, &refund, RETURNED_OUTSIDE).await?;
                }
                // Under a new key, since Stripe would replay its refusal of the old one.
                RefundState::Held if had_left && !has_left => {
                    self.move_refund(
                        &transaction,
                        &refund,
                        RefundState::Cancelled,
                        Note::default(),
                    )
                    .await?;
                    self.order_refund(
                        &transaction,
                        &application.case,
                        &payment,
                        refund.amount_minor,
                    )
                    .await?;
                }
                _ => {}
            }
        }
        transaction.commit().await.map(|()| is_complete)
    }

    async fn book_outflow(
        &self,
        transaction: &Transaction,
        application: &Application,
        payment: &Payment,
        outflow: &Outflow,
    ) -> Result<()> {
        let Outflow { id, status, cause, amount, is_dispute, is_gone, is_over } = outflow;
        let mut earlier = booked(transaction, payment).await?;
        earlier.retain(|(subject, _)| subject == id);
        let gone = if *is_gone { -amount.0 } else { 0 };
        let moved = gone - earlier.iter().map(|(_, moved)| moved).sum::<i64>();
        let (kind, listed_as) = match is_dispute {
            true => (ledger::Kind::Dispute, Kind::Dispute),
            false => (ledger::Kind::OutsideRefund, Kind::OutsideRefund),
        };
        let is_news = moved != 0 || earlier.is_empty();
        if is_news {
            let amount = if moved == 0 { -amount.0 } else { moved };
            let entry =
                Entry { kind, subject: id, state: status, amount, moved, ..Entry::default() };
            self.enter(transaction, payment, entry).await?;
        }
        if *is_over {
            return discrepancies::remove(transaction, id).await;
        }
        // One that a clerk has settled comes back only if money moves again.
        if is_news || discrepancies::find(transaction, id).await?.is_some() {
            Discrepancy::of(application, id, listed_as, cause, *amount).note(transaction).await?;
        }
        Ok(())
    }
}
