//! What the outbox reads before an attempt, and writes after it.

use jiff::Timestamp;
use lasthop_channels::KeyId;
use lasthop_db::{FromRow, Reader, Result, Row, Transaction, sql};

use crate::model::{
    attempt::DeliveryUpdate,
    delivery::DeliveryState,
    ids::{ContactId, NoticeId, ThreadId},
    leftover::{ENDED_AT_ONCE, Leftover, Standing},
    outgoing::{Head, Outgoing},
};

/// What to store of one delivery.
pub struct Change<'a> {
    pub outgoing: &'a Outgoing,
    pub update: DeliveryUpdate,
    pub reason: Option<&'a str>,
}

impl FromRow for Head {
    fn from_row(row: &Row) -> Result<Self> {
        Ok(match Standing::from_row(row)?.into_leftover() {
            Some(leftover) => Self::Leftover(leftover),
            None => Self::Wanted(Box::new(Outgoing::from_row(row)?)),
        })
    }
}

/// A query to run for each thread in `$1`. Its text comes in pieces, and the thread goes between them.
macro_rules! for_each_thread {
    ($first:literal $(, $next:literal)+) => {
        sql(concat!($first $(, "$1", $next)+)).on_postgres(concat!(
            "SELECT found.* FROM unnest($1) AS wanted (thread), LATERAL (",
            $first,
            $("wanted.thread", $next,)+
            ") AS found"
        ))
    };
}

/// A thread with nothing to send has none.
pub async fn heads(reader: &Reader, threads: &[&str], now: Timestamp) -> Result<Vec<Head>> {
    for_each_thread!(
        "SELECT thread, notice_id, event_id, due_at, message_id, notices.created_at, kind, source, target, value, data, details, reminder,
             contact_id, address, push_key, not_before, attempts, retry_at, reminded_at, bounced, contacts.person_id, people.*,
             watches.state AS watch_state, finished_at, removal, suppressions.state AS suppressed
         FROM deliveries
         JOIN notices ON notices.id = notice_id
         LEFT JOIN watches ON watches.id = watch_id
         JOIN contacts ON contacts.id = contact_id
         JOIN people ON people.id = contacts.person_id
         LEFT JOIN suppressions USING (identity)
         WHERE deliveries.thread = ",
        " AND deliveries.state = 'queued' AND COALESCE(held_until, 0) <= $2 ORDER BY notice_id LIMIT 1"
    )
    .keyed()
    .bind_each(threads)
    .bind(now)
    .all(reader)
    .await
}

/// For each thread, `None` if nothing is queued in it, and a time to come if all of it is held.
pub async fn due_times(
    reader: &Reader,
    threads: &[&str],
) -> Result<Vec<(ThreadId, Option<Timestamp>)>> {
    for_each_thread!(
        "SELECT ",
        " AS thread, COALESCE(
             (SELECT 0 FROM deliveries WHERE state = 'queued' AND held_until IS NULL AND deliveries.thread = ",
        " LIMIT 1), (SELECT MIN(held_until) FROM deliveries WHERE state = 'queued' AND deliveries.thread = ",
        ")) AS due_at"
    )
    .bind_each(threads)
    .all(reader)
    .await
}

/// A delivery that was cancelled during the attempt stays cancelled, unless it did go out. One that
/// has bounced already stays as the bounce left it.
pub async fn update_deliveries(
    transaction: &Transaction,
    changes: &[Change<'_>],
    now: Timestamp,
) -> Result<()> {
    let sent_at = |update: DeliveryUpdate| (update.state == DeliveryState::Sent).then_some(now);
    sql("UPDATE deliveries
         SET state = $1, attempts = $2, retry_at = $3, held_until = $4, reason = $5, sent_at = $6, hold = $7,
             misconfigured = $8, due_at = CASE WHEN $7 IS NULL THEN due_at ELSE $4 END
         WHERE notice_id = $9 AND contact_id = $10 AND reminder = $11 AND bounced = $12
             AND (state = 'queued' OR (state = 'cancelled' AND $1 = 'sent'))")
        .on_postgres("UPDATE deliveries AS stored
         SET state = new.state, attempts = new.attempts, retry_at = new.retry_at, held_until = new.held_until,
             reason = new.reason, sent_at = new.sent_at, hold = new.hold, misconfigured = new.misconfigured,
             due_at = CASE WHEN new.hold IS NULL THEN due_at ELSE new.held_until END
         FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) AS new
             (state, attempts, retry_at, held_until, reason, sent_at, hold, misconfigured, notice_id, contact_id, reminder, bounced)
         WHERE stored.notice_id = ANY($9) AND (stored.notice_id, stored.contact_id, stored.reminder, stored.bounced)
                 = (new.notice_id, new.contact_id, new.reminder, new.bounced)
             AND (stored.state = 'queued' OR (stored.state = 'cancelled' AND new.state = 'sent'))")
        .bind_each(changes.iter().map(|it| it.update.state))
        .bind_each(changes.iter().map(|it| it.update.attempts))
        .bind_each(changes.iter().map(|it| it.update.retry_at))
        .bind_each(changes.iter().map(|it| it.update.held_until))
        .bind_each(changes.iter().map(|it| it.reason))
        .bind_each(changes.iter().map(|it| sent_at(it.update)))
        .bind_each(changes.iter().map(|it| it.update.hold))
        .bind_each(changes.iter().map(|it| it.update.is_misconfigured))
        .bind_each(changes.iter().map(|it| it.outgoing.notice_id))
        .bind_each(changes.iter().map(|it| &it.outgoing.contact_id))
        .bind_each(changes.iter().map(|it| it.outgoing.reminder))
        .bind_each(changes.iter().map(|it| it.outgoing.bounced))
        .execute(transaction)
        .await
}

/// Ends it, and those behind it in its thread up to [`ENDED_AT_ONCE`]. Gives the notices.
pub async fn end_leftovers(transaction: &Transaction, first: &Leftover) -> Result<Vec<NoticeId>> {
    sql("UPDATE deliveries SET state = $1, reason = $2
         WHERE (notice_id, contact_id, reminder) IN (SELECT notice_id, contact_id, reminder FROM deliveries
             WHERE thread = $3 AND state = 'queued' LIMIT $4)
         RETURNING notice_id")
    .bind(first.state)
    .bind(first.reason)
    .bind(&first.thread)
    .bind(ENDED_AT_ONCE)
    .all(transaction)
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
