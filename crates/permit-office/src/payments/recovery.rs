//! After a restore, copies from Stripe's books what ours have lost. Until that is done, no payment
//! starts, no refund is ordered and nothing lapses.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};
use permit_providers::{Books, Charge};
use permit_rules::Cents;

use super::{arrivals, handle::Payments};
use crate::{
    cases::money,
    model::{
        application::Application,
        discrepancy::{Discrepancy, DiscrepancyKind, RESTORE},
        history::{Change, Consent},
        ledger::Note,
        payment::Provider,
        principal::Principal,
        settling::SettlingJob,
    },
    store::{self, applications, payment_recovery, restores, settling},
};

/// Says whether it is done. Safe to repeat.
pub async fn recover(payments: &Payments) -> Result<bool> {
    let (database, clock) = (&payments.database, &payments.cases.clock);
    let Some(since) = restores::unsettled_since(database).await? else { return Ok(true) };
    let Some(books) = books_since(payments, since).await? else {
        tracing::error!(%since, "the restored office takes no payment until Stripe has answered");
        return Ok(false);
    };
    let transaction = database.write().await?;
    for charge in &books.charges {
        recover_charge(payments, &transaction, charge, &books).await?;
    }
    // Any change since the restore may have called for a refund, and none was ordered.
    let mut to_balance =
        BTreeSet::from_iter(payment_recovery::changed_since(&transaction, since).await?);
    for repayment in &books.repayments {
        if let Some(id) = payment_recovery::add_refund(&transaction, repayment).await? {
            // The job finds how far the refund has got, and books it.
            let job = SettlingJob::Refund(repayment.key.as_str().into());
            settling::schedule(&transaction, &job, clock.now()).await?;
            to_balance.insert(id);
        }
    }
    restores::unmark(&transaction, since).await?;
    for id in &to_balance {
        let application = applications::existing(&transaction, id).await?;
        balance(&transaction, &application, clock.now()).await?;
    }
    transaction.commit().await?;
    tracing::info!(%since, "the restored office has settled its payments");
    Ok(true)
}

/// `None` if Stripe cannot say. The sandbox's books were restored with ours.
async fn books_since(payments: &Payments, since: Timestamp) -> Result<Option<Books>> {
    let Some(stripe) = payments.stripe() else { return Ok(Some(Books::default())) };
    let followed = payment_recovery::open_checkouts(&payments.database).await?;
    Ok(stripe.books_since(since, &followed).await)
}

async fn recover_charge(
    payments: &Payments,
    transaction: &Transaction,
    charge: &Charge,
    books: &Books,
) -> Result<()> {
    if store::payments::find(transaction, &charge.key.as_str().into()).await?.is_none() {
        let Some(application) =
            applications::find(transaction, &charge.application_id.as_str().into()).await?
        else {
            return match Discrepancy::of_stray(charge, books) {
                Some(stray) => money::list_discrepancy(transaction, &stray).await,
                None => Ok(()),
            };
        };
        recover_attempt(payments, transaction, application, charge).await?;
    }
    if charge.is_taken
        && let Some(payment) = payment_recovery::mark_taken(transaction, charge).await?
    {
        let stripe = Principal::provider(Provider::Stripe);
        arrivals::book(&payments.cases, transaction, &payment, &stripe, Note::default()).await?;
    }
    Ok(())
}

async fn recover_attempt(
    payments: &Payments,
    transaction: &Transaction,
    application: Application,
    charge: &Charge,
) -> Result<()> {
    let (cases, pretend) = (&payments.cases, payments.settings.is_pretend_at(Provider::Stripe));
    // An earlier attempt must have ended for this one to start.
    payment_recovery::cancel_unresolved(transaction, &application.id).await?;
    payment_recovery::add_attempt(transaction, &application.id, charge, pretend).await?;
    let job = SettlingJob::Attempt(charge.key.as_str().into());
    settling::schedule(transaction, &job, cases.clock.now()).await?;

    // No attempt starts without the citizen's yes to that very bill.
    if let Ok(case) = application.case.consent(charge.bill_version) {
        let (bill_version, amount_minor) = (charge.bill_version, case.due());
        let change = Change::FeesAgreed { bill_version, amount_minor, how: Consent::Recovered };
        cases.advance(transaction, application, case, &Principal::office(), change).await?;
    }
    Ok(())
}

async fn balance(
    transaction: &Transaction,
    application: &Application,
    now: Timestamp,
) -> Result<()> {
    let missing = money::missing(transaction, application).await?;
    if missing > Cents::ZERO {
        let kind = DiscrepancyKind::UnexplainedRefund;
        let unexplained = Discrepancy::of(application, &application.id, kind, RESTORE, missing);
        money::list_discrepancy(transaction, &unexplained).await?;
    }
    money::balance(transaction, &application.case, application, now).await
}
