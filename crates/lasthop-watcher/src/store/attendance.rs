//! When a node last listened to each source, and which subscriptions went unheard.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use lasthop_db::{Lock, Reader, Result, Transaction, sql};

use crate::model::{ids::SubscriptionId, source::SourceName};

/// Nodes that start together clear the rows of earlier nodes one after the other, so that neither
/// waits for a row that the other has deleted. It is taken alone.
pub const STARTING: Lock = Lock::named(0, "starting");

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

/// A page of the source's subscriptions to events that have no cursor to go back to.
pub async fn without_cursor(
    reader: &Reader,
    source: &SourceName,
    after: &SubscriptionId,
    most: u32,
) -> Result<Vec<SubscriptionId>> {
    sql("SELECT id FROM subscriptions WHERE source = $1 AND id > $2
             AND cursor IS NULL AND (remote_id IS NOT NULL OR is_polled = 1) ORDER BY id LIMIT $3")
    .bind(source)
    .bind(after)
    .bind(most)
    .all(reader)
    .await
}

pub async fn mark_unattended(transaction: &Transaction, ids: &[SubscriptionId]) -> Result<()> {
    sql("UPDATE subscriptions SET was_unattended = 1 WHERE id = $1 AND cursor IS NULL")
        .on_postgres(
            "UPDATE subscriptions SET was_unattended = 1 WHERE id = ANY($1) AND cursor IS NULL",
        )
        .bind_each(ids)
        .execute(transaction)
        .await
}
