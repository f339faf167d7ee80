//! Queues deliveries, and ends those that are no longer wanted.

use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    delivery::{DeliveryState, Hold, Missed},
    ids::{AddressHash, ContactId, MessageId, NoticeId, ThreadId, WatchId},
    leftover::ENDED_AT_ONCE,
    plan::NewDelivery,
};

macro_rules! insert_deliveries {
    ($rows:literal) => {
        concat!(
            "INSERT INTO deliveries
                 (notice_id, contact_id, reminder, thread, message_id, held_until, hold, reason, due_at, reminded_at, state, attempts) ",
            $rows,
            " ON CONFLICT (notice_id, contact_id, reminder) DO UPDATE SET state = 'queued', attempts = 0, retry_at = NULL,
                 held_until = NULL, hold = NULL, reason = NULL, sent_at = NULL, misconfigured = 0, due_at = excluded.due_at
             WHERE $11 = 1 AND deliveries.state IN ('failed', 'cancelled')"
        )
    };
}

/// Says how many were queued. One whose contact has had the notice already is not.
pub async fn insert(transaction: &Transaction, plan: &[NewDelivery]) -> Result<u64> {
    let query =
        sql(insert_deliveries!("VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 'queued', 0)"))
            .on_postgres(insert_deliveries!(
                "SELECT *, 'queued', 0 FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)"
            ))
            .bind_each(plan.iter().map(|new| new.notice))
            .bind_each(plan.iter().map(|new| &new.contact))
            .bind_each(plan.iter().map(|new| new.reminder))
            .bind_each(plan.iter().map(|new| &new.thread))
            .bind_each(plan.iter().map(|new| &new.message_id))
            .bind_each(plan.iter().map(|new| new.escalate_at))
            .bind_each(plan.iter().map(NewDelivery::hold))
            .bind_each(plan.iter().map(|new| new.hold().map(Hold::reason)))
            .bind_each(plan.iter().map(NewDelivery::due_at))
            .bind_each(plan.iter().map(|new| (new.reminder > 0).then_some(new.planned_at)))
            .bind(plan.iter().all(|new| new.missed == Missed::Resend));
    query.run(transaction).await
}

