//! The copy of the queue that each process searches.
//!
//! No SQL index serves every mix of words and filters in deadline order, and either engine needs
//! some 100 ms to scan 100,000 rows. The copy takes in what has changed before each use, so it is
//! never behind the database, whichever process wrote.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_db::{Database, Result};
use tokio::sync::{Mutex, MutexGuard};

use crate::{
    model::{
        application::Application,
        notice_status::NoticeStatus,
        queue::{Cursor, Filter, Index, Workload},
    },
    store::desk_queue::{self, ChangedEntry, PAGE},
};

const READ_AT_ONCE: u32 = 2000;

/// Its clones share one copy.
#[derive(Clone)]
pub struct Queue {
    database: Arc<Database>,
    mirror: Arc<Mutex<Mirror>>,
}

#[derive(Default)]
struct Mirror {
    index: Index,
    last_change: i64,
}

pub struct Page {
    pub listed: Vec<(Application, Option<NoticeStatus>)>,
    pub next: Option<Cursor>,
}

impl Queue {
    pub fn new(database: Arc<Database>) -> Self {
        Self { database, mirror: Arc::default() }
    }

    /// Run now and then, so that no clerk waits for the first reading and erased words leave memory.
    pub async fn refresh(&self) -> Result<()> {
        self.current().await.map(drop)
    }

    pub async fn page(&self, filter: &Filter<'_>, after: Option<Cursor>) -> Result<Page> {
        let (found, next) = {
            let mirror = self.current().await?;
            let found = mirror.index.find(filter, after, PAGE + 1);
            let next = (found.len() > PAGE).then(|| Cursor::of(found[PAGE - 1]));
            (Vec::from_iter(found.iter().take(PAGE).map(|it| (it.number, it.told))), next)
        };
        let numbers = Vec::from_iter(found.iter().map(|(number, _)| *number));
        let mut applications = desk_queue::applications(&self.database, &numbers).await?;
        let listed = found.into_iter().filter_map(|(number, told)| {
            let at = applications.iter().position(|it| it.number == number)?;
            Some((applications.swap_remove(at), told))
        });
        Ok(Page { listed: listed.collect(), next })
    }

    pub async fn workload(&self, now: Timestamp) -> Result<Workload> {
        Ok(self.current().await?.index.workload(now))
    }

    async fn current(&self) -> Result<MutexGuard<'_, Mirror>> {
        let mut mirror = self.mirror.lock().await;
        loop {
            let changes =
                desk_queue::changed_after(&self.database, mirror.last_change, READ_AT_ONCE).await?;
            let is_all = changes.len() < READ_AT_ONCE as usize;
            for ChangedEntry { changed, entry } in changes {
                mirror.index.put(entry);
                mirror.last_change = changed;
            }
            if is_all {
                return Ok(mirror);
            }
        }
    }
}
