//! Gathers what `model::continuity` needs to know of the time since the last check.

use lasthop_db::Result;

use super::check::Check;
use crate::model::{
    continuity::{Continuity, Interval},
    watch::Way,
};

/// After a check that has worked. `had_cursor` is from before the check.
pub async fn warn_of_break(
    check: &Check<'_>,
    way: Way,
    continuity: Continuity,
    had_cursor: bool,
) -> Result<()> {
    let Check { reporter, source, subscription, watches, .. } = check;
    let interval = Interval {
        way,
        continuity,
        is_first: subscription.is_new(),
        had_cursor,
        were_away: subscription.was_unattended || has_dropped_webhooks(check),
        is_polled: subscription.is_polled,
        gets_current_state: source.gives_current_state(subscription),
    };
    if interval.needs_gap_warning(watches, reporter.uptime()) {
        check.warn_of_gap(way).await?;
    }
    Ok(())
}

/// Whether this process has started since the source last answered.
pub fn has_restarted(check: &Check<'_>) -> bool {
    check.subscription.polled_at.is_some_and(|at| check.reporter.uptime().began_after(at))
}

/// Whether we have turned webhooks away, for more than a moment, since the source last answered.
pub fn has_dropped_webhooks(check: &Check<'_>) -> bool {
    check.source.live.dropped_webhooks.lasting_at() > check.subscription.polled_at
}
