//! Finding what is old, and erasing it.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{application::Application, ids::ApplicationId};

/// Each takes the application's id. An event repeats the clerk's words, and a transfer's line on
/// the bank statement may name the payer.
const ERASURES: &[&str] = &[
    "DELETE FROM documents WHERE application_id = $1",
    "DELETE FROM tickets WHERE application_id = $1",
    "DELETE FROM slips WHERE application_id = $1",
    "DELETE FROM subscriptions WHERE application_id = $1",
    "DELETE FROM receipts WHERE application_id = $1",
    "DELETE FROM events WHERE application_id = $1",
    "UPDATE payments SET method = idempotency_key, statement_key = NULL WHERE application_id = $1",
    // The lines of a bill's first version are the catalogue's.
    "UPDATE ledger_notes SET words = '' WHERE position IN
         (SELECT position FROM ledger WHERE application_id = $1 AND (kind <> 'fee_line' OR subject <> '1'))",
];

/// Leaves out an application whose money is still on its way.
pub async fn erasable(
    reader: &Reader,
    closed_by: Timestamp,
    most: u32,
) -> Result<Vec<Application>> {
    sql("SELECT * FROM applications WHERE closed_at <= $1
         AND NOT EXISTS (SELECT 1 FROM refunds WHERE application_id = id AND refunds.state IN ('unresolved', 'owed', 'held'))
         AND NOT EXISTS (SELECT 1 FROM payments WHERE application_id = id AND payments.state = 'unresolved')
         ORDER BY closed_at LIMIT $2")
        .bind(closed_by)
        .bind(most)
        .all(reader)
        .await
}

/// Erases all that is personal, except in the application's case and its history.
pub async fn erase_details(transaction: &Transaction, id: &ApplicationId) -> Result<()> {
    for erasure in ERASURES {
        sql(erasure).bind(id).execute(transaction).await?;
    }
    Ok(())
}
