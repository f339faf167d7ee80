//! Tells a person that their watch may have missed an event, at most once a day.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Result, Transaction, sql};

use super::{Watch, making::PATIENCE};
use crate::{notices::Kind, watcher::Watcher, ways::Way};

const BETWEEN_WARNINGS: SignedDuration = SignedDuration::from_hours(24);
/// One gap may be reported twice: by a webhook, and by the check that follows.
const SAME_GAP_WITHIN: SignedDuration = SignedDuration::from_mins(1);

impl Watcher {
    /// Whether its person has had reason to rely on it. While its maker still waits for the first
    /// check, nobody does.
    pub fn is_relied_on(&self, watch: &Watch) -> bool {
        !watch.is_newcomer()
            || watch.is_failing()
            || self.is_before_start(watch.created_at)
            || watch.created_at + PATIENCE < self.clock.now()
    }

    /// For events that the source may have had, and cannot give us again.
    pub async fn warn_of_gap(
        &self,
        transaction: &Transaction,
        subscription_id: &str,
        way: Way,
    ) -> Result<()> {
        let (mut watches, now) =
            (super::sharing(transaction, subscription_id).await?, self.clock.now());
        for watch in watches.iter_mut().filter(|watch| self.is_relied_on(watch)) {
            // The source has just accepted a newcomer's topic, so the warning may name it.
            watch.way = Some(way);
            let since_told = watch.gap_told_at.map(|at| now.duration_since(at));
            if since_told.is_none_or(|since| since >= BETWEEN_WARNINGS) {
                self.tell_of_gap(transaction, watch, now).await?;
            } else if since_told.is_some_and(|since| since.abs() > SAME_GAP_WITHIN) {
                let deferral = sql("UPDATE watches SET has_untold_gap = 1 WHERE id = $1");
                deferral.bind(&watch.id).run(transaction).await?;
            }
        }
        Ok(())
    }

    /// The gaps that came too soon after a warning share the next one.
    pub async fn warn_of_untold_gap(&self, transaction: &Transaction, watch: &Watch) -> Result<()> {
        let now = self.clock.now();
        if watch.has_untold_gap && watch.gap_told_at <= Some(now - BETWEEN_WARNINGS) {
            self.tell_of_gap(transaction, watch, now).await?;
        }
        Ok(())
    }

    async fn tell_of_gap(
        &self,
        transaction: &Transaction,
        watch: &Watch,
        now: Timestamp,
    ) -> Result<()> {
        sql("UPDATE watches SET gap_told_at = $1, has_untold_gap = 0 WHERE id = $2")
            .bind(now)
            .bind(&watch.id)
            .run(transaction)
            .await?;
        // By the day, so that a repeat after a restore is the same message.
        let day = now.as_second() / BETWEEN_WARNINGS.as_secs();
        self.warn(transaction, watch, Kind::Gap, "gap", day).await
    }
}
