//! The connections that only read.

use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard},
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Connection, Files};
use crate::{
    engines::limits::READERS,
    error::{Error, Result},
    rows::{Answer, Query},
};

/// Each commit empties a reader's cache, so a large one would only hold memory.
const PRAGMAS: &str = "PRAGMA query_only = ON; PRAGMA cache_size = -512";

pub(super) struct Readers {
    idle: Mutex<Vec<Connection>>,
    threads: Arc<Semaphore>,
}

impl Default for Readers {
    fn default() -> Self {
        Self { idle: Mutex::default(), threads: Arc::new(Semaphore::new(READERS as usize)) }
    }
}

impl Readers {
    /// A permit for one blocking thread.
    pub async fn thread(&self) -> Result<OwnedSemaphorePermit> {
        self.threads.clone().acquire_owned().await.map_err(|_| Error::Closed)
    }

    /// It never waits for a connection, so there are at most as many as threads that call it.
    pub fn answer(&self, file: &Path, files: &Files, query: &Query) -> Result<Answer> {
        let idle = self.idle().pop();
        let mut connection = match idle {
            Some(connection) => connection,
            None if self.is_closed() => return Err(Error::Closed),
            None => files.check().and_then(|()| Connection::open(file, PRAGMAS))?,
        };
        // Each run of a batch would otherwise lock the log, and lose its cache to every commit.
        let is_batch = query.batch_size() > Some(1);
        if is_batch {
            connection.script("BEGIN")?;
        }
        let answer = connection.answer(query);
        if is_batch && connection.script("COMMIT").is_err() {
            return answer;
        }
        let mut idle = self.idle();
        if !self.is_closed() {
            idle.push(connection);
        }
        answer
    }

    pub fn is_closed(&self) -> bool {
        self.threads.is_closed()
    }

    pub async fn close(&self) {
        let _all_have_ended = self.threads.acquire_many(READERS).await;
        self.threads.close();
        self.close_idle();
    }

    pub fn close_idle(&self) {
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.idle.lock().expect("never poisoned")
    }
}
