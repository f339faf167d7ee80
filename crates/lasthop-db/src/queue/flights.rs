//! The jobs that a worker has leased and not yet released.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use jiff::Timestamp;
use tokio::sync::{Notify, watch};

use super::{job::Job, leases::LEASE, slots::SharedLane};

/// Far longer than the time limits within any attempt add up to.
const LONGEST_ATTEMPT: Duration = Duration::from_secs(30 * 60);

#[derive(Default)]
pub(super) struct Flights {
    /// By subject and lease, since a subject may be claimed anew in the commit that records it.
    leases: watch::Sender<HashMap<(String, i64), Lease>>,
    /// Tells the worker that a lane may have work or room which nobody has claimed.
    pub look_again: Notify,
}

struct Lease {
    job: Job,
    /// It surely holds until then.
    until: Timestamp,
    taken: Instant,
}

/// One job, which counts as in flight until this is dropped.
pub(super) struct Flight {
    flights: Arc<Flights>,
    pub job: Job,
    pub lane: Arc<SharedLane>,
}

impl Flights {
    pub fn add(self: &Arc<Self>, job: Job, lane: Arc<SharedLane>, now: Timestamp) -> Flight {
        let lease = Lease { job: job.clone(), until: now + LEASE, taken: Instant::now() };
        self.leases.send_modify(|all| drop(all.insert((job.subject.clone(), job.lease), lease)));
        lane.leased.fetch_add(1, Ordering::Relaxed);
        Flight { flights: self.clone(), job, lane }
    }

    pub fn count(&self) -> usize {
        self.leases.borrow().len()
    }

    pub async fn until_none(&self) {
        drop(self.leases.subscribe().wait_for(HashMap::is_empty).await);
    }

    pub fn has_hung_attempt(&self) -> bool {
        let oldest = self.leases.borrow().values().map(|it| it.taken).min();
        oldest.is_some_and(|at| at.elapsed() > LONGEST_ATTEMPT)
    }

    /// Those whose leases may have run out.
    pub fn lapsed(&self, now: Timestamp) -> Vec<Job> {
        self.jobs(|lease| lease.until <= now)
    }

    pub fn older_than(&self, age: Duration) -> Vec<Job> {
        self.jobs(|lease| lease.taken.elapsed() > age)
    }

    fn jobs(&self, is_wanted: impl Fn(&Lease) -> bool) -> Vec<Job> {
        self.leases.borrow().values().filter(|it| is_wanted(it)).map(|it| it.job.clone()).collect()
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        if self.lane.leased.fetch_sub(1, Ordering::Relaxed) >= self.lane.most_leased {
            self.flights.look_again.notify_one();
        }
        let key = (std::mem::take(&mut self.job.subject), self.job.lease);
        self.flights.leases.send_modify(|all| drop(all.remove(&key)));
    }
}
