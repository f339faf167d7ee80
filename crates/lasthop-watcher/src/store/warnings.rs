//! What it takes to word a warning, and which gaps a watch has been warned of.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};
use lasthop_wire::events::Object;

use crate::model::{
    ids::WatchId,
    person::{Person, PersonId},
};

/// A watch's person, and what its ticket and its latest notice say of its subject.
#[derive(FromRow)]
pub struct Subject {
    pub watch_id: WatchId,
    #[row(flatten)]
    pub person: Person,
    #[row(json)]
    pub about: Object,
    #[row(json)]
    pub latest: Object,
}

macro_rules! subjects_where {
    ($condition:literal) => {
        concat!(
            "SELECT watches.id AS watch_id, person_id, people.*, about, COALESCE((
                 SELECT data FROM notices WHERE watch_id = watches.id AND kind = 'event' ORDER BY id DESC LIMIT 1
             ), '{}') AS latest
             FROM watches JOIN people ON people.id = person_id WHERE ",
            $condition
        )
    };
}

pub async fn subjects_of(reader: &Reader, watches: BTreeSet<&WatchId>) -> Result<Vec<Subject>> {
    let query = sql(subjects_where!("watches.id = $1"))
        .on_postgres(subjects_where!("watches.id = ANY($1)"))
        .bind_each(watches);
    query.all(reader).await
}

/// For a warning that several of their watches share.
pub async fn has_had(reader: &Reader, person: &PersonId, key: &str) -> Result<bool> {
    sql("SELECT id FROM notices WHERE person_id = $1 AND kind = 'trouble' AND event_hash = $2 LIMIT 1")
        .bind(person)
        .bind(key)
        .exists(reader)
        .await
}

pub async fn set_gap_untold(transaction: &Transaction, watches: Vec<&WatchId>) -> Result<()> {
    let query = sql("UPDATE watches SET has_untold_gap = 1 WHERE id = $1")
        .on_postgres("UPDATE watches SET has_untold_gap = 1 WHERE id = ANY($1)")
        .bind_each(watches);
    query.execute(transaction).await
}

pub async fn set_gap_told(
    transaction: &Transaction,
    watches: Vec<&WatchId>,
    now: Timestamp,
) -> Result<()> {
    let query = sql("UPDATE watches SET gap_told_at = $2, has_untold_gap = 0 WHERE id = $1")
        .on_postgres("UPDATE watches SET gap_told_at = $2, has_untold_gap = 0 WHERE id = ANY($1)")
        .bind_each(watches);
    query.bind(now).execute(transaction).await
}
