//! Uses the refunds that a clerk has yet to send to cover what is due, or what has been lost.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};
use permit_rules::{Case, Cents};

use super::{
    discrepancies::list_discrepancy,
    refunds::{add_refund, cancel_refund},
    totals::{held, holdings, missing, owed},
};
use crate::{
    model::{
        application::Application,
        balance,
        discrepancy::{Discrepancy, DiscrepancyKind},
        history::Change,
        refund::RefundState,
    },
    store::payments,
};

/// Before a transition is stored: gives `case` with the owed refunds counted towards what is due.
pub async fn offset(
    transaction: &Transaction,
    application: &Application,
    mut case: Case,
    change: &Change,
    now: Timestamp,
) -> Result<Case> {
    let is_reopened = matches!(change, Change::Reopened { .. });
    if is_reopened {
        case = case.without(case.paid() - held(transaction, application).await?);
    } else if case.bill_to_pay().is_err() {
        return Ok(case);
    }
    let after = balance::offset(&case, &owed(transaction, application).await?, is_reopened);
    offset_refunds(transaction, application, &after, after.paid() - case.paid(), now).await?;
    Ok(after)
}

/// Gives the case as it is once money has turned out to be gone. Refunds that are still owed
/// take its place. The rest is due again, or is a shortfall if the case has ended.
pub async fn cover_loss(
    transaction: &Transaction,
    application: &Application,
    cause: &str,
    now: Timestamp,
) -> Result<Case> {
    let case = &application.case;
    let holdings = holdings(transaction, application).await?;
    let lacking = (case.paid() - holdings.held()) + holdings.deficit();
    offset_refunds(transaction, application, case, lacking, now).await?;
    let missing = missing(transaction, application).await?;
    let permit = case.without_change().filter(|permit| permit.paid() > case.paid() - missing);
    if !case.status().is_finished() && permit.is_none() {
        return Ok(case.without(missing));
    }
    // If the permit itself lacks money, an open change to it ends.
    let case = permit.unwrap_or_else(|| case.clone());
    let missing = case.paid() - held(transaction, application).await?;
    if missing > Cents::ZERO {
        let kind = DiscrepancyKind::Shortfall;
        let shortfall = Discrepancy::of(application, &application.id, kind, cause, missing);
        list_discrepancy(transaction, &shortfall).await?;
    }
    Ok(case)
}

/// Takes up to `amount` off the refunds that a clerk has yet to send.
async fn offset_refunds(
    transaction: &Transaction,
    application: &Application,
    case: &Case,
    amount: Cents,
    now: Timestamp,
) -> Result<()> {
    for (refund, rest) in balance::offset_refunds(owed(transaction, application).await?, amount) {
        let payment = payments::existing(transaction, &refund.payment).await?;
        cancel_refund(transaction, &refund, now).await?;
        add_refund(transaction, case, &payment, rest, RefundState::Owed, now).await?;
    }
    Ok(())
}
