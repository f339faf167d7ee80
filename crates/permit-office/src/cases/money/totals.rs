//! Reads what the office holds, lacks and owes for a case.

use lasthop_db::{Reader, Result};
use permit_rules::{Case, Cents};

use crate::{
    model::{
        application::Application,
        discrepancy::DiscrepancyKind,
        holdings::Holdings,
        ids::ApplicationId,
        refund::{Refund, RefundState},
        split::Split,
    },
    store::{discrepancies, ledger, payments, refunds},
};

pub async fn holdings(reader: &Reader, application: &Application) -> Result<Holdings> {
    let settled = ledger::settled_refunds(reader, &application.id).await?;
    let refunds = refunds::of(reader, &application.id).await?;
    Ok(Holdings::new(payments::of(reader, &application.id).await?, refunds, &settled))
}

/// What has been taken for the case, less what is refunded.
pub async fn held(reader: &Reader, application: &Application) -> Result<Cents> {
    Ok(holdings(reader, application).await?.held())
}

/// What the case counts as paid and the office lacks. No refund can include it.
pub async fn missing(reader: &Reader, application: &Application) -> Result<Cents> {
    Ok(application.case.paid() - held(reader, application).await?)
}

/// The refunds that a clerk has yet to send.
pub async fn owed(reader: &Reader, application: &Application) -> Result<Vec<Refund>> {
    let mut refunds = refunds::of(reader, &application.id).await?;
    refunds.retain(|it| it.state == RefundState::Owed);
    Ok(refunds)
}

/// What the case counts as paid, less what the books have for it once its refunds are sent.
pub async fn unbooked(reader: &Reader, application: &ApplicationId, case: &Case) -> Result<Split> {
    Ok(Split::unbooked(case, &ledger::splits(reader, application).await?))
}

/// What is listed as missing from a case that has ended.
pub async fn shortfall(reader: &Reader, application: &Application) -> Result<Cents> {
    listed(reader, application, DiscrepancyKind::Shortfall).await
}

/// What is listed as sent back without a payment.
pub async fn overpaid(reader: &Reader, application: &Application) -> Result<Cents> {
    listed(reader, application, DiscrepancyKind::RefundWithoutPayment).await
}

async fn listed(
    reader: &Reader,
    application: &Application,
    kind: DiscrepancyKind,
) -> Result<Cents> {
    let all = discrepancies::of(reader, &application.id).await?;
    Ok(all.iter().filter(|it| it.kind == kind).map(|it| it.amount_minor).sum())
}
