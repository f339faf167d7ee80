//! One job's way from its claim to its record, under a lease.

use std::{
    collections::HashMap,
    convert::Infallible,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use jiff::Timestamp;

use super::{
    faults::{Faults, catch_panic},
    jobs::{Job, LEASE, Next},
    slots::{Slot, Turn},
    work::Work,
};
use crate::{
    database::Database,
    error::{Error, Result},
    time::{Clock, was_set_back},
    transactions::Transaction,
};

const RENEW_EVERY: Duration = Duration::from_secs(3);
/// Another node would repeat an attempt that is not recorded, so a short outage is waited out.
const TRIES_TO_RECORD: u32 = 30;
const BETWEEN_TRIES: Duration = Duration::from_millis(250);
/// Far longer than the time limits within any attempt add up to.
const LONGEST_ATTEMPT: Duration = Duration::from_secs(30 * 60);

pub(crate) struct Attempts<W: Work> {
    pub work: W,
    pub database: Arc<Database>,
    pub clock: Clock,
    /// The jobs in flight, by subject.
    leases: Mutex<HashMap<String, Lease>>,
    faults: Faults<W::Report>,
}

#[derive(Clone)]
struct Lease {
    job: Job,
    /// It surely holds until then.
    until: Timestamp,
    taken: Instant,
}

#[derive(Clone, Copy)]
enum Age {
    Fresh,
    /// The report is from an earlier claim, or from before the clock was set back. Its subject
    /// gets another look, since it may have more work or a wrong due time.
    Stale,
}

struct InFlight<W: Work>(Arc<Attempts<W>>, Job);

impl<W: Work> Drop for InFlight<W> {
    fn drop(&mut self) {
        let (mut leases, job) = (self.0.leases(), &self.1);
        // The subject may have been claimed anew between its record and now.
        if leases.get(&job.subject).is_some_and(|held| held.job.lease == job.lease) {
            leases.remove(&job.subject);
        }
    }
}

impl<W: Work> Attempts<W> {
    pub fn new(work: W, database: Arc<Database>, clock: Clock) -> Arc<Self> {
        Arc::new(Self { work, database, clock, leases: Mutex::default(), faults: Faults::new() })
    }

    /// If its turn does not come, it is given back as due at `due_at`, and so keeps its place.
    pub fn start(
        self: &Arc<Self>,
        job: Job,
        slot: Slot,
        due_at: Timestamp,
        now: Timestamp,
    ) -> impl Future<Output = ()> + use<W> {
        let lease = Lease { job: job.clone(), until: now + LEASE, taken: Instant::now() };
        self.leases().insert(job.subject.clone(), lease);
        let in_flight = InFlight(self.clone(), job.clone());
        async move {
            let outcome = match slot.turn().await {
                Some(turn) => in_flight.0.process(job, turn, now).await,
                None => in_flight.0.give_back(&job, due_at).await,
            };
            if let Err(error) = outcome {
                tracing::error!(queue = W::QUEUE.0, %error, "a job was interrupted, and will run again");
            }
        }
    }

    pub fn has_hung_attempt(&self) -> bool {
        let oldest = self.leases().values().map(|it| it.taken).min();
        oldest.is_some_and(|at| at.elapsed() > LONGEST_ATTEMPT)
    }

    /// After a stall or a jump of the clock, we would otherwise claim what we are still working on.
    pub async fn renew_lapsed(&self, transaction: &Transaction, now: Timestamp) -> Result<()> {
        let lapsed = Vec::from_iter(self.leases().values().filter(|it| it.until <= now).cloned());
        for Lease { job, .. } in lapsed {
            W::QUEUE.renew(transaction, &job, now).await?;
        }
        Ok(())
    }

    fn leases(&self) -> MutexGuard<'_, HashMap<String, Lease>> {
        self.leases.lock().expect("never poisoned")
    }

    async fn process(&self, mut job: Job, turn: Turn, began: Timestamp) -> Result<()> {
        if let Some(report) = self.faults.unrecorded(&job.subject) {
            drop(turn);
            return self.conclude(&job, report, Age::Stale).await;
        }
        // Boxed, because most jobs in flight are waiting for their turn or their commit.
        let attempted = tokio::select! {
            biased;
            report = catch_panic(Box::pin(self.work.attempt(&job, began))) => report.flatten(),
            never = self.keep_lease(&job) => match never {},
        };
        let report = match attempted {
            Ok(report) => Arc::new(report),
            Err(error) => {
                drop(turn);
                return self.back_off(&job, &error).await;
            }
        };
        let now = self.clock.now();
        job.lane_is_down = turn.end(&job.subject, self.work.health(&report), now);
        let age = if was_set_back(began, now) { Age::Stale } else { Age::Fresh };
        self.conclude(&job, report, age).await
    }

    async fn conclude(&self, job: &Job, report: Arc<W::Report>, age: Age) -> Result<()> {
        let mut tries = 0;
        while let Err(error) = self.record(job, &report, age).await {
            if !W::ONLY_LOOKS {
                self.faults.keep_unrecorded(&job.subject, &report);
            }
            tries += 1;
            // If the database takes this write and twice refused the record, the fault is the job's.
            if tries > 1 {
                let postponed = self.back_off(job, &error).await;
                if postponed.is_ok() || tries == TRIES_TO_RECORD {
                    return postponed;
                }
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
        self.faults.forget(&job.subject);
        Ok(())
    }

    async fn record(&self, job: &Job, report: &W::Report, age: Age) -> Result<()> {
        let transaction = self.database.write().await?;
        let now = self.clock.now();
        if W::QUEUE.holds(&transaction, job).await? {
            let recording = Box::pin(self.work.record(&transaction, job, report, now));
            let next = match (catch_panic(recording).await.flatten()?, age) {
                (Next::Done, Age::Stale) => Next::Continue,
                (next, _) => next,
            };
            W::QUEUE.release(&transaction, job, next, now).await?;
        }
        transaction.commit().await
    }

    async fn back_off(&self, job: &Job, error: &Error) -> Result<()> {
        let retry_at = self.faults.retry_at(&job.subject, self.clock.now());
        self.give_back(job, retry_at).await?;
        self.faults.count(&job.subject);
        self.database.count_job_fault(W::QUEUE.0);
        tracing::error!(queue = W::QUEUE.0, subject = job.subject, %error, %retry_at, "a job failed");
        Ok(())
    }

    async fn give_back(&self, job: &Job, due_at: Timestamp) -> Result<()> {
        let transaction = self.database.write().await?;
        W::QUEUE.release(&transaction, job, Next::Wait(due_at), self.clock.now()).await?;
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
