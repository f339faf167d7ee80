//! One caller's changes, which commit or are undone together.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    mem,
    ops::Deref,
    sync::{Arc, Mutex, MutexGuard, Weak},
};

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use tokio::sync::oneshot;

use crate::{
    engines::{Reader, Route},
    error::{Error, Result},
};

pub(super) type QueueName = &'static str;
/// A lock's rank, and a key of it.
pub(super) type Held = BTreeSet<(u8, String)>;

/// The lanes that have new jobs, each with their due times.
pub(crate) type NewJobs = BTreeMap<String, Vec<Timestamp>>;
pub(crate) type Act = Box<dyn FnOnce() + Send>;
pub(super) type Claimers = Arc<Mutex<HashMap<QueueName, Weak<dyn Claimer>>>>;

/// A worker in this process. It leases new jobs in the commit that adds them, which saves a flush.
pub(crate) trait Claimer: Send + Sync {
    /// Waits for no lock. Gives what starts the jobs, once the transaction has committed.
    fn claim(
        self: Arc<Self>,
        transaction: &Transaction,
        new: NewJobs,
    ) -> BoxFuture<'_, Result<Act>>;
}

/// Dropping it undoes its changes.
///
/// On SQLite no other transaction runs meanwhile. On PostgreSQL others do, so what it reads stays
/// true only if it has taken the [`Lock`](super::Lock) that guards that, and before reading.
pub struct Transaction {
    reader: Reader,
    has_rivals: bool,
    held: Mutex<Held>,
    added_to: Mutex<BTreeMap<QueueName, NewJobs>>,
    claimers: Claimers,
    afterwards: Mutex<Vec<Act>>,
    finish: oneshot::Sender<Finished>,
}

pub(super) struct Finished {
    /// The writer runs these, since the caller may go away during the commit.
    pub job_starts: Vec<Act>,
    pub committed: oneshot::Sender<Result<()>>,
}

impl Transaction {
    pub(super) fn new(
        reader: Reader,
        has_rivals: bool,
        claimers: Claimers,
        finish: oneshot::Sender<Finished>,
    ) -> Self {
        let (held, added_to, afterwards) = Default::default();
        Self { reader, has_rivals, held, added_to, claimers, afterwards, finish }
    }

    /// Returns once the changes are on disk. Call it even if you changed nothing, before you act
    /// on what you read: on SQLite that may be the work of an earlier turn in the same commit.
    pub async fn commit(self) -> Result<()> {
        let (committed, outcome) = oneshot::channel();
        let new_jobs = mem::take(&mut *self.added_to.lock().expect("never poisoned"));
        let mut job_starts = Vec::new();
        for (queue, new) in new_jobs {
            let claimer = self.claimers.lock().expect("never poisoned").get(queue).cloned();
            if let Some(claimer) = claimer.and_then(|claimer| claimer.upgrade()) {
                job_starts.push(claimer.claim(&self, new).await?);
            }
        }
        drop(self.reader);
        self.finish.send(Finished { job_starts, committed }).map_err(|_| Error::Closed)?;
        outcome.await.map_err(|_| Error::Closed)??;
        self.afterwards.into_inner().expect("never poisoned").into_iter().for_each(|act| act());
        Ok(())
    }

    /// Whether others can commit meanwhile, so that what was read before a lock must be read again.
    pub fn has_rivals(&self) -> bool {
        self.has_rivals
    }

    /// For log lines and counts: `act` runs only if the commit succeeds, and keeps no writer waiting.
    pub fn after_commit(&self, act: impl FnOnce() + Send + 'static) {
        self.afterwards.lock().expect("never poisoned").push(Box::new(act));
    }

    /// For a caller that computes for long between statements, as an import does. PostgreSQL would
    /// take it for a frozen node after a few seconds, and end the transaction.
    pub async fn allow_pauses(&self) -> Result<()> {
        match &self.reader.0 {
            Route::Transaction(writing, _) => writing.lock().await.allow_pauses().await,
            Route::Pool(_) => Ok(()),
        }
    }

    pub(crate) fn note_new_job(&self, queue: QueueName, lane: &str, due_at: Timestamp) {
        let mut queues = self.added_to.lock().expect("never poisoned");
        queues.entry(queue).or_default().entry(lane.to_owned()).or_default().push(due_at);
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
