use jiff::{SignedDuration, Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use crate::{Refusal, Town};

const MOST_ATTENDEES: u32 = 1_000_000;

/// When the citizen wants the land, and for how many people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub attendees: u32,
}

impl Plan {
    /// A date with no time of day means the whole of that day.
    pub fn read(
        town: &Town,
        starts_at: &str,
        ends_at: &str,
        attendees: i64,
    ) -> Result<Self, Refusal> {
        let starts_at =
            town.read_time(starts_at, |day| day).map_err(|fault| format!("starts_at {fault}."));
        let ends_at = town
            .read_time(ends_at, |day| day.saturating_add(1.day()))
            .map_err(|fault| format!("ends_at {fault}."));
        let ends_at = ends_at.and_then(|end| match starts_at {
            Ok(start) if end <= start => Err("ends_at must be later than starts_at.".to_owned()),
            _ => Ok(end),
        });
        let attendees = u32::try_from(attendees)
            .ok()
            .filter(|count| (1..=MOST_ATTENDEES).contains(count))
            .ok_or_else(|| format!("attendees must be a number from 1 to {MOST_ATTENDEES}."));

        match (starts_at, ends_at, attendees) {
            (Ok(starts_at), Ok(ends_at), Ok(attendees)) => {
                Ok(Self { starts_at, ends_at, attendees })
            }
            (start, end, count) => Err(Refusal {
                reasons: [start.err(), end.err(), count.err()].into_iter().flatten().collect(),
            }),
        }
    }

    /// How many of the town's calendar days the event touches. Ending at midnight starts no new one.
    pub(crate) fn days(&self, town: &Town) -> u32 {
        let last_moment = self.ends_at - SignedDuration::from_nanos(1);
        days_between(town, self.starts_at, last_moment).unsigned_abs() + 1
    }

    pub(crate) fn days_of_notice(&self, town: &Town, now: Timestamp) -> i32 {
        days_between(town, now, self.starts_at)
    }
}

fn days_between(town: &Town, from: Timestamp, to: Timestamp) -> i32 {
    (town.local(to).date() - town.local(from).date()).get_days()
}
