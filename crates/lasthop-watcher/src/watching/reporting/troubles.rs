//! Keeps each watch's health, and tells a person once when their watch does not work.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::reporter::Reporter;
use crate::{
    model::{
        notice::NoticeKind,
        source::{Blame, SourceName},
        trouble::{MOST_COUNTED, Trouble},
        watch::{Watch, WatchState, Way},
    },
    store,
    watching::{sources::SourceError, watches::queue_check},
};

impl Reporter {
    /// A failed watch keeps its subscription and recovers by itself. `failures` includes this one.
    /// Gives the time at which the next warning falls due.
    pub async fn note_trouble(
        &self,
        transaction: &Transaction,
        source: &SourceName,
        watches: &[Watch],
        error: &SourceError,
        failures: u32,
        now: Timestamp,
    ) -> Result<Option<Timestamp>> {
        let subscriptions = match error.blame() {
            Blame::Outage => None,
            _ => Some(store::subscriptions::count_up_to(transaction, source, MOST_COUNTED).await?),
        };
        let trouble = Trouble { blame: error.blame(), failures, subscriptions };
        let (reason, mut alarms) = (error.to_string(), Vec::new());
        for watch in watches {
            let verdict = trouble.verdict_on(watch, now);
            if let Some(cause) = verdict.warning {
                let occasion = verdict.failing_since.as_second();
                self.warn(transaction, watch, NoticeKind::Trouble, cause, occasion).await?;
            }
            if verdict.is_given_up {
                queue_check(transaction, watch, self.clock.now()).await?;
            }
            store::findings::set_failing(transaction, watch, &verdict, &reason).await?;
            alarms.extend(verdict.alarm_at);
        }
        Ok(alarms.into_iter().min())
    }

    /// `fallback_reason` says why no better way is in use.
    pub async fn note_health(
        &self,
        transaction: &Transaction,
        watch: &Watch,
        way: Way,
        fallback_reason: Option<&str>,
    ) -> Result<()> {
        if (watch.state, watch.way, watch.reason.as_deref(), watch.failing_since)
            == (WatchState::Active, Some(way), fallback_reason, None)
        {
            return Ok(());
        }
        if watch.is_warned() {
            self.ledger.cancel_trouble_warnings(transaction, &watch.id).await?;
        }
        store::findings::set_active(transaction, &watch.id, way, fallback_reason).await
    }
}
