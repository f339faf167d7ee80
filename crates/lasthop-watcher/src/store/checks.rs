//! When each subscription is checked: its due times, and its job in the queue.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use super::queues::CHECKS;
use crate::model::{ids::SubscriptionId, source::SourceName, subscription::Subscription};

/// What a check leaves on its subscription's row.
pub struct Outcome {
    pub failures: u32,
    pub refresh_at: Timestamp,
    /// `None` if the subscription needs no check after a start.
    pub checked_at: Option<Timestamp>,
    /// `None` if the check failed.
    pub polled_at: Option<Timestamp>,
}

/// The job takes the place of the due times, so that no sweep queues it again.
pub async fn queue(
    transaction: &Transaction,
    source: &SourceName,
    id: &SubscriptionId,
    due_at: Timestamp,
) -> Result<()> {
    sql("UPDATE subscriptions SET checked_at = NULL, refresh_at = NULL WHERE id = $1")
        .bind(id)
        .execute(transaction)
        .await?;
    CHECKS.add(transaction, source.as_str(), id.as_str(), due_at).await
}

pub async fn save_outcome(
    transaction: &Transaction,
    subscription: &Subscription,
    outcome: Outcome,
) -> Result<()> {
    sql("UPDATE subscriptions SET remote_id = $1, failures = $2, refresh_at = $3, checked_at = $4,
                 polled_at = COALESCE($5, polled_at), is_polled = $6, lapses_at = $7
             WHERE id = $8")
    .bind(subscription.remote_id.as_ref())
    .bind(outcome.failures)
    .bind(outcome.refresh_at)
    .bind(outcome.checked_at)
    .bind(outcome.polled_at)
    .bind(subscription.is_polled)
    .bind(subscription.lapses_at)
    .bind(&subscription.id)
    .execute(transaction)
    .await
}

/// Up to `most` that are to be refreshed by one time, and as many that were last checked by another.
pub async fn due(
    reader: &Reader,
    source: &SourceName,
    refresh_by: Timestamp,
    checked_by: Timestamp,
    most: u32,
) -> Result<Vec<(SubscriptionId, Timestamp)>> {
    sql("SELECT * FROM (
                     SELECT id, refresh_at AS due_at FROM subscriptions WHERE source = $1 AND refresh_at <= $2
                     ORDER BY refresh_at LIMIT $4
                 ) AS refreshes UNION ALL SELECT * FROM (
                     SELECT id, checked_at AS due_at FROM subscriptions WHERE source = $1 AND checked_at <= $3
                     ORDER BY checked_at LIMIT $4
                 ) AS repairs")
        .bind(source)
        .bind(refresh_by)
        .bind(checked_by)
        .bind(most)
        .all(reader)
        .await
}

/// Each source that has a subscription, whether or not the config still names it.
pub async fn followed_sources(reader: &Reader) -> Result<Vec<SourceName>> {
    sql("WITH RECURSIVE names (name) AS (
                 SELECT MIN(source) FROM subscriptions
                 UNION ALL
                 SELECT (SELECT MIN(source) FROM subscriptions WHERE source > name) FROM names WHERE name IS NOT NULL
             )
             SELECT name FROM names WHERE name IS NOT NULL")
        .all(reader)
        .await
}
