//! How far each notice has got: its state, when it was seen, and when it is overdue.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_wire::handoff::Receipt;

use crate::model::{ids::NoticeId, progress::Progress};

/// `None` also for the kinds of notice that have no receipts.
pub async fn of(reader: &Reader, notice: NoticeId) -> Result<Option<Progress>> {
    sql("SELECT notices.id, notices.person_id, watch_id, digest, kind, event_id, notices.state,
             receipts, seen_at, notices.created_at, source, target, arguments,
             CAST(CASE WHEN notices.revision < watches.revision THEN 1 ELSE 0 END AS BIGINT) AS overtaken,
             (SELECT COUNT(*) FROM deliveries JOIN contacts ON contacts.id = contact_id
                 LEFT JOIN suppressions USING (identity)
                 WHERE notice_id = $1 AND deliveries.state = 'sent'
                     AND COALESCE(suppressions.state, '') <> 'dead') AS sent,
             (SELECT COUNT(*) FROM deliveries WHERE notice_id = $1 AND state = 'queued') AS queued,
             (SELECT COUNT(*) FROM deliveries WHERE notice_id = $1 AND hold = 'escalation') AS escalating
         FROM notices LEFT JOIN watches ON watches.id = watch_id
         WHERE notices.id = $1 AND kind IN ('event', 'direct')")
        .bind(notice)
        .optional(reader)
        .await
}

/// Also clears the time at which the notice is overdue.
pub async fn set_reported(
    transaction: &Transaction,
    notice: NoticeId,
    receipt: &Receipt,
) -> Result<()> {
    sql("UPDATE notices SET state = $1, receipts = $2, overdue_at = NULL WHERE id = $3")
        .bind(receipt.state.to_string())
        .bind(receipt.sequence)
        .bind(notice)
        .execute(transaction)
        .await
}

/// Also ends its reminders. Gives `false` if the notice was seen before, or is gone.
pub async fn set_seen(transaction: &Transaction, notice: NoticeId, now: Timestamp) -> Result<bool> {
    let update =
        sql("UPDATE notices SET seen_at = $1, remind_at = NULL WHERE id = $2 AND seen_at IS NULL");
    Ok(update.bind(now).bind(notice).run(transaction).await? == 1)
}

pub async fn overdue(reader: &Reader, now: Timestamp, most: u32) -> Result<Vec<NoticeId>> {
    let query = sql("SELECT id FROM notices WHERE overdue_at <= $1 LIMIT $2");
    query.bind(now).bind(most).all(reader).await
}

pub async fn set_overdue_at(
    transaction: &Transaction,
    notice: NoticeId,
    time: Timestamp,
) -> Result<()> {
    let update = sql("UPDATE notices SET overdue_at = $1 WHERE id = $2");
    update.bind(time).bind(notice).execute(transaction).await
}

pub async fn clear_overdue_at(transaction: &Transaction, notice: NoticeId) -> Result<()> {
    let update = sql("UPDATE notices SET overdue_at = NULL WHERE id = $1");
    update.bind(notice).execute(transaction).await
}
