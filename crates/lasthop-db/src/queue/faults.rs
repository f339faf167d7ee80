//! The jobs that have erred or panicked, as opposed to those whose destination has failed them.
//!
//! This is in memory, apart from a job's `failures`: our own fault uses up none of its retries, and
//! a restart, which may bring the fix, starts with short waits again.

use std::{
    collections::HashMap,
    panic::AssertUnwindSafe,
    sync::{Arc, LazyLock, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use jiff::Timestamp;

use crate::{error::Error, time::Schedule};

static BACK_OFF: LazyLock<Schedule> = LazyLock::new(|| {
    Schedule::of(&[(2.0, 1), (8.0, 1), (30.0, 1), (120.0, 1), (480.0, 1), (900.0, u32::MAX)])
});
/// A job that has not come back for this long was finished by another node.
const FORGET_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// By subject.
pub(crate) struct Faults<Report>(Mutex<HashMap<String, Fault<Report>>>);

struct Fault<Report> {
    in_a_row: u32,
    /// What an attempt found out, if only its record failed.
    unrecorded: Option<Arc<Report>>,
    seen: Instant,
}

impl<Report> Faults<Report> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn unrecorded(&self, subject: &str) -> Option<Arc<Report>> {
        self.lock().get(subject)?.unrecorded.clone()
    }

    pub fn keep_unrecorded(&self, subject: &str, report: &Arc<Report>) {
        self.change(subject, |fault| fault.unrecorded = Some(report.clone()));
    }

    pub fn retry_at(&self, subject: &str, now: Timestamp) -> Timestamp {
        let earlier = self.lock().get(subject).map_or(0, |fault| fault.in_a_row);
        BACK_OFF.retry_at(earlier, now).unwrap_or(now)
    }

    pub fn count(&self, subject: &str) {
        self.change(subject, |fault| fault.in_a_row += 1);
    }

    pub fn forget(&self, subject: &str) {
        self.lock().remove(subject);
    }

    fn change(&self, subject: &str, change: impl FnOnce(&mut Fault<Report>)) {
        let (mut faults, seen) = (self.lock(), Instant::now());
        if faults.len() == faults.capacity() {
            faults.retain(|_, fault| fault.seen.elapsed() < FORGET_AFTER);
        }
        let first = Fault { in_a_row: 0, unrecorded: None, seen };
        let fault = faults.entry(subject.to_owned()).or_insert(first);
        fault.seen = seen;
        change(fault);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Fault<Report>>> {
        self.0.lock().expect("never poisoned")
    }
}

/// Turns a panic into an error. The panic's own message has gone to stderr by then.
pub async fn catch_panic<T>(work: impl Future<Output = T>) -> Result<T, Error> {
    AssertUnwindSafe(work).catch_unwind().await.map_err(|_| Error::Panicked)
}
