//! One job's way from its claim to its record, under a lease.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::sync::oneshot;

use super::{
    faults::catch_panic,
    flights::Flight,
    job::{Job, Next},
    leases::IfLocked,
    loads::Loads,
    records,
    shared::{Ended, Shared},
    slots::{Slot, Turn},
    work::Work,
};
use crate::{
    error::{Error, Result},
    time::was_set_back,
};

/// A lock is rarely held for longer than these add up to. After them a job waits for it alone.
const MILLISECONDS_BETWEEN_BATCHES: [u64; 4] = [1, 4, 16, 32];
/// Another node would repeat an attempt that is not recorded, so a short outage is waited out.
const TRIES_TO_RECORD: u32 = 30;
const BETWEEN_TRIES: Duration = Duration::from_millis(250);

pub(super) struct Attempt<W: Work> {
    pub shared: Arc<Shared<W>>,
    pub flight: Flight,
    pub loads: Arc<Loads<W>>,
    /// Among the jobs of `loads`.
    pub place: usize,
}

impl<W: Work> Attempt<W> {
    /// If its turn does not come, it is given back as one of its lane's oldest, to keep its place.
    pub async fn run(self, slot: Slot) {
        self.loads.load(&self.shared.work).await;
        let outcome = match slot.turn().await {
            Some(turn) => self.process(turn).await,
            None => self.give_back(self.flight.lane.oldest_due_at().min(self.loads.now)).await,
        };
        if let Err(error) = outcome {
            tracing::error!(queue = W::QUEUE.0, %error, "a job was interrupted, and will run again");
        }
    }

    async fn process(&self, turn: Turn) -> Result<()> {
        let Shared { work, clock, faults, .. } = &*self.shared;
        let (mut job, lane) = (self.flight.job.clone(), self.flight.lane.clone());
        if let Some(report) = faults.unrecorded(&job.subject) {
            drop(turn);
            return self.conclude_alone(&Ended { job, lane, report, is_stale: true }).await;
        }
        let report = match self.attempt(&job).await {
            Ok(report) => Arc::new(report),
            Err(error) => {
                drop(turn);
                return self.back_off(&error).await;
            }
        };
        let now = clock.now();
        job.lane_is_down = turn.end(&job.subject, work.health(&report), now);
        let is_stale = was_set_back(self.loads.now, now);
        let ended = Arc::new(Ended { job, lane, report, is_stale });
        if !self.record_in_a_batch(&ended).await {
            return self.conclude_alone(&ended).await;
        }
        faults.forget(&ended.job.subject);
        Ok(())
    }

    async fn attempt(&self, job: &Job) -> Result<W::Report> {
        let work = &self.shared.work;
        let loaded = self.loads.take(work, self.place).await?;
        // Boxed, because most jobs in flight are waiting for their turn or their commit.
        catch_panic(Box::pin(work.attempt(job, loaded, self.loads.now))).await.flatten()
    }

    /// Says whether it was recorded.
    async fn record_in_a_batch(&self, ended: &Arc<Ended<W::Report>>) -> bool {
        for pause in MILLISECONDS_BETWEEN_BATCHES {
            let (answer, is_recorded) = oneshot::channel();
            drop(self.shared.to_record.send((ended.clone(), answer)).await);
            match is_recorded.await {
                Ok(false) => tokio::time::sleep(Duration::from_millis(pause)).await,
                answer => return answer.is_ok(),
            }
        }
        false
    }

    async fn conclude_alone(&self, ended: &Ended<W::Report>) -> Result<()> {
        let (faults, subject, mut tries) = (&self.shared.faults, &ended.job.subject, 0);
        while let Err(error) = Box::pin(self.record_alone(ended)).await {
            if !W::ONLY_LOOKS {
                faults.keep_unrecorded(subject, &ended.report);
            }
            tries += 1;
            // If the database takes this write and twice refused the record, the fault is the job's.
            if tries > 1 {
                let postponed = self.back_off(&error).await;
                if postponed.is_ok() || tries == TRIES_TO_RECORD {
                    return postponed;
                }
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
        faults.forget(subject);
        Ok(())
    }

    async fn record_alone(&self, ended: &Ended<W::Report>) -> Result<()> {
        let Shared { work, database, clock, flights, lone_writes, .. } = &*self.shared;
        let _permit = lone_writes.acquire().await;
        let transaction = database.write().await?;
        records::record(work, &transaction, &[ended], IfLocked::Wait, clock).await?;
        transaction.commit().await.map(|()| flights.look_again.notify_one())
    }

    async fn back_off(&self, error: &Error) -> Result<()> {
        let Shared { database, clock, faults, .. } = &*self.shared;
        let subject = &self.flight.job.subject;
        let retry_at = faults.retry_at(subject, clock.now());
        self.give_back(retry_at).await?;
        faults.count(subject);
        database.count_job_fault(W::QUEUE.0);
        tracing::error!(queue = W::QUEUE.0, subject, %error, %retry_at, "a job failed");
        Ok(())
    }

    async fn give_back(&self, due_at: Timestamp) -> Result<()> {
        let Shared { database, clock, flights, .. } = &*self.shared;
        let transaction = database.write().await?;
        let end = [(&self.flight.job, Next::Wait(due_at))];
        Box::pin(W::QUEUE.release(&transaction, &end, clock.now())).await?;
        transaction.commit().await.map(|()| flights.look_again.notify_one())
    }
}
