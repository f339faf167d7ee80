//! What this process remembers of a source, outside the database.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use jiff::Timestamp;
use lasthop_db::was_set_back;
use tokio_util::sync::CancellationToken;

use super::error::SourceError;
use crate::model::{gap::BRIEF_BREAK, ids::SubscriptionId, subscription::StreamId};

/// A time in which we do not repeat what the source has refused. It is only a courtesy, which a
/// restart may forget.
#[derive(Default)]
pub struct Pause(Mutex<Option<(SourceError, Range<Timestamp>)>>);

impl Pause {
    pub fn begin(&self, cause: SourceError, period: Range<Timestamp>) {
        *self.0.lock().expect("never poisoned") = Some((cause, period));
    }

    /// `None` unless the pause still lasts.
    pub fn cause(&self, now: Timestamp) -> Option<SourceError> {
        let pause = self.0.lock().expect("never poisoned");
        let lasts = |period: &Range<_>| now < period.end && !was_set_back(period.start, now);
        pause.as_ref().filter(|(_, period)| lasts(period)).map(|(cause, _)| cause.clone())
    }
}

/// A time that moves back with the clock. Otherwise all that happens would seem to be before it.
pub struct Since(Mutex<Timestamp>);

impl Since {
    pub fn new(time: Timestamp) -> Self {
        Self(Mutex::new(time))
    }

    pub fn as_of(&self, now: Timestamp) -> Timestamp {
        let mut time = self.0.lock().expect("never poisoned");
        *time = now.min(*time);
        *time
    }
}

/// The checks that have worked since the last sweep.
#[derive(Default)]
pub struct Answered(AtomicU32);

impl Answered {
    pub fn add_one(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    pub fn take(&self) -> u32 {
        self.0.swap(0, Relaxed)
    }
}

/// For each subscription, in how many checks running the source has refused its person's sign-in.
#[derive(Default)]
pub struct Refusals(Mutex<HashMap<SubscriptionId, u32>>);

impl Refusals {
    pub fn count(&self, id: &SubscriptionId, is_refused: bool) -> u32 {
        let mut all = self.0.lock().expect("never poisoned");
        let count = all.remove(id).unwrap_or(0) + 1;
        all.extend(is_refused.then(|| (id.clone(), count)));
        if is_refused { count } else { 0 }
    }
}

#[derive(Default)]
pub struct OpenStreams(Mutex<HashMap<SubscriptionId, Stream>>);

struct Stream {
    id: StreamId,
    end: CancellationToken,
}

impl OpenStreams {
    pub fn add(&self, subscription: SubscriptionId, id: StreamId, end: CancellationToken) {
        self.live().insert(subscription, Stream { id, end });
    }

    pub fn count(&self) -> usize {
        self.live().len()
    }

    pub fn has_any(&self, subscription: &SubscriptionId) -> bool {
        self.all().get(subscription).is_some_and(|it| !it.end.is_cancelled())
    }

    pub fn has(&self, subscription: &SubscriptionId, id: &StreamId) -> bool {
        self.all().get(subscription).is_some_and(|it| it.id == *id && !it.end.is_cancelled())
    }

    pub fn close(&self, subscription: &SubscriptionId) {
        if let Some(stream) = self.all().remove(subscription) {
            stream.end.cancel();
        }
    }

    fn all(&self) -> MutexGuard<'_, HashMap<SubscriptionId, Stream>> {
        self.0.lock().expect("never poisoned")
    }

    fn live(&self) -> MutexGuard<'_, HashMap<SubscriptionId, Stream>> {
        let mut all = self.all();
        all.retain(|_, stream| !stream.end.is_cancelled());
        all
    }
}

/// The webhooks that this process could not store, because the database failed.
#[derive(Default)]
pub struct DroppedWebhooks(Mutex<Failures>);

#[derive(Default)]
struct Failures {
    since: Option<Timestamp>,
    lasting_at: Option<Timestamp>,
}

impl DroppedWebhooks {
    pub fn note_failure(&self, now: Timestamp) {
        let mut failures = self.0.lock().expect("never poisoned");
        if *failures.since.get_or_insert(now) + BRIEF_BREAK < now {
            failures.lasting_at = Some(now);
        }
    }

    pub fn note_success(&self) {
        self.0.lock().expect("never poisoned").since = None;
    }

    /// When the failures had last gone on for so long that the source may have given up.
    pub fn lasting_at(&self) -> Option<Timestamp> {
        self.0.lock().expect("never poisoned").lasting_at
    }
}
