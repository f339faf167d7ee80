//! The `watches` table: making, reading and ending a watch.

use std::collections::HashMap;

use jiff::Timestamp;
use lasthop_db::{Json, Reader, Result, Transaction, sql};
use lasthop_wire::events::{Object, canonical};

use crate::model::{
    ids::{SubscriptionId, WatchId},
    person::PersonId,
    source::SourceName,
    terms::Terms,
    topic::Topic,
    watch::{Author, Watch, Way},
};

pub struct NewRow<'a> {
    pub id: WatchId,
    pub person: &'a PersonId,
    pub topic: &'a Topic,
    pub subscription: &'a SubscriptionId,
    pub about: &'a Object,
    pub terms: &'a Terms,
    pub author: Author,
}

pub async fn find(reader: &Reader, id: &WatchId) -> Result<Option<Watch>> {
    sql("SELECT * FROM watches WHERE id = $1").bind(id).optional(reader).await
}

pub async fn of_person(reader: &Reader, person: &PersonId) -> Result<Vec<Watch>> {
    sql("SELECT * FROM watches WHERE person_id = $1 ORDER BY created_at, id")
        .bind(person)
        .all(reader)
        .await
}

/// `None` if they watch none, or several.
pub async fn only_source_of(reader: &Reader, person: &PersonId) -> Result<Option<SourceName>> {
    let query = sql("SELECT DISTINCT source FROM watches WHERE person_id = $1 LIMIT 2");
    let mut sources: Vec<SourceName> = query.bind(person).all(reader).await?;
    Ok(sources.pop().filter(|_| sources.is_empty()))
}

pub async fn find_all(reader: &Reader, ids: &[&WatchId]) -> Result<Vec<Watch>> {
    sql("SELECT * FROM watches WHERE id = $1")
        .on_postgres("SELECT * FROM watches WHERE id = ANY($1)")
        .bind_each(ids)
        .all(reader)
        .await
}

/// Fills in when each was last checked.
pub async fn add_check_times(reader: &Reader, watches: &mut [Watch]) -> Result<()> {
    let times: Vec<(SubscriptionId, Option<Timestamp>)> =
        sql("SELECT id, polled_at FROM subscriptions WHERE id = $1")
            .on_postgres("SELECT id, polled_at FROM subscriptions WHERE id = ANY($1)")
            .bind_each(Vec::from_iter(watches.iter().filter_map(|it| it.subscription_id.as_ref())))
            .all(reader)
            .await?;
    let times: HashMap<_, _> = times.into_iter().collect();
    for watch in watches {
        let polled_at = watch.subscription_id.as_ref().and_then(|id| *times.get(id)?);
        watch.checked_at = polled_at.or(watch.finished_at);
    }
    Ok(())
}

pub async fn has_unpaused(reader: &Reader, subscription: &SubscriptionId) -> Result<bool> {
    let query =
        sql("SELECT id FROM watches WHERE subscription_id = $1 AND state <> 'paused' LIMIT 1");
    query.bind(subscription).exists(reader).await
}

/// For a subscription with a token, which is one person's.
pub async fn ids_on(reader: &Reader, subscription: &SubscriptionId) -> Result<Vec<WatchId>> {
    sql("SELECT id FROM watches WHERE subscription_id = $1").bind(subscription).all(reader).await
}

pub async fn unaccepted_on(reader: &Reader, subscription: &SubscriptionId) -> Result<Vec<WatchId>> {
    sql("SELECT id FROM watches WHERE subscription_id = $1 AND way IS NULL")
        .bind(subscription)
        .all(reader)
        .await
}

/// What a watch's ticket and its latest notice say of its subject.
pub async fn subject_of(reader: &Reader, id: &WatchId) -> Result<Object> {
    let found: Option<(Json<Object>, Json<Object>)> = sql("SELECT about, COALESCE((
             SELECT data FROM notices WHERE watch_id = $1 AND kind = 'event' ORDER BY id DESC LIMIT 1
         ), '{}') AS latest FROM watches WHERE id = $1")
    .bind(id)
    .optional(reader)
    .await?;
    Ok(found.into_iter().flat_map(|(about, latest)| about.0.into_iter().chain(latest.0)).collect())
}

/// The person's watch with these terms: on this subscription, or on this topic if it was made since
/// then and has finished.
pub async fn duplicate_of(
    reader: &Reader,
    person: &PersonId,
    topic: &Topic,
    terms: &Terms,
    subscription: Option<&SubscriptionId>,
    made_since: Timestamp,
) -> Result<Option<Watch>> {
    sql("SELECT * FROM watches WHERE person_id = $1 AND terms = $7 AND (subscription_id = $2
                 OR (source = $3 AND target = $4 AND arguments = $5 AND finished_at IS NOT NULL AND created_at > $6))")
        .bind(person)
        .bind(subscription)
        .bind(&topic.source)
        .bind_json(&topic.target)
        .bind(canonical(&topic.arguments))
        .bind(made_since)
        .bind_json(terms)
        .optional(reader)
        .await
}

