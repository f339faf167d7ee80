//! Works through a queue: claim, attempt outside any transaction, record under the lease.

use std::{collections::HashMap, convert::Infallible, sync::Arc, time::Duration};

use jiff::{SignedDuration, Timestamp};
use tokio::{sync::Semaphore, task::JoinSet};
use tokio_util::sync::CancellationToken;

use crate::{Clock, Database, Job, Next, Queue, Result, Transaction};

const RENEW_EVERY: Duration = Duration::from_secs(3);
const PAUSE_AFTER_ERROR: SignedDuration = SignedDuration::from_secs(1);
/// How long a shutdown waits for attempts in flight. What is cut off runs again after the restart.
const GRACE: Duration = Duration::from_secs(15);

pub trait Work: Send + Sync + 'static {
    const QUEUE: Queue;
    /// How often to look for jobs that another process added.
    const LOOK_EVERY: SignedDuration;

    /// What an attempt found out.
    type Report: Send;

    /// Each lane has its own limit, so that a slow one holds up no other.
    fn concurrency(&self, lane: &str) -> usize;

    fn attempt(
        &self,
        job: &Job,
        now: Timestamp,
    ) -> impl Future<Output = Result<Self::Report>> + Send;

    /// Called only while the lease still holds, and committed together with its release.
    fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        report: Self::Report,
        now: Timestamp,
    ) -> impl Future<Output = Result<Next>> + Send;
}

pub struct Worker<W> {
    shared: Arc<Shared<W>>,
    slots: HashMap<String, Arc<Semaphore>>,
    attempts: JoinSet<()>,
}

struct Shared<W> {
    work: W,
    database: Arc<Database>,
    clock: Clock,
}

impl<W: Work> Worker<W> {
    pub fn new(work: W, database: Arc<Database>, clock: Clock) -> Self {
        let shared = Arc::new(Shared { work, database, clock });
        Self { shared, slots: HashMap::new(), attempts: JoinSet::new() }
    }

    pub async fn run(mut self, shutdown: CancellationToken) {
        let clock = self.shared.clock.clone();
        let mut new_jobs = self.shared.database.new_jobs();
        loop {
            // Armed before the query, so that a commit in between is not slept through.
            new_jobs.mark_unchanged();
            let now = clock.now();
            let look_again = self.step(now).await.unwrap_or_else(|error| {
                tracing::error!(queue = W::QUEUE.0, %error, "cannot claim jobs");
                now + PAUSE_AFTER_ERROR
            });
            tokio::select! {
                biased;
                () = shutdown.cancelled() => break,
                Some(_) = self.attempts.join_next() => while self.attempts.try_join_next().is_some() {},
                _ = new_jobs.changed() => {}
                () = clock.sleep_until(look_again) => {}
            }
        }
        let _ = tokio::time::timeout(GRACE, self.settle()).await;
    }

    /// Starts the jobs that are due at `now` and have room. Returns when to look again.
    pub async fn step(&mut self, now: Timestamp) -> Result<Timestamp> {
        let Shared { work, database, .. } = &*self.shared;
        self.slots.retain(|_, slots| Arc::strong_count(slots) > 1);
        let mut look_again = now + W::LOOK_EVERY;

        for (lane, due_at) in W::QUEUE.lanes(database).await? {
            if due_at > now {
                look_again = look_again.min(due_at);
                continue;
            }
            let new_slots = || Arc::new(Semaphore::new(work.concurrency(&lane)));
            let slots = self.slots.entry(lane.clone()).or_insert_with(new_slots);
            let room = u32::try_from(slots.available_permits()).unwrap_or(u32::MAX);
            if room == 0 {
                continue;
            }
            let transaction = database.write().await?;
            let jobs = W::QUEUE.claim(&transaction, &lane, room, now).await?;
            transaction.commit().await?;

            for job in jobs {
                let slot = slots.clone().try_acquire_owned();
                let shared = self.shared.clone();
                self.attempts.spawn(async move {
                    if let Err(error) = shared.process(&job, now).await {
                        tracing::error!(queue = W::QUEUE.0, %error, "a job was interrupted, and will run again");
                    }
                    drop(slot);
                });
            }
        }
        Ok(look_again)
    }

    /// Waits for the attempts in flight.
    pub async fn settle(&mut self) {
        while self.attempts.join_next().await.is_some() {}
    }
}

impl<W: Work> Shared<W> {
    async fn process(&self, job: &Job, now: Timestamp) -> Result<()> {
        let report = tokio::select! {
            report = self.work.attempt(job, now) => report?,
            never = self.keep_lease(job) => match never {},
        };
        let transaction = self.database.write().await?;
        let now = self.clock.now();
        if W::QUEUE.renew(&transaction, job, now).await? {
            let next = self.work.record(&transaction, job, report, now).await?;
            W::QUEUE.release(&transaction, job, next, now).await?;
        }
        transaction.commit().await
    }

    async fn keep_lease(&self, job: &Job) -> Infallible {
        loop {
            tokio::time::sleep(RENEW_EVERY).await;
            let renewal = async {
                let transaction = self.database.write().await?;
                W::QUEUE.renew(&transaction, job, self.clock.now()).await?;
                transaction.commit().await
            };
            if let Err(error) = renewal.await {
                tracing::warn!(queue = W::QUEUE.0, %error, "cannot renew a lease");
            }
        }
    }
}
