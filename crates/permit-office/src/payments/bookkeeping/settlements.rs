//! Takes a discrepancy off the list, once a clerk has dealt with it.

use permit_rules::{Cents, Refusal, read_reason};

use super::handle::Bookkeeping;
use crate::{
    cases::money,
    model::{
        discrepancy::{Discrepancy, DiscrepancyKind},
        error::{Error, Result, refuse},
        history::Change,
        ledger::{Entry, Note},
        principal::Principal,
        refund::RefundState,
    },
    store::{applications, discrepancies, ledger, payments, refunds},
};

impl Bookkeeping {
    /// Of a refund that is held, `to_send` becomes the clerk's to send.
    pub async fn settle_discrepancy(
        &self,
        clerk: &Principal,
        shown: &Discrepancy,
        to_send: Cents,
        reason: &str,
    ) -> Result<()> {
        let reason = read_reason(reason).map_err(Error::Invalid)?;
        let (transaction, now) = (self.database.write().await?, self.cases.clock.now());
        let Some(listed) = discrepancies::find(&transaction, &shown.id).await? else {
            return Ok(transaction.commit().await?);
        };
        let Discrepancy { kind, amount_minor, currency, .. } = listed;
        if (kind, amount_minor) != (shown.kind, shown.amount_minor) {
            return Err(Error::Stale);
        }
        if kind == DiscrepancyKind::RefundStuck {
            return refuse(
                "This refund is still being tried. It leaves the list when the provider takes it.",
            );
        }
        let refund = refunds::find(&transaction, &listed.id.as_str().into()).await?;
        let held = refund.filter(|it| it.state == RefundState::Held);
        let most = held.as_ref().map_or(Cents::ZERO, |it| it.amount_minor);
        if to_send > most {
            let advice = format!("No more than {} of it can be refunded.", currency.show(most));
            return Err(Error::Invalid(Refusal::because(advice)));
        }
        discrepancies::remove(&transaction, &listed.id).await?;
        let Some(id) = &listed.application_id else { return Ok(transaction.commit().await?) };

        let application = applications::existing(&transaction, id).await?;
        // Nothing would erase the clerk's words any more.
        let reason = if application.is_erased() { String::new() } else { reason };
        if let Some(refund) = held {
            money::cancel_refund(&transaction, &refund, now).await?;
            let payment = payments::existing(&transaction, &refund.payment).await?;
            let parts = [(to_send, RefundState::Owed), (most - to_send, RefundState::Settled)];
            for (amount, state) in parts {
                money::add_refund(&transaction, &application.case, &payment, amount, state, now)
                    .await?;
            }
        }
        if let Some(payment) = money::last_payment(&transaction, &application).await? {
            let note = Note { by: Some(clerk), words: &reason, value_date: None };
            ledger::add(&transaction, &payment, Entry::settlement(&listed, note), now).await?;
        }
        let written_off =
            if kind == DiscrepancyKind::Shortfall { amount_minor } else { Cents::ZERO };
        let case = application.case.write_off(written_off);
        let change = Change::Settled { amount_minor, reason };
        self.cases.advance(&transaction, application, case, clerk, change).await?;
        Ok(transaction.commit().await?)
    }
}
