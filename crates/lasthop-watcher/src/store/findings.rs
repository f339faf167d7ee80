//! What checks find out about a watch: its health, its gaps and its latest reading.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction, sql};

use crate::model::{
    ids::WatchId,
    trouble::Verdict,
    watch::{Watch, Way},
};

pub async fn set_active(
    transaction: &Transaction,
    id: &WatchId,
    way: Way,
    reason: Option<&str>,
) -> Result<()> {
    sql("UPDATE watches SET state = 'active', way = $1, reason = $2, failing_since = NULL, refused_since = NULL
             WHERE id = $3")
        .bind(way)
        .bind(reason)
        .bind(id)
        .execute(transaction)
        .await
}

pub async fn set_failing(
    transaction: &Transaction,
    watch: &Watch,
    verdict: &Verdict,
    reason: &str,
) -> Result<()> {
    sql("UPDATE watches SET state = $1, reason = $2, failing_since = $3, refused_since = $4, warned_at = $5,
                     subscription_id = $6
                 WHERE id = $7")
        .bind(verdict.state)
        .bind(reason)
        .bind(verdict.failing_since)
        .bind(verdict.refused_since)
        .bind(verdict.warned_at)
        .bind(watch.subscription_id.as_ref().filter(|_| !verdict.is_given_up))
        .bind(&watch.id)
        .execute(transaction)
        .await
}

pub async fn set_gap_untold(transaction: &Transaction, id: &WatchId) -> Result<()> {
    sql("UPDATE watches SET has_untold_gap = 1 WHERE id = $1").bind(id).execute(transaction).await
}

pub async fn set_gap_told(transaction: &Transaction, id: &WatchId, now: Timestamp) -> Result<()> {
    sql("UPDATE watches SET gap_told_at = $1, has_untold_gap = 0 WHERE id = $2")
        .bind(now)
        .bind(id)
        .execute(transaction)
        .await
}

/// Gives the number of this change.
pub async fn set_reading(
    transaction: &Transaction,
    id: &WatchId,
    fingerprint: &str,
) -> Result<i64> {
    sql("UPDATE watches SET reading = $1, changes = changes + 1 WHERE id = $2 RETURNING changes")
        .bind(fingerprint)
        .bind(id)
        .one(transaction)
        .await
}
