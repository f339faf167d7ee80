//! Marks a person or a watch whose history is to go, and deletes it a little at a time. The mark
//! stays until all is gone, so the sweep finishes what a crash has cut short.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};

use super::{grants, held_news, history, locks::PERSON};
use crate::model::{ids::WatchId, person::PersonId};

#[derive(FromRow)]
pub struct Purge {
    pub person: PersonId,
    /// `None` for all that is the person's.
    pub watch: Option<WatchId>,
}

/// From here on the person is not found, and has no contact, key, grant, holder or ticket. Their watches
/// must have ended.
pub async fn mark_person(transaction: &Transaction, id: &PersonId) -> Result<()> {
    for statement in [
        "UPDATE people SET is_erased = 1, holder = NULL, review_at = NULL WHERE id = $1",
        "UPDATE contacts SET removal = 'leaving', former_identity = identity, identity = id
         WHERE person_id = $1 AND removal IS NULL",
        "UPDATE watches SET is_resumable = 0 WHERE person_id = $1",
        "UPDATE tickets SET person_id = NULL WHERE person_id = $1",
        "DELETE FROM api_keys WHERE person_id = $1",
    ] {
        sql(statement).bind(id).execute(transaction).await?;
    }
    grants::disown_all(transaction, id).await
}

/// The watch itself stays, but not what its ticket said of its subject, nor its news.
pub async fn mark_ended_watch(transaction: &Transaction, id: &WatchId) -> Result<()> {
    held_news::delete(transaction, &[id]).await?;
    let update = sql(
        "UPDATE watches SET about = '{}', last_value = NULL, to_purge = 'notices' WHERE id = $1",
    );
    update.bind(id).execute(transaction).await
}

pub async fn mark_watches_stopped_until(
    transaction: &Transaction,
    person: &PersonId,
    time: Timestamp,
) -> Result<()> {
    sql("UPDATE watches SET to_purge = 'all', is_resumable = 0
         WHERE person_id = $1 AND is_resumable = 1 AND stopped_at <= $2")
    .bind(person)
    .bind(time)
    .execute(transaction)
    .await
}

pub async fn is_erased(reader: &Reader, id: &PersonId) -> Result<bool> {
    sql("SELECT id FROM people WHERE id = $1 AND is_erased = 1").bind(id).exists(reader).await
}

/// Up to `most` of each kind.
pub async fn unfinished(reader: &Reader, most: u32) -> Result<Vec<Purge>> {
    let mut purges = Vec::new();
    for query in [
        "SELECT id AS person, CAST(NULL AS TEXT) AS watch FROM people WHERE is_erased = 1 LIMIT $1",
        "SELECT person_id AS person, id AS watch FROM watches WHERE to_purge IS NOT NULL LIMIT $1",
    ] {
        purges.extend(sql(query).bind(most).all::<Purge>(reader).await?);
    }
    Ok(purges)
}

/// Deletes up to `room` rows of history, and gives the room that is left. If any is, the purge is
/// finished. An erased person's suppression stays, as a hash, or it would not hold.
pub async fn advance(transaction: &Transaction, purge: &Purge, room: u32) -> Result<u32> {
    let Purge { person, watch } = purge;
    debug_assert!(PERSON.is_held(transaction, person));
    let left = room - history::delete_some(transaction, person, watch.as_ref(), room).await?;
    match watch {
        _ if left == 0 => {}
        Some(watch) => {
            for statement in [
                "DELETE FROM watches WHERE id = $1 AND to_purge = 'all'",
                "UPDATE watches SET to_purge = NULL WHERE id = $1",
            ] {
                sql(statement).bind(watch).execute(transaction).await?;
            }
        }
        None => sql("DELETE FROM people WHERE id = $1").bind(person).execute(transaction).await?,
    }
    Ok(left)
}
