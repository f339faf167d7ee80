//! Whether the workers are making progress, for systemd and a load balancer.

use std::{
    sync::{Arc, Mutex, Weak},
    time::{Duration, Instant},
};

/// A worker looks for jobs at least once a second.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Watchdog(Mutex<Vec<Weak<Heartbeat>>>);

pub(crate) struct Heartbeat {
    queue: &'static str,
    last: Mutex<Instant>,
}

impl Watchdog {
    /// The heartbeat counts for as long as the worker keeps it.
    pub fn add(&self, queue: &'static str) -> Arc<Heartbeat> {
        let heartbeat = Arc::new(Heartbeat { queue, last: Mutex::new(Instant::now()) });
        self.0.lock().expect("never poisoned").push(Arc::downgrade(&heartbeat));
        heartbeat
    }

    pub fn stuck(&self, now: Instant) -> Option<&'static str> {
        let watchdog = self.0.lock().expect("never poisoned");
        let is_stuck = |heartbeat: &Arc<Heartbeat>| {
            now > *heartbeat.last.lock().expect("never poisoned") + LONGEST_PAUSE
        };
        watchdog.iter().filter_map(Weak::upgrade).find(is_stuck).map(|heartbeat| heartbeat.queue)
    }
}

impl Heartbeat {
    pub fn beat(&self, now: Instant) {
        *self.last.lock().expect("never poisoned") = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_silent_worker_is_named_until_it_beats_or_ends() {
        let watchdog = Watchdog::default();
        let (busy, silent) = (watchdog.add("busy"), watchdog.add("silent"));
        let later = Instant::now() + 2 * LONGEST_PAUSE;
        let stuck = || watchdog.stuck(later);

        busy.beat(later);

        assert_eq!(stuck(), Some("silent"));
        drop(silent);
        assert_eq!(stuck(), None);
    }
}
