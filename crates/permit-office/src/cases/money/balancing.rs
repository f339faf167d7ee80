//! Keeps what the office holds for a case equal to what the case has paid.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};
use permit_rules::Case;

use super::{
    allocation::allocate,
    discrepancies::{update_shortfall, update_uncovered},
    refunds::order_refund,
    totals::holdings,
};
use crate::model::application::Application;

/// After a transition: refunds down to what the case has paid, and books what the rest is for.
/// A step that is repeated after a restore refunds nothing twice.
pub async fn balance(
    transaction: &Transaction,
    before: &Case,
    after: &Application,
    now: Timestamp,
) -> Result<()> {
    let holdings = holdings(transaction, after).await?;
    update_uncovered(transaction, after, &holdings).await?;
    update_shortfall(transaction, after, after.case.paid() - holdings.held()).await?;
    for (payment, surplus) in holdings.surplus_over(after.case.paid()) {
        order_refund(transaction, &after.case, payment, surplus, now).await?;
    }
    allocate(transaction, before, after, now).await
}
