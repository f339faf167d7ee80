//! Whether the workers are getting on, for a watchdog and a load balancer.

use std::{
    sync::{Arc, Mutex, Weak},
    time::{Duration, Instant},
};

use crate::Queue;

/// A worker looks for jobs at least once a second.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Pulses(Mutex<Vec<Weak<Pulse>>>);

pub(crate) struct Pulse {
    queue: Queue,
    last: Mutex<Instant>,
}

impl Pulses {
    /// It counts for as long as the worker keeps it.
    pub fn add(&self, queue: Queue) -> Arc<Pulse> {
        let pulse = Arc::new(Pulse { queue, last: Mutex::new(Instant::now()) });
        self.0.lock().expect("never poisoned").push(Arc::downgrade(&pulse));
        pulse
    }

    pub fn stuck(&self, now: Instant) -> Option<Queue> {
        let pulses = self.0.lock().expect("never poisoned");
        let is_stuck =
            |pulse: &Arc<Pulse>| now > *pulse.last.lock().expect("never poisoned") + LONGEST_PAUSE;
        pulses.iter().filter_map(Weak::upgrade).find(is_stuck).map(|pulse| pulse.queue)
    }
}

impl Pulse {
    pub fn beat(&self, now: Instant) {
        *self.last.lock().expect("never poisoned") = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_silent_worker_is_named_until_it_beats_or_ends() {
        let pulses = Pulses::default();
        let (busy, silent) = (pulses.add(Queue("busy")), pulses.add(Queue("silent")));
        let later = Instant::now() + 2 * LONGEST_PAUSE;
        let stuck = || pulses.stuck(later).map(|queue| queue.0);

        busy.beat(later);

        assert_eq!(stuck(), Some("silent"));
        drop(silent);
        assert_eq!(stuck(), None);
    }
}
