//! When a person is told that their watch does not work. Silence must never look like "no news",
//! and a passing fault must alarm nobody.

use jiff::{SignedDuration, Timestamp};

use super::{
    source::Blame,
    watch::{Watch, WatchState},
};

const BETWEEN_WARNINGS: SignedDuration = SignedDuration::from_hours(24);
const OUTAGE_IS_TOLD_AFTER: SignedDuration = SignedDuration::from_hours(2 * 24);
/// A refusal may be the operator's slip. The more people it would alarm, the longer the operator gets
/// to fix it: this much for each subscription at the source, up to an hour.
const GRACE_EACH: SignedDuration = SignedDuration::from_secs(10);
pub const MOST_COUNTED: u32 = 360;
const GIVEN_UP_AFTER: SignedDuration = SignedDuration::from_hours(90 * 24);
/// Whoever has just made a watch has been given the link.
const TIME_TO_SIGN_IN: SignedDuration = SignedDuration::from_mins(15);
/// The cause of a warning that asks the person to sign in.
pub const SIGN_IN: &str = "sign-in";

/// A check that has failed.
pub struct Trouble {
    pub blame: Blame,
    /// In a row, with this one.
    pub failures: u32,
    /// At the source, up to [`MOST_COUNTED`]. `None` for an outage, whose grace is fixed.
    pub subscriptions: Option<u32>,
}

/// What a failed check does to one watch.
pub struct Verdict {
    pub state: WatchState,
    pub failing_since: Timestamp,
    pub refused_since: Option<Timestamp>,
    pub warned_at: Option<Timestamp>,
    /// The cause to warn the person of now, if any.
    pub warning: Option<&'static str>,
    /// The watch has failed for so long since its warning that it leaves its subscription.
    pub is_given_up: bool,
    /// When a warning falls due, if the trouble lasts.
    pub alarm_at: Option<Timestamp>,
}

impl Trouble {
    pub fn verdict_on(&self, watch: &Watch, now: Timestamp) -> Verdict {
        if self.blame == Blame::SignIn {
            return self.verdict_without_sign_in(watch, now);
        }
        let grace = self.subscriptions.map(|count| GRACE_EACH * count as i32);
        let failing_since = watch.failing_since.unwrap_or(now);
        let refused_since = grace.map(|_| watch.refused_since.unwrap_or(now));
        let for_refusal =
            refused_since.zip(grace).map_or(Timestamp::MAX, |(since, grace)| since + grace);
        // A source that comes and goes gets one warning a day.
        let soonest = watch.warned_at.map_or(failing_since, |at| at + BETWEEN_WARNINGS);
        let alarm_at = for_refusal.min(failing_since + OUTAGE_IS_TOLD_AFTER).max(soonest);
        let is_due_a_warning = !watch.is_warned() && !watch.is_paused();
        let warns = is_due_a_warning && alarm_at <= now && is_lasting(self.blame, self.failures);
        let is_refusal = self.blame == Blame::Watch;
        Verdict {
            state: if (is_refusal && !watch.is_paused()) || warns {
                WatchState::Failed
            } else {
                watch.state
            },
            failing_since,
            refused_since,
            warned_at: if warns { Some(now) } else { watch.warned_at },
            warning: warns.then_some(if is_refusal { "refused" } else { "unreachable" }),
            is_given_up: is_given_up(watch, now),
            alarm_at: (alarm_at > now && is_due_a_warning).then_some(alarm_at),
        }
    }

    /// Only the person can mend this, so it is told at once, also after another warning. Whoever
    /// warns sees to it that all their watches there share one message.
    fn verdict_without_sign_in(&self, watch: &Watch, now: Timestamp) -> Verdict {
        let failing_since = watch.failing_since.unwrap_or(now);
        let alarm_at = if watch.is_unaccepted() { failing_since + TIME_TO_SIGN_IN } else { now };
        let warns = !watch.is_paused() && alarm_at <= now && is_lasting(self.blame, self.failures);
        Verdict {
            state: if warns { WatchState::Failed } else { watch.state },
            failing_since,
            refused_since: None,
            warned_at: if warns && !watch.is_warned() { Some(now) } else { watch.warned_at },
            warning: warns.then_some(SIGN_IN),
            is_given_up: is_given_up(watch, now),
            alarm_at: (alarm_at > now).then_some(alarm_at),
        }
    }
}

fn is_given_up(watch: &Watch, now: Timestamp) -> bool {
    watch.is_warned() && !watch.is_paused() && watch.warned_at <= Some(now - GIVEN_UP_AFTER)
}

/// Time alone proves nothing: the watcher may have slept through it.
pub fn is_lasting(blame: Blame, failures: u32) -> bool {
    failures >= if blame == Blame::Outage { 10 } else { 3 }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: Timestamp = Timestamp::UNIX_EPOCH;

    #[test]
    fn an_outage_is_told_once_after_two_days_and_ten_failures() {
        let outage = |failures| Trouble { blame: Blame::Outage, failures, subscriptions: None };
        let watch = Watch { failing_since: Some(START), ..Watch::sample() };
        let due = START + OUTAGE_IS_TOLD_AFTER;

        let early = outage(10).verdict_on(&watch, START);
        assert_eq!((early.warning, early.alarm_at), (None, Some(due)));
        assert_eq!(outage(9).verdict_on(&watch, due).warning, None);
        assert_eq!(outage(10).verdict_on(&watch, due).warning, Some("unreachable"));

        let warned = Watch { warned_at: Some(due), ..watch };
        let later = outage(99).verdict_on(&warned, due + GIVEN_UP_AFTER);
        assert!(later.warning.is_none() && later.is_given_up);
    }

    #[test]
    fn a_refusal_is_told_later_the_more_subscriptions_the_source_has() {
        let verdict = |count| {
            let refusal = Trouble { blame: Blame::Watch, failures: 3, subscriptions: Some(count) };
            refusal.verdict_on(&Watch::sample(), START)
        };
        assert!(verdict(1).state == WatchState::Failed);
        assert_eq!(verdict(1).alarm_at, Some(START + GRACE_EACH));
        assert_eq!(verdict(MOST_COUNTED).alarm_at, Some(START + SignedDuration::from_hours(1)));
    }
}
