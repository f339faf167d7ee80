//! A request with no cursor starts from now, so what happened while nobody listened is lost. That is
//! so before a subscription's first answer, and after each break at a source that gives no cursors.

use lasthop_db::Result;

use super::check::Check;
use crate::model::{
    gap::is_relied_on,
    watch::{Watch, Way},
};

/// What a way to watch knows of the time since the last check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Continuity {
    /// The source vouches that we have had every event.
    Unbroken,
    Broken,
    /// Unbroken, unless the source or we have been down.
    Presumed,
}

impl Continuity {
    /// For a way that has no word from the source. A change to this way means that another has failed.
    pub fn of(way: Way, watches: &[Watch]) -> Self {
        let has_changed = watches.iter().any(|watch| watch.way.is_some_and(|it| it != way));
        if has_changed { Self::Broken } else { Self::Presumed }
    }
}

/// After a check that has worked. `had_cursor` is from before the check.
pub async fn warn_of_break(
    check: &Check<'_>,
    way: Way,
    continuity: Continuity,
    had_cursor: bool,
) -> Result<()> {
    let Check { reporter, source, subscription, watches, .. } = check;
    let was_away = || subscription.was_unattended || has_dropped_webhooks(check);
    let is_broken = match continuity {
        _ if subscription.is_new() => true,
        _ if had_cursor => false,
        Continuity::Unbroken => false,
        Continuity::Broken => true,
        Continuity::Presumed => watches.iter().any(Watch::is_failing) || was_away(),
    };
    // A webhook that is only refreshed does not bring the current state.
    let has_asked_afresh = subscription.is_new() || subscription.is_polled || way == Way::Stream;
    let is_repaired = has_asked_afresh && source.gives_current_state(subscription);
    if is_broken && !is_repaired && watches.iter().any(|it| is_relied_on(it, reporter.uptime())) {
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
    check.source.dropped_webhooks.lasting_at() > check.subscription.polled_at
}
