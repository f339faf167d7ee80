//! Finds the payments that an earlier version or an earlier config has left in need of attention.

use jiff::Timestamp;
use lasthop_db::{Query, Reader, Result, Transaction, sql};

use crate::model::{application::Application, ids::PaymentId, payment::Payment};

fn unclassified_query() -> Query {
    sql("SELECT * FROM payments WHERE pretend IS NULL LIMIT 500")
}

pub async fn has_unclassified(reader: &Reader) -> Result<bool> {
    unclassified_query().exists(reader).await
}

/// The next few hundred that are not yet marked as real or pretend.
pub async fn unclassified(reader: &Reader) -> Result<Vec<Payment>> {
    unclassified_query().all(reader).await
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

/// The payments through a provider of which a clerk is to send a refund.
pub async fn charges_with_owed_refunds(reader: &Reader) -> Result<Vec<Payment>> {
    sql("SELECT * FROM payments WHERE provider <> 'transfer'
             AND idempotency_key IN (SELECT payment FROM refunds WHERE state = 'owed')")
    .all(reader)
    .await
}

/// The unfinished applications that are owed refunds, all of them of transfers.
pub async fn owed_from_transfers(reader: &Reader) -> Result<Vec<Application>> {
    sql("SELECT * FROM applications WHERE finished = 0 AND id IN (
                 SELECT r.application_id FROM refunds r JOIN payments p ON p.idempotency_key = r.payment
                 WHERE r.state = 'owed' GROUP BY r.application_id
                 HAVING MIN(CASE WHEN provider = 'transfer' THEN 1 ELSE 0 END) = 1)")
        .all(reader)
        .await
}

/// The applications that were paid with both real and pretend money.
pub async fn with_mixed_money(reader: &Reader) -> Result<Vec<Application>> {
    sql("SELECT * FROM applications WHERE id IN (
                 SELECT application_id FROM payments p WHERE pretend = 1 AND state = 'succeeded' AND EXISTS (
                     SELECT 1 FROM payments WHERE application_id = p.application_id AND pretend = 0 AND state = 'succeeded'))")
        .all(reader)
        .await
}

/// The pretend payments of applications that are not closed, unless a clerk has settled them.
pub async fn unsettled_pretend(reader: &Reader, now: Timestamp) -> Result<Vec<Payment>> {
    sql("SELECT p.* FROM payments p JOIN applications a ON a.id = p.application_id
             WHERE pretend = 1 AND p.state = 'succeeded' AND (finished = 0 OR closed_at > $1) AND NOT EXISTS (
                 SELECT 1 FROM ledger WHERE ledger.application_id = a.id AND kind = 'settlement' AND subject = idempotency_key)")
        .bind(now)
        .all(reader)
        .await
}
