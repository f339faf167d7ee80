//! The queue's rows, and the copy of them that each process searches.
//!
//! No SQL index serves every mix of words and filters in deadline order, and either engine needs
//! some 100 ms to scan 100,000 rows. The copy takes in what has changed before each use, so it is
//! never behind the database, whichever process wrote.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Row, Transaction, sql};
use tokio::sync::{Mutex, MutexGuard};

use super::{
    Cursor, Filter, Stage, Told,
    index::{Entry, Index, Workload},
    words,
};
use crate::applications::Application;

/// As many as the query in [`Queue::page`] has parameters.
const PAGE: usize = 25;
const READ_AT_ONCE: u32 = 2000;

/// Brings an application's row up to date, in the transaction that changed it or took its receipt.
pub async fn track(transaction: &Transaction, application: &Application) -> Result<()> {
    let Application { reference, statement, citizen, place, case, .. } = application;
    let holder = statement.holder.as_deref().unwrap_or_default();
    let told = Told::of(transaction, application).await?;
    // There is one writer at a time and no row is deleted, so `changed` rises in commit order.
    sql("INSERT INTO queue (number, changed, stage, deadline, permit_type, told, words)
         VALUES ($1, (SELECT COALESCE(MAX(changed), 0) + 1 FROM queue), $2, $3, $4, $5, $6)
         ON CONFLICT (number) DO UPDATE
         SET changed = excluded.changed, stage = $2, deadline = $3, told = $5, words = $6")
    .bind(application.number)
    .bind(Stage::of(case).to_string())
    .bind(case.deadline())
    .bind(&application.permit_type)
    .bind(told.map(|told| told.to_string()))
    .bind(words::of([reference, holder, citizen, place]))
    .run(transaction)
    .await
    .map(drop)
}

fn read_entry(row: &Row) -> Result<Entry> {
    Ok(Entry {
        number: row.get("number")?,
        stage: row.parse("stage")?,
        deadline: row.optional("deadline")?,
        permit_type: row.get::<String>("permit_type")?.into(),
        told: row.optional_parse("told")?,
        words: row.get::<String>("words")?.into(),
    })
}

#[derive(Default)]
pub struct Queue(Mutex<Mirror>);

#[derive(Default)]
struct Mirror {
    index: Index,
    last_change: i64,
}

pub struct Page {
    pub listed: Vec<(Application, Option<Told>)>,
    pub next: Option<Cursor>,
}

impl Queue {
    /// So that no clerk waits for the first reading, and erased words leave memory too.
    pub async fn catch_up(&self, reader: &Reader) -> Result<()> {
        self.current(reader).await.map(drop)
    }

    pub async fn page(
        &self,
        reader: &Reader,
        filter: &Filter<'_>,
        after: Option<Cursor>,
    ) -> Result<Page> {
        let (found, next) = {
            let mirror = self.current(reader).await?;
            let found = mirror.index.find(filter, after, PAGE + 1);
            let next = (found.len() > PAGE).then(|| Cursor::of(found[PAGE - 1]));
            (Vec::from_iter(found.iter().take(PAGE).map(|it| (it.number, it.told))), next)
        };
        let query =
            sql("SELECT * FROM applications WHERE number IN ($1, $2, $3, $4, $5, $6, $7, $8, $9,
             $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25)");
        let query = (0..PAGE).fold(query, |query, at| query.bind(found.get(at).map(|it| it.0)));
        let mut applications = query.all(reader, Application::read).await?;
        let listed = found.into_iter().filter_map(|(number, told)| {
            let at = applications.iter().position(|it| it.number == number)?;
            Some((applications.swap_remove(at), told))
        });
        Ok(Page { listed: listed.collect(), next })
    }

    pub async fn workload(&self, reader: &Reader, now: Timestamp) -> Result<Workload> {
        Ok(self.current(reader).await?.index.workload(now))
    }

    async fn current(&self, reader: &Reader) -> Result<MutexGuard<'_, Mirror>> {
        let mut mirror = self.0.lock().await;
        loop {
            let changes = sql("SELECT * FROM queue WHERE changed > $1 ORDER BY changed LIMIT $2")
                .bind(mirror.last_change)
                .bind(READ_AT_ONCE)
                .all(reader, |row| Ok((row.get("changed")?, read_entry(row)?)))
                .await?;
            let is_all = changes.len() < READ_AT_ONCE as usize;
            for (changed, entry) in changes {
                mirror.index.put(entry);
                mirror.last_change = changed;
            }
            if is_all {
                return Ok(mirror);
            }
        }
    }
}
