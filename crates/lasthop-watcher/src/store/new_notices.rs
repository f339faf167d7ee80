//! Stores a notice, and the checks that come before that.

use jiff::Timestamp;
use lasthop_db::{Query, Reader, Result, Transaction, sql};
use lasthop_serve::tokens::sha256_hex;

use crate::model::{
    ids::{NoticeId, WatchId},
    new_notice::{NewNotice, WatchAdvance},
    notice::NoticeRef,
    person::PersonId,
};

macro_rules! insert_notice {
    ($ending:literal) => {
        sql(concat!(
            "INSERT INTO notices (person_id, watch_id, event_id, event_hash, digest, revision, data, created_at, remind_at, value, overdue_at, kind)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) ",
            $ending
        ))
    };
}

/// Gives `None`, and stores nothing, if the notice's watch has one with the same `event_hash`.
pub async fn insert(transaction: &Transaction, new: &NewNotice<'_>) -> Result<Option<NoticeId>> {
    let Some(watch) = new.watch else {
        return bind(insert_notice!("RETURNING id"), new).optional(transaction).await;
    };
    let insert = insert_notice!("ON CONFLICT (watch_id, event_hash) DO NOTHING");
    if bind(insert, new).run(transaction).await? == 0 {
        return Ok(None);
    }
    // For `RETURNING`, SQLite would set up a temporary table.
    let query = sql("SELECT id FROM notices WHERE watch_id = $1 AND event_hash = $2");
    query.bind(watch).bind(&new.event_hash).one(transaction).await.map(Some)
}

fn bind(insert: Query, new: &NewNotice) -> Query {
    insert
        .bind(new.person)
        .bind(new.watch)
        .bind(new.event_id)
        .bind(&new.event_hash)
        .bind(&new.digest)
        .bind(new.revision)
        .bind(&new.data)
        .bind(new.created_at)
        .bind(new.remind_at)
        .bind(&new.value)
        .bind(new.overdue_at)
        .bind(new.kind)
}

/// Gives `false`, and changes nothing, if the watch has had an event with a higher revision.
pub async fn advance_watch(
    transaction: &Transaction,
    watch: &WatchId,
    advance: &WatchAdvance,
) -> Result<bool> {
    let changed = sql("UPDATE watches SET revision = COALESCE($1, revision),
             ends_at = CASE WHEN $2 = 1 THEN $3 ELSE ends_at END
         WHERE id = $4 AND ($1 IS NULL OR revision IS NULL OR revision <= $1)")
    .bind(advance.revision)
    .bind(advance.sets_end)
    .bind(advance.ends_at)
    .bind(watch)
    .run(transaction)
    .await?;
    Ok(changed == 1)
}

/// The person's direct notice with this idempotency key.
pub async fn find_direct(
    reader: &Reader,
    person: &PersonId,
    key: &str,
) -> Result<Option<NoticeRef>> {
    sql("SELECT * FROM notices
         WHERE person_id = $1 AND kind = 'direct' AND event_hash = $2 AND watch_id IS NULL")
    .bind(person)
    .bind(sha256_hex(key))
    .optional(reader)
    .await
}

pub async fn count_tests(reader: &Reader, person: &PersonId, since: Timestamp) -> Result<u32> {
    sql("SELECT COUNT(*) AS tests FROM notices WHERE person_id = $1 AND kind = 'test' AND created_at > $2")
        .bind(person)
        .bind(since)
        .one(reader)
        .await
}
