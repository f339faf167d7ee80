//! Tells a person that their watch may have missed an event.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::reporter::Reporter;
use crate::{
    model::{
        gap::{self, GapWarning},
        ids::SubscriptionId,
        notice::NoticeKind,
        watch::{Watch, Way},
    },
    store,
};

impl Reporter {
    /// For events that the source may have had, and cannot give us again.
    pub async fn warn_of_gap(
        &self,
        transaction: &Transaction,
        subscription: &SubscriptionId,
        way: Way,
    ) -> Result<()> {
        let mut watches = store::watches::sharing(transaction, subscription).await?;
        let uptime = self.uptime();
        for watch in watches.iter_mut().filter(|watch| gap::is_relied_on(watch, uptime)) {
            // The source has just accepted a new watch's topic, so the warning may name it.
            watch.way = Some(way);
            match gap::warning_for(watch, uptime.now) {
                GapWarning::Now => self.tell_of_gap(transaction, watch, uptime.now).await?,
                GapWarning::Later => {
                    store::findings::set_gap_untold(transaction, &watch.id).await?
                }
                GapWarning::AlreadyGiven => {}
            }
        }
        Ok(())
    }

    /// The gaps that came too soon after a warning share the next one.
    pub async fn warn_of_untold_gap(&self, transaction: &Transaction, watch: &Watch) -> Result<()> {
        let now = self.clock.now();
        if gap::is_deferred_warning_due(watch, now) {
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
        store::findings::set_gap_told(transaction, &watch.id, now).await?;
        self.warn(transaction, watch, NoticeKind::Gap, "gap", gap::day_of(now)).await
    }
}
