//! Takes a discrepancy off the list, once a clerk has dealt with it.

use permit_rules::{Cents, read_reason};

use super::handle::Bookkeeping;
use crate::{
    cases::money,
    model::{
        discrepancy::Discrepancy,
        error::{Error, Result},
        history::Change,
        ledger::{Entry, Note},
        principal::Principal,
        settlement::{self, Settlement},
    },
    store::{applications, discrepancies, ledger, locks::APPLICATION, payments, refunds},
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
        // A discrepancy that has no application is only deleted, which needs no lock.
        APPLICATION.take(&transaction, &shown.application_id).await?;
        let Some(listed) = discrepancies::find(&transaction, &shown.id).await? else {
            return Ok(transaction.commit().await?);
        };
        let refund = refunds::find(&transaction, &listed.id.as_str().into()).await?;
        let Settlement { held, replacements, written_off } =
            Settlement::of(&listed, shown, refund, to_send)?;
        discrepancies::remove(&transaction, &listed.id).await?;
        let Some(id) = &listed.application_id else { return Ok(transaction.commit().await?) };

        let application = applications::existing(&transaction, id).await?;
        let reason = settlement::reason_to_store(&application, reason);
        if let Some(refund) = held {
            money::cancel_refund(&transaction, &refund, now).await?;
            let payment = payments::existing(&transaction, &refund.payment).await?;
            for (amount, state) in replacements {
                money::add_refund(&transaction, &application.case, &payment, amount, state, now)
                    .await?;
            }
        }
        if let Some(payment) = money::last_payment(&transaction, &application).await? {
            let note = Note { by: Some(clerk), words: &reason, value_date: None };
            ledger::add(&transaction, &payment, Entry::settlement(&listed, note), now).await?;
        }
        let case = application.case.write_off(written_off);
        let change = Change::Settled { amount_minor: listed.amount_minor, reason };
        self.cases.advance(&transaction, application, case, clerk, change).await?;
        Ok(transaction.commit().await?)
    }
}
