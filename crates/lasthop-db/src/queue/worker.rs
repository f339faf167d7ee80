//! Works through a queue: claim, attempt outside any transaction, record under the lease.

use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use jiff::{SignedDuration, Timestamp};
use tokio::sync::{Semaphore, mpsc};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{
    claims::Claims, faults::Faults, job::Pick, lane::Opening, recorder, shared::Shared,
    slots::SharedLane, work::Work,
};
use crate::{database::Database, error::Result, time::Clock};

const PAUSE_AFTER_ERROR: SignedDuration = SignedDuration::from_secs(1);
const RENEW_EVERY: Duration = Duration::from_secs(2);
/// So that jobs which wait for a frozen node's locks leave the process some connections.
const MOST_LONE_WRITES: usize = 2;

/// Dropping it cuts off its attempts.
pub struct Worker<W: Work> {
    shared: Arc<Shared<W>>,
    _ends_its_tasks: DropGuard,
}

impl<W: Work> Worker<W> {
    pub fn new(work: W, database: Arc<Database>, clock: Clock) -> Self {
        let (to_record, waiting) = mpsc::channel(recorder::LARGEST_BATCH);
        let shared = Arc::new(Shared {
            work,
            database,
            clock,
            flights: Arc::default(),
            faults: Faults::new(),
            lanes: Default::default(),
            to_record,
            lone_writes: Semaphore::new(MOST_LONE_WRITES),
            is_running: false.into(),
            gone: CancellationToken::new(),
        });
        shared.spawn(recorder::run(shared.clone(), waiting));
        shared.spawn(keep_leases(shared.clone()));
        Self { _ends_its_tasks: shared.gone.clone().drop_guard(), shared }
    }

    /// Meanwhile each transaction of this process that adds or records its jobs also claims for it.
    pub async fn run(mut self, shutdown: CancellationToken) {
        let shared = self.shared.clone();
        let Shared { database, clock, flights, is_running, .. } = &*shared;
        let heartbeat = database.watchdog.add(W::QUEUE.0);
        let claimer = Arc::downgrade(&shared);
        database.writer.set_claimer(W::QUEUE.0, claimer);
        is_running.store(true, Ordering::Relaxed);
        loop {
            let now = clock.now();
            let stepped = self.step(now).await;
            if stepped.is_ok() && !flights.has_hung_attempt() {
                heartbeat.beat(Instant::now());
            }
            let look_again = stepped.unwrap_or_else(|error| {
                tracing::error!(queue = W::QUEUE.0, %error, "cannot claim jobs");
                now + PAUSE_AFTER_ERROR
            });
            tokio::select! {
                biased;
                () = shutdown.cancelled() => break,
                () = flights.look_again.notified() => {}
                () = clock.sleep_until(look_again) => {}
                // In case the clock has been set back since it was read.
                () = tokio::time::sleep(W::LOOK_EVERY.unsigned_abs()) => {}
            }
        }
        is_running.store(false, Ordering::Relaxed);
        let _ = tokio::time::timeout(W::GRACE, self.settle()).await;
    }

    /// Starts the jobs that are due at `now` and have room. Returns when to look again.
    pub async fn step(&mut self, now: Timestamp) -> Result<Timestamp> {
        let waiting = BTreeMap::from_iter(W::QUEUE.lanes(&self.shared.database).await?);
        let (open, mut look_again) = self.open_lanes(waiting, now);
        if open.is_empty() {
            return Ok(look_again);
        }
        let transaction = self.shared.database.write().await?;
        let mut claims = Claims::new(&self.shared);
        for (lane, pick) in open {
            let taken = claims.take(&transaction, &lane, pick, now).await?;
            // A probe has only taken its own turn, and the lane may have another to give.
            let is_probing = taken.jobs > 0 && lane.lock().is_down();
            let again = taken.free_at.or(is_probing.then_some(now));
            look_again = look_again.min(again.unwrap_or(look_again));
        }
        transaction.commit().await?;
        claims.start();
        Ok(look_again)
    }

    pub fn in_flight(&self) -> usize {
        self.shared.flights.count()
    }

    /// Waits for the attempts in flight.
    pub async fn settle(&mut self) {
        self.shared.flights.until_none().await;
    }

    /// The lanes that have due jobs and room, and when another may have.
    fn open_lanes(
        &self,
        waiting: BTreeMap<String, Timestamp>,
        now: Timestamp,
    ) -> (Vec<(Arc<SharedLane>, Pick)>, Timestamp) {
        let is_in_use = |lane: &Arc<SharedLane>| Arc::strong_count(lane) > 1;
        self.shared.lanes().retain(|name, lane| waiting.contains_key(name) || is_in_use(lane));

        let (mut open, mut look_again) = (Vec::new(), now + W::LOOK_EVERY);
        for (name, due_at) in waiting {
            let lane = self.shared.lane(name);
            match lane.opening(due_at, now) {
                Opening::Now(pick) => open.push((lane, pick)),
                Opening::At(time) => look_again = look_again.min(time),
                Opening::Full => {}
            }
        }
        (open, look_again)
    }
}

async fn keep_leases<W: Work>(shared: Arc<Shared<W>>) {
    let Shared { database, clock, flights, .. } = &*shared;
    loop {
        tokio::time::sleep(RENEW_EVERY).await;
        let jobs = flights.older_than(RENEW_EVERY);
        if jobs.is_empty() {
            continue;
        }
        let renewal = async {
            // If it came late, another node would repeat what this one is still working on.
            let transaction = database.writer.urgent_turn().await?;
            W::QUEUE.renew(&transaction, &jobs, clock, clock.now()).await?;
            transaction.commit().await
        };
        if let Err(error) = renewal.await {
            tracing::warn!(queue = W::QUEUE.0, %error, "cannot renew a lease");
        }
    }
}
