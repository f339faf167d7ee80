//! One caller's changes, which commit or are undone together.

use std::{
    collections::BTreeSet,
    ops::Deref,
    sync::{Mutex, MutexGuard},
};

use tokio::sync::oneshot;

use crate::{
    engines::{Reader, Route},
    error::{Error, Result},
};

pub(super) type QueueName = &'static str;
/// A lock's rank, and a key of it.
pub(super) type Held = BTreeSet<(u8, String)>;

/// Dropping it undoes its changes.
///
/// On SQLite no other transaction runs meanwhile. On PostgreSQL others do, so what it reads stays
/// true only if it has taken the [`Lock`](super::Lock) that guards that, and before reading.
pub struct Transaction {
    reader: Reader,
    pub(super) has_rivals: bool,
    held: Mutex<Held>,
    added_to: Mutex<Vec<QueueName>>,
    finish: oneshot::Sender<Finished>,
}

pub(super) struct Finished {
    pub added_to: Vec<QueueName>,
    pub committed: oneshot::Sender<Result<()>>,
}

impl Transaction {
    pub(super) fn new(reader: Reader, has_rivals: bool, finish: oneshot::Sender<Finished>) -> Self {
        Self { reader, has_rivals, held: Mutex::default(), added_to: Mutex::default(), finish }
    }

    /// Returns once the changes are on disk. Call it even if you changed nothing, before you act
    /// on what you read: on SQLite that may be the work of an earlier turn in the same commit.
    pub async fn commit(self) -> Result<()> {
        let (committed, outcome) = oneshot::channel();
        let added_to = self.added_to.into_inner().expect("never poisoned");
        drop(self.reader);
        self.finish.send(Finished { added_to, committed }).map_err(|_| Error::Closed)?;
        outcome.await.map_err(|_| Error::Closed)?
    }

    /// For a caller that computes for long between statements, as an import does. PostgreSQL would
    /// take it for a frozen node after a few seconds, and end the transaction.
    pub async fn allow_pauses(&self) -> Result<()> {
        match &self.reader.0 {
            Route::Transaction(writing, _) => writing.lock().await.allow_pauses().await,
            Route::Pool(_) => Ok(()),
        }
    }

    pub(crate) fn wake_workers(&self, queue: QueueName) {
        let mut queues = self.added_to.lock().expect("never poisoned");
        if !queues.contains(&queue) {
            queues.push(queue);
        }
    }

    pub(super) fn held(&self) -> MutexGuard<'_, Held> {
        self.held.lock().expect("never poisoned")
    }
}

impl Deref for Transaction {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}
