//! Keeps one watch from flooding its person. Its first few notices go at once. Each further one
//! waits twice as long as the last, up to an hour, and quiet hours ease that again.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::FromRow;

const FREE_NOTICES: u32 = 5;
const FIRST_WAIT: SignedDuration = SignedDuration::from_secs(10);
const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(1);
/// The first at which the wait is the longest.
const HIGHEST_LEVEL: u32 = 14;
const EASED_EACH_HOUR: i64 = 2;

#[derive(Clone, Copy, Default, FromRow)]
pub struct Brake {
    /// About how many notices there have been of late.
    #[row(rename = "brake_level")]
    pub level: u32,
    /// No notice goes before this. `None` until there has been one.
    #[row(rename = "brake_until")]
    pub until: Option<Timestamp>,
}

impl Brake {
    pub fn is_on(self, now: Timestamp) -> bool {
        // The level too, since another node's clock may be a little ahead.
        self.level >= FREE_NOTICES && self.until > Some(now)
    }

    /// After one more notice.
    pub fn pressed(self, now: Timestamp) -> Self {
        let quiet_hours = self.until.map_or(0, |until| now.duration_since(until).as_hours().max(0));
        let eased = (i64::from(self.level) - quiet_hours * EASED_EACH_HOUR).max(0) as u32;
        let level = HIGHEST_LEVEL.min(eased + 1);
        let wait = level.checked_sub(FREE_NOTICES).map(|steps| FIRST_WAIT * (1 << steps));
        Self { level, until: Some(now + wait.unwrap_or_default().min(LONGEST_WAIT)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds at which notices go, if there is news at each of these.
    fn notices(news: impl Iterator<Item = i64>) -> Vec<i64> {
        let mut brake = Brake::default();
        let goes = |second: &i64| {
            let now = Timestamp::from_second(*second).unwrap();
            let goes = !brake.is_on(now);
            brake = if goes { brake.pressed(now) } else { brake };
            goes
        };
        news.filter(goes).collect()
    }

    #[test]
    fn five_go_at_once_and_then_each_waits_longer_up_to_an_hour() {
        let day = notices(0..86_400);
        assert_eq!(day[..9], [0, 1, 2, 3, 4, 14, 34, 74, 154]);
        assert_eq!((day.len(), day[35] - day[34]), (36, 3600));
    }

    #[test]
    fn news_every_two_hours_never_waits_and_a_quiet_night_frees_a_watch() {
        assert_eq!(notices((0..100).map(|n| n * 7200)).len(), 100);
        let next_morning = 86_400 + 9 * 3600;
        let after = notices((0..86_400).chain(next_morning..next_morning + 5));
        assert_eq!(after.len(), 36 + 5);
    }
}