/// Those of the plan's threads that have a delivery queued and not held.
pub async fn ready_threads(reader: &Reader, plan: &[NewDelivery]) -> Result<Vec<ThreadId>> {
    let query = sql("SELECT thread FROM deliveries
             WHERE thread = $1 AND state = 'queued' AND COALESCE(held_until, 0) <= $2 LIMIT 1")
        .on_postgres("SELECT ready.thread FROM unnest($1, $2) AS new (thread, planned_at), LATERAL (
                 SELECT thread FROM deliveries
                 WHERE thread = new.thread AND state = 'queued' AND COALESCE(held_until, 0) <= new.planned_at LIMIT 1
             ) AS ready")
        .bind_each(plan.iter().map(|new| &new.thread))
        .bind_each(plan.iter().map(|new| new.planned_at));
    query.all(reader).await
}

/// The contacts for which the notice, or a reminder of it, is still queued.
pub async fn waiting_contacts(reader: &Reader, notice: NoticeId) -> Result<Vec<ContactId>> {
    sql("SELECT contact_id FROM deliveries WHERE notice_id = $1 AND state = 'queued'")
        .bind(notice)
        .all(reader)
        .await
}

/// A message can tell several notices, since an address can be several people's contact.
pub async fn notices_told_by(reader: &Reader, message: &MessageId) -> Result<Vec<NoticeId>> {
    sql("SELECT notice_id FROM deliveries WHERE message_id = $1").bind(message).all(reader).await
}

/// The messages whose ids begin with these hexadecimal digits, the latest first.
pub async fn beginning_with(reader: &Reader, digits: &str) -> Result<Vec<(ContactId, MessageId)>> {
    sql("SELECT contact_id, message_id FROM deliveries WHERE message_id > $1 AND message_id < $1 || 'g' ORDER BY notice_id DESC")
        .bind(digits)
        .all(reader)
        .await
}

/// Cancels what is queued for each watch, up to [`ENDED_AT_ONCE`]: all of it, or what is older than a
/// revision. Gives the notices.
pub async fn cancel_for_watches(
    transaction: &Transaction,
    watches: &[(&WatchId, Option<i64>)],
    reason: &str,
) -> Result<Vec<NoticeId>> {
    // Nearly always there is nothing, and asking is far cheaper than an update that finds nothing.
    // A thread's name begins with its watch's id, so no notice that is done with is read.
    let query = sql("SELECT notice_id FROM deliveries
             WHERE thread > $1 || '/' AND thread < $1 || '0' AND state = 'queued'
                 AND ($2 IS NULL OR (SELECT revision FROM notices WHERE id = notice_id) < $2) LIMIT $3")
        .on_postgres("SELECT notice_id FROM unnest($1, $2) AS watch (id, latest), LATERAL (
                 SELECT notice_id FROM deliveries
                 WHERE thread > watch.id || '/' AND thread < watch.id || '0' AND state = 'queued'
                     AND (latest IS NULL OR (SELECT revision FROM notices WHERE notices.id = notice_id) < latest)
                 LIMIT $3
             ) AS queued")
        .bind_each(watches.iter().map(|(watch, _)| watch))
        .bind_each(watches.iter().map(|(_, older_than)| older_than))
        .bind(ENDED_AT_ONCE);
    let mut notices: Vec<NoticeId> = query.all(transaction).await?;
    notices.sort_unstable();
    notices.dedup();
    sql("UPDATE deliveries SET state = 'cancelled', reason = $2 WHERE notice_id = $1 AND state = 'queued'")
        .on_postgres("UPDATE deliveries SET state = 'cancelled', reason = $2 WHERE notice_id = ANY($1) AND state = 'queued'")
        .bind_each(&notices)
        .bind(reason)
        .execute(transaction)
        .await?;
    Ok(notices)
}

pub async fn cancel_trouble_warnings(transaction: &Transaction, watch: &WatchId) -> Result<()> {
    sql("UPDATE deliveries SET state = 'cancelled', reason = 'the watch works again'
         WHERE state = 'queued' AND notice_id IN (SELECT id FROM notices WHERE watch_id = $1 AND kind = 'trouble')")
        .bind(watch)
        .execute(transaction)
        .await
}

/// Cancels the held deliveries and the reminders of a notice that has been seen.
pub async fn cancel_after_seen(transaction: &Transaction, notice: NoticeId) -> Result<()> {
    sql("UPDATE deliveries SET state = 'cancelled', reason = 'the notice was seen'
         WHERE notice_id = $1 AND state = 'queued' AND (hold IS NOT NULL OR reminder > 0)")
    .bind(notice)
    .execute(transaction)
    .await
}

pub async fn cancel_for_notice(
    transaction: &Transaction,
    notice: NoticeId,
    reason: &str,
) -> Result<()> {
    sql("UPDATE deliveries SET state = 'cancelled', reason = $2 WHERE notice_id = $1 AND state = 'queued'")
        .bind(notice)
        .bind(reason)
        .execute(transaction)
        .await
}

/// Ends up to [`ENDED_AT_ONCE`] that are queued for an address, whoever's contact it is. Gives the notices.
pub async fn end_all_to(
    transaction: &Transaction,
    address: &AddressHash,
    state: DeliveryState,
    reason: &str,
) -> Result<Vec<NoticeId>> {
    sql("UPDATE deliveries SET state = $1, reason = $2
         WHERE (notice_id, contact_id, reminder) IN (SELECT notice_id, contact_id, reminder FROM deliveries
             WHERE state = 'queued' AND contact_id IN (SELECT id FROM contacts WHERE identity = $3) LIMIT $4)
         RETURNING notice_id")
    .bind(state)
    .bind(reason)
    .bind(address)
    .bind(ENDED_AT_ONCE)
    .all(transaction)
    .await
}

/// Cancels up to [`ENDED_AT_ONCE`] that are queued for a contact. Gives the notices.
pub async fn cancel_for_contact(
    transaction: &Transaction,
    contact: &ContactId,
    reason: &str,
) -> Result<Vec<NoticeId>> {
    sql("UPDATE deliveries SET state = 'cancelled', reason = $1
         WHERE (notice_id, contact_id, reminder) IN (SELECT notice_id, contact_id, reminder FROM deliveries
             WHERE state = 'queued' AND contact_id = $2 LIMIT $3)
         RETURNING notice_id")
    .bind(reason)
    .bind(contact)
    .bind(ENDED_AT_ONCE)
    .all(transaction)
    .await
}
