//! Queues deliveries, and ends those that are no longer wanted.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    delivery::{DeliveryState, Hold, Missed},
    ids::{AddressHash, ContactId, MessageId, NoticeId, ThreadId, WatchId},
    plan::NewDelivery,
};

/// Gives `false`, and changes nothing, if the contact has had this notice already.
pub async fn insert(transaction: &Transaction, new: &NewDelivery) -> Result<bool> {
    let added = sql("INSERT INTO deliveries
                 (notice_id, contact_id, reminder, thread, message_id, state, attempts, held_until, hold, reason, due_at, reminded_at)
             VALUES ($1, $2, $3, $4, $5, 'queued', 0, $6, $7, $8, $10, $11)
             ON CONFLICT (notice_id, contact_id, reminder) DO UPDATE SET state = 'queued', attempts = 0,
                 retry_at = NULL, held_until = NULL, hold = NULL, reason = NULL, sent_at = NULL, misconfigured = 0, due_at = $10
             WHERE $9 = 1 AND deliveries.state IN ('failed', 'cancelled')")
        .bind(new.notice)
        .bind(&new.contact)
        .bind(new.reminder)
        .bind(&new.thread)
        .bind(&new.message_id)
        .bind(new.escalate_at)
        .bind(new.hold())
        .bind(new.hold().map(Hold::reason))
        .bind(new.missed == Missed::Resend)
        .bind(new.due_at())
        .bind((new.reminder > 0).then_some(new.planned_at))
        .run(transaction)
        .await?;
    Ok(added == 1)
}

/// `None` if nothing is queued in the thread, and a time to come if all of it is held.
pub async fn due_at(reader: &Reader, thread: &ThreadId) -> Result<Option<Timestamp>> {
    sql("SELECT MIN(COALESCE(held_until, 0)) AS due_at FROM deliveries WHERE thread = $1 AND state = 'queued'")
        .bind(thread)
        .one(reader)
        .await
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

/// Cancels what is queued for a watch: all of it, or what is older than a revision. Gives the notices.
pub async fn cancel_for_watch(
    transaction: &Transaction,
    watch: &WatchId,
    older_than: Option<i64>,
    reason: &str,
) -> Result<Vec<NoticeId>> {
    // Nearly always there is nothing, and asking is far cheaper than an update that finds nothing.
    let notices = sql("SELECT id FROM notices WHERE watch_id = $1 AND ($2 IS NULL OR revision < $2)
         AND EXISTS (SELECT state FROM deliveries WHERE notice_id = notices.id AND deliveries.state = 'queued')")
        .bind(watch)
        .bind(older_than)
        .all(transaction)
        .await?;
    for &notice in &notices {
        sql("UPDATE deliveries SET state = 'cancelled', reason = $1 WHERE notice_id = $2 AND state = 'queued'")
            .bind(reason)
            .bind(notice)
            .execute(transaction)
            .await?;
    }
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

/// Ends what is queued for an address, whoever's contact it is. Gives the notices.
pub async fn end_all_to(
    transaction: &Transaction,
    address: &AddressHash,
    state: DeliveryState,
    reason: &str,
) -> Result<Vec<NoticeId>> {
    sql("UPDATE deliveries SET state = $1, reason = $2
         WHERE state = 'queued' AND contact_id IN (SELECT id FROM contacts WHERE identity = $3)
         RETURNING notice_id")
    .bind(state)
    .bind(reason)
    .bind(address)
    .all(transaction)
    .await
}
