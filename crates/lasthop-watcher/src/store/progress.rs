//! How far each notice has got: its state, when it was seen, and when it is overdue.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_wire::handoff::NoticeState;

use crate::model::{ids::NoticeId, progress::Progress};

macro_rules! progress_where_id {
    ($condition:literal) => {
        concat!(
            "SELECT notices.id, notices.person_id, watch_id, digest, kind, event_id, notices.state,
                 receipts, seen_at, answer, notices.created_at, source,
                 CASE WHEN $2 = 1 THEN target END AS target, CASE WHEN $2 = 1 THEN arguments END AS arguments,
                 CAST(CASE WHEN notices.revision < watches.revision OR stage IS NOT NULL THEN 1 ELSE 0 END AS BIGINT) AS overtaken,
                 (SELECT COUNT(*) FROM deliveries JOIN contacts ON contacts.id = contact_id
                     LEFT JOIN suppressions USING (identity)
                     WHERE notice_id = notices.id AND deliveries.state = 'sent'
                         AND COALESCE(suppressions.state, '') <> 'dead') AS sent,
                 (SELECT COUNT(*) FILTER (WHERE state = 'queued') FROM deliveries WHERE notice_id = notices.id) AS queued,
                 (SELECT COUNT(*) FROM deliveries WHERE notice_id = notices.id AND hold = 'escalation') AS escalating
             FROM notices LEFT JOIN watches ON watches.id = watch_id
             WHERE kind IN ('event', 'direct', 'digest') AND notices.id ",
            $condition
        )
    };
}

/// It leaves out the kinds of notice that have no receipts. Only a receipt needs the watch's topic.
pub async fn of(reader: &Reader, notices: &[NoticeId], with_topic: bool) -> Result<Vec<Progress>> {
    let query = sql(progress_where_id!("= $1")).on_postgres(progress_where_id!("= ANY($1)"));
    query.bind_each(notices).bind(with_topic).all(reader).await
}

/// Counts a receipt for each notice, and clears the time at which it is overdue.
pub async fn set_reported(
    transaction: &Transaction,
    states: &[(NoticeId, NoticeState)],
) -> Result<()> {
    sql("UPDATE notices SET state = $2, receipts = receipts + 1, overdue_at = NULL WHERE id = $1")
        .on_postgres(
            "UPDATE notices SET state = new.state, receipts = receipts + 1, overdue_at = NULL
             FROM unnest($1, $2) AS new (id, state) WHERE notices.id = ANY($1) AND notices.id = new.id",
        )
        .bind_each(states.iter().map(|it| it.0))
        .bind_each(states.iter().map(|it| it.1.to_string()))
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
    let query = sql("SELECT id FROM notices WHERE overdue_at <= $1 ORDER BY overdue_at LIMIT $2");
    query.bind(now).bind(most).all(reader).await
}

pub async fn set_overdue_at(
    transaction: &Transaction,
    times: &[(NoticeId, Timestamp)],
) -> Result<()> {
    sql("UPDATE notices SET overdue_at = $2 WHERE id = $1")
        .on_postgres(
            "UPDATE notices SET overdue_at = new.overdue_at FROM unnest($1, $2) AS new (id, overdue_at)
             WHERE notices.id = new.id",
        )
        .bind_each(times.iter().map(|it| it.0))
        .bind_each(times.iter().map(|it| it.1))
        .execute(transaction)
        .await
}

pub async fn clear_overdue_at(transaction: &Transaction, notice: NoticeId) -> Result<()> {
    let update = sql("UPDATE notices SET overdue_at = NULL WHERE id = $1");
    update.bind(notice).execute(transaction).await
}
