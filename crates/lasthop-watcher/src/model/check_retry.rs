//! When a check that has failed is tried again. Retries never end: a source that is down for a month
//! still owes people their news.

use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::Schedule;

use super::{source::Blame, subscription::Subscription, topic::Target};

static AFTER_A_FAULT: LazyLock<Schedule> =
    LazyLock::new(|| Schedule::of(&[(1.0, 3), (10.0, 60), (60.0, u32::MAX)]));
static AFTER_A_REFUSAL: LazyLock<Schedule> =
    LazyLock::new(|| Schedule::of(&[(1.0, 3), (10.0, 6), (60.0, 60), (900.0, u32::MAX)]));

const LONGEST_FIRST_WAIT: SignedDuration = SignedDuration::from_mins(1);
const LONGEST_BACK_OFF: SignedDuration = SignedDuration::from_mins(15);
const BACK_OFF: f64 = 1.2;

/// As much of a source's error as decides the wait.
pub struct Failure {
    pub blame: Blame,
    /// The tool was reached, and gave an error.
    pub is_tool_error: bool,
    /// From `Retry-After`.
    pub not_before: Option<Timestamp>,
}

/// `jitter` is a random number from 0 to 1.
pub fn retry_at(
    subscription: &Subscription,
    failure: Failure,
    jitter: f64,
    now: Timestamp,
) -> Timestamp {
    let by = |schedule: &Schedule| schedule.retry_at(subscription.failures, now).unwrap_or(now);
    let ours = match &subscription.topic.target {
        _ if matches!(failure.blame, Blame::Watch | Blame::SignIn) => by(&AFTER_A_REFUSAL),
        // Only the first reading is in a hurry, and only while the tool has not been reached.
        Target::Polled(polled) if !subscription.is_new() || failure.is_tool_error => {
            now + back_off(polled.every.0, subscription.failures, jitter)
        }
        _ => by(&AFTER_A_FAULT),
    };
    ours.max(failure.not_before.unwrap_or(now))
}

fn back_off(every: SignedDuration, failures: u32, jitter: f64) -> SignedDuration {
    let grown = every.min(LONGEST_FIRST_WAIT).as_secs_f64() * BACK_OFF.powf(failures.into());
    let capped = grown.min(every.max(LONGEST_BACK_OFF).as_secs_f64());
    SignedDuration::from_secs_f64(capped * (1.0 + jitter / 10.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failing_tool_is_called_ever_less_often_up_to_a_bound() {
        let wait = |every, failures| {
            back_off(SignedDuration::from_secs(every), failures, fastrand::f64()).as_secs()
        };
        assert!(matches!(wait(60, 0), 60..=66));
        assert!(matches!(wait(60, 10), 371..=409));
        assert!(matches!(wait(60, u32::MAX), 900..=990));
        assert!(matches!(wait(86_400, 0), 60..=66));
        assert!(matches!(wait(86_400, u32::MAX), 86_400..=95_040));
    }
}
