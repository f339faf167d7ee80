//! After a restore, copies from Stripe's books what ours have lost, one application at a time. Until
//! all are done, no payment starts, nothing lapses, and only the recovery orders refunds.

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction};
use permit_providers::{Books, Charge, Repayment};
use permit_rules::Cents;

use super::{handle::Payments, lost_charges::recover_charge};
use crate::{
    cases::money,
    model::{
        discrepancy::{Discrepancy, DiscrepancyKind, RESTORE},
        ids::ApplicationId,
        refund::RefundState,
        settling::SettlingJob,
    },
    store::{
        self, applications, changes,
        locks::{APPLICATION, NUMBERING, WHOLE},
        payment_recovery, restores, settling,
    },
};

const LATE_CHANGES_AT_ONCE: u32 = 50;
/// In which whoever has locked an application can finish.
const BETWEEN_ROUNDS: Duration = Duration::from_millis(10);

/// What Stripe's books have of one application.
#[derive(Default)]
struct Moved<'a> {
    charges: Vec<&'a Charge>,
    repayments: Vec<&'a Repayment>,
    /// Any change since the restore may have called for a refund, and none was ordered.
    has_changed: bool,
}

/// Says whether it is done. Safe to repeat.
pub async fn recover(payments: &Payments) -> Result<bool> {
    let database = &payments.database;
    let Some(since) = restores::unsettled_since(database).await? else { return Ok(true) };
    let Some(books) = books_since(payments, since).await? else {
        tracing::error!(%since, "the restored office takes no payment until Stripe has answered");
        return Ok(false);
    };
    let last_change = changes::latest_number(database).await?;
    for (id, moved) in by_application(database, &books, since).await? {
        let transaction = database.write().await?;
        APPLICATION.take(&transaction, [&id]).await?;
        recover_application(payments, &transaction, &id, &moved, &books).await?;
        transaction.commit().await?;
    }
    finish(payments, since, last_change).await?;
    tracing::info!(%since, "the restored office has settled its payments");
    Ok(true)
}

async fn by_application<'a>(
    reader: &Reader,
    books: &'a Books,
    since: Timestamp,
) -> Result<BTreeMap<ApplicationId, Moved<'a>>> {
    let (mut all, mut payers) = (BTreeMap::<ApplicationId, Moved>::new(), BTreeMap::new());
    for charge in &books.charges {
        let id = ApplicationId::from(charge.application_id.as_str());
        all.entry(id.clone()).or_default().charges.push(charge);
        payers.insert(&charge.id, id);
    }
    for repayment in &books.repayments {
        let stored = store::payments::with_charge(reader, &repayment.charge_id).await?;
        let payer = payers.get(&repayment.charge_id).cloned();
        if let Some(id) = stored.map(|it| it.application_id).or(payer) {
            all.entry(id).or_default().repayments.push(repayment);
        }
    }
    for id in payment_recovery::changed_since(reader, since).await? {
        all.entry(id).or_default().has_changed = true;
    }
    Ok(all)
}

/// A charge that it books is a change, which [`finish`] balances.
async fn recover_application(
    payments: &Payments,
    transaction: &Transaction,
    id: &ApplicationId,
    moved: &Moved<'_>,
    books: &Books,
) -> Result<()> {
    let (now, mut has_changed) = (payments.cases.clock.now(), moved.has_changed);
    for charge in &moved.charges {
        recover_charge(payments, transaction, charge, books).await?;
    }
    for repayment in &moved.repayments {
        if payment_recovery::add_refund(transaction, repayment).await? {
            // The job finds how far the refund has got, and books it.
            let job = SettlingJob::Refund(repayment.key.as_str().into());
            settling::schedule(transaction, &job, now).await?;
            has_changed = true;
        }
    }
    if has_changed { balance(transaction, id, now).await } else { Ok(()) }
}

/// Balances the applications that have changed meanwhile, and removes the mark with the last.
async fn finish(payments: &Payments, since: Timestamp, mut last_change: i64) -> Result<()> {
    loop {
        let (transaction, now) = (payments.database.write().await?, payments.cases.clock.now());
        NUMBERING.take(&transaction, WHOLE).await?;
        let late = changes::since(&transaction, last_change, LATE_CHANGES_AT_ONCE).await?;
        APPLICATION.take_free(&transaction, late.iter().map(|it| &it.id)).await?;
        let held = late.iter().take_while(|it| APPLICATION.is_held(&transaction, &it.id)).count();
        for change in &late[..held] {
            balance(&transaction, &change.id, now).await?;
            last_change = change.number;
        }
        if held == late.len() && held < LATE_CHANGES_AT_ONCE as usize {
            restores::unmark(&transaction, since).await?;
            return transaction.commit().await;
        }
        transaction.commit().await?;
        tokio::time::sleep(BETWEEN_ROUNDS).await;
    }
}

/// `None` if Stripe cannot say. The sandbox's books were restored with ours.
async fn books_since(payments: &Payments, since: Timestamp) -> Result<Option<Books>> {
    let Some(stripe) = payments.stripe() else { return Ok(Some(Books::default())) };
    let followed = payment_recovery::open_checkouts(&payments.database).await?;
    Ok(stripe.books_since(since, &followed).await)
}

/// For an application whose refunds at Stripe are all stored, so that none is ordered twice.
async fn balance(transaction: &Transaction, id: &ApplicationId, now: Timestamp) -> Result<()> {
    let application = &applications::existing(transaction, id).await?;
    let missing = money::missing(transaction, application).await?;
    if missing > Cents::ZERO {
        let kind = DiscrepancyKind::UnexplainedRefund;
        let unexplained = Discrepancy::of(application, &application.id, kind, RESTORE, missing);
        money::list_discrepancy(transaction, &unexplained).await?;
    }
    // Balancing alone would hold them back, since the database is still marked.
    let (case, holdings) = (&application.case, money::holdings(transaction, application).await?);
    for (payment, surplus) in holdings.surplus_over(case.paid()) {
        let state = RefundState::first(payment);
        money::add_refund(transaction, case, payment, surplus, state, now).await?;
    }
    money::balance(transaction, case, application, now).await
}
