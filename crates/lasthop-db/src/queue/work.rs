//! What a service gives a worker: how to load, attempt and record the jobs of one queue.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::{
    job::{Job, Next},
    jobs::Queue,
    lane::Health,
};
use crate::{error::Result, transactions::Transaction};

/// Jobs are loaded and recorded in batches, and attempted one by one outside any transaction. If a
/// batch errs or panics, each of its jobs is tried as a batch of one.
pub trait Work: Send + Sync + 'static {
    const QUEUE: Queue;
    /// How often to look for jobs that another process added.
    const LOOK_EVERY: SignedDuration = SignedDuration::from_secs(1);
    /// How long a shutdown waits for attempts in flight. What is cut off runs again later.
    const GRACE: Duration = Duration::from_secs(10);
    /// How many jobs a quick lane may claim before it has room, so that it never waits for a commit.
    const MOST_AHEAD: usize = 0;
    /// Whether an attempt only looks. If its report cannot be recorded, it then looks again later.
    /// Otherwise the report is kept until it can be, so that nothing is sent twice.
    const ONLY_LOOKS: bool = false;

    /// What an attempt needs from the database, or `()` if it reads for itself.
    type Loaded: Default + Send;
    /// What an attempt found out.
    type Report: Send + Sync;

    /// Each lane has its own limit, so that a slow one holds up no other.
    fn concurrency(&self, lane: &str) -> u32;

    /// The time between two attempts in a lane that has a cap, in whole milliseconds.
    fn spacing(&self, _lane: &str) -> Option<SignedDuration> {
        None
    }

    /// Gives one value for each job, in order, once their claim has committed. A job that then
    /// waits more than a moment for its turn is loaded again.
    fn load(
        &self,
        jobs: &[Job],
        _now: Timestamp,
    ) -> impl Future<Output = Result<Vec<Self::Loaded>>> + Send {
        async { Ok(jobs.iter().map(|_| Self::Loaded::default()).collect()) }
    }

    fn attempt(
        &self,
        job: &Job,
        loaded: Self::Loaded,
        now: Timestamp,
    ) -> impl Future<Output = Result<Self::Report>> + Send;

    /// A lane that this calls down is probed until it is up again.
    fn health(&self, _report: &Self::Report) -> Health {
        Health::Unknown
    }

    /// Waits for the locks that recording these reports needs. The jobs' own rows are locked next.
    fn lock(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &Self::Report)],
    ) -> impl Future<Output = Result<()>> + Send;

    /// Takes those of the locks that are free, and says for each report whether it has all that it
    /// needs. The others are recorded later, so that one held row keeps no batch waiting.
    fn lock_free(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &Self::Report)],
    ) -> impl Future<Output = Result<Vec<bool>>> + Send {
        async { self.lock(transaction, batch).await.map(|()| vec![true; batch.len()]) }
    }

    /// Called only while the lease still holds, and committed together with its release. It may be
    /// undone and called again, so log and count in [`Transaction::after_commit`].
    fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        report: &Self::Report,
        now: Timestamp,
    ) -> impl Future<Output = Result<Next>> + Send;

    /// Gives what becomes of each job, in order. Override it to write in bulk.
    fn record_all(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &Self::Report)],
        now: Timestamp,
    ) -> impl Future<Output = Result<Vec<Next>>> + Send {
        async move {
            let mut nexts = Vec::with_capacity(batch.len());
            for &(job, report) in batch {
                nexts.push(self.record(transaction, job, report, now).await?);
            }
            Ok(nexts)
        }
    }
}
