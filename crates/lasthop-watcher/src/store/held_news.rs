//! The news that waits, a row for each watch. All of it is under its person's lock.

use jiff::Timestamp;
use lasthop_db::{Json, Reader, Result, Transaction, sql};

use crate::model::{
    held::{HeldNews, Waiting},
    ids::WatchId,
    person::PersonId,
};

pub struct NewRow<'a> {
    pub watch: &'a WatchId,
    pub news: &'a HeldNews,
    pub release_at: Option<Timestamp>,
}

pub async fn of(reader: &Reader, watches: &[&WatchId]) -> Result<Vec<(WatchId, HeldNews)>> {
    let rows: Vec<(WatchId, Json<HeldNews>)> =
        sql("SELECT watch_id, news FROM held_news WHERE watch_id = $1")
            .on_postgres("SELECT watch_id, news FROM held_news WHERE watch_id = ANY($1)")
            .bind_each(watches)
            .all(reader)
            .await?;
    Ok(rows.into_iter().map(|(watch, news)| (watch, news.0)).collect())
}

/// News that joins earlier news keeps its time.
pub async fn save(transaction: &Transaction, rows: &[NewRow<'_>]) -> Result<()> {
    let texts = rows.iter().map(|it| serde_json::to_string(it.news).expect("it serialises"));
    sql("INSERT INTO held_news (watch_id, news, release_at) VALUES ($1, $2, $3)
         ON CONFLICT (watch_id) DO UPDATE SET news = excluded.news")
    .on_postgres(
        "INSERT INTO held_news (watch_id, news, release_at) SELECT * FROM unnest($1, $2, $3)
         ON CONFLICT (watch_id) DO UPDATE SET news = excluded.news",
    )
    .bind_each(rows.iter().map(|it| it.watch))
    .bind_each(texts)
    .bind_each(rows.iter().map(|it| it.release_at))
    .execute(transaction)
    .await?;
    mark(transaction, &Vec::from_iter(rows.iter().map(|it| it.watch)), true).await
}

pub async fn delete(transaction: &Transaction, watches: &[&WatchId]) -> Result<()> {
    sql("DELETE FROM held_news WHERE watch_id = $1")
        .on_postgres("DELETE FROM held_news WHERE watch_id = ANY($1)")
        .bind_each(watches)
        .execute(transaction)
        .await?;
    mark(transaction, watches, false).await
}

async fn mark(transaction: &Transaction, watches: &[&WatchId], has_any: bool) -> Result<()> {
    sql("UPDATE watches SET has_held_news = $2 WHERE id = $1")
        .on_postgres("UPDATE watches SET has_held_news = $2 WHERE id = ANY($1)")
        .bind_each(watches)
        .bind(has_any)
        .execute(transaction)
        .await
}

pub async fn set_release_at(
    transaction: &Transaction,
    watch: &WatchId,
    time: Option<Timestamp>,
) -> Result<()> {
    let update = sql("UPDATE held_news SET release_at = $1 WHERE watch_id = $2");
    update.bind(time).bind(watch).execute(transaction).await
}

/// The people of the first `most` watches whose news is due.
pub async fn people_due(reader: &Reader, now: Timestamp, most: u32) -> Result<Vec<PersonId>> {
    sql("SELECT person_id FROM held_news JOIN watches ON id = watch_id
         WHERE release_at <= $1 ORDER BY release_at LIMIT $2")
    .bind(now)
    .bind(most)
    .all(reader)
    .await
}

/// A person at a time, and then the earliest first.
pub async fn waiting_of(reader: &Reader, people: &[&PersonId]) -> Result<Vec<Waiting>> {
    macro_rules! waiting_where {
        ($condition:literal) => {
            concat!(
                "SELECT watches.*, release_at FROM watches JOIN held_news ON watch_id = id WHERE ",
                $condition,
                " AND release_at IS NOT NULL ORDER BY person_id, release_at, created_at, id"
            )
        };
    }
    let query =
        sql(waiting_where!("person_id = $1")).on_postgres(waiting_where!("person_id = ANY($1)"));
    query.bind_each(people).all(reader).await
}

/// Those of the events, each as a watch and a hash, that have been told or held.
pub async fn known_events(
    reader: &Reader,
    events: &[(&WatchId, &str)],
) -> Result<Vec<(WatchId, String)>> {
    sql("SELECT watch_id, event_hash FROM notices WHERE watch_id = $1 AND event_hash = $2
         UNION ALL SELECT watch_id, event_hash FROM told_events WHERE watch_id = $1 AND event_hash = $2")
    .on_postgres("SELECT known.* FROM unnest($1, $2) AS given (watch, hash), LATERAL (
             SELECT watch_id, event_hash FROM notices WHERE watch_id = watch AND event_hash = hash
             UNION ALL SELECT watch_id, event_hash FROM told_events WHERE watch_id = watch AND event_hash = hash
             OFFSET 0) AS known")
    .bind_each(events.iter().map(|it| it.0))
    .bind_each(events.iter().map(|it| it.1))
    .all(reader)
    .await
}

/// A held event has no notice of its own to keep a repeat away.
pub async fn remember_events(transaction: &Transaction, events: &[(&WatchId, &str)]) -> Result<()> {
    sql("INSERT INTO told_events (watch_id, event_hash) VALUES ($1, $2)")
        .on_postgres("INSERT INTO told_events (watch_id, event_hash) SELECT * FROM unnest($1, $2)")
        .bind_each(events.iter().map(|it| it.0))
        .bind_each(events.iter().map(|it| it.1))
        .execute(transaction)
        .await
}
