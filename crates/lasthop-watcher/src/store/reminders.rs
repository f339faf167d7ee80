//! When each notice is next repeated.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{ids::NoticeId, reminder::DueReminder};

pub async fn due(reader: &Reader, now: Timestamp, most: u32) -> Result<Vec<NoticeId>> {
    let query = sql("SELECT id FROM notices WHERE remind_at <= $1 ORDER BY remind_at LIMIT $2");
    query.bind(now).bind(most).all(reader).await
}

/// Clears the due time. Gives `false` if the reminder is no longer due.
pub async fn claim(transaction: &Transaction, notice: NoticeId, now: Timestamp) -> Result<bool> {
    let update = sql("UPDATE notices SET remind_at = NULL WHERE id = $1 AND remind_at <= $2");
    Ok(update.bind(notice).bind(now).run(transaction).await? > 0)
}

/// `None` if the notice's watch has ended, is paused or has had a later event.
pub async fn find_current(reader: &Reader, notice: NoticeId) -> Result<Option<DueReminder>> {
    sql("SELECT notices.*, source FROM notices JOIN watches ON watches.id = watch_id
         WHERE notices.id = $1 AND subscription_id IS NOT NULL AND watches.state <> 'paused'
             AND notices.id = (SELECT MAX(id) FROM notices WHERE watch_id = watches.id AND kind = 'event')
             AND (notices.revision IS NULL OR notices.revision = watches.revision)")
        .bind(notice)
        .optional(reader)
        .await
}

/// Notes that the source has been asked whether the notice was seen.
pub async fn await_answer(
    transaction: &Transaction,
    notice: NoticeId,
    until: Timestamp,
) -> Result<()> {
    let update = sql("UPDATE notices SET has_asked = 1, remind_at = $1 WHERE id = $2");
    update.bind(until).bind(notice).execute(transaction).await
}

/// Makes a reminder due now, if it waits for the source's answer.
pub async fn stop_waiting(
    transaction: &Transaction,
    notice: NoticeId,
    now: Timestamp,
) -> Result<()> {
    let update =
        sql("UPDATE notices SET remind_at = $1 WHERE id = $2 AND has_asked = 1 AND remind_at > $1");
    update.bind(now).bind(notice).execute(transaction).await
}

pub async fn set_reminded(
    transaction: &Transaction,
    notice: NoticeId,
    reminders: u32,
    next_at: Option<Timestamp>,
) -> Result<()> {
    sql("UPDATE notices SET reminders = $1, remind_at = $2, has_asked = 0 WHERE id = $3")
        .bind(reminders)
        .bind(next_at)
        .bind(notice)
        .execute(transaction)
        .await
}
