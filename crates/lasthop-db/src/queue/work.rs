use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::{
    jobs::{Job, Next, Queue},
    lane::Health,
};
use crate::{error::Result, transactions::Transaction};

/// What a worker does with the jobs of one queue.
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

    /// What an attempt found out.
    type Report: Send + Sync;

    /// Each lane has its own limit, so that a slow one holds up no other.
    fn concurrency(&self, lane: &str) -> u32;

    /// The time between two attempts in a lane that has a cap, in whole milliseconds.
    fn spacing(&self, _lane: &str) -> Option<SignedDuration> {
        None
    }

    fn attempt(
        &self,
        job: &Job,
        now: Timestamp,
    ) -> impl Future<Output = Result<Self::Report>> + Send;

    /// A lane that this calls down is probed until it is up again.
    fn health(&self, _report: &Self::Report) -> Health {
        Health::Unknown
    }

    /// Called only while the lease still holds, and committed together with its release.
    fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        report: &Self::Report,
        now: Timestamp,
    ) -> impl Future<Output = Result<Next>> + Send;
}
