//! Works through a queue: claim, attempt outside any transaction, record under the lease.

use std::{
    collections::{BTreeMap, HashMap},
    convert::Infallible,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use jiff::{SignedDuration, Timestamp};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::{
    Clock, Database, Job, LEASE, Pick, Result, Transaction, Work,
    lane::{Lane, Opening, Started},
    pace::Pace,
};

const RENEW_EVERY: Duration = Duration::from_secs(3);
const PAUSE_AFTER_ERROR: SignedDuration = SignedDuration::from_secs(1);
/// An attempt whose result is not recorded is repeated, so a short outage is waited out.
const TRIES_TO_RECORD: u32 = 30;
const BETWEEN_TRIES: Duration = Duration::from_millis(250);
/// Far longer than the time limits within any attempt add up to.
const LONGEST_ATTEMPT: Duration = Duration::from_secs(30 * 60);

pub struct Worker<W> {
    shared: Arc<Shared<W>>,
    lanes: HashMap<String, SharedLane>,
    attempts: JoinSet<()>,
}

struct Shared<W> {
    work: W,
    database: Arc<Database>,
    clock: Clock,
    /// The jobs in flight, by subject.
    leases: Mutex<HashMap<String, Lease>>,
}

#[derive(Clone)]
struct Lease {
    job: Job,
    /// It surely holds until then.
    until: Timestamp,
    taken: Instant,
}

impl<W: Work> Worker<W> {
    pub fn new(work: W, database: Arc<Database>, clock: Clock) -> Self {
        let shared = Arc::new(Shared { work, database, clock, leases: Mutex::default() });
        Self { shared, lanes: HashMap::new(), attempts: JoinSet::new() }
    }

    pub async fn run(mut self, shutdown: CancellationToken) {
        let clock = self.shared.clock.clone();
        let mut new_jobs = self.shared.database.new_jobs();
        let pulse = self.shared.database.pulses.add(W::QUEUE);
        loop {
            // Armed before the query, so that a commit in between is not slept through.
            new_jobs.mark_unchanged();
            let now = clock.now();
            let stepped = self.step(now).await;
            if stepped.is_ok() && !self.shared.has_a_hung_attempt() {
                pulse.beat(Instant::now());
            }
            let look_again = stepped.unwrap_or_else(|error| {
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
        let _ = tokio::time::timeout(W::GRACE, self.settle()).await;
    }

    /// Starts the jobs that are due at `now` and have room. Returns when to look again.
    pub async fn step(&mut self, now: Timestamp) -> Result<Timestamp> {
        let waiting: BTreeMap<_, _> =
            W::QUEUE.lanes(&self.shared.database).await?.into_iter().collect();
        self.lanes.retain(|name, lane| waiting.contains_key(name) || !lane.lock().is_idle());

        let mut look_again = now + W::LOOK_EVERY;
        for (name, due_at) in waiting {
            let again = if due_at > now { Some(due_at) } else { self.fill(name, now).await? };
            look_again = look_again.min(again.unwrap_or(look_again));
        }
        Ok(look_again)
    }

    pub fn in_flight(&self) -> usize {
        self.attempts.len()
    }

    /// Waits for the attempts in flight.
    pub async fn settle(&mut self) {
        while self.attempts.join_next().await.is_some() {}
    }

    /// Returns when the lane will have room, if that is a matter of time.
    async fn fill(&mut self, name: String, now: Timestamp) -> Result<Option<Timestamp>> {
        let new_lane = || Arc::new(Mutex::new(Lane::new(self.shared.work.concurrency(&name))));
        let lane = self.lanes.entry(name.clone()).or_insert_with(|| SharedLane(new_lane()));
        let opening = lane.lock().opening(now);
        let pick = match opening {
            Opening::Now(pick) => pick,
            Opening::At(time) => return Ok(Some(time)),
            Opening::Full => return Ok(None),
        };
        let (jobs, free_at) = self.shared.claim(&name, pick, now).await?;
        let is_probing = !jobs.is_empty() && lane.lock().is_down();
        for job in jobs {
            let slot = Slot {
                name: name.clone(),
                started: lane.lock().start(pick, now),
                lane: lane.clone(),
            };
            let shared = self.shared.clone();
            let lease = Lease { job: job.clone(), until: now + LEASE, taken: Instant::now() };
            shared.leases().insert(job.subject.clone(), lease);
            self.attempts.spawn(async move {
                let _in_flight = InFlight(&shared, job.clone());
                if let Err(error) = shared.process(job, slot, now).await {
                    tracing::error!(queue = W::QUEUE.0, %error, "a job was interrupted, and will run again");
                }
            });
        }
        // A probe has only taken its own turn, and the lane may have another to give.
        Ok(free_at.or(is_probing.then_some(now)))
    }
}

#[derive(Clone)]
struct SharedLane(Arc<Mutex<Lane>>);

impl SharedLane {
    fn lock(&self) -> MutexGuard<'_, Lane> {
        self.0.lock().expect("never poisoned")
    }
}

/// An attempt's place in its lane, given back however the attempt ends.
struct Slot {
    name: String,
    lane: SharedLane,
    started: Started,
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.lane.lock().end(self.started);
    }
}

struct InFlight<'a, W>(&'a Shared<W>, Job);

impl<W> Drop for InFlight<'_, W> {
    fn drop(&mut self) {
        let (mut leases, job) = (self.0.leases(), &self.1);
        // The subject may have been claimed anew between its record and now.
        if leases.get(&job.subject).is_some_and(|held| held.job.lease == job.lease) {
            leases.remove(&job.subject);
        }
    }
}

