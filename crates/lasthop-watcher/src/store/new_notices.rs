//! Stores notices, and the checks that come before that.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_serve::tokens::sha256_hex;

use crate::model::{
    brake::Brake,
    ids::{NoticeId, WatchId},
    new_event::WatchAdvance,
    new_notice::NewNotice,
    notice::NoticeRef,
    person::PersonId,
    voice::RATION_LASTS,
};

pub struct WatchChange {
    pub advance: WatchAdvance,
    pub brake: Brake,
}

macro_rules! insert_notices {
    ($rows:literal) => {
        concat!(
            "INSERT INTO notices (person_id, watch_id, event_id, event_hash, digest, revision, data, created_at, remind_at, value, overdue_at, kind, details, has_assistant_words) ",
            $rows,
            " ON CONFLICT (watch_id, event_hash) DO NOTHING RETURNING id, COALESCE(watch_id, person_id) AS owner, event_hash"
        )
    };
}

/// Gives each notice's id, and those rise in order. A notice is not stored, and has none, if its
/// watch has had one with the same `event_hash`.
pub async fn insert(
    transaction: &Transaction,
    notices: &[NewNotice<'_>],
) -> Result<Vec<Option<NoticeId>>> {
    let query = sql(insert_notices!(
        "SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14
         WHERE NOT EXISTS (SELECT watch_id FROM told_events WHERE watch_id = $2 AND event_hash = $4)"
    ))
        .on_postgres(insert_notices!(
            "SELECT person, watch, event, hash, digest, revision, data, created_at, remind_at, value, overdue_at, kind, details, has_words
             FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14) WITH ORDINALITY
                 AS new (person, watch, event, hash, digest, revision, data, created_at, remind_at, value, overdue_at, kind, details, has_words, place)
             WHERE NOT EXISTS (SELECT watch_id FROM told_events WHERE watch_id = watch AND event_hash = hash OFFSET 0)
             ORDER BY place"
        ))
        .bind_each(notices.iter().map(|new| new.person))
        .bind_each(notices.iter().map(|new| new.watch))
        .bind_each(notices.iter().map(|new| new.event_id))
        .bind_each(notices.iter().map(|new| &new.event_hash))
        .bind_each(notices.iter().map(|new| &new.digest))
        .bind_each(notices.iter().map(|new| new.revision))
        .bind_each(notices.iter().map(|new| &*new.data))
        .bind_each(notices.iter().map(|new| new.created_at))
        .bind_each(notices.iter().map(|new| new.remind_at))
        .bind_each(notices.iter().map(|new| &new.value))
        .bind_each(notices.iter().map(|new| new.overdue_at))
        .bind_each(notices.iter().map(|new| new.kind))
        .bind_each(notices.iter().map(|new| new.details.as_json()))
        .bind_each(notices.iter().map(|new| new.details.has_assistant_words));
    let rows: Vec<(NoticeId, String, String)> = query.all(transaction).await?;
    let mut ids: HashMap<_, _> =
        rows.iter().map(|(id, owner, hash)| ((owner.as_str(), hash.as_str()), *id)).collect();
    let ids = notices.iter().map(|new| {
        let owner = new.watch.map_or(new.person.as_str(), WatchId::as_str);
        ids.remove(&(owner, new.event_hash.as_str()))
    });
    Ok(ids.collect())
}

pub async fn advance_watches(
    transaction: &Transaction,
    changes: &BTreeMap<&WatchId, WatchChange>,
) -> Result<()> {
    let query = sql("UPDATE watches SET revision = $2, ends_at = CASE WHEN $3 = 1 THEN $4 ELSE ends_at END,
                 brake_level = $5, brake_until = $6 WHERE id = $1")
        .on_postgres("UPDATE watches SET revision = new.revision,
                 ends_at = CASE WHEN sets_end = 1 THEN new.ends_at ELSE watches.ends_at END,
                 brake_level = new.brake_level, brake_until = new.brake_until
             FROM unnest($1, $2, $3, $4, $5, $6) AS new (id, revision, sets_end, ends_at, brake_level, brake_until)
             WHERE watches.id = new.id AND watches.id = ANY($1)")
        .bind_each(changes.keys())
        .bind_each(changes.values().map(|it| it.advance.revision))
        .bind_each(changes.values().map(|it| it.advance.sets_end))
        .bind_each(changes.values().map(|it| it.advance.ends_at))
        .bind_each(changes.values().map(|it| it.brake.level))
        .bind_each(changes.values().map(|it| it.brake.until));
    query.execute(transaction).await
}

/// Within a ration's time before or after `date`, since some are planned. It leaves out the people who have none.
pub async fn count_with_assistant_words(
    reader: &Reader,
    people: BTreeSet<&PersonId>,
    date: Timestamp,
) -> Result<Vec<(PersonId, u32)>> {
    sql("SELECT person_id, COUNT(*) AS counted FROM notices
         WHERE person_id = $1 AND has_assistant_words = 1 AND created_at > $2 AND created_at < $3 GROUP BY person_id")
    .on_postgres("SELECT person_id, COUNT(*) AS counted FROM notices
         WHERE person_id = ANY($1) AND has_assistant_words = 1 AND created_at > $2 AND created_at < $3 GROUP BY person_id")
    .bind_each(people)
    .bind(date - RATION_LASTS)
    .bind(date + RATION_LASTS)
    .all(reader)
    .await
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
    sql("SELECT COUNT(*) AS tests FROM notices
         WHERE person_id = $1 AND kind = 'test' AND watch_id IS NULL AND created_at > $2")
    .bind(person)
    .bind(since)
    .one(reader)
    .await
}
