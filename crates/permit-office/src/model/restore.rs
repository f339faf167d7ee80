//! A restored office has forgotten things that others remember: cursors, revisions, references and
//! money. Its database is marked until it has caught up with the payment provider.

use jiff::Timestamp;
use lasthop_db::FromRow;

/// People read references, so these skip only a little more than any office hands out.
const NUMBERS_SKIPPED: i64 = 1000;
const SECONDS_PER_FURTHER_NUMBER: i64 = 10;

#[derive(FromRow)]
pub struct RestoreMark {
    backed_up_at: Timestamp,
    /// The latest application's number at that time.
    last_number: i64,
}

impl RestoreMark {
    /// Above every application number that can have been handed out since the backup.
    pub fn safe_number(&self, now: Timestamp) -> i64 {
        let lost_seconds = now.duration_since(self.backed_up_at).as_secs().max(0);
        self.last_number + NUMBERS_SKIPPED + lost_seconds / SECONDS_PER_FURTHER_NUMBER
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_numbers_are_skipped_the_older_the_backup_is() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let mark = RestoreMark { backed_up_at: at(5000), last_number: 7 };
        assert_eq!([0, 5000, 8600].map(|now| mark.safe_number(at(now))), [1007, 1007, 1367]);
    }
}
