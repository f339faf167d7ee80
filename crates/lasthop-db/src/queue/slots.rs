//! Lets claimed jobs take turns in their lane.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use jiff::Timestamp;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{
    jobs::Pick,
    lane::{Health, Lane, Started},
};

/// Well within a lease, which nobody renews for a job that has not begun.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub(crate) struct SharedLane {
    pub name: String,
    state: Mutex<Lane>,
    turns: Arc<Semaphore>,
}

/// A job's place in its lane, given back however the job ends.
pub(crate) struct Slot {
    lane: Arc<SharedLane>,
    started: Started,
}

/// Permission to make the attempt now.
pub(crate) struct Turn {
    slot: Slot,
    _permit: OwnedSemaphorePermit,
}

impl SharedLane {
    pub fn new(name: String, concurrency: u32, most_ahead: usize) -> Arc<Self> {
        let state = Mutex::new(Lane::new(concurrency, most_ahead));
        Arc::new(Self { name, state, turns: Arc::new(Semaphore::new(concurrency as usize)) })
    }

    pub fn lock(&self) -> MutexGuard<'_, Lane> {
        self.state.lock().expect("never poisoned")
    }

    pub fn slot(self: &Arc<Self>, pick: Pick, now: Timestamp) -> Slot {
        Slot { started: self.lock().start(pick, now), lane: self.clone() }
    }
}

impl Slot {
    /// `None` if the job was claimed ahead, and its lane has since slowed down or begun to fail.
    pub async fn turn(self) -> Option<Turn> {
        let waiting = tokio::time::timeout(LONGEST_WAIT, self.lane.turns.clone().acquire_owned());
        let permit = waiting.await.ok()?.ok()?;
        let may_go = !self.started.is_ahead || self.lane.lock().is_healthy();
        may_go.then_some(Turn { slot: self, _permit: permit })
    }
}

impl Turn {
    /// Says whether the lane is down.
    pub fn end(self, subject: &str, health: Health, now: Timestamp) -> bool {
        let (name, mut lane) = (&self.slot.lane.name, self.slot.lane.lock());
        let was_down = lane.is_down();
        lane.learn(subject, self.slot.started, health, now);
        match (was_down, lane.is_down()) {
            (false, true) => tracing::warn!(lane = name, "down: probing until it is back"),
            (true, false) => tracing::info!(lane = name, "back: sending all that waited"),
            _ => {}
        }
        lane.is_down()
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.lane.lock().end(self.started);
    }
}
