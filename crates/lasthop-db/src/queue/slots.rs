//! Lets claimed jobs take turns in their lane.

use std::{
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use jiff::{SignedDuration, Timestamp};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{
    job::Pick,
    lane::{Health, Lane, Opening, Started},
};

/// Then another node may be quicker.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub(crate) struct SharedLane {
    pub name: String,
    pub spacing: Option<SignedDuration>,
    /// Held from counting the lane's room to taking it, since transactions claim at once.
    pub claiming: tokio::sync::Mutex<()>,
    /// The jobs in flight, with those that wait to be recorded.
    pub leased: AtomicU32,
    /// A lane's worth under way, and as many being recorded. A crash repeats no more than these.
    pub most_leased: u32,
    /// Of the job that had waited longest when the worker last looked.
    oldest_due_at: Mutex<Timestamp>,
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
    pub fn new(
        name: String,
        concurrency: u32,
        most_ahead: usize,
        spacing: Option<SignedDuration>,
    ) -> Arc<Self> {
        Arc::new(Self {
            name,
            spacing,
            claiming: Default::default(),
            leased: AtomicU32::new(0),
            most_leased: 2 * (concurrency + most_ahead as u32),
            oldest_due_at: Mutex::new(Timestamp::MAX),
            state: Mutex::new(Lane::new(concurrency, most_ahead)),
            turns: Arc::new(Semaphore::new(concurrency as usize)),
        })
    }

    /// For a lane whose oldest job is due at `due_at`.
    pub fn opening(&self, due_at: Timestamp, now: Timestamp) -> Opening {
        *self.oldest_due_at.lock().expect("never poisoned") = due_at;
        match self.leases_left() {
            _ if due_at > now => Opening::At(due_at),
            0 => Opening::Full,
            _ => self.lock().opening(now),
        }
    }

    pub fn room(&self, now: Timestamp) -> u32 {
        self.lock().room(now).min(self.leases_left())
    }

    fn leases_left(&self) -> u32 {
        self.most_leased.saturating_sub(self.leased.load(Ordering::Relaxed))
    }

    pub fn oldest_due_at(&self) -> Timestamp {
        *self.oldest_due_at.lock().expect("never poisoned")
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
