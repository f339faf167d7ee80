use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(24);

/// When to retry, as data: `[{ every = "2s", times = 3 }, { every = "1h", times = 72 }]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<Step>")]
pub struct Schedule(Vec<Step>);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    every: SignedDuration,
    times: u32,
}

impl Schedule {
    /// From `(seconds, times)` pairs.
    pub fn of(steps: &[(f64, u32)]) -> Self {
        let step =
            |&(seconds, times)| Step { every: SignedDuration::from_secs_f64(seconds), times };
        Self(steps.iter().map(step).collect())
    }

    /// When to try again after `earlier_failures` and one more, or `None` when it is time to give
    /// up. Each wait is up to a fifth shorter, so that jobs which failed together drift apart.
    pub fn retry_at(&self, earlier_failures: u32, now: Timestamp) -> Option<Timestamp> {
        let mut left = earlier_failures;
        for step in &self.0 {
            match left.checked_sub(step.times) {
                Some(rest) => left = rest,
                None => return Some(now + step.every.mul_f64(1.0 - fastrand::f64() / 5.0)),
            }
        }
        None
    }
}

impl TryFrom<Vec<Step>> for Schedule {
    type Error = &'static str;

    fn try_from(steps: Vec<Step>) -> Result<Self, Self::Error> {
        if steps.iter().any(|step| !step.every.is_positive() || step.every > LONGEST_WAIT) {
            return Err("each `every` must be above zero and at most 24h");
        }
        Ok(Self(steps))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_widen_step_by_step_and_then_end() {
        let schedule = Schedule::of(&[(10.0, 2), (100.0, 1)]);
        let wait =
            |failures| schedule.retry_at(failures, Timestamp::UNIX_EPOCH).map(Timestamp::as_second);
        for _ in 0..100 {
            assert!(matches!(wait(0), Some(8..=10)) && matches!(wait(1), Some(8..=10)));
            assert!(matches!(wait(2), Some(80..=100)));
        }
        assert_eq!(wait(3), None);
    }
}
