//! Puts a stored refund to its provider, and records what comes of it.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::handle::Payments;
use crate::{
    cases::{Cases, money},
    model::{
        discrepancy::{Discrepancy, DiscrepancyKind},
        history::Change,
        ids::RefundId,
        ledger::Note,
        outflow,
        payment::Payment,
        principal::Principal,
        refund::{Refund, RefundState, RefundStep},
        settling::SettlingJob,
    },
    store::{self, applications, discrepancies, ledger, locks::APPLICATION, refunds, settling},
};

/// Says whether the refund is settled.
pub async fn send(payments: &Payments, key: &RefundId) -> Result<bool> {
    let Payments { database, cases, providers, .. } = payments;
    let Some(refund) = refunds::find(database, key).await?.filter(Refund::is_with_the_provider)
    else {
        return Ok(true);
    };
    let payment = store::payments::existing(database, &refund.payment).await?;
    let has_outflow = outflow::has_left(&ledger::outflows(database, &payment).await?);
    let answer = providers.refund(&refund, &payment, has_outflow).await?;

    let (transaction, now) = (database.write().await?, cases.clock.now());
    APPLICATION.take(&transaction, [&payment.application_id]).await?;
    let Some(refund) = refunds::find(&transaction, key).await?.filter(Refund::is_with_the_provider)
    else {
        return transaction.commit().await.map(|()| true);
    };
    let is_settled = answer.is_final();
    let step = refund.step(&payment, answer, now);
    take_step(cases, &transaction, &refund, &payment, step, now).await?;
    transaction.commit().await.map(|()| is_settled)
}

async fn take_step(
    cases: &Cases,
    transaction: &Transaction,
    refund: &Refund,
    payment: &Payment,
    step: RefundStep,
    now: Timestamp,
) -> Result<()> {
    let move_to = |state| money::move_refund(transaction, refund, state, Note::default(), now);
    let application = || applications::existing(transaction, &payment.application_id);
    match step {
        RefundStep::Nothing => Ok(()),
        RefundStep::MarkSent => move_to(RefundState::Succeeded).await,
        RefundStep::ClearStuck => discrepancies::remove(transaction, &(&refund.key).into()).await,
        RefundStep::ListAsStuck(cause) => {
            list(transaction, refund, payment, DiscrepancyKind::RefundStuck, cause).await
        }
        RefundStep::Drop => {
            move_to(RefundState::Settled).await?;
            let application = application().await?;
            money::allocate(transaction, &application.case, &application, now).await
        }
        RefundStep::LeaveToClerk => {
            tracing::warn!(
                refund = refund.key.as_str(),
                "a refund has come back, so a clerk must send it"
            );
            move_to(RefundState::Owed).await?;
            let application = application().await?;
            let (case, provider) =
                (application.case.clone(), Principal::provider(payment.provider));
            let change = Change::RefundFailed { amount_minor: refund.amount_minor };
            cases.advance(transaction, application, case, &provider, change).await.map(drop)
        }
        RefundStep::Hold(cause) => {
            hold(transaction, refund, payment, &cause, now).await?;
            settling::schedule(transaction, &SettlingJob::Outflows(payment.key.clone()), now).await
        }
    }
}

/// For a refund whose money the citizen may have already.
pub async fn hold(
    transaction: &Transaction,
    refund: &Refund,
    payment: &Payment,
    cause: &str,
    now: Timestamp,
) -> Result<()> {
    money::move_refund(transaction, refund, RefundState::Held, Note::default(), now).await?;
    list(transaction, refund, payment, DiscrepancyKind::RefundHeld, cause).await
}

async fn list(
    transaction: &Transaction,
    refund: &Refund,
    payment: &Payment,
    kind: DiscrepancyKind,
    cause: &str,
) -> Result<()> {
    let application = applications::existing(transaction, &payment.application_id).await?;
    let discrepancy = Discrepancy::of(&application, &refund.key, kind, cause, refund.amount_minor);
    money::list_discrepancy(transaction, &discrepancy).await
}
