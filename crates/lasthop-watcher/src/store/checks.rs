//! When each subscription is checked: its due times, and its job in the queue.

use jiff::Timestamp;
use lasthop_db::{NewJob, Reader, Result, Transaction, sql};

use super::{locks::SUBSCRIPTION, queues::CHECKS};
use crate::model::{ids::SubscriptionId, source::SourceName, subscription::Subscription};

/// What a check leaves on its subscription's row.
pub struct Outcome {
    /// As the check has changed it.
    pub subscription: Subscription,
    pub failures: u32,
    pub refresh_at: Timestamp,
    pub needs_check_at_start: bool,
    /// `None` if the check failed.
    pub polled_at: Option<Timestamp>,
}

pub async fn queue(
    transaction: &Transaction,
    source: &SourceName,
    id: &SubscriptionId,
    due_at: Timestamp,
) -> Result<()> {
    queue_all(transaction, &[(source, id, due_at)]).await
}

/// The job takes the place of the due times, so that no sweep queues it again. The caller has locked
/// the subscriptions, which guards their jobs too.
pub async fn queue_all(
    transaction: &Transaction,
    checks: &[(&SourceName, &SubscriptionId, Timestamp)],
) -> Result<()> {
    let found: Vec<SubscriptionId> = sql("UPDATE subscriptions
             SET checked_at = NULL, refresh_at = NULL, requests = requests + 1 WHERE id = $1 RETURNING id")
        .on_postgres("UPDATE subscriptions
             SET checked_at = NULL, refresh_at = NULL, requests = requests + 1 WHERE id = ANY($1) RETURNING id")
        .bind_each(checks.iter().map(|(_, id, _)| id))
        .all(transaction)
        .await?;
    debug_assert!(found.iter().all(|id| SUBSCRIPTION.is_held(transaction, id)));
    let job = |&(source, id, due_at): &(&SourceName, &SubscriptionId, _)| NewJob {
        lane: source.to_string(),
        subject: id.to_string(),
        due_at,
    };
    CHECKS.add_all(transaction, checks.iter().map(job).collect()).await
}

pub async fn save_outcomes(
    transaction: &Transaction,
    outcomes: &[&Outcome],
    now: Timestamp,
) -> Result<()> {
    let subscriptions = || outcomes.iter().map(|it| &it.subscription);
    sql("UPDATE subscriptions SET remote_id = $2, is_polled = $3, lapses_at = $4,
             cursor = CASE WHEN $5 = 1 THEN $6 ELSE cursor END,
             was_unattended = CASE WHEN $7 = 1 THEN 0 ELSE was_unattended END,
             failures = $8, refresh_at = $9, checked_at = $10, polled_at = COALESCE($11, polled_at)
         WHERE id = $1")
    .on_postgres("UPDATE subscriptions AS old
         SET remote_id = new.remote_id, is_polled = new.is_polled, lapses_at = new.lapses_at,
             cursor = CASE WHEN has_cursor = 1 THEN new.cursor ELSE old.cursor END,
             was_unattended = CASE WHEN has_caught_up = 1 THEN 0 ELSE was_unattended END,
             failures = new.failures, refresh_at = new.refresh_at, checked_at = new.checked_at,
             polled_at = COALESCE(new.polled_at, old.polled_at)
         FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) AS new (id, remote_id, is_polled,
             lapses_at, has_cursor, cursor, has_caught_up, failures, refresh_at, checked_at, polled_at)
         WHERE old.id = new.id")
    .bind_each(subscriptions().map(|it| &it.id))
    .bind_each(subscriptions().map(|it| it.remote_id.as_ref()))
    .bind_each(subscriptions().map(|it| it.is_polled))
    .bind_each(subscriptions().map(|it| it.lapses_at))
    .bind_each(subscriptions().map(|it| it.has_unsaved_cursor))
    .bind_each(subscriptions().map(|it| it.cursor.as_ref()))
    .bind_each(outcomes.iter().map(|it| it.subscription.was_unattended && it.polled_at.is_some()))
    .bind_each(outcomes.iter().map(|it| it.failures))
    .bind_each(outcomes.iter().map(|it| it.refresh_at))
    .bind_each(outcomes.iter().map(|it| it.needs_check_at_start.then_some(now)))
    .bind_each(outcomes.iter().map(|it| it.polled_at))
    .execute(transaction)
    .await
}

/// Those of the subscriptions that [`due`] would still give.
pub async fn still_due(
    reader: &Reader,
    ids: &[&SubscriptionId],
    refresh_by: Timestamp,
    checked_by: Timestamp,
) -> Result<Vec<SubscriptionId>> {
    sql("SELECT id FROM subscriptions WHERE id = $1 AND (refresh_at <= $2 OR checked_at <= $3)")
        .on_postgres("SELECT id FROM subscriptions WHERE id = ANY($1) AND (refresh_at <= $2 OR checked_at <= $3)")
        .bind_each(ids)
        .bind(refresh_by)
        .bind(checked_by)
        .all(reader)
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
        .keyed()
        .all(reader)
        .await
}
