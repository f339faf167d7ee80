//! Whether events may have been lost between two checks.
//!
//! A request with no cursor starts from now, so what happened while nobody listened is lost. That is
//! so before a subscription's first answer, and after each break at a source that gives no cursors.

use super::{
    gap::{Uptime, is_relied_on},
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

/// What is known of the time before a check that has worked.
#[derive(Clone, Copy)]
pub struct Interval {
    pub way: Way,
    pub continuity: Continuity,
    /// The source had never answered for the subscription.
    pub is_first: bool,
    pub had_cursor: bool,
    /// No node was serving, or we turned webhooks away.
    pub were_away: bool,
    pub is_polled: bool,
    /// A request with no cursor gives the current state, which makes up for a gap.
    pub gets_current_state: bool,
}

impl Interval {
    /// `watches` are those that share the subscription.
    pub fn needs_gap_warning(&self, watches: &[Watch], uptime: Uptime) -> bool {
        let is_broken = match self.continuity {
            _ if self.is_first => true,
            _ if self.had_cursor => false,
            Continuity::Unbroken => false,
            Continuity::Broken => true,
            Continuity::Presumed => watches.iter().any(Watch::is_failing) || self.were_away,
        };
        // A webhook that is only refreshed does not bring the current state.
        let has_asked_afresh = self.is_first || self.is_polled || self.way == Way::Stream;
        let is_repaired = has_asked_afresh && self.gets_current_state;
        is_broken && !is_repaired && watches.iter().any(|it| is_relied_on(it, uptime))
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    #[test]
    fn a_break_is_told_unless_a_cursor_or_the_current_state_makes_up_for_it() {
        let uptime = Uptime { opened_at: Timestamp::UNIX_EPOCH, now: Timestamp::UNIX_EPOCH };
        let warns = |interval: Interval| interval.needs_gap_warning(&[Watch::sample()], uptime);
        let away = Interval {
            way: Way::Webhook,
            continuity: Continuity::Presumed,
            is_first: false,
            had_cursor: false,
            were_away: true,
            is_polled: false,
            gets_current_state: false,
        };
        assert!(warns(away));
        assert!(!warns(Interval { were_away: false, ..away }));
        assert!(!warns(Interval { had_cursor: true, ..away }));
        assert!(!warns(Interval { continuity: Continuity::Unbroken, ..away }));
        assert!(warns(Interval { gets_current_state: true, ..away }));
        assert!(!warns(Interval { gets_current_state: true, way: Way::Stream, ..away }));
    }
}
