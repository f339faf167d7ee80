//! Works through a queue: claim, attempt outside any transaction, record under the lease.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Instant,
};

use jiff::{SignedDuration, Timestamp};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::{
    attempts::Attempts,
    jobs::{Job, Pick},
    lane::Opening,
    pace::Pace,
    slots::SharedLane,
    work::Work,
};
use crate::{database::Database, error::Result, time::Clock, transactions::Transaction};

const PAUSE_AFTER_ERROR: SignedDuration = SignedDuration::from_secs(1);

pub struct Worker<W: Work> {
    attempts: Arc<Attempts<W>>,
    lanes: HashMap<String, Arc<SharedLane>>,
    tasks: JoinSet<()>,
}

/// What to take from one lane, and then what was taken.
struct Claim {
    lane: Arc<SharedLane>,
    pick: Pick,
    /// Of the job that has waited longest.
    due_at: Timestamp,
    jobs: Vec<Job>,
    /// When a lane that has a cap may next be sent to.
    free_at: Option<Timestamp>,
}

impl<W: Work> Worker<W> {
    pub fn new(work: W, database: Arc<Database>, clock: Clock) -> Self {
        let attempts = Attempts::new(work, database, clock);
        Self { attempts, lanes: HashMap::new(), tasks: JoinSet::new() }
    }

    pub async fn run(mut self, shutdown: CancellationToken) {
        let clock = self.attempts.clock.clone();
        let mut new_jobs = self.attempts.database.new_jobs(W::QUEUE.0);
        let heartbeat = self.attempts.database.watchdog.add(W::QUEUE.0);
        loop {
            // Armed before the query, so that a commit in between is not slept through.
            new_jobs.mark_unchanged();
            let now = clock.now();
            let stepped = self.step(now).await;
            if stepped.is_ok() && !self.attempts.has_hung_attempt() {
                heartbeat.beat(Instant::now());
            }
            let look_again = stepped.unwrap_or_else(|error| {
                tracing::error!(queue = W::QUEUE.0, %error, "cannot claim jobs");
                now + PAUSE_AFTER_ERROR
            });
            tokio::select! {
                biased;
                () = shutdown.cancelled() => break,
                Some(_) = self.tasks.join_next() => while self.tasks.try_join_next().is_some() {},
                _ = new_jobs.changed() => {}
                () = clock.sleep_until(look_again) => {}
                // In case the clock has been set back since it was read.
                () = tokio::time::sleep(W::LOOK_EVERY.unsigned_abs()) => {}
            }
        }
        let _ = tokio::time::timeout(W::GRACE, self.settle()).await;
    }

    /// Starts the jobs that are due at `now` and have room. Returns when to look again.
    pub async fn step(&mut self, now: Timestamp) -> Result<Timestamp> {
        let waiting = BTreeMap::from_iter(W::QUEUE.lanes(&self.attempts.database).await?);
        self.lanes.retain(|name, lane| waiting.contains_key(name) || !lane.lock().is_idle());

        let (mut look_again, mut claims) = (now + W::LOOK_EVERY, Vec::new());
        for (name, due_at) in waiting {
            if due_at > now {
                look_again = look_again.min(due_at);
                continue;
            }
            let lane = self.lane(name);
            let opening = lane.lock().opening(now);
            match opening {
                Opening::Now(pick) => {
                    claims.push(Claim { lane, pick, due_at, jobs: Vec::new(), free_at: None });
                }
                Opening::At(time) => look_again = look_again.min(time),
                Opening::Full => {}
            }
        }
        self.claim_together(&mut claims, now).await?;
        for Claim { lane, pick, due_at, jobs, free_at } in claims {
            // A probe has only taken its own turn, and the lane may have another to give.
            let is_probing = !jobs.is_empty() && lane.lock().is_down();
            let again = free_at.or(is_probing.then_some(now));
            look_again = look_again.min(again.unwrap_or(look_again));
            for job in jobs {
                self.tasks.spawn(self.attempts.start(job, lane.slot(pick, now), due_at, now));
            }
        }
        Ok(look_again)
    }

    pub fn in_flight(&self) -> usize {
        self.tasks.len()
    }

    /// Waits for the attempts in flight.
    pub async fn settle(&mut self) {
        while self.tasks.join_next().await.is_some() {}
    }

    fn lane(&mut self, name: String) -> Arc<SharedLane> {
        let work = &self.attempts.work;
        let lane = self.lanes.entry(name).or_insert_with_key(|name| {
            // Jobs that had waited for their turn could begin closer together than a cap allows.
            let most_ahead = if work.spacing(name).is_some() { 0 } else { W::MOST_AHEAD };
            SharedLane::new(name.clone(), work.concurrency(name), most_ahead)
        });
        lane.clone()
    }

    async fn claim_together(&self, claims: &mut [Claim], now: Timestamp) -> Result<()> {
        if claims.is_empty() {
            return Ok(());
        }
        let transaction = self.attempts.database.write().await?;
        // A lease that began before a long wait for the turn would be over already.
        let now = now.max(self.attempts.clock.now());
        self.attempts.renew_lapsed(&transaction, now).await?;
        for claim in claims {
            self.claim(&transaction, claim, now).await?;
        }
        transaction.commit().await
    }

    async fn claim(
        &self,
        transaction: &Transaction,
        Claim { lane, pick, jobs, free_at, .. }: &mut Claim,
        now: Timestamp,
    ) -> Result<()> {
        let Some(spacing) = self.attempts.work.spacing(&lane.name) else {
            *jobs = W::QUEUE.claim(transaction, &lane.name, *pick, now).await?;
            return Ok(());
        };
        let mut pace = Pace::read(transaction, &lane.name, spacing, now).await?;
        if let Some(pick) = pick.at_most(pace.room(now)) {
            *jobs = W::QUEUE.claim(transaction, &lane.name, pick, now).await?;
            pace.spend(transaction, &lane.name, jobs.len()).await?;
        }
        *free_at = Some(pace.free_at).filter(|&free_at| free_at > now);
        Ok(())
    }
}
