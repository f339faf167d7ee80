//! A request with no cursor starts from now, so what happened while nobody listened is lost. That is
//! so before a subscription's first answer, and after each break at a source that gives no cursors.

use std::sync::Mutex;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Result, Transaction, sql};

use super::{Check, Way};
use crate::{sources::Source, subscriptions::Subscription, watcher::Watcher, watches::Watch};

/// A source must retry a webhook that fails, which bridges a break this short.
const BRIEF_BREAK: SignedDuration = SignedDuration::from_secs(15);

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
        self.subscription.polled_at.is_some_and(|at| self.watcher.is_before_start(at))
    }

    /// Whether we have turned webhooks away, for more than a moment, since the source last answered.
    pub(super) fn has_dropped_webhooks(&self) -> bool {
        let failures = self.source.unstored.0.lock().expect("never poisoned");
        failures.lasting_at > self.subscription.polled_at
    }

    fn was_away(&self) -> bool {
        self.subscription.was_unattended || self.has_dropped_webhooks()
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
    /// While the clock is set back to before the start, every time would seem so.
    pub fn is_before_start(&self, time: Timestamp) -> bool {
        time < self.opened_at && self.opened_at <= self.clock.now()
    }

    /// At the start. It marks the subscriptions to which no node has listened for over a moment, or
    /// for a time that cannot be told because the clock was set back meanwhile.
    pub async fn measure_break(&self) -> Result<()> {
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        for source in self.sources.keys() {
            let was_attended = sql(
                "SELECT source FROM attendance WHERE source = $1 AND seen_at BETWEEN $2 AND $3",
            )
            .bind(source.as_str())
            .bind(now - BRIEF_BREAK)
            .bind(now + BRIEF_BREAK);
            if was_attended.exists(&transaction).await? {
                continue;
            }
            sql(
                "UPDATE subscriptions SET was_unattended = 1
                 WHERE source = $1 AND cursor IS NULL AND (remote_id IS NOT NULL OR is_polled = 1)",
            )
            .bind(source.as_str())
            .run(&transaction)
            .await?;
            attend(&transaction, source.as_str(), now).await?;
        }
        transaction.commit().await
    }

    pub async fn note_attendance(&self, transaction: &Transaction) -> Result<()> {
        for source in self.sources.keys() {
            attend(transaction, source.as_str(), self.clock.now()).await?;
        }
        Ok(())
    }
}

async fn attend(transaction: &Transaction, source: &str, now: Timestamp) -> Result<()> {
    sql("INSERT INTO attendance (source, seen_at) VALUES ($1, $2)
         ON CONFLICT (source) DO UPDATE SET seen_at = $2")
    .bind(source)
    .bind(now)
    .run(transaction)
    .await
    .map(drop)
}
