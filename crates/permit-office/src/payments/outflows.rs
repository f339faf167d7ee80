//! Money that leaves a charge at Stripe with no order of ours: a dispute, or a refund in the dashboard.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};
use permit_providers::{Outflow, RETURNED_OUTSIDE};

use super::{handle::Payments, refunds::hold};
use crate::{
    cases::{locking, money},
    model::{
        application::Application,
        discrepancy::DiscrepancyId,
        ids::PaymentId,
        outflow::{self, RefundEffect},
        payment::Payment,
    },
    store::{self, discrepancies, ledger, refunds, restores},
};

/// Books the payment's outflows, and holds or releases its refunds. Says whether all is done.
pub async fn follow(payments: &Payments, key: &PaymentId) -> Result<bool> {
    let payment = store::payments::find(&payments.database, key).await?;
    let (Some(stripe), Some(payment)) = (payments.stripe(), payment) else {
        return Ok(true);
    };
    let (outflows, mut is_complete) = stripe.outflows(payment.as_attempt()).await;

    let (transaction, now) = (payments.database.write().await?, payments.cases.clock.now());
    let application = locking::existing(&transaction, &payment.application_id).await?;
    let before = ledger::outflows(&transaction, &payment).await?;
    for outflow in &outflows {
        book(&transaction, &application, &payment, outflow, now).await?;
    }
    let after = ledger::outflows(&transaction, &payment).await?;
    for refund in refunds::of(&transaction, &application.id).await? {
        match outflow::effect_on(&refund, &payment, &before, &after) {
            Some(RefundEffect::Hold) => {
                hold(&transaction, &refund, &payment, RETURNED_OUTSIDE, now).await?;
            }
            // No refund is ordered until a restore is settled, so it stays held until then.
            Some(RefundEffect::Release) if restores::is_marked(&transaction).await? => {
                is_complete = false;
            }
            // Under a new key, since Stripe would replay its refusal of the old key.
            Some(RefundEffect::Release) => {
                money::cancel_refund(&transaction, &refund, now).await?;
                let (case, amount) = (&application.case, refund.amount_minor);
                money::order_refund(&transaction, case, &payment, amount, now).await?;
            }
            None => {}
        }
    }
    transaction.commit().await.map(|()| is_complete)
}

async fn book(
    transaction: &Transaction,
    application: &Application,
    payment: &Payment,
    outflow: &Outflow,
    now: Timestamp,
) -> Result<()> {
    let entry = outflow::entry(outflow, &ledger::outflows(transaction, payment).await?);
    let is_news = entry.is_some();
    if let Some(entry) = entry {
        ledger::add(transaction, payment, entry, now).await?;
    }
    let id = DiscrepancyId::from(outflow.id.as_str());
    if outflow.is_over {
        return discrepancies::remove(transaction, &id).await;
    }
    // A discrepancy that a clerk has settled comes back only if money moves again.
    if is_news || discrepancies::find(transaction, &id).await?.is_some() {
        money::list_discrepancy(transaction, &outflow::discrepancy(outflow, application)).await?;
    }
    Ok(())
}
