//! A request with no cursor starts from now, so what happened while nobody listened is lost. That is
//! so before a subscription's first answer, and after each break at a source that gives no cursors.

use std::{sync::Mutex, time::Duration};

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Result, sql};

use super::{Check, Way};
use crate::{sources::Source, subscriptions::Subscription, watcher::Watcher, watches::Watch};

/// A source must retry a webhook that fails, which bridges a break this short.
const BRIEF_BREAK: SignedDuration = SignedDuration::from_secs(15);
const TIME_TO_NOTE_A_STOP: Duration = Duration::from_secs(2);

/// What a way to watch knows of the time since the last check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Continuity {
    /// The source vouches that we have had every event.
    Unbroken,
    Broken,
    /// Unbroken, unless the source or we have been down.
    Presumed,
}

/// The webhooks of one source that this process could not store. It is in memory, since the
/// database is what failed.
#[derive(Default)]
pub struct Unstored(Mutex<Failures>);

#[derive(Default)]
struct Failures {
    since: Option<Timestamp>,
    /// When they had last gone on for so long that the source may have given up.
    lasting_at: Option<Timestamp>,
}

impl Unstored {
    pub fn note_failure(&self, now: Timestamp) {
        let mut failures = self.0.lock().expect("never poisoned");
        if *failures.since.get_or_insert(now) + BRIEF_BREAK < now {
            failures.lasting_at = Some(now);
        }
    }

    pub fn note_success(&self) {
        self.0.lock().expect("never poisoned").since = None;
    }
}

impl Check<'_> {
    /// After a check that has worked. `had_cursor` is from before it.
    pub(super) async fn warn_of_break(
        &self,
        way: Way,
        continuity: Continuity,
        had_cursor: bool,
    ) -> Result<()> {
        let Self { watcher, source, subscription, watches, .. } = self;
        let is_broken = match continuity {
            _ if self.is_first() => true,
            _ if had_cursor => false,
            Continuity::Unbroken => false,
            Continuity::Broken => true,
            Continuity::Presumed => watches.iter().any(Watch::is_failing) || self.was_away(),
        };
        // A webhook that is only refreshed does not bring what stands.
        let has_asked_afresh = self.is_first() || subscription.is_polled || way == Way::Stream;
        let is_mended = has_asked_afresh && source.gives_what_stands(subscription);
        if !is_broken || is_mended || !watches.iter().any(|watch| watcher.is_relied_on(watch)) {
            return Ok(());
        }
        let transaction = watcher.database.write().await?;
        watcher.warn_of_gap(&transaction, &subscription.id, way).await?;
        transaction.commit().await
    }

    /// For a way that has no word from the source. A change to it means that another has failed.
    pub(super) fn continuity_of(&self, way: Way) -> Continuity {
        let has_changed = self.watches.iter().any(|watch| watch.way.is_some_and(|it| it != way));
        if has_changed { Continuity::Broken } else { Continuity::Presumed }
    }

    /// Whether this process has started since the source last answered.
    pub(super) fn has_restarted(&self) -> bool {
        self.subscription.polled_at.is_some_and(|at| at < self.watcher.opened_at)
    }

    /// Whether we have turned webhooks away, for more than a moment, since the source last answered.
    pub(super) fn has_dropped_webhooks(&self) -> bool {
        let failures = self.source.unstored.0.lock().expect("never poisoned");
        failures.lasting_at > self.subscription.polled_at
    }

    fn was_away(&self) -> bool {
        let earliest = self.watcher.opened_at - BRIEF_BREAK;
        let was_brief = self.subscription.stopped_at.is_some_and(|at| at >= earliest);
        (self.has_restarted() && !was_brief) || self.has_dropped_webhooks()
    }
}

impl Source {
    /// A profile's arguments have a request with no cursor give what stands, which makes up for a
    /// gap. A watch's own arguments can undo that.
    pub fn gives_what_stands(&self, subscription: &Subscription) -> bool {
        let (wanted, asked) = (&self.profile.rules.arguments, &subscription.topic.arguments);
        !wanted.is_empty() && wanted.iter().all(|(name, value)| asked.get(name) == Some(value))
    }
}

impl Watcher {
    /// When the service stops listening. Without this, the next start takes the break for a long one.
    pub async fn note_stop(&self) {
        let now = self.clock.now();
        let noting = async {
            let transaction = self.database.write().await?;
            for source in self.sources.keys() {
                sql("UPDATE subscriptions SET stopped_at = $1
                     WHERE source = $2 AND cursor IS NULL AND (remote_id IS NOT NULL OR is_polled = 1)
                         AND (polled_at >= $3 OR stopped_at >= $4)")
                .bind(now)
                .bind(source.as_str())
                .bind(self.opened_at)
                .bind(self.opened_at - BRIEF_BREAK)
                .run(&transaction)
                .await?;
            }
            transaction.commit().await
        };
        if !matches!(tokio::time::timeout(TIME_TO_NOTE_A_STOP, noting).await, Ok(Ok(()))) {
            tracing::warn!("the time of this stop could not be stored");
        }
    }
}
