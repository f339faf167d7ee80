//! The questions that a stateless host has answered.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction, sql};

/// Says whether the question was new.
pub async fn insert(
    transaction: &Transaction,
    question: &str,
    expires_at: Timestamp,
) -> Result<bool> {
    let insertion =
        sql("INSERT INTO answered (question, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING");
    Ok(insertion.bind(question).bind(expires_at).run(transaction).await? == 1)
}
