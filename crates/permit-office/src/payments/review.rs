//! At the start: brings the stored payments into line with this version and this config.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::handle::Payments;
use crate::{
    cases::{Cases, money},
    model::{
        application::Application,
        discrepancy::{Discrepancy, DiscrepancyKind},
        history::Change,
        ids::ApplicationId,
        ledger::Note,
        payment::{PaymentState, Provider},
        principal::Principal,
        refund::RefundState,
        settling::SettlingJob,
        transfer::statement_key,
    },
    store::{applications, ledger, locks::APPLICATION, payment_review, payments, settling},
};

const CASES_PER_TRANSACTION: usize = 50;

impl Payments {
    /// Completes the payments that an earlier version stored, with what only the config can tell.
    pub async fn classify(&self) -> Result<()> {
        loop {
            let found = payment_review::unclassified(&self.database).await?;
            if found.is_empty() {
                return Ok(());
            }
            let transaction = self.database.write().await?;
            APPLICATION.take(&transaction, found.iter().map(|it| &it.application_id)).await?;
            let mut due = payment_review::unclassified(&transaction).await?;
            due.retain(|it| APPLICATION.is_held(&transaction, &it.application_id));
            for payment in due {
                let is_a_line = payment.provider == Provider::Transfer
                    && payment.method != payment.key.as_str();
                let line = is_a_line.then(|| statement_key(&payment.method));
                let pretend = self.settings.is_pretend_at(payment.provider);
                payment_review::classify(&transaction, &payment.key, pretend, line).await?;
            }
            transaction.commit().await?;
        }
    }

    /// When the service starts: no clerk is to pay out pretend money, or money that a dispute has
    /// taken or that is due, and pretend money that holds a place in a live office is listed.
    pub async fn review(&self) -> Result<()> {
        self.classify().await?;
        let (database, now) = (&self.database, self.cases.clock.now());
        let mut doubtful = BTreeSet::from_iter(payment_review::owed_or_mixed(database).await?);
        if !self.settings.is_pretend() {
            doubtful.extend(payment_review::with_unsettled_pretend(database, now).await?);
        }
        for batch in Vec::from_iter(doubtful).chunks(CASES_PER_TRANSACTION) {
            let transaction = database.write().await?;
            APPLICATION.take(&transaction, batch).await?;
            for id in batch {
                self.review_case(&transaction, id).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Each step looks for itself whether it is needed, since another node may have done it.
    async fn review_case(&self, transaction: &Transaction, id: &ApplicationId) -> Result<()> {
        let (cases, now) = (&self.cases, self.cases.clock.now());
        let application = applications::existing(transaction, id).await?;
        review_owed_refunds(transaction, &application, now).await?;
        let application = offset_stored_case(cases, transaction, application).await?;
        separate_pretend_lines(transaction, &application, cases.clock.now()).await?;
        if !self.settings.is_pretend() && application.case.status().holds_the_place() {
            list_pretend_payments(transaction, &application, now).await?;
        }
        Ok(())
    }
}

/// A real charge gets a look at its disputes. The owed refunds of a pretend charge count as sent.
async fn review_owed_refunds(
    transaction: &Transaction,
    application: &Application,
    now: Timestamp,
) -> Result<()> {
    for refund in money::owed(transaction, application).await? {
        let payment = payments::existing(transaction, &refund.payment).await?;
        if payment.provider.is_by_hand() {
            continue;
        }
        if payment.pretend {
            money::move_refund(transaction, &refund, RefundState::Succeeded, Note::default(), now)
                .await?;
        } else {
            settling::schedule(transaction, &SettlingJob::Outflows(payment.key), now).await?;
        }
    }
    Ok(())
}

/// An earlier version left cases both due and owed. A case that is owed from a charge is left
/// out, since a dispute may have taken that money.
async fn offset_stored_case(
    cases: &Cases,
    transaction: &Transaction,
    application: Application,
) -> Result<Application> {
    let (case, owed) = (application.case.clone(), money::owed(transaction, &application).await?);
    if owed.is_empty() || case.status().is_finished() || case.bill_to_pay().is_err() {
        return Ok(application);
    }
    for refund in &owed {
        if !payments::existing(transaction, &refund.payment).await?.provider.is_by_hand() {
            return Ok(application);
        }
    }
    let amount_minor = case.due().min(owed.iter().map(|it| it.amount_minor).sum());
    let change = Change::Offset { amount_minor };
    cases.advance(transaction, application, case, &Principal::office(), change).await
}

/// The migration could not tell real money from pretend, and booked each case's lines as one.
async fn separate_pretend_lines(
    transaction: &Transaction,
    application: &Application,
    now: Timestamp,
) -> Result<()> {
    let mut taken = payments::of(transaction, &application.id).await?;
    taken.retain(|it| it.state == PaymentState::Succeeded);
    if taken.iter().all(|it| it.pretend == taken[0].pretend) {
        return Ok(());
    }
    let real = money::holdings(transaction, application).await?.held_in_real_money();
    let lines = ledger::fee_lines(transaction, &application.id).await?;
    let booked: i64 = lines.iter().filter(|it| !it.line.pretend).map(|it| it.amount).sum();
    if booked != real.0 {
        money::book_fee_lines(transaction, &application.case, application, now).await?;
    }
    Ok(())
}

async fn list_pretend_payments(
    transaction: &Transaction,
    application: &Application,
    now: Timestamp,
) -> Result<()> {
    for payment in payment_review::unsettled_pretend(transaction, &application.id, now).await? {
        let (kind, cause) = (DiscrepancyKind::PretendPayment, payment.provider.to_string());
        let pretend =
            Discrepancy::of(application, &payment.key, kind, &cause, payment.amount_minor);
        money::list_discrepancy(transaction, &pretend).await?;
    }
    Ok(())
}
