//! When a person is told that their watch may have missed an event: at most once a day, and only
//! if they had reason to rely on the watch.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::watch::Watch;

/// How long whoever makes a watch waits to hear what the source thinks of it.
pub const FIRST_CHECK_TIMEOUT: Duration = Duration::from_secs(5);
/// A source must retry a webhook that fails, which bridges a break this short.
pub const BRIEF_BREAK: SignedDuration = SignedDuration::from_secs(15);
const BETWEEN_WARNINGS: SignedDuration = SignedDuration::from_hours(24);
/// One gap may be reported twice: by a webhook, and by the check that follows.
const SAME_GAP_WITHIN: SignedDuration = SignedDuration::from_mins(1);

/// From the start of this process until now.
#[derive(Clone, Copy)]
pub struct Uptime {
    pub opened_at: Timestamp,
    pub now: Timestamp,
}

#[derive(Debug, PartialEq, Eq)]
pub enum GapWarning {
    Now,
    /// With the next warning, a day after the last, or after a pause.
    Later,
    AlreadyGiven,
}

impl Uptime {
    /// Never while the clock is set back to before the start, when every time would seem earlier.
    pub fn began_after(self, time: Timestamp) -> bool {
        time < self.opened_at && self.opened_at <= self.now
    }
}

/// Nobody relies on a watch while its maker still waits for the first check.
pub fn is_relied_on(watch: &Watch, uptime: Uptime) -> bool {
    !watch.is_unaccepted()
        || watch.is_failing()
        || uptime.began_after(watch.created_at)
        || watch.created_at + FIRST_CHECK_TIMEOUT < uptime.now
}

pub fn warning_for(watch: &Watch, now: Timestamp) -> GapWarning {
    match watch.gap_told_at.map(|at| now.duration_since(at)) {
        _ if watch.is_paused() => GapWarning::Later,
        None => GapWarning::Now,
        Some(since) if since >= BETWEEN_WARNINGS => GapWarning::Now,
        Some(since) if since.abs() > SAME_GAP_WITHIN => GapWarning::Later,
        Some(_) => GapWarning::AlreadyGiven,
    }
}

pub fn is_deferred_warning_due(watch: &Watch, now: Timestamp) -> bool {
    watch.has_untold_gap
        && !watch.is_paused()
        && watch.gap_told_at <= Some(may_be_warned_again_if_told_by(now))
}

pub fn may_be_warned_again_if_told_by(now: Timestamp) -> Timestamp {
    now - BETWEEN_WARNINGS
}

/// A warning is keyed by its day, so that a repeat after a restore is the same message.
pub fn day_of(now: Timestamp) -> i64 {
    now.as_second() / BETWEEN_WARNINGS.as_secs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_gap_within_a_day_waits_unless_it_is_the_same_gap() {
        let told = Watch { gap_told_at: Some(Timestamp::UNIX_EPOCH), ..Watch::sample() };
        let after = |seconds| warning_for(&told, Timestamp::from_second(seconds).unwrap());
        assert_eq!(after(60), GapWarning::AlreadyGiven);
        assert_eq!(after(61), GapWarning::Later);
        assert_eq!(after(86_400), GapWarning::Now);
    }
}
