//! Deletes notices, a few at a time: those that have grown old, and all of a watch or a person.
//!
//! A notice is also what keeps a replayed event from being told again. So an event's notice that
//! goes for its age leaves the hash of the event's id in `told_events`, until its watch goes too.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};

use crate::model::{
    ids::{NoticeId, WatchId},
    person::PersonId,
};

#[derive(FromRow)]
pub struct OldNotice {
    pub id: NoticeId,
    created_at: Timestamp,
    pub is_needed: bool,
}

/// A notice is needed while it is queued, and while it stands: it is the latest event, or the latest
/// warning that still holds, of a watch that goes on or can be resumed.
macro_rules! old_notices_where {
    ($condition:literal) => {
        concat!(
            "SELECT notices.id, notices.created_at, CAST(CASE WHEN
                 EXISTS (SELECT state FROM deliveries WHERE notice_id = notices.id AND deliveries.state = 'queued')
                 OR ((watches.state <> 'done' OR is_resumable = 1)
                     AND (kind = 'event' OR (kind = 'trouble' AND failing_since IS NOT NULL) OR (kind = 'gap' AND NOT EXISTS (
                         SELECT state FROM deliveries WHERE notice_id = notices.id AND deliveries.state = 'sent')))
                     AND NOT EXISTS (SELECT id FROM notices AS later
                         WHERE later.watch_id = notices.watch_id AND later.kind = notices.kind AND later.id > notices.id))
                 THEN 1 ELSE 0 END AS BIGINT) AS is_needed
             FROM notices LEFT JOIN watches ON watches.id = notices.watch_id WHERE ",
            $condition
        )
    };
}

/// Up to `most` notices that are no later than `time`, oldest first and after `last`.
pub async fn older_than(
    reader: &Reader,
    time: Timestamp,
    last: Option<&OldNotice>,
    most: u32,
) -> Result<Vec<OldNotice>> {
    sql(old_notices_where!(
        "notices.created_at BETWEEN $1 AND $2 AND (notices.created_at > $1 OR notices.id > $3)
         ORDER BY notices.created_at, notices.id LIMIT $4"
    ))
    .bind(last.map_or(Timestamp::UNIX_EPOCH, |it| it.created_at))
    .bind(time)
    .bind(last.map_or(NoticeId(0), |it| it.id))
    .bind(most)
    .all(reader)
    .await
}

/// Deletes those of the notices that are not needed. The caller has locked their people.
pub async fn delete_unneeded(transaction: &Transaction, notices: &[NoticeId]) -> Result<()> {
    let found: Vec<OldNotice> = sql(old_notices_where!("notices.id = $1"))
        .on_postgres(old_notices_where!("notices.id = ANY($1)"))
        .bind_each(notices)
        .all(transaction)
        .await?;
    let unneeded = Vec::from_iter(found.iter().filter(|it| !it.is_needed).map(|it| it.id));

    // The changes of a tool or a task are numbered here, so nothing replays them.
    macro_rules! remember_where {
        ($condition:literal) => {
            concat!(
                "INSERT INTO told_events (watch_id, event_hash)
                 SELECT watch_id, event_hash FROM notices JOIN watches ON watches.id = watch_id
                 WHERE kind = 'event' AND COALESCE(way, '') NOT IN ('tool', 'task') AND ",
                $condition,
                " ON CONFLICT DO NOTHING"
            )
        };
    }
    sql(remember_where!("notices.id = $1"))
        .on_postgres(remember_where!("notices.id = ANY($1)"))
        .bind_each(&unneeded)
        .execute(transaction)
        .await?;
    sql("DELETE FROM notices WHERE id = $1")
        .on_postgres("DELETE FROM notices WHERE id = ANY($1)")
        .bind_each(&unneeded)
        .execute(transaction)
        .await
}

/// Deletes up to `most` of the person's notices and told events, or of those of one of their
/// watches, and says how many. The watches must have ended for good.
pub async fn delete_some(
    transaction: &Transaction,
    person: &PersonId,
    watch: Option<&WatchId>,
    most: u32,
) -> Result<u32> {
    let statements = match watch {
        Some(_) => [
            "DELETE FROM notices WHERE id IN (SELECT id FROM notices WHERE watch_id = $1 LIMIT $2)",
            "DELETE FROM told_events WHERE watch_id = $1 AND event_hash IN (
                 SELECT event_hash FROM told_events WHERE watch_id = $1 LIMIT $2)",
        ],
        None => [
            "DELETE FROM notices WHERE id IN (SELECT id FROM notices WHERE person_id = $1 ORDER BY id DESC LIMIT $2)",
            "DELETE FROM told_events WHERE (watch_id, event_hash) IN (SELECT watch_id, event_hash
                 FROM watches JOIN told_events ON watch_id = watches.id WHERE person_id = $1 LIMIT $2)",
        ],
    };
    let (owner, mut deleted) = (watch.map_or(person.as_str(), WatchId::as_str), 0);
    for statement in statements {
        deleted += sql(statement).bind(owner).bind(most - deleted).run(transaction).await? as u32;
    }
    Ok(deleted)
}
