//! Tells a person that their watch may have missed an event.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::reporter::{Reporter, Warning};
use crate::{
    model::{
        gap::{self, GapWarning},
        notice::NoticeKind,
        watch::Watch,
    },
    store::warnings,
};

impl Reporter {
    /// The gaps that came too soon after a warning share the next one.
    pub async fn warn_of_untold_gaps(
        &self,
        transaction: &Transaction,
        watches: &[&Watch],
    ) -> Result<()> {
        let (mut due, now) = (watches.to_vec(), self.clock.now());
        due.retain(|watch| gap::is_deferred_warning_due(watch, now));
        tell(self, transaction, due, now).await
    }
}

/// For a gap that was found `at` that time, and watches that were relied on then.
pub(super) async fn warn(
    reporter: &Reporter,
    transaction: &Transaction,
    watches: Vec<&Watch>,
    at: Timestamp,
) -> Result<()> {
    let (mut now, mut later) = (Vec::new(), Vec::new());
    for watch in watches {
        match gap::warning_for(watch, at) {
            GapWarning::Now => now.push(watch),
            GapWarning::Later => later.push(&watch.id),
            GapWarning::AlreadyGiven => {}
        }
    }
    warnings::set_gap_untold(transaction, later).await?;
    tell(reporter, transaction, now, at).await
}

async fn tell(
    reporter: &Reporter,
    transaction: &Transaction,
    watches: Vec<&Watch>,
    at: Timestamp,
) -> Result<()> {
    let ids = Vec::from_iter(watches.iter().map(|watch| &watch.id));
    warnings::set_gap_told(transaction, ids, at).await?;
    let all = Vec::from_iter(
        watches.iter().map(|&watch| Warning::new(watch, NoticeKind::Gap, "gap", gap::day_of(at))),
    );
    reporter.warn(transaction, &all).await
}
