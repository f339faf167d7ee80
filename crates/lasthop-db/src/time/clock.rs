use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::sync::watch;

/// A smaller step delays nothing that matters, and two readings may be compared out of order.
const SMALLEST_STEP: SignedDuration = SignedDuration::from_secs(2);

/// Whether a clock that read `earlier` and then `later` was set back in between.
pub fn was_set_back(earlier: Timestamp, later: Timestamp) -> bool {
    earlier.duration_since(later) > SMALLEST_STEP
}

/// The system's time, plus however far a test has moved it. Clones share the offset.
#[derive(Clone, Default)]
pub struct Clock {
    stopped_at: Option<Timestamp>,
    offset: watch::Sender<SignedDuration>,
}

impl Clock {
    /// A clock that moves only when it is advanced.
    pub fn stopped_at(time: Timestamp) -> Self {
        Self { stopped_at: Some(time), ..Self::default() }
    }

    pub fn now(&self) -> Timestamp {
        self.stopped_at.unwrap_or_else(Timestamp::now) + *self.offset.borrow()
    }

    pub fn advance(&self, by: SignedDuration) {
        self.offset.send_modify(|offset| *offset += by);
    }

    pub async fn sleep_until(&self, time: Timestamp) {
        let mut moved = self.offset.subscribe();
        while let Ok(left) = Duration::try_from(time.duration_since(self.now())) {
            if tokio::time::timeout(left, moved.changed()).await.is_err() {
                return;
            }
        }
    }
}
