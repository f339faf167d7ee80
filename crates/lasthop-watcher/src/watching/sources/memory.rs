//! What this process remembers of a source, outside the database.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Mutex, MutexGuard},
};

use jiff::Timestamp;
use lasthop_db::was_set_back;
use tokio_util::sync::CancellationToken;

use super::error::SourceError;
use crate::model::{gap::BRIEF_BREAK, ids::SubscriptionId, subscription::Subscription};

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

#[derive(Default)]
pub struct OpenStreams(Mutex<HashMap<SubscriptionId, Stream>>);

struct Stream {
    /// The token that the stream was opened with.
    sealed_token: Option<Vec<u8>>,
    end: CancellationToken,
}

impl OpenStreams {
    pub fn add(&self, subscription: &Subscription, end: CancellationToken) {
        let stream = Stream { sealed_token: subscription.sealed_token.clone(), end };
        self.live().insert(subscription.id.clone(), stream);
    }

    pub fn count(&self) -> usize {
        self.live().len()
    }

    pub fn is_open(&self, id: &SubscriptionId) -> bool {
        self.live().contains_key(id)
    }

    /// Whether the subscription has a stream that was opened with its present token.
    pub fn is_current(&self, subscription: &Subscription) -> bool {
        self.live()
            .get(&subscription.id)
            .is_some_and(|it| it.sealed_token == subscription.sealed_token)
    }

    pub fn close(&self, id: &SubscriptionId) {
        if let Some(stream) = self.live().remove(id) {
            stream.end.cancel();
        }
    }

    fn live(&self) -> MutexGuard<'_, HashMap<SubscriptionId, Stream>> {
        let mut all = self.0.lock().expect("never poisoned");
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
