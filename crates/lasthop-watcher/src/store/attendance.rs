//! When a node last listened to each source, and which subscriptions went unheard.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{ids::SubscriptionId, source::SourceName};

pub async fn was_attended(
    reader: &Reader,
    source: &SourceName,
    within: RangeInclusive<Timestamp>,
) -> Result<bool> {
    sql("SELECT source FROM attendance WHERE source = $1 AND seen_at BETWEEN $2 AND $3")
        .bind(source)
        .bind(*within.start())
        .bind(*within.end())
        .exists(reader)
        .await
}

pub async fn attend(transaction: &Transaction, source: &SourceName, now: Timestamp) -> Result<()> {
    sql("INSERT INTO attendance (source, seen_at) VALUES ($1, $2)
         ON CONFLICT (source) DO UPDATE SET seen_at = $2")
    .bind(source)
    .bind(now)
    .execute(transaction)
    .await
}

/// Marks the source's subscriptions to events that have no cursor to go back to.
pub async fn mark_unattended(transaction: &Transaction, source: &SourceName) -> Result<()> {
    sql("UPDATE subscriptions SET was_unattended = 1
                 WHERE source = $1 AND cursor IS NULL AND (remote_id IS NOT NULL OR is_polled = 1)")
    .bind(source)
    .execute(transaction)
    .await
}

pub async fn clear_unattended(transaction: &Transaction, id: &SubscriptionId) -> Result<()> {
    sql("UPDATE subscriptions SET was_unattended = 0 WHERE id = $1")
        .bind(id)
        .execute(transaction)
        .await
}
