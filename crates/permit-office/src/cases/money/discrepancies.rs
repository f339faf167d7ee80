//! Keeps the list of money that does not add up.

use lasthop_db::{Result, Transaction};
use permit_rules::Cents;

use crate::{
    model::{
        application::Application,
        discrepancy::{Discrepancy, DiscrepancyId, DiscrepancyKind, REVERSED, SENT_ANYWAY},
        holdings::Holdings,
        payment::PaymentState,
    },
    store::{discrepancies, payments},
};

/// Puts it on the list, and warns in the log.
pub async fn list_discrepancy(transaction: &Transaction, discrepancy: &Discrepancy) -> Result<()> {
    let Discrepancy { id, kind, cause, about, amount_minor, currency, .. } = discrepancy;
    let (id, amount) = (id.as_str(), currency.of(*amount_minor).to_string());
    tracing::warn!(id, %kind, cause, about, amount, "see `permit-office discrepancies`");
    discrepancies::put(transaction, discrepancy).await
}

/// Lists each refund that no payment covers, and removes those that are covered again.
pub async fn update_uncovered(
    transaction: &Transaction,
    application: &Application,
    holdings: &Holdings,
) -> Result<()> {
    for (refund, amount) in &holdings.uncovered {
        if *amount == Cents::ZERO {
            discrepancies::remove(transaction, &(&refund.key).into()).await?;
            continue;
        }
        let payment = payments::existing(transaction, &refund.payment).await?;
        let cause = if payment.state == PaymentState::Reversed { REVERSED } else { SENT_ANYWAY };
        let kind = DiscrepancyKind::RefundWithoutPayment;
        let uncovered = Discrepancy::of(application, &refund.key, kind, cause, *amount);
        list_discrepancy(transaction, &uncovered).await?;
    }
    Ok(())
}

/// The discrepancy under the application's own id, if there is one, is what the case counts as paid
/// and the office lacks.
pub async fn update_shortfall(
    transaction: &Transaction,
    application: &Application,
    missing: Cents,
) -> Result<()> {
    let id = DiscrepancyId::from(&application.id);
    if missing == Cents::ZERO {
        return discrepancies::remove(transaction, &id).await;
    }
    discrepancies::set_amount(transaction, &id, missing).await
}
