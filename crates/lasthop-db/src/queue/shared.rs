//! What a worker shares with its attempts, and with the transactions that claim for it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, atomic::AtomicBool},
};

use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::{faults::Faults, flights::Flights, job::Job, slots::SharedLane, work::Work};
use crate::{database::Database, time::Clock};

pub(super) struct Shared<W: Work> {
    pub work: W,
    pub database: Arc<Database>,
    pub clock: Clock,
    pub flights: Arc<Flights>,
    pub faults: Faults<W::Report>,
    pub lanes: Mutex<HashMap<String, Arc<SharedLane>>>,
    pub to_record: mpsc::Sender<ToRecord<W::Report>>,
    /// A permit to write for one job alone, which may mean waiting for a lock.
    pub lone_writes: Semaphore,
    /// Whether transactions claim for it. If not, it claims only in a step.
    pub is_running: AtomicBool,
    /// Cancelled when the worker is dropped.
    pub gone: CancellationToken,
}

/// An attempt that has ended.
pub(super) struct Ended<Report> {
    pub job: Job,
    pub lane: Arc<SharedLane>,
    pub report: Arc<Report>,
    /// The report is from an earlier claim, or from before the clock was set back. Its subject
    /// gets another look, since it may have more work or a wrong due time.
    pub is_stale: bool,
}

/// The answer says whether it was recorded, or else passed over. A batch that fails gives none.
pub(super) type ToRecord<Report> = (Arc<Ended<Report>>, oneshot::Sender<bool>);

impl<W: Work> Shared<W> {
    pub fn lanes(&self) -> MutexGuard<'_, HashMap<String, Arc<SharedLane>>> {
        self.lanes.lock().expect("never poisoned")
    }

    pub fn lane(&self, name: String) -> Arc<SharedLane> {
        let mut lanes = self.lanes();
        let lane = lanes.entry(name).or_insert_with_key(|name| {
            let spacing = self.work.spacing(name);
            // Jobs that had waited for their turn could begin closer together than a cap allows.
            let most_ahead = if spacing.is_some() { 0 } else { W::MOST_AHEAD };
            SharedLane::new(name.clone(), self.work.concurrency(name), most_ahead, spacing)
        });
        lane.clone()
    }

    /// The task ends with the worker at the latest.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        let gone = self.gone.clone();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                () = gone.cancelled() => {}
                () = task => {}
            }
        });
    }
}
