//! Notices that are planned for later, and the answers to those that ask. The caller holds the person.

use jiff::Timestamp;
use lasthop_db::{Json, Reader, Result, Transaction, sql};

use crate::model::{
    details::Details,
    ids::{NoticeId, SubscriptionId},
    notice::NoticeRef,
    question::Question,
    stage::StoredStage,
};

pub async fn set(
    transaction: &Transaction,
    id: NoticeId,
    stage: Option<StoredStage>,
    ends_at: Option<Timestamp>,
) -> Result<()> {
    let update = sql("UPDATE notices SET stage = $2, stage_ends_at = $3 WHERE id = $1");
    update.bind(id).bind(stage).bind(ends_at).execute(transaction).await
}

/// A planned notice is dated by when it goes out, and is overdue only from then.
pub async fn redate(
    transaction: &Transaction,
    id: NoticeId,
    date: Timestamp,
    overdue_at: Option<Timestamp>,
) -> Result<NoticeRef> {
    sql("UPDATE notices SET created_at = $2, overdue_at = $3 WHERE id = $1 RETURNING id, person_id, watch_id, digest")
        .bind(id)
        .bind(date)
        .bind(overdue_at)
        .one(transaction)
        .await
}

/// For one whose words will never go out.
pub async fn release_ration(transaction: &Transaction, id: NoticeId) -> Result<()> {
    sql("UPDATE notices SET has_assistant_words = 0 WHERE id = $1")
        .bind(id)
        .execute(transaction)
        .await
}

pub async fn ending(reader: &Reader, now: Timestamp, most: u32) -> Result<Vec<NoticeId>> {
    let query =
        sql("SELECT id FROM notices WHERE stage_ends_at <= $1 ORDER BY stage_ends_at LIMIT $2");
    query.bind(now).bind(most).all(reader).await
}

pub async fn set_answer(
    transaction: &Transaction,
    id: NoticeId,
    answer: &str,
    now: Timestamp,
) -> Result<()> {
    let update =
        sql("UPDATE notices SET answer = $2, answered_at = $3, stage_ends_at = NULL WHERE id = $1");
    update.bind(id).bind(answer).bind(now).execute(transaction).await
}

/// The answers that a subscription's task has not been given, the earliest first.
pub async fn answers_to_pass(
    reader: &Reader,
    subscription: &SubscriptionId,
) -> Result<Vec<(NoticeId, Question, String)>> {
    let rows: Vec<(NoticeId, Json<Details>, String)> =
        sql("SELECT notices.id, details, answer FROM watches JOIN notices ON watch_id = watches.id
             WHERE subscription_id = $1 AND kind = 'event' AND answer IS NOT NULL AND stage IS NULL ORDER BY answered_at")
            .bind(subscription)
            .all(reader)
            .await?;
    Ok(rows
        .into_iter()
        .filter_map(|(id, Json(it), answer)| Some((id, it.question?, answer)))
        .collect())
}
