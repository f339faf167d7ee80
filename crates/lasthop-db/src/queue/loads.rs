//! Loads once for all the jobs of one claim.

use std::{
    slice,
    sync::Mutex,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use tokio::sync::OnceCell;

use super::{faults::catch_panic, job::Job, work::Work};
use crate::error::{Error, Result};

/// No attempt begins with anything older, since its addressee may have said stop meanwhile.
const FRESH_FOR: Duration = Duration::from_millis(250);

pub(super) struct Loads<W: Work> {
    jobs: Vec<Job>,
    /// When the jobs were claimed.
    pub now: Timestamp,
    values: OnceCell<Mutex<Values<W::Loaded>>>,
}

struct Values<Loaded> {
    read_at: Instant,
    /// Empty if the batch failed.
    untaken: Vec<Option<Loaded>>,
}

impl<W: Work> Loads<W> {
    pub fn new(jobs: Vec<Job>, now: Timestamp) -> Self {
        Self { jobs, now, values: OnceCell::new() }
    }

    /// The first caller loads, and the others wait for that.
    pub async fn load(&self, work: &W) {
        let loading = || async move {
            let read_at = Instant::now();
            let values = self.load_for(work, &self.jobs).await.unwrap_or_default();
            Mutex::new(Values { read_at, untaken: values.into_iter().map(Some).collect() })
        };
        self.values.get_or_init(loading).await;
    }

    /// Loads for the job alone if its batch failed, or has grown stale.
    pub async fn take(&self, work: &W, place: usize) -> Result<W::Loaded> {
        if let Some(loaded) = self.take_fresh(place) {
            return Ok(loaded);
        }
        self.load_for(work, slice::from_ref(&self.jobs[place])).await?.pop().ok_or(Error::NoRow)
    }

    fn take_fresh(&self, place: usize) -> Option<W::Loaded> {
        let mut values = self.values.get()?.lock().expect("never poisoned");
        let loaded = values.untaken.get_mut(place)?.take();
        loaded.filter(|_| values.read_at.elapsed() < FRESH_FOR)
    }

    async fn load_for(&self, work: &W, jobs: &[Job]) -> Result<Vec<W::Loaded>> {
        catch_panic(Box::pin(work.load(jobs, self.now))).await.flatten()
    }
}
