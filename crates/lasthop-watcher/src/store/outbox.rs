//! What the outbox reads before an attempt, and writes after it.

use jiff::Timestamp;
use lasthop_channels::KeyId;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    attempt::DeliveryUpdate,
    delivery::DeliveryState,
    ids::{ContactId, ThreadId},
    outgoing::Outgoing,
};

/// The thread's oldest delivery that is queued and not held.
pub async fn next_of(
    reader: &Reader,
    thread: &ThreadId,
    now: Timestamp,
) -> Result<Option<Outgoing>> {
    sql("SELECT notice_id, event_id, due_at, message_id, notices.created_at, kind, source, target, value, data, reminder, contact_id,
                 address, push_key, not_before, attempts, retry_at, reminded_at, bounced, contacts.person_id, people.*
             FROM deliveries
             JOIN notices ON notices.id = notice_id
             LEFT JOIN watches ON watches.id = watch_id
             JOIN contacts ON contacts.id = contact_id
             JOIN people ON people.id = contacts.person_id
             WHERE thread = $1 AND deliveries.state = 'queued' AND COALESCE(held_until, 0) <= $2
             ORDER BY notice_id LIMIT 1")
    .keyed()
    .bind(thread)
    .bind(now)
    .optional(reader)
    .await
}

/// A delivery that was cancelled during the attempt stays cancelled, unless it did go out. One that
/// has bounced already stays as the bounce left it.
pub async fn update_delivery(
    transaction: &Transaction,
    outgoing: &Outgoing,
    update: DeliveryUpdate,
    reason: Option<&str>,
    now: Timestamp,
) -> Result<()> {
    sql("UPDATE deliveries
             SET state = $1, attempts = $2, retry_at = $3, held_until = $4, reason = $5, sent_at = $6, hold = $10,
                 misconfigured = $11, due_at = CASE WHEN $10 IS NULL THEN due_at ELSE $4 END
             WHERE notice_id = $7 AND contact_id = $8 AND reminder = $9 AND bounced = $12
                 AND (state = 'queued' OR (state = 'cancelled' AND $1 = 'sent'))")
        .bind(update.state)
        .bind(update.attempts)
        .bind(update.retry_at)
        .bind(update.held_until)
        .bind(reason)
        .bind((update.state == DeliveryState::Sent).then_some(now))
        .bind(outgoing.notice_id)
        .bind(&outgoing.contact_id)
        .bind(outgoing.reminder)
        .bind(update.hold)
        .bind(update.is_misconfigured)
        .bind(outgoing.bounced)
        .execute(transaction)
        .await
}

/// The time until which a refusal holds part of the thread. A mail that came back has a wait of its own.
pub async fn held_until(
    reader: &Reader,
    thread: &ThreadId,
    now: Timestamp,
) -> Result<Option<Timestamp>> {
    sql("SELECT MAX(held_until) AS held_until FROM deliveries
         WHERE thread = $1 AND state = 'queued' AND held_until > $2 AND hold IS NULL AND bounced = 0")
    .bind(thread)
    .bind(now)
    .one(reader)
    .await
}

pub async fn set_not_before(
    transaction: &Transaction,
    id: &ContactId,
    time: Timestamp,
) -> Result<()> {
    let update = sql("UPDATE contacts SET not_before = $1 WHERE id = $2");
    update.bind(time).bind(id).execute(transaction).await
}

pub async fn set_key(transaction: &Transaction, id: &ContactId, key: KeyId) -> Result<()> {
    let update = sql("UPDATE contacts SET push_key = $1 WHERE id = $2");
    update.bind(key.0).bind(id).execute(transaction).await
}

/// The message id, event id and state of every delivery, for the simulation to judge.
#[cfg(test)]
pub async fn all(reader: &Reader) -> Result<Vec<(String, String, String)>> {
    sql("SELECT message_id, event_id, deliveries.state FROM deliveries JOIN notices ON id = notice_id")
        .all(reader)
        .await
}