pub async fn count_live(reader: &Reader, person: &PersonId) -> Result<u32> {
    sql("SELECT COUNT(subscription_id) AS live FROM watches WHERE person_id = $1")
        .bind(person)
        .one(reader)
        .await
}

pub async fn insert(transaction: &Transaction, new: NewRow<'_>, now: Timestamp) -> Result<Watch> {
    sql("INSERT INTO watches (id, person_id, source, target, arguments, subscription_id, state, created_at, about, by_assistant, terms, joined_after)
             VALUES ($1, $2, $3, $4, $5, $6, 'pending', $7, $8, $9, $10,
                 (SELECT COALESCE(MAX(id), 0) FROM fan_outs WHERE subscription_id = $6))
             RETURNING *")
        .bind(&new.id)
        .bind(new.person)
        .bind(&new.topic.source)
        .bind_json(&new.topic.target)
        .bind(canonical(&new.topic.arguments))
        .bind(new.subscription)
        .bind(now)
        .bind_json(new.about)
        .bind(new.author as i64)
        .bind_json(new.terms)
        .one(transaction)
        .await
}

pub async fn reset_if_unaccepted(transaction: &Transaction, id: &WatchId) -> Result<()> {
    sql("UPDATE watches SET state = 'pending', reason = NULL, round = 0 WHERE id = $1 AND way IS NULL")
        .bind(id)
        .execute(transaction)
        .await
}

pub async fn delete_if_unaccepted(transaction: &Transaction, id: &WatchId) -> Result<()> {
    sql("DELETE FROM watches WHERE id = $1 AND way IS NULL").bind(id).execute(transaction).await
}

pub async fn set_done(
    transaction: &Transaction,
    ids: &[&WatchId],
    finished_at: Option<Timestamp>,
) -> Result<()> {
    sql("UPDATE watches SET state = 'done', reason = NULL, subscription_id = NULL,
             ends_at = NULL, failing_since = NULL, finished_at = $2 WHERE id = $1")
    .on_postgres(
        "UPDATE watches SET state = 'done', reason = NULL, subscription_id = NULL,
             ends_at = NULL, failing_since = NULL, finished_at = $2 WHERE id = ANY($1)",
    )
    .bind_each(ids)
    .bind(finished_at)
    .execute(transaction)
    .await
}

pub async fn set_stopped(
    transaction: &Transaction,
    id: &WatchId,
    stopped_at: Option<Timestamp>,
    is_resumable: bool,
) -> Result<()> {
    sql("UPDATE watches SET stopped_at = $1, is_resumable = $2 WHERE id = $3")
        .bind(stopped_at)
        .bind(is_resumable)
        .bind(id)
        .execute(transaction)
        .await
}

pub async fn pause(transaction: &Transaction, id: &WatchId) -> Result<()> {
    sql("UPDATE watches SET state = 'paused' WHERE id = $1").bind(id).execute(transaction).await
}

/// With no `way`, its source has to accept it again. A gap that came meanwhile can now be told.
pub async fn unpause(transaction: &Transaction, id: &WatchId, way: Option<Way>) -> Result<Watch> {
    sql("UPDATE watches SET way = $2, state = CASE WHEN $2 IS NULL THEN 'pending' ELSE 'active' END,
             round = CASE WHEN $2 IS NULL THEN 0 ELSE round END,
             reason = CASE WHEN $2 IS NULL THEN NULL ELSE reason END,
             gap_told_at = CASE WHEN has_untold_gap = 1 THEN COALESCE(gap_told_at, 0) ELSE gap_told_at END
         WHERE id = $1 RETURNING *")
    .bind(id)
    .bind(way)
    .one(transaction)
    .await
}

pub async fn resume(
    transaction: &Transaction,
    id: &WatchId,
    subscription: &SubscriptionId,
    now: Timestamp,
) -> Result<Watch> {
    sql("UPDATE watches SET state = 'pending', way = NULL, subscription_id = $1, created_at = $2,
                 stopped_at = NULL, is_resumable = 0, refused_since = NULL, round = 0,
                 joined_after = (SELECT COALESCE(MAX(id), 0) FROM fan_outs WHERE subscription_id = $1)
             WHERE id = $3 RETURNING *")
    .bind(subscription)
    .bind(now)
    .bind(id)
    .one(transaction)
    .await
}
