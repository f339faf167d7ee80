//! Finds the payments that an earlier version or an earlier config has left in need of attention.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    ids::{ApplicationId, PaymentId},
    payment::Payment,
};

/// The next few hundred that are not yet marked as real or pretend.
pub async fn unclassified(reader: &Reader) -> Result<Vec<Payment>> {
    sql("SELECT * FROM payments WHERE pretend IS NULL LIMIT 500").all(reader).await
}

pub async fn classify(
    transaction: &Transaction,
    key: &PaymentId,
    pretend: bool,
    statement_key: Option<String>,
) -> Result<()> {
    sql("UPDATE payments SET pretend = $1, statement_key = $2 WHERE idempotency_key = $3")
        .bind(pretend)
        .bind(statement_key)
        .bind(key)
        .execute(transaction)
        .await
}

/// The applications that are owed a refund, or were paid with both real and pretend money.
pub async fn owed_or_mixed(reader: &Reader) -> Result<Vec<ApplicationId>> {
    sql("SELECT application_id FROM refunds WHERE state = 'owed'
         UNION SELECT application_id FROM payments p WHERE pretend = 1 AND state = 'succeeded' AND EXISTS (
             SELECT 1 FROM payments WHERE application_id = p.application_id AND pretend = 0 AND state = 'succeeded')")
        .all(reader)
        .await
}

/// The pretend payments of applications that are not closed, unless a clerk has settled them.
macro_rules! unsettled_pretend {
    ($columns:literal, $condition:literal) => {
        sql(concat!(
            "SELECT ", $columns, " FROM payments p JOIN applications a ON a.id = p.application_id
             WHERE pretend = 1 AND p.state = 'succeeded' AND (finished = 0 OR closed_at > $1) AND NOT EXISTS (
                 SELECT 1 FROM ledger WHERE ledger.application_id = a.id AND kind = 'settlement' AND subject = idempotency_key)",
            $condition
        ))
    };
}

pub async fn with_unsettled_pretend(reader: &Reader, now: Timestamp) -> Result<Vec<ApplicationId>> {
    unsettled_pretend!("a.id", "").bind(now).all(reader).await
}

pub async fn unsettled_pretend(
    reader: &Reader,
    id: &ApplicationId,
    now: Timestamp,
) -> Result<Vec<Payment>> {
    unsettled_pretend!("p.*", " AND a.id = $2").bind(now).bind(id).all(reader).await
}
