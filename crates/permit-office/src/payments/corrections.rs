//! How a clerk puts the books right: by reversing an entry, or by settling a discrepancy.

use lasthop_db::{Transaction, sql};
use permit_rules::{Cents, Refusal, read_reason};

use super::{
    Payment, PaymentState, Provider, balance,
    discrepancies::{self, Discrepancy, Kind},
    ledger::{self, Entry, Note},
    refunds::{self, Refund, RefundState},
};
use crate::{
    Office,
    applications::Application,
    error::{Error, Result, refuse},
    history::Change,
    principals::Principal,
};

impl Payment {
    /// A real charge stands in the provider's books too, so it can only be refunded.
    pub fn is_reversible(&self) -> bool {
        self.state == PaymentState::Succeeded
            && (self.provider == Provider::Transfer || self.pretend)
    }
}

impl Office {
    /// `key` names a transfer, a pretend payment, or a refund that was marked as sent. Safe to repeat.
    /// `revision` is the application's, when the clerk looked at it.
    pub(crate) async fn reverse(
        &self,
        clerk: &Principal,
        id: &str,
        revision: Option<i64>,
        key: &str,
        reason: &str,
    ) -> Result<Application> {
        let reason = read_reason(reason).map_err(Error::Invalid)?;
        let transaction = self.database.write().await?;
        let application = Application::named(&transaction, id).await?;
        application.refuse_if_erased()?;
        let note = Note { by: Some(clerk), words: &reason, value_date: None };
        let payment =
            super::of(&transaction, &application).await?.into_iter().find(|it| it.key == key);
        let refund =
            refunds::of(&transaction, &application).await?.into_iter().find(|it| it.key == key);
        let is_stale = revision.is_some_and(|seen| seen != application.revision);
        let amount_minor = match (payment, refund) {
            (Some(Payment { state: PaymentState::Reversed, .. }), _)
            | (_, Some(Refund { state: RefundState::Owed | RefundState::Cancelled, .. })) => {
                return Ok(transaction.commit().await.map(|()| application)?);
            }
            _ if is_stale => return Err(Error::Stale),
            (Some(payment), _) if payment.is_reversible() => {
                self.reverse_payment(&transaction, &application, &payment, note).await?;
                payment.amount_minor
            }
            (_, Some(refund)) if refund.state == RefundState::Repaid => {
                let stands = refund.payment(&transaction).await?.state == PaymentState::Succeeded;
                let state = if stands { RefundState::Owed } else { RefundState::Cancelled };
                self.move_refund(&transaction, &refund, state, note).await?;
                refund.amount_minor
            }
            _ => {
                return refuse(
                    "Give the id of one of this application's bank transfers or pretend payments, or of a refund that a clerk has marked as sent.",
                );
            }
        };
        let case = self.bear_loss(&transaction, &application, balance::REVERSED).await?;
        let change = Change::Reversed { amount_minor, reason };
        let application = self.advance(&transaction, application, case, clerk, change).await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }

    async fn reverse_payment(
        &self,
        transaction: &Transaction,
        application: &Application,
        payment: &Payment,
        note: Note<'_>,
    ) -> Result<()> {
        let (subject, amount) = (&payment.key, -payment.amount_minor.0);
        let update = sql("UPDATE payments SET state = 'reversed' WHERE idempotency_key = $1");
        update.bind(subject).run(transaction).await?;
        discrepancies::remove(transaction, subject).await?;
        let (position, split) = ledger::last_move(transaction, payment, subject).await?;
        let (kind, split, reverses) = (ledger::Kind::Reversal, split.times(-1), Some(position));
        let entry = Entry {
            kind,
            subject,
            state: "reversed",
            amount,
            moved: amount,
            split,
            reverses,
            note,
        };
        self.enter(transaction, payment, entry).await?;

        for refund in refunds::of(transaction, application).await? {
            let is_unsent = matches!(refund.state, RefundState::Owed | RefundState::Held);
            if is_unsent && refund.payment == payment.key {
                self.move_refund(transaction, &refund, RefundState::Cancelled, Note::default())
                    .await?;
            }
        }
        Ok(())
    }

    /// Takes it off the list. Of a refund that is held, `to_send` becomes the clerk's to send.
    pub(crate) async fn settle_discrepancy(
        &self,
        clerk: &Principal,
        shown: &Discrepancy,
        to_send: Cents,
        reason: &str,
    ) -> Result<()> {
        let reason = read_reason(reason).map_err(Error::Invalid)?;
        let transaction = self.database.write().await?;
        let Some(Discrepancy { id, kind, application_id, amount_minor, currency, .. }) =
            discrepancies::find(&transaction, &shown.id).await?
        else {
            return Ok(transaction.commit().await?);
        };
        if (kind, amount_minor) != (shown.kind, shown.amount_minor) {
            return Err(Error::Stale);
        }
        if kind == Kind::RefundStuck {
            return refuse(
                "This refund is still being tried. It leaves the list when the provider takes it.",
            );
        }
        let held =
            Refund::find(&transaction, &id).await?.filter(|it| it.state == RefundState::Held);
        let most = held.as_ref().map_or(Cents::ZERO, |it| it.amount_minor);
        if to_send > most {
            let advice = format!("No more than {} of it can be refunded.", currency.show(most));
            return Err(Error::Invalid(Refusal::because(advice)));
        }
        discrepancies::remove(&transaction, &id).await?;
        let Some(application_id) = application_id else { return Ok(transaction.commit().await?) };

        let application = Application::existing(&transaction, &application_id).await?;
        // Nothing would erase them any more.
        let reason = if application.is_erased() { String::new() } else { reason };
        let note = Note { by: Some(clerk), words: &reason, value_date: None };
        if let Some(refund) = held {
            self.move_refund(&transaction, &refund, RefundState::Cancelled, Note::default())
                .await?;
            let payment = refund.payment(&transaction).await?;
            for (amount, state) in
                [(to_send, RefundState::Owed), (most - to_send, RefundState::Settled)]
            {
                self.add_refund(&transaction, &application.case, &payment, amount, state).await?;
            }
        }
        if let Some(payment) = ledger::last_payment(&transaction, &application).await? {
            let (subject, state, amount) = (&id, &kind.to_string(), amount_minor.0);
            let entry = Entry {
                kind: ledger::Kind::Settlement,
                subject,
                state,
                amount,
                note,
                ..Entry::default()
            };
            self.enter(&transaction, &payment, entry).await?;
        }
        let written_off = if kind == Kind::Shortfall { amount_minor } else { Cents::ZERO };
        let case = application.case.write_off(written_off);
        self.advance(
            &transaction,
            application,
            case,
            clerk,
            Change::Settled { amount_minor, reason },
        )
        .await?;
        Ok(transaction.commit().await?)
    }
}
