//! How many of a source's due checks one sweep queues, and for when.

use jiff::Timestamp;

/// For a source that has not shown that it takes more.
const USUAL_PER_SWEEP: u32 = 250;
const MOST_PER_SWEEP: u32 = 4000;
/// Fewer checks than this keep their own times.
const FEWEST_TOGETHER: usize = 32;

/// `answered` is how many checks have worked since the last sweep. The number doubles while the
/// source keeps up, and a backlog shrinks, because new watches wait behind it.
pub fn allowance(answered: u32, is_behind: bool) -> u32 {
    let answered = answered.min(MOST_PER_SWEEP);
    if is_behind { answered * 3 / 4 } else { (answered * 2).clamp(USUAL_PER_SWEEP, MOST_PER_SWEEP) }
}

/// Many checks all wait for the last of them, so that they share their commits. None comes early.
pub fn bunch<T>(due: &mut [(T, Timestamp)], now: Timestamp) {
    let is_worth_it = due.iter().filter(|(_, at)| *at > now).count() >= FEWEST_TOGETHER;
    let last = due.iter().map(|(_, at)| *at).max().filter(|_| is_worth_it);
    for (_, at) in due {
        *at = if *at <= now { now } else { last.unwrap_or(*at) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many checks a source that takes `rate` a second gets in ten minutes, and the most that wait.
    fn ten_minutes_at(rate: u32) -> (u32, u32) {
        let (mut waiting, mut answered, mut total, mut most_waiting) = (0, 0, 0, 0);
        for _ in 0..600 {
            waiting += allowance(answered, waiting > 0);
            most_waiting = most_waiting.max(waiting);
            answered = waiting.min(rate);
            (waiting, total) = (waiting - answered, total + answered);
        }
        (total, most_waiting)
    }

    #[test]
    fn a_quick_source_gets_a_million_checks_in_ten_minutes_and_a_slow_one_no_long_backlog() {
        assert!(ten_minutes_at(2000).0 >= 1_000_000);
        assert_eq!(ten_minutes_at(10).1, USUAL_PER_SWEEP);
        assert_eq!(ten_minutes_at(0).1, USUAL_PER_SWEEP);
    }

    #[test]
    fn many_checks_wait_for_each_other_and_a_few_do_not() {
        let at = |ms| Timestamp::from_millisecond(ms).unwrap();
        let bunched = |count| {
            let mut due = Vec::from_iter((-1..count).map(|ms| ((), at(ms))));
            bunch(&mut due, at(0));
            (due[0].1, due[2].1)
        };
        assert_eq!(bunched(5), (at(0), at(1)));
        assert_eq!(bunched(100), (at(0), at(99)));
    }
}
