//! At the start: brings the stored payments into line with this version and this config.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::handle::Payments;
use crate::{
    cases::{Cases, money},
    model::{
        discrepancy::{Discrepancy, DiscrepancyKind},
        history::Change,
        ledger::Note,
        payment::Provider,
        principal::Principal,
        refund::RefundState,
        settling::SettlingJob,
        transfer::statement_key,
    },
    store::{applications, ledger, payment_review, settling},
};

impl Payments {
    /// Completes the payments that an earlier version stored, with what only the config can tell.
    pub async fn classify(&self) -> Result<()> {
        while payment_review::has_unclassified(&self.database).await? {
            let transaction = self.database.write().await?;
            for payment in payment_review::unclassified(&transaction).await? {
                let is_a_line = payment.provider == Provider::Transfer
                    && payment.method != payment.key.as_str();
                let line = is_a_line.then(|| statement_key(&payment.method));
                let pretend = self.settings.is_pretend_at(payment.provider);
                payment_review::classify(&transaction, &payment.key, pretend, line).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    /// When the service starts: no clerk is to pay out pretend money, or money that a dispute has
    /// taken or that is due, and pretend money that holds a place in a live office is listed.
    pub async fn review(&self) -> Result<()> {
        self.classify().await?;
        let (transaction, now) = (self.database.write().await?, self.cases.clock.now());
        review_owed_refunds(&transaction, now).await?;
        offset_stored_cases(&self.cases, &transaction).await?;
        separate_pretend_lines(&transaction, self.cases.clock.now()).await?;
        if !self.settings.is_pretend() {
            list_pretend_payments(&transaction, now).await?;
        }
        transaction.commit().await
    }
}

/// A real charge gets a look at its disputes. The owed refunds of a pretend charge count as sent.
async fn review_owed_refunds(transaction: &Transaction, now: Timestamp) -> Result<()> {
    for payment in payment_review::charges_with_owed_refunds(transaction).await? {
        if !payment.pretend {
            settling::schedule(transaction, &SettlingJob::Outflows(payment.key), now).await?;
            continue;
        }
        let application = applications::existing(transaction, &payment.application_id).await?;
        let owed = money::owed(transaction, &application).await?;
        for refund in owed.iter().filter(|it| it.payment == payment.key) {
            money::move_refund(transaction, refund, RefundState::Succeeded, Note::default(), now)
                .await?;
        }
    }
    Ok(())
}

/// An earlier version left cases both due and owed. A case that is owed from a charge is left
/// out, since a dispute may have taken that money.
async fn offset_stored_cases(cases: &Cases, transaction: &Transaction) -> Result<()> {
    for application in payment_review::owed_from_transfers(transaction).await? {
        let case = application.case.clone();
        if case.bill_to_pay().is_ok() {
            let owed = money::owed(transaction, &application).await?;
            let amount_minor = case.due().min(owed.iter().map(|it| it.amount_minor).sum());
            let change = Change::Offset { amount_minor };
            cases.advance(transaction, application, case, &Principal::office(), change).await?;
        }
    }
    Ok(())
}

/// The migration could not tell real money from pretend, and booked each case's lines as one.
async fn separate_pretend_lines(transaction: &Transaction, now: Timestamp) -> Result<()> {
    for application in payment_review::with_mixed_money(transaction).await? {
        let real = money::holdings(transaction, &application).await?.held_in_real_money();
        let lines = ledger::fee_lines(transaction, &application.id).await?;
        let booked: i64 = lines.iter().filter(|it| !it.line.pretend).map(|it| it.amount).sum();
        if booked != real.0 {
            money::book_fee_lines(transaction, &application.case, &application, now).await?;
        }
    }
    Ok(())
}

async fn list_pretend_payments(transaction: &Transaction, now: Timestamp) -> Result<()> {
    for payment in payment_review::unsettled_pretend(transaction, now).await? {
        let application = applications::existing(transaction, &payment.application_id).await?;
        if application.case.status().holds_the_place() {
            let (kind, cause) = (DiscrepancyKind::PretendPayment, payment.provider.to_string());
            let pretend =
                Discrepancy::of(&application, &payment.key, kind, &cause, payment.amount_minor);
            money::list_discrepancy(transaction, &pretend).await?;
        }
    }
    Ok(())
}
