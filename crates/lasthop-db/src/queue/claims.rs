//! Leases due jobs at the end of a transaction, and starts them once it has committed. That may be
//! a transaction that adds jobs, one that records jobs, or one of the worker's own.

use std::sync::{Arc, atomic::Ordering};

use futures_util::future::BoxFuture;
use jiff::Timestamp;

use super::{
    attempts::Attempt,
    job::Pick,
    loads::Loads,
    pace::Pace,
    shared::Shared,
    slots::{SharedLane, Slot},
    work::Work,
};
use crate::{
    error::Result,
    transactions::{Act, Claimer, NewJobs, Transaction},
};

/// Dropping it gives the lanes their room back.
pub(super) struct Claims<W: Work> {
    shared: Arc<Shared<W>>,
    attempts: Vec<(Attempt<W>, Slot)>,
    /// Whether the transaction leaves work that only the worker's own step would find in time.
    pub needs_a_look: bool,
}

/// What came of asking one lane.
#[derive(Default)]
pub(super) struct Taken {
    pub had_room: bool,
    pub jobs: usize,
    /// When a lane that has a cap may next be sent to.
    pub free_at: Option<Timestamp>,
}

impl<W: Work> Claims<W> {
    pub fn new(shared: &Arc<Shared<W>>) -> Self {
        Self { shared: shared.clone(), attempts: Vec::new(), needs_a_look: false }
    }

    /// Claims all that the lane has room for. Probes and caps need a timer, so a lane that has either
    /// is left to the worker's steps.
    pub async fn fill(&mut self, transaction: &Transaction, lane: &Arc<SharedLane>) -> Result<()> {
        let is_plain = lane.spacing.is_none() && lane.lock().is_healthy();
        let now = self.shared.clock.now();
        let is_filled = is_plain
            && self.shared.is_running.load(Ordering::Relaxed)
            && self.take(transaction, lane, Pick::Oldest(u32::MAX), now).await?.had_room;
        self.needs_a_look |= !is_filled;
        Ok(())
    }

    pub async fn take(
        &mut self,
        transaction: &Transaction,
        lane: &Arc<SharedLane>,
        pick: Pick,
        now: Timestamp,
    ) -> Result<Taken> {
        let Shared { clock, flights, .. } = &*self.shared;
        let _claiming = lane.claiming.lock().await;
        // A lease that began before a long wait for the turn would be over already.
        let now = now.max(clock.now());
        let Some(pick) = pick.at_most(lane.room(now)) else { return Ok(Taken::default()) };
        let mut pace = match lane.spacing {
            Some(spacing) => Some(Pace::read(transaction, &lane.name, spacing, now).await?),
            None => None,
        };
        let mut jobs = Vec::new();
        if let Some(pick) = pick.at_most(pace.as_ref().map_or(u32::MAX, |pace| pace.room(now))) {
            // After a stall or a jump of the clock, we would otherwise claim what we are working on.
            W::QUEUE.renew(transaction, &flights.lapsed(now), clock, now).await?;
            jobs = W::QUEUE.claim(transaction, &lane.name, pick, clock, now).await?;
            if let Some(pace) = &mut pace {
                pace.spend(transaction, &lane.name, jobs.len()).await?;
            }
        }
        let free_at = pace.map(|pace| pace.free_at).filter(|&free_at| free_at > now);
        let taken = Taken { had_room: true, jobs: jobs.len(), free_at };

        let loads = Arc::new(Loads::new(jobs.clone(), now));
        for (place, job) in jobs.into_iter().enumerate() {
            let (shared, flight) = (self.shared.clone(), flights.add(job, lane.clone(), now));
            let attempt = Attempt { shared, flight, loads: loads.clone(), place };
            self.attempts.push((attempt, lane.slot(pick, now)));
        }
        Ok(taken)
    }

    /// Only once the transaction has committed.
    pub fn start(self) {
        for (attempt, slot) in self.attempts {
            self.shared.spawn(attempt.run(slot));
        }
        if self.needs_a_look {
            self.shared.flights.look_again.notify_one();
        }
    }
}

impl<W: Work> Claimer for Shared<W> {
    fn claim(
        self: Arc<Self>,
        transaction: &Transaction,
        new: NewJobs,
    ) -> BoxFuture<'_, Result<Act>> {
        Box::pin(async move {
            let (mut claims, now) = (Claims::new(&self), self.clock.now());
            for (lane, due_times) in new {
                // The worker has a timer to set, unless it looks again before then anyway.
                let is_soon = |&at: &Timestamp| now < at && at <= now + W::LOOK_EVERY;
                claims.needs_a_look |= due_times.iter().any(is_soon);
                if due_times.iter().any(|&at| at <= now) {
                    claims.fill(transaction, &self.lane(lane)).await?;
                }
            }
            Ok(Box::new(move || claims.start()) as Act)
        })
    }
}