impl<W> Shared<W> {
    fn leases(&self) -> MutexGuard<'_, HashMap<String, Lease>> {
        self.leases.lock().expect("never poisoned")
    }

    fn has_a_hung_attempt(&self) -> bool {
        self.leases()
            .values()
            .map(|it| it.taken)
            .min()
            .is_some_and(|at| at.elapsed() > LONGEST_ATTEMPT)
    }
}

impl<W: Work> Shared<W> {
    /// After a stall or a jump of the clock, we would otherwise claim what we are still working on.
    async fn renew_lapsed(&self, transaction: &Transaction, now: Timestamp) -> Result<()> {
        let lapsed = Vec::from_iter(self.leases().values().filter(|it| it.until <= now).cloned());
        for Lease { job, .. } in lapsed {
            W::QUEUE.renew(transaction, &job, now).await?;
        }
        Ok(())
    }

    async fn claim(
        &self,
        lane: &str,
        pick: Pick,
        now: Timestamp,
    ) -> Result<(Vec<Job>, Option<Timestamp>)> {
        let transaction = self.database.write().await?;
        // A lease that began before a long wait for the turn would be over already.
        let now = now.max(self.clock.now());
        self.renew_lapsed(&transaction, now).await?;
        let claimed = match self.work.spacing(lane) {
            None => (W::QUEUE.claim(&transaction, lane, pick, now).await?, None),
            Some(spacing) => {
                let mut pace = Pace::read(&transaction, lane, spacing, now).await?;
                let Some(pick) = pick.at_most(pace.room(now)) else {
                    return Ok((Vec::new(), Some(pace.free_at)));
                };
                let jobs = W::QUEUE.claim(&transaction, lane, pick, now).await?;
                pace.spend(&transaction, lane, jobs.len()).await?;
                (jobs, Some(pace.free_at).filter(|&free_at| free_at > now))
            }
        };
        transaction.commit().await.map(|()| claimed)
    }

    async fn process(&self, mut job: Job, slot: Slot, now: Timestamp) -> Result<()> {
        let report = tokio::select! {
            report = self.work.attempt(&job, now) => report?,
            never = self.keep_lease(&job) => match never {},
        };
        job.lane_is_down = self.learn(&slot, &job, &report);
        for _ in 1..TRIES_TO_RECORD {
            if self.record(&job, &report).await.is_ok() {
                return Ok(());
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
        self.record(&job, &report).await
    }

    /// Says whether the lane is down.
    fn learn(&self, slot: &Slot, job: &Job, report: &W::Report) -> bool {
        let mut lane = slot.lane.lock();
        let was_down = lane.is_down();
        lane.learn(&job.subject, slot.started, self.work.health(report), self.clock.now());
        match (was_down, lane.is_down()) {
            (false, true) => tracing::warn!(lane = slot.name, "down: probing until it is back"),
            (true, false) => tracing::info!(lane = slot.name, "back: sending all that waited"),
            _ => {}
        }
        lane.is_down()
    }

    async fn record(&self, job: &Job, report: &W::Report) -> Result<()> {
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
